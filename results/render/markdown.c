/* GitHub's markdown: the text table, with one header line. */
#include "results/render/escape.h"
#include "results/render/render.h"
#include "results/render/sheet.h"

enum {
	LINE_TITLES,
	LINE_RULE,
	FIRST_LINE
};

/* An interval has no title, and shares the cell of its value. */
static bool starts_cell(const struct strip *strip)
{
	return *strip->title;
}

static void put_block(FILE *out, const struct block *block, size_t line)
{
	for (const struct strip *strip = block->strips; strip < block->strips + block->count;
	     strip++) {
		struct entry entry = line >= FIRST_LINE ? strip->entries[line - FIRST_LINE]
							: (struct entry){ 0 };
		bool bold = entry.tone == TONE_GOOD || entry.tone == TONE_BAD;

		if (strip->spare || (!starts_cell(strip) && !entry.text))
			continue;
		fputs(starts_cell(strip) ? "| " : "", out);
		if (line == LINE_TITLES && block->title && strip == block->strips) {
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

static void put_list(FILE *out, const char *title, const char *const *items, size_t count)
{
	fputs("\n**", out);
	put_markdown(out, title);
	fputs(count ? "**\n\n" : "**\n", out);
	for (size_t i = 0; i < count; i++) {
		fputs("- ", out);
		put_markdown(out, items[i]);
		fputc('\n', out);
	}
}

static void put_sentences(FILE *out, const char *title, const struct sentences *list)
{
	if (list->count)
		put_list(out, title, list->items, list->count);
}

void render_markdown(FILE *out, const struct comparison *table)
{
	struct sheet sheet = sheet_of(table);

	put_markdown(out, sheet.caption);
	fputs("\n\n", out);
	for (size_t line = 0; line < FIRST_LINE + sheet.line_count; line++) {
		put_block(out, &sheet.side, line);
		for (size_t i = 0; i < sheet.block_count; i++)
			put_block(out, &sheet.blocks[i], line);
		fputs("|\n", out);
	}
	if (*sheet.legend) {
		fputc('\n', out);
		put_markdown(out, sheet.legend);
		fputc('\n', out);
	}
	put_sentences(out, "Findings", &table->findings);
	put_sentences(out, "Notes", &table->notes);
	put_sentences(out, "Warnings", &table->warnings);
	if (table->gate)
		put_list(out, table->gate_reasons.items[0], table->gate_reasons.items + 1,
			 table->gate_reasons.count - 1);
}
