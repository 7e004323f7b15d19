/*
 * An SVG picture that is laid out in pixels, from the top down. It needs no style sheet, so it
 * serves both as a file and in the page, whose dark mode overrides the colours by their classes.
 */
#ifndef RESULTS_HTML_CANVAS_H
#define RESULTS_HTML_CANVAS_H

#include "results/html/plot.h"

enum {
	TEXT_SIZE = 12,
	LINE_HEIGHT = 17
};

enum tint {
	TINT_INK,
	TINT_SOFT,
	TINT_RULE,
	TINT_GOOD,
	TINT_BAD,
	TINT_DOUBT,
};

enum text_flag {
	TEXT_BOLD = 1,
	TEXT_CENTRED = 2,
	TEXT_RIGHT = 4,
	TEXT_LARGE = 8,
};

struct box {
	double x, y, width, height;
};

struct canvas {
	struct page *page;
	double width;
	double y;     /* the top of what is drawn next */
	double key_x; /* where the legend's next key starts */
};

/* In pixels, for a wide typeface: the reader's own is not known. */
double drawn_width(const char *text, unsigned int flags);
/* The text, without as much of its middle as it takes to fit. */
const char *fitted(struct canvas *canvas, const char *text, unsigned int flags, double width);

/* One line, whose middle is at the height y. */
void draw_text(struct canvas *canvas, double x, double y, enum tint tint, unsigned int flags,
	       const char *text);
/* Wraps the text to the canvas, and moves down past it. */
void draw_paragraph(struct canvas *canvas, enum tint tint, unsigned int flags, const char *text);
void draw_box(struct canvas *canvas, struct box box, enum tint tint, double opacity);
/* The diagonal of the box, from its x and y. */
void draw_line(struct canvas *canvas, struct box box, enum tint tint);
/* A path round the origin, moved to x and y. */
void draw_shape(struct canvas *canvas, double x, double y, enum tint tint, const char *path,
		bool filled);
/* The marks up to close_group() show these words when the pointer is on them. */
void open_group(struct canvas *canvas, const char *class, const char *words);
void close_group(struct canvas *canvas);

/* Where a value lies on a horizontal scale that spans the box. */
double x_in(struct box plot, const struct scale *scale, double value);
/* Upright grid lines through the box, with their labels at the height y. */
void draw_grid(struct canvas *canvas, struct box plot, const struct scale *scale, double y);
/* Draws the cell's spread_span() at the height y. */
void draw_spread(struct canvas *canvas, struct box plot, const struct scale *scale, double y,
		 const struct cell *cell);

/* Writes the words of a legend's key. Its sign belongs in the box that is returned. */
struct box draw_key(struct canvas *canvas, const char *meaning);
/* Adds the keys for the spreads of these cells, and moves down past the legend. */
void end_legend(struct canvas *canvas, const struct cell *const *cells, size_t count);

#endif
