/* The terminal's table, and the words below it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "results/render/layout.h"
#include "results/render/render.h"

enum {
	PIPE_WIDTH = 120,
	PROSE_WIDTH = 100,
	MAX_LISTED = 25
};

#define BOLD "\033[1m"

static const char *const colours[] = {
	[TONE_PLAIN] = "",	 [TONE_QUIET] = "\033[2m",  [TONE_GOOD] = "\033[32m",
	[TONE_BAD] = "\033[31m", [TONE_DOUBT] = "\033[33m",
};

struct page {
	FILE *out;
	struct layout layout;
	size_t prose_width; /* a pipe gets each sentence on one line */
	bool colour;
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
			      arena_printf(page->layout.arena,
					   "and %zu more, which --format json lists",
					   count - MAX_LISTED));
}

static void put(struct page *page, const char *text, size_t width, bool right, const char *colour)
{
	size_t padding;

	text = shorten_name(page->layout.arena, text ? text : "", width);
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
	page->owed += right ? layout_block_width(&page->layout, block) -
				      layout_strips_width(&page->layout, block)
			    : 0;
	for (const struct strip *strip = block->strips; strip < block->strips + block->count;
	     strip++) {
		struct entry entry =
			line ? strip->entries[line - 1] : (struct entry){ .text = strip->title };

		if (!layout_shows(&page->layout, strip))
			continue;
		page->owed += strip > block->strips ? page->layout.gap : 0;
		put(page, entry.text, strip->width, right, colours[entry.tone]);
	}
}

/* The title, and a rule to the end of the block. */
static void put_title(struct page *page, const struct block *block)
{
	size_t title = text_width(block->title),
	       rest = layout_block_width(&page->layout, block) - title;
	char *rule = arena_alloc(page->layout.arena, rest, sizeof("─")), *end = rule;

	put(page, block->title, title, false, BOLD);
	page->owed += rest > 0;
	for (size_t i = 1; i < rest; i++)
		end = stpcpy(end, "─");
	if (rest > 1)
		put(page, rule, rest - 1, false, colours[TONE_QUIET]);
}

static void print_band(struct page *page, size_t first, size_t end)
{
	const struct sheet *sheet = &page->layout.sheet;

	end_line(page);
	page->owed = layout_strips_width(&page->layout, &sheet->side);
	for (size_t i = first; i < end; i++) {
		page->owed += page->layout.gap + 1;
		put_title(page, &sheet->blocks[i]);
	}
	end_line(page);
	for (size_t line = 0; line <= sheet->line_count; line++) {
		put_strips(page, &sheet->side, line, false);
		for (size_t i = first; i < end; i++) {
			page->owed += page->layout.gap + 1;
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
	size_t width = terminal_width(out);
	struct page page = { .out = out,
			     .layout = { .arena = table->arena,
					 .sheet = sheet_of(table),
					 .width = width ? width : PIPE_WIDTH,
					 .whole_names = !width },
			     .prose_width = width ? MIN(width, PROSE_WIDTH) : SIZE_MAX,
			     .colour = wants_colour(out) };
	const struct sheet *sheet = &page.layout.sheet;

	layout_choose(&page.layout);
	print_wrapped(&page, "", sheet->caption);
	for (size_t first = 0, end; first < sheet->block_count; first = end) {
		end = layout_band_end(&page.layout, first);
		print_band(&page, first, end);
	}
	if (*sheet->legend)
		print_list(&page, sheet->legend, colours[TONE_QUIET], NULL, 0);
	print_sentences(&page, "Findings", &table->findings);
	print_sentences(&page, "Notes", &table->notes);
	print_sentences(&page, "Warnings", &table->warnings);
	if (table->gate)
		print_list(&page, table->gate_reasons.items[0], colours[gate_tones[table->gate]],
			   table->gate_reasons.items + 1, table->gate_reasons.count - 1);
}
