/* A comparison as columns of text, for the formats that people read. */
#ifndef RESULTS_RENDER_SHEET_H
#define RESULTS_RENDER_SHEET_H

#include "results/compare/answer.h"

enum tone {
	TONE_PLAIN,
	TONE_QUIET,
	TONE_GOOD,
	TONE_BAD,
	TONE_DOUBT,
	TONE_LEAD
};

struct sheet_entry {
	const char *text; /* NULL is empty */
	enum tone tone;
};

/* Where a table is too wide, the last of these goes first. */
enum need {
	NEED_ALWAYS,
	NEED_DETAIL,
	NEED_INTERVAL,
	NEED_P
};

struct strip {
	const char *title;	     /* "" for one that belongs to the strip before it */
	struct sheet_entry *entries; /* one for each line */
	size_t width;
	enum need need;
};

/* Strips that stay together, under one title or none. */
struct block {
	const char *title;
	struct strip *strips;
	size_t count;
};

/* No strip in it is empty. */
struct sheet {
	const struct comparison *table;
	bool ascii;
	size_t line_count;
	struct block side; /* the names of the lines */
	struct block *blocks;
	size_t block_count;
	const char *caption;
	const char *rest; /* what stands for the lines that were left out; or NULL */
	const char *legend, *crash_legend;
};

/* The configurations from the first to the last, each against the chosen one. */
struct sheet ranking_sheet(const struct comparison *table, bool ascii);
/* A line for each comparison with a baseline. */
struct sheet changes_sheet(const struct comparison *table, bool ascii);
/* The table's own rows and columns. */
struct sheet grid_sheet(const struct comparison *table, bool ascii);

/* "~1.03x slower"; `base` for a baseline. */
struct sheet_entry change_entry(const struct comparison *table, const struct cell *cell,
				const char *base);
/* "1.25x-1.40x"; or NULL. */
const char *interval_entry(const struct comparison *table, const struct cell *cell);

/* For the three sheets. A list of cells has one for each line, or NULL where the line has none. */

struct strip new_strip(const struct sheet *sheet, const char *title, enum need need);
/* These two leave out what is empty. */
void add_strip(struct sheet *sheet, struct block *block, struct strip strip);
void add_block(struct sheet *sheet, struct block block);
/* To the side: each cell's value on this axis, or `otherwise` where it has none. A line without a
 * cell is the geomean. */
void add_axis(struct sheet *sheet, size_t axis, const struct cell *const *cells,
	      const char *otherwise);
/* The cell's estimate, or why it has none. */
struct sheet_entry value_entry(const struct sheet *sheet, const struct cell *cell, bool marks);
/* Each cell's change against its baseline, and the interval. A baseline reads `base`, and a line
 * without a cell `otherwise`. */
void add_changes(struct sheet *sheet, struct block *block, const struct cell *const *cells,
		 const char *base, const char *otherwise);
/* The work and the settle step, where the figure is their total. */
void add_parts(struct sheet *sheet, struct block *block, const struct cell *const *cells);
/* A block for the cuts in this phase; in every phase if it is NULL; in the untimed ones if "". */
void add_crash_blocks(struct sheet *sheet, const struct cell *const *cells, const char *phase,
		      const char *subject);
/* "~ no significant difference; ? too few repeats to tell", for the marks that these cells get. */
const char *cells_legend(const struct comparison *table, const struct cell *const *cells,
			 size_t count);

#endif
