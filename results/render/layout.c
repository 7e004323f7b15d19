#include "results/render/layout.h"

#define SHORTEST_NAME 5

size_t layout_strips_width(const struct layout *layout, const struct block *block)
{
	size_t width = 0;

	for (size_t i = 0; i < block->count; i++)
		width += block->strips[i].width + layout->gap;
	return width ? width - layout->gap : 0;
}

size_t layout_block_width(const struct layout *layout, const struct block *block)
{
	size_t strips = layout_strips_width(layout, block), title = text_width(block->title);

	return strips > title ? strips : title;
}

size_t layout_band_end(const struct layout *layout, size_t first)
{
	size_t width = layout_strips_width(layout, &layout->sheet.side), end = first;

	for (; end < layout->sheet.block_count && end - first < layout->band_limit; end++) {
		width += BLOCK_GAP + layout_block_width(layout, &layout->sheet.blocks[end]);
		if (width > layout->width && end > first)
			break;
	}
	return end;
}

static size_t count_bands(const struct layout *layout)
{
	size_t bands = 0;

	for (size_t first = 0; first < layout->sheet.block_count;
	     first = layout_band_end(layout, first))
		bands++;
	return bands;
}

const char *shorten_name(struct arena *arena, const char *text, size_t width, const char *ellipsis)
{
	size_t whole = text_width(text), kept = width - text_width(ellipsis), head = kept / 2;
	const char *tail;

	if (whole <= width)
		return text;
	tail = text + text_fit(text, whole - (kept - head));
	if (text_width(tail) > kept - head)
		tail += text_fit(tail, 2);
	return arena_printf(arena, "%.*s%s%s", (int)text_fit(text, head), text, ellipsis, tail);
}

/* How many strips fit. One without a title stays with the one before it. */
static size_t strips_that_fit(const struct layout *layout, struct block block, size_t room)
{
	size_t all = block.count, fit = 0;

	for (block.count = 1; block.count <= all; block.count++) {
		const struct strip *next = &block.strips[block.count];

		if (block.count < all && !*next->title)
			continue;
		if (fit && layout_strips_width(layout, &block) > room)
			break;
		fit = block.count;
	}
	return fit;
}

/* A block that would leave the names under a third of the page goes on in a second one. */
static void split_wide_blocks(struct layout *layout)
{
	struct sheet *sheet = &layout->sheet;
	size_t side = layout_strips_width(layout, &sheet->side), count = 0;
	size_t room =
		layout->width - BLOCK_GAP - (side < layout->width / 3 ? side : layout->width / 3);
	struct block *blocks = NULL;

	for (size_t i = 0; i < sheet->block_count; i++) {
		for (struct block rest = sheet->blocks[i]; rest.count;) {
			struct block part = rest;

			part.count = strips_that_fit(layout, rest, room);
			ARENA_PUSH(layout->arena, blocks, count, part);
			rest.strips += part.count;
			rest.count -= part.count;
		}
	}
	sheet->blocks = blocks;
	sheet->block_count = count;
}

/* Shortens the longest names until the side and any one block fit. */
static void squeeze(struct layout *layout)
{
	struct block *side = &layout->sheet.side;
	size_t needed = 0;

	for (struct block *block = layout->sheet.blocks;
	     block < layout->sheet.blocks + layout->sheet.block_count; block++) {
		size_t room = layout_strips_width(layout, block);

		block->title = shorten_name(layout->arena, block->title,
					    room > layout->width / 2 ? room : layout->width / 2,
					    layout->ellipsis);
		if (layout_block_width(layout, block) > needed)
			needed = layout_block_width(layout, block);
	}
	while (side->count &&
	       layout_strips_width(layout, side) + BLOCK_GAP + needed > layout->width) {
		struct strip *widest = side->strips;

		for (size_t i = 1; i < side->count; i++)
			if (side->strips[i].width > widest->width)
				widest = &side->strips[i];
		if (widest->width <= SHORTEST_NAME)
			break;
		widest->width--;
	}
}

static bool overflows(const struct layout *layout)
{
	size_t side = layout_strips_width(layout, &layout->sheet.side) + BLOCK_GAP;

	for (size_t i = 0; i < layout->sheet.block_count; i++)
		if (side + layout_block_width(layout, &layout->sheet.blocks[i]) > layout->width)
			return true;
	return false;
}

static void drop_strips(struct layout *layout, enum need need)
{
	struct sheet *sheet = &layout->sheet;
	struct block *blocks = NULL;
	size_t count = 0;

	for (const struct block *block = sheet->blocks; block < sheet->blocks + sheet->block_count;
	     block++) {
		struct block kept = { .title = block->title };

		for (size_t i = 0; i < block->count; i++)
			if (block->strips[i].need != need)
				ARENA_PUSH(layout->arena, kept.strips, kept.count,
					   block->strips[i]);
		if (kept.count)
			ARENA_PUSH(layout->arena, blocks, count, kept);
	}
	sheet->blocks = blocks;
	sheet->block_count = count;
}

/* One band if leaving details out achieves that, and else as few as can be; then air, if it fits.
 */
void layout_choose(struct layout *layout)
{
	size_t bands;

	layout->band_limit = SIZE_MAX;
	layout->gap = 1;
	for (enum need need = NEED_P; need > NEED_ALWAYS; need--)
		if (count_bands(layout) > 1 || overflows(layout))
			drop_strips(layout, need);
	split_wide_blocks(layout);
	if (!layout->whole_names)
		squeeze(layout);
	bands = count_bands(layout);
	layout->gap = 2;
	if (count_bands(layout) > bands || overflows(layout))
		layout->gap = 1;
	layout->band_limit = 1;
	while (count_bands(layout) > bands)
		layout->band_limit++;
}
