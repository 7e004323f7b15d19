/*
 * The terminal's table. Columns that do not fit go on in a further band below. It is laid out here
 * because libsmartcols has neither bands nor a heading over several columns.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "results/render/render.h"
#include "results/render/sheet.h"

enum {
	PIPE_WIDTH = 120,
	PROSE_WIDTH = 100,
	MAX_LISTED = 25,
	SHORTEST_NAME = 5
};

#define BOLD "\033[1m"

static const char *const colours[] = {
	[TONE_PLAIN] = "",	 [TONE_QUIET] = "\033[2m",  [TONE_GOOD] = "\033[32m",
	[TONE_BAD] = "\033[31m", [TONE_DOUBT] = "\033[33m",
};

struct page {
	FILE *out;
	struct arena *arena;
	struct sheet sheet;
	size_t width;
	size_t prose_width; /* a pipe gets each sentence on one line */
	bool colour;
	bool whole_names; /* a pipe has no edge that is worth a part of a name */
	size_t gap;	  /* spaces between two strips; blocks get one more */
	bool spares;
	size_t owed; /* spaces that are printed only if something follows them */
};

static size_t terminal_width(FILE *out)
{
	const char *columns = getenv("COLUMNS");
	long wanted = columns ? strtol(columns, NULL, 10) : 0;
	struct winsize size;

	if (wanted > 0)
		return wanted < 20 ? 20 : wanted;
	if (ioctl(fileno(out), TIOCGWINSZ, &size))
		return 0;
	return size.ws_col >= 20 ? size.ws_col : 80;
}

static bool wants_colour(FILE *out)
{
	const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");

	return isatty(fileno(out)) && !(no_colour && *no_colour) &&
	       !(term && !strcmp(term, "dumb"));
}

static const char *paint(const struct page *page, const char *colour)
{
	return page->colour ? colour : "";
}

static void print_wrapped(const struct page *page, const char *bullet, const char *text)
{
	size_t room = page->prose_width - strlen(bullet);

	for (const char *lead = bullet; *text; lead = "") {
		size_t length = text_fit(text, room), cut = length;

		/* Not after a number, which would part it from its unit. */
		while (text[length] && cut &&
		       (text[cut] != ' ' || isdigit((unsigned char)text[cut - 1])))
			cut--;
		length = cut ? cut : length;
		fprintf(page->out, "%*s%.*s\n", (int)strlen(bullet), lead, (int)length, text);
		text += length + strspn(text + length, " ");
	}
}

static void print_list(const struct page *page, const char *title, const char *colour,
		       const char *const *items, size_t count)
{
	fprintf(page->out, "\n%s", paint(page, colour));
	print_wrapped(page, "", title);
	fputs(paint(page, "\033[0m"), page->out);
	for (size_t i = 0; i < count && i < MAX_LISTED; i++)
		print_wrapped(page, "- ", items[i]);
	if (count > MAX_LISTED)
		print_wrapped(page, "- ",
			      arena_printf(page->arena, "and %zu more, which --format json lists",
					   count - MAX_LISTED));
}

static bool is_shown(const struct page *page, const struct strip *strip)
{
	return page->spares || !strip->spare;
}

static size_t strips_width(const struct page *page, const struct block *block)
{
	size_t width = 0;

	for (size_t i = 0; i < block->count; i++)
		if (is_shown(page, &block->strips[i]))
			width += block->strips[i].width + page->gap;
	return width ? width - page->gap : 0;
}

static size_t block_width(const struct page *page, const struct block *block)
{
	size_t strips = strips_width(page, block), title = text_width(block->title);

	return strips > title ? strips : title;
}

/* The end of the band that starts at this block. */
static size_t band_end(const struct page *page, size_t first, size_t most)
{
	size_t width = strips_width(page, &page->sheet.side), end = first;

	for (; end < page->sheet.block_count && end - first < most; end++) {
		width += page->gap + 1 + block_width(page, &page->sheet.blocks[end]);
		if (width > page->width && end > first)
			break;
	}
	return end;
}

