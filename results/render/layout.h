/* Fits a sheet to a width. Columns that do not fit go on in a further band below. */
#ifndef RESULTS_RENDER_LAYOUT_H
#define RESULTS_RENDER_LAYOUT_H

#include "results/render/sheet.h"

/* Spaces before a block. */
#define BLOCK_GAP 2

struct layout {
	struct arena *arena;
	struct sheet sheet;
	size_t width;
	const char *ellipsis;
	bool whole_names; /* a pipe has no edge that is worth a part of a name */

	size_t gap;	   /* spaces between two strips */
	size_t band_limit; /* the most blocks in one band, which evens the bands out */
};

/* Sets the last two fields from the others, and may thin out, split and narrow the sheet's blocks.
 */
void layout_choose(struct layout *layout);

size_t layout_strips_width(const struct layout *layout, const struct block *block);
size_t layout_block_width(const struct layout *layout, const struct block *block);

/* The end of the band that starts at this block. */
size_t layout_band_end(const struct layout *layout, size_t first);

/* Keeps both ends of a name, since long names mostly differ at the end. */
const char *shorten_name(struct arena *arena, const char *text, size_t width, const char *ellipsis);

#endif
