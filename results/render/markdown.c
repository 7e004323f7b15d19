/* GitHub's markdown: the text table, with one header line. */
#include <string.h>

#include "results/render/escape.h"
#include "results/render/outline.h"
#include "results/render/render.h"

enum {
	LINE_TITLES,
	LINE_RULE,
	FIRST_LINE
};

/* A spread has no title, and shares the cell of its figure. */
static bool starts_cell(const struct strip *strip)
{
	return *strip->title;
}

static void put_block(FILE *out, const struct block *block, size_t line)
{
	for (const struct strip *strip = block->strips; strip < block->strips + block->count;
	     strip++) {
		struct sheet_entry entry = line >= FIRST_LINE ? strip->entries[line - FIRST_LINE]
							      : (struct sheet_entry){ 0 };
		bool bold = entry.tone == TONE_GOOD || entry.tone == TONE_BAD;

		if (strip->need == NEED_P || (!starts_cell(strip) && !entry.text))
			continue;
		fputs(starts_cell(strip) ? "| " : "", out);
		if (line == LINE_TITLES && block->title && *block->title &&
		    strip == block->strips) {
			put_markdown(out, block->title);
			fputs(": ", out);
		}
		if (line == LINE_TITLES)
			put_markdown(out, strip->title);
		if (line == LINE_RULE)
			fputs(block->title ? "--:" : "---", out);
		fputs(bold ? "**" : "", out);
		put_markdown(out, entry.text);
		fputs(bold ? "** " : " ", out);
	}
}

struct markdown_page {
	FILE *out;
	struct arena *arena;
	bool started;
};

static void put_paragraph(struct markdown_page *page, const char *before, const char *text,
			  const char *after)
{
	if (!*text)
		return;
	fprintf(page->out, "%s%s", page->started ? "\n" : "", before);
	put_markdown(page->out, text);
	fprintf(page->out, "%s\n", after);
	page->started = true;
}

static void put_title(void *page, const char *title)
{
	put_paragraph(page, "## ", title, "");
}

/* A code span's fence must be longer than any run of backticks in it. */
static void put_code(struct markdown_page *page, const char *code)
{
	const char *fence = "`", *pad;

	while (strstr(code, fence))
		fence = join(page->arena, fence, "", "`");
	pad = fence[1] ? " " : "";
	fprintf(page->out, "%s%s%s%s%s", fence, pad, code, pad, fence);
}

static void put_list(void *context, const char *title, enum tone tone, struct sentences items)
{
	struct markdown_page *page = context;

	(void)tone;
	put_paragraph(page, "**", title, items.count ? "**\n" : "**");
	for (size_t i = 0; i < items.count; i++) {
		const char *text = items.items[i], *command = command_in(text);

		fputs("- ", page->out);
		put_markdown(page->out, arena_copy(page->arena, text, command - text));
		if (*command)
			put_code(page, command);
		fputc('\n', page->out);
	}
}

static void put_answer(void *page, struct sentences sentences)
{
	FILE *out = ((struct markdown_page *)page)->out;

	put_paragraph(page, "**", sentences.items[0], "**");
	for (size_t i = 1; i < sentences.count; i++) {
		put_markdown(out, sentences.items[i]);
		fputc('\n', out);
	}
}

static void put_text(void *page, enum tone tone, const char *text)
{
	(void)tone;
	put_paragraph(page, "", text, "");
}

static void put_sheet(void *page, const struct sheet *sheet)
{
	FILE *out = ((struct markdown_page *)page)->out;

	fputc('\n', out);
	for (size_t line = 0; line < FIRST_LINE + sheet->line_count; line++) {
		put_block(out, &sheet->side, line);
		for (size_t i = 0; i < sheet->block_count; i++)
			put_block(out, &sheet->blocks[i], line);
		fputs("|\n", out);
	}
}

void render_markdown(FILE *out, const struct comparison *table)
{
	struct markdown_page page = { out, table->arena, false };

	write_outline(&(struct outline_writer){ &page, false, put_title, put_answer, put_text,
						put_sheet, put_list },
		      table);
}