static size_t count_bands(const struct page *page, size_t most)
{
	size_t bands = 0;

	for (size_t first = 0; first < page->sheet.block_count; first = band_end(page, first, most))
		bands++;
	return bands;
}

/* Keeps both ends of a name, since long names mostly differ at the end. */
static const char *shorten(struct arena *arena, const char *text, size_t width)
{
	size_t whole = text_width(text), head = (width - 1) / 2;
	const char *tail;

	if (whole <= width)
		return text;
	tail = text + text_fit(text, whole - (width - 1 - head));
	if (text_width(tail) > width - 1 - head)
		tail += text_fit(tail, 2);
	return arena_printf(arena, "%.*s…%s", (int)text_fit(text, head), text, tail);
}

/* How many strips fit. An interval stays with its value, and a spare strip with its ratio. */
static size_t strips_that_fit(const struct page *page, struct block block, size_t room)
{
	size_t all = block.count, fit = 0;

	for (block.count = 1; block.count <= all; block.count++) {
		const struct strip *next = &block.strips[block.count];

		if (block.count < all && (!*next->title || next->spare))
			continue;
		if (fit && strips_width(page, &block) > room)
			break;
		fit = block.count;
	}
	return fit;
}

/* A block that would leave the names under a third of the page goes on in a second one. */
static void split_wide_blocks(struct page *page)
{
	struct sheet *sheet = &page->sheet;
	size_t side = strips_width(page, &sheet->side), count = 0;
	size_t room =
		page->width - page->gap - 1 - (side < page->width / 3 ? side : page->width / 3);
	struct block *blocks = NULL;

	for (size_t i = 0; i < sheet->block_count; i++) {
		for (struct block rest = sheet->blocks[i]; rest.count;) {
			struct block part = rest;

			part.count = strips_that_fit(page, rest, room);
			ARENA_PUSH(page->arena, blocks, count, part);
			rest.strips += part.count;
			rest.count -= part.count;
		}
	}
	sheet->blocks = blocks;
	sheet->block_count = count;
}

/* Shortens the longest names until the side and any one block fit. */
static void squeeze(struct page *page)
{
	struct block *side = &page->sheet.side;
	size_t needed = 0;

	for (struct block *block = page->sheet.blocks;
	     block < page->sheet.blocks + page->sheet.block_count; block++) {
		size_t room = strips_width(page, block);

		block->title = shorten(page->arena, block->title,
				       room > page->width / 2 ? room : page->width / 2);
		if (block_width(page, block) > needed)
			needed = block_width(page, block);
	}
	while (side->count && strips_width(page, side) + page->gap + 1 + needed > page->width) {
		struct strip *widest = side->strips;

		for (size_t i = 1; i < side->count; i++)
			if (side->strips[i].width > widest->width)
				widest = &side->strips[i];
		if (widest->width <= SHORTEST_NAME)
			break;
		widest->width--;
	}
}

static bool overflows(const struct page *page)
{
	size_t side = strips_width(page, &page->sheet.side) + page->gap + 1;

	for (size_t i = 0; i < page->sheet.block_count; i++)
		if (side + block_width(page, &page->sheet.blocks[i]) > page->width)
			return true;
	return false;
}

/*
 * As few bands as the tightest layout needs; within that, as much air and detail as fits.
 * Returns the most blocks to put in one band, which evens them out.
 */
static size_t choose_layout(struct page *page)
{
	size_t bands, most = 1;

	page->gap = 1;
	split_wide_blocks(page);
	if (!page->whole_names)
		squeeze(page);
	bands = count_bands(page, SIZE_MAX);
	page->gap = 2;
	if (count_bands(page, SIZE_MAX) > bands || overflows(page))
		page->gap = 1;
	page->spares = true;
	page->spares = count_bands(page, SIZE_MAX) == 1 && !overflows(page);
	while (count_bands(page, most) > bands)
		most++;
	return most;
}

