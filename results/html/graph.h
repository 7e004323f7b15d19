/* A figure with two axes. Like a row's plot it takes any width, while its text keeps its size. */
#ifndef RESULTS_HTML_GRAPH_H
#define RESULTS_HTML_GRAPH_H

#include "results/html/plot.h"

enum {
	LINE_STYLES = 8 /* as page.css has them: line0 to line7 */
};

struct graph {
	struct scale x, y;
	/* If set, x counts these names from 0, and is not rounded. */
	const char *const *names;
	size_t name_count;
	const char *x_title, *y_title;
};

struct position {
	double x, y;
};

/* A scale that has each name in the middle of its share of the width. */
struct scale scale_of_names(size_t count);
/* Rounds the scales, and draws the caption, the grid and the labels. */
void open_graph(struct page *page, struct graph *graph, const char *caption, const char *remark);
/* Ends the drawing; keys may follow. */
void open_graph_legend(struct page *page);
/* Follows open_graph_legend(). */
void close_graph(struct page *page);

/* A place with a NAN, or one that a logarithmic scale cannot show, leaves a gap. */
void put_curve(struct page *page, const struct graph *graph, const char *class,
	       const struct position *places, size_t count);
/* A point with its interval from low to high, and words that show when the pointer is on it. */
void put_point(struct page *page, const struct graph *graph, const char *class,
	       struct position place, double low, double high, const char *words);
/* A rectangle from the bottom up to y; to the top for INFINITY. */
void put_column(struct page *page, const struct graph *graph, const char *class, double from,
		double to, double y);
/* One entry of a legend. */
void put_curve_key(struct page *page, const char *class, const char *meaning);

/* Opens a panel of small figures for the cells that have one, and returns those to draw. */
struct panel open_pictures(struct page *page, const struct panel *panel, const char *subject,
			   bool (*has_picture)(const struct series *series));
void close_pictures(struct page *page, const struct panel *drawn);

#endif
