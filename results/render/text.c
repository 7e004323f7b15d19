/* Plain text: for a terminal or a pipe, and for a cover letter. */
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
	PROSE_WIDTH = 100,
	EMAIL_WIDTH = 72,
	/* Indented lines are safe from git am, and from git commit's comment character. */
	EMAIL_INDENT = 2
};

struct text_page {
	struct prose prose;
	struct layout layout;
	size_t terminal_width; /* 0 for a pipe */
	size_t indent;	       /* of a table */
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
	page->owed = page->indent;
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

	if (!title) {
		page->owed += rest;
		return;
	}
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
	bool has_titles = false;

	end_line(page);
	page->owed += layout_strips_width(&page->layout, &sheet->side);
	for (size_t i = first; i < end; i++) {
		page->owed += BLOCK_GAP;
		put_title(page, &sheet->blocks[i]);
		has_titles |= *sheet->blocks[i].title != '\0';
	}
	if (has_titles)
		end_line(page);
	page->owed = page->indent;
	for (size_t line = 0; line <= sheet->line_count; line++) {
		put_strips(page, &sheet->side, line, false);
		for (size_t i = first; i < end; i++) {
			page->owed += BLOCK_GAP;
			put_strips(page, &sheet->blocks[i], line, true);
		}
		end_line(page);
	}
}

static void print_sheet(void *context, const struct sheet *sheet)
{
	struct text_page *page = context;

	page->layout = (struct layout){
		.arena = page->prose.arena,
		.sheet = *sheet,
		.width = (page->terminal_width ? page->terminal_width : PIPE_WIDTH) - page->indent,
		.ellipsis = page->prose.ascii ? ".." : "…",
		.whole_names = !page->terminal_width,
	};
	layout_choose(&page->layout);
	for (size_t first = 0, end; first < page->layout.sheet.block_count; first = end) {
		end = layout_band_end(&page->layout, first);
		print_band(page, first, end);
	}
}

static void print_report(struct text_page page, const struct comparison *table)
{
	write_outline(&(struct outline_writer){ &page, page.prose.ascii, prose_title, prose_answer,
						prose_paragraph, print_sheet, prose_list },
		      table);
}

void render_text(FILE *out, const struct comparison *table)
{
	size_t width = terminal_width(out);
	/* A pipe gets each paragraph on one line. */
	struct prose prose = { out, table->arena, width ? MIN(width, PROSE_WIDTH) : SIZE_MAX,
			       .colour = wants_colour(out), .ascii = locale_lacks_utf8() };

	print_report((struct text_page){ prose, .terminal_width = width }, table);
}

void render_email(FILE *out, const struct comparison *table)
{
	struct prose prose = { out, table->arena, EMAIL_WIDTH, .ascii = true };

	print_report(
		(struct text_page){ prose, .terminal_width = EMAIL_WIDTH, .indent = EMAIL_INDENT },
		table);
}