static void put(struct page *page, const char *text, size_t width, bool right, const char *colour)
{
	size_t padding;

	text = shorten(page->arena, text ? text : "", width);
	padding = width - text_width(text);
	page->owed += right ? padding : 0;
	if (*text) {
		fprintf(page->out, "%*s%s%s%s", (int)page->owed, "", paint(page, colour), text,
			paint(page, *colour ? "\033[0m" : ""));
		page->owed = 0;
	}
	page->owed += right ? 0 : padding;
}

static void end_line(struct page *page)
{
	fputc('\n', page->out);
	page->owed = 0;
}

/* Line 0 has the titles. */
static void put_strips(struct page *page, const struct block *block, size_t line, bool right)
{
	page->owed += right ? block_width(page, block) - strips_width(page, block) : 0;
	for (const struct strip *strip = block->strips; strip < block->strips + block->count;
	     strip++) {
		struct entry entry =
			line ? strip->entries[line - 1] : (struct entry){ .text = strip->title };

		if (!is_shown(page, strip))
			continue;
		page->owed += strip > block->strips ? page->gap : 0;
		put(page, entry.text, strip->width, right, colours[entry.tone]);
	}
}

/* The title, and a rule to the end of the block. */
static void put_title(struct page *page, const struct block *block)
{
	size_t title = text_width(block->title), rest = block_width(page, block) - title;
	char *rule = arena_alloc(page->arena, rest, sizeof("─")), *end = rule;

	put(page, block->title, title, false, BOLD);
	page->owed += rest > 0;
	for (size_t i = 1; i < rest; i++)
		end = stpcpy(end, "─");
	if (rest > 1)
		put(page, rule, rest - 1, false, colours[TONE_QUIET]);
}

static void print_band(struct page *page, size_t first, size_t end)
{
	const struct sheet *sheet = &page->sheet;

	end_line(page);
	page->owed = strips_width(page, &sheet->side);
	for (size_t i = first; i < end; i++) {
		page->owed += page->gap + 1;
		put_title(page, &sheet->blocks[i]);
	}
	end_line(page);
	for (size_t line = 0; line <= sheet->line_count; line++) {
		put_strips(page, &sheet->side, line, false);
		for (size_t i = first; i < end; i++) {
			page->owed += page->gap + 1;
			put_strips(page, &sheet->blocks[i], line, true);
		}
		end_line(page);
	}
}

static void print_sentences(const struct page *page, const char *title,
			    const struct sentences *list)
{
	if (list->count)
		print_list(page, title, BOLD, list->items, list->count);
}

void render_text(FILE *out, const struct comparison *table)
{
	static const enum tone gate_tones[] = { TONE_PLAIN, TONE_GOOD, TONE_DOUBT, TONE_BAD };
	struct page page = { out,
			     table->arena,
			     sheet_of(table),
			     terminal_width(out),
			     .prose_width = SIZE_MAX,
			     .colour = wants_colour(out) };
	size_t most;

	page.whole_names = !page.width;
	if (page.width)
		page.prose_width = page.width < PROSE_WIDTH ? page.width : PROSE_WIDTH;
	else
		page.width = PIPE_WIDTH;
	most = choose_layout(&page);
	print_wrapped(&page, "", page.sheet.caption);
	for (size_t first = 0; first < page.sheet.block_count; first = band_end(&page, first, most))
		print_band(&page, first, band_end(&page, first, most));
	if (*page.sheet.legend)
		print_list(&page, page.sheet.legend, colours[TONE_QUIET], NULL, 0);
	print_sentences(&page, "Findings", &table->findings);
	print_sentences(&page, "Notes", &table->notes);
	print_sentences(&page, "Warnings", &table->warnings);
	if (table->gate)
		print_list(&page, table->gate_reasons.items[0], colours[gate_tones[table->gate]],
			   table->gate_reasons.items + 1, table->gate_reasons.count - 1);
}
