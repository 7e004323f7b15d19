#include "results/render/outline.h"

/* How many items a list has without --full. */
enum {
	FEW_FAILED_CUTS = 1,
	FEW_WARNINGS = 5,
	MOST_GRID_ROWS = 24
};

static void put_sheet(const struct outline_writer *writer, struct sheet sheet)
{
	if (!sheet.line_count)
		return;
	writer->paragraph(writer->page, TONE_PLAIN, sheet.caption);
	writer->sheet(writer->page, &sheet);
	if (sheet.rest)
		writer->paragraph(writer->page, TONE_PLAIN, sheet.rest);
	writer->paragraph(writer->page, TONE_QUIET, sheet.legend);
	if (sheet.crash_legend)
		writer->paragraph(writer->page, TONE_QUIET, sheet.crash_legend);
}

/* Fio's own output is often a sweep, which the grid shows best, and only the grid has the hosts. */
static bool wants_grid(const struct comparison *table)
{
	const struct dataset *data = table->data;

	if (table->request.rows || table->request.columns ||
	    table->answer->question == QUESTION_NONE)
		return true;
	return table->row_count <= MOST_GRID_ROWS &&
	       (data->axes[AXIS_HOST].value_count > 1 ||
		(!data->has_folders && !has_two_labels(table)));
}

static bool wants_changes(const struct comparison *table)
{
	const struct request *request = &table->request;

	return table->answer->question == QUESTION_CHANGE ||
	       (table->baseline && (request->gate || request->baseline) &&
		!table->standings.race.share && table->standings.table == table &&
		table->row_count <= MOST_GRID_ROWS);
}

/* One table. With --full it is the grid, after the short one if that has sums or a race to show. */
static void put_tables(const struct outline_writer *writer, const struct comparison *table)
{
	bool full = table->request.full, is_grid = wants_grid(table);
	bool adds_to_grid = table->answer->question != QUESTION_NONE &&
			    (adds_up(&table->standings) || table->standings.race.share);

	if (full ? adds_to_grid : !is_grid)
		put_sheet(writer, wants_changes(table) ? changes_sheet(table, writer->ascii)
						       : ranking_sheet(table, writer->ascii));
	if (full || is_grid)
		put_sheet(writer, grid_sheet(table, writer->ascii));
}

static void put_list(const struct outline_writer *writer, const struct comparison *first,
		     const char *title, enum tone tone, struct sentences items, size_t few)
{
	struct sentences shown = { 0 };

	if (first->request.full || items.count <= few + 1) {
		writer->list(writer->page, title, tone, items);
		return;
	}
	for (size_t i = 0; i < few; i++)
		say(first->arena, &shown, "%s", items.items[i]);
	say(first->arena, &shown, "and %zu more, which --full lists", items.count - few);
	writer->list(writer->page, title, tone, shown);
}

static void put_section(const struct outline_writer *writer, const struct comparison *first,
			const char *title, enum tone tone, struct sentences items, size_t few)
{
	if (items.count)
		put_list(writer, first, title, tone, items, few);
}

void write_outline(const struct outline_writer *writer, const struct comparison *first)
{
	static const enum tone gate_tones[] = { TONE_PLAIN, TONE_GOOD, TONE_DOUBT, TONE_BAD };
	const struct sentences *reasons = &first->gate_reasons;
	const struct answer *answer = first->answer;
	bool full = first->request.full;

	if (first->request.title)
		writer->title(writer->page, clean_text(first->arena, first->request.title));
	for (const struct comparison *table = first; table; table = table->next) {
		writer->answer(writer->page, table->answer->sentences);
		if (table == first)
			put_section(writer, first, "Read this first", TONE_BAD,
				    full ? first->alerts : answer->alerts, FEW_WARNINGS);
		put_tables(writer, table);
		if (full) {
			put_section(writer, first, "Findings", TONE_PLAIN, table->findings, 0);
			put_section(writer, first, "Notes", TONE_PLAIN, table->notes, 0);
		}
	}
	if (answer->operations)
		writer->paragraph(writer->page, TONE_PLAIN, answer->operations);
	if (answer->proof)
		writer->paragraph(writer->page, TONE_QUIET, answer->proof);
	put_section(writer, first, "Failed cuts", TONE_PLAIN, answer->failed_cuts, FEW_FAILED_CUTS);
	put_section(writer, first, "Warnings", TONE_PLAIN,
		    full ? first->warnings : answer->cautions, FEW_WARNINGS);
	if (reasons->count)
		put_list(writer, first, reasons->items[0], gate_tones[first->gate],
			 (struct sentences){ reasons->items + 1, reasons->count - 1 },
			 FEW_WARNINGS);
}
