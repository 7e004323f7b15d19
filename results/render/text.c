/* The terminal's table, and the words below it. */
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "results/render/layout.h"
#include "results/render/outline.h"
#include "results/render/prose.h"
#include "results/render/render.h"

enum {
	PIPE_WIDTH = 120,
	PROSE_WIDTH = 100
};

struct text_page {
	struct prose prose;
	struct layout layout;
	size_t terminal_width; /* 0 for a pipe */
	size_t owed;	       /* spaces that are printed only if something follows them */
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

static void put(struct text_page *page, const char *text, size_t width, bool right,
		const char *colour)
{
	bool painted = page->prose.colour && *colour;
	size_t padding;

	text = shorten_name(page->layout.arena, text ? text : "", width, page->layout.ellipsis);
	padding = width - text_width(text);
	page->owed += right ? padding : 0;
	if (*text) {
		fprintf(page->prose.out, "%*s%s%s%s", (int)page->owed, "", painted ? colour : "",
			text, painted ? RESET : "");
		page->owed = 0;
	}
	page->owed += right ? 0 : padding;
}

static void end_line(struct text_page *page)
{
	fputc('\n', page->prose.out);
	page->owed = 0;
}

/* Line 0 has the titles. */
static void put_strips(struct text_page *page, const struct block *block, size_t line, bool right)
{
	page->owed += right ? layout_block_width(&page->layout, block) -
				      layout_strips_width(&page->layout, block)
			    : 0;
	for (const struct strip *strip = block->strips; strip < block->strips + block->count;
	     strip++) {
		struct sheet_entry entry = line ? strip->entries[line - 1]
						: (struct sheet_entry){ .text = strip->title };

		if (!layout_shows(&page->layout, strip))
			continue;
		page->owed += strip > block->strips ? page->layout.gap : 0;
		put(page, entry.text, strip->width, right, tone_colour(entry.tone));
	}
}

/* The title, and a rule to the end of the block. */
static void put_title(struct text_page *page, const struct block *block)
{
	size_t title = text_width(block->title),
	       rest = layout_block_width(&page->layout, block) - title;
	char *rule = arena_alloc(page->layout.arena, rest, sizeof("─")), *end = rule;

	put(page, block->title, title, false, BOLD);
	page->owed += rest > 0;
	for (size_t i = 1; i < rest; i++)
		end = stpcpy(end, page->prose.ascii ? "-" : "─");
	if (rest > 1)
		put(page, rule, rest - 1, false, tone_colour(TONE_QUIET));
}

static void print_band(struct text_page *page, size_t first, size_t end)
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

static void print_table(void *context, const struct comparison *table)
{
	struct text_page *page = context;
	const struct sheet *sheet = &page->layout.sheet;

	page->layout = (struct layout){
		.arena = table->arena,
		.sheet = sheet_of(table, page->prose.ascii),
		.width = page->terminal_width ? page->terminal_width : PIPE_WIDTH,
		.ellipsis = page->prose.ascii ? ".." : "…",
		.whole_names = !page->terminal_width,
	};
	layout_choose(&page->layout);
	prose_paragraph(&page->prose, "", sheet->caption);
	for (size_t first = 0, end; first < sheet->block_count; first = end) {
		end = layout_band_end(&page->layout, first);
		print_band(page, first, end);
	}
	prose_paragraph(&page->prose, tone_colour(TONE_QUIET), sheet->legend);
	prose_paragraph(&page->prose, tone_colour(TONE_QUIET), sheet->crash_legend);
}

void render_text(FILE *out, const struct comparison *table)
{
	static const struct outline_writer writer = { prose_title, print_table, prose_list };
	size_t width = terminal_width(out);
	/* A pipe gets each sentence on one line. */
	struct text_page page = { .prose = { .out = out,
					     .arena = table->arena,
					     .width = width ? MIN(width, PROSE_WIDTH) : SIZE_MAX,
					     .colour = wants_colour(out),
					     .ascii = locale_lacks_utf8() },
				  .terminal_width = width };

	write_outline(&writer, &page, table);
}
