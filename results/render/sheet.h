/* A comparison as columns of text, for the formats that people read. */
#ifndef RESULTS_RENDER_SHEET_H
#define RESULTS_RENDER_SHEET_H

#include "results/compare/comparison.h"

enum tone {
	TONE_PLAIN,
	TONE_QUIET,
	TONE_GOOD,
	TONE_BAD,
	TONE_DOUBT
};

struct sheet_entry {
	const char *text; /* NULL is empty */
	enum tone tone;
};

struct strip {
	const char *title;
	struct sheet_entry *entries; /* one for each line */
	size_t width;
	bool spare; /* worth showing only if there is room */
};

/* Strips under one title, which stay together: one of the table's columns, mostly. */
struct block {
	const char *title;
	struct strip *strips;
	size_t count;
};

struct sheet {
	size_t line_count; /* the table's rows, and perhaps one of geometric means */
	struct block side; /* the names of the rows */
	struct block *blocks;
	size_t block_count;
	const char *caption, *legend, *crash_legend;
};

/* No strip in it is empty. */
struct sheet sheet_of(const struct comparison *table, bool ascii);

#endif
