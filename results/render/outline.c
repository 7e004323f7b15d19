#include "results/render/outline.h"

/* How many items a list has without --full. */
enum {
	FEW_FAILED_CUTS = 2,
	FEW_WARNINGS = 5,
	MOST_GRID_ROWS = 24
};

static void put_sheet(const struct outline_writer *writer, struct sheet sheet)
{
	if (!sheet.line_count)
		return;
	writer->paragraph(writer->page, TONE_PLAIN, sheet.caption);
	writer->sheet(writer->page, &sheet);
	writer->paragraph(writer->page, TONE_QUIET,
			  join(sheet.table->arena, sheet.rest, ". ", sheet.legend));
	if (sheet.crash_legend)
		writer->paragraph(writer->page, TONE_QUIET, sheet.crash_legend);
}

static bool has_hosts(const struct comparison *table)
{
	return table->data->axes[AXIS_HOST].value_count > 1;
}

static bool has_drops(const struct comparison *table)
{
	for (size_t i = 0; i < cell_count(table); i++)
		if (table->cells[i].series->dropped)
			return true;
	return false;
}

/* The one table that answers the question; --full adds the grid to it. */
static void put_tables(const struct outline_writer *writer, const struct comparison *table)
{
	const struct request *request = &table->request;
	enum question question = table->answer->question;
	bool is_long = table->row_count > MOST_GRID_ROWS;
	/* Plain fio output has few enough columns for the grid, which shows a sweep best. */
	bool wants_grid = request->rows || request->columns || question == QUESTION_NONE ||
			  (!is_long && (has_hosts(table) ||
					(!table->data->has_folders && !has_two_labels(table))));
	bool wants_changes = question == QUESTION_CHANGE ||
			     (table->baseline && (request->gate || request->baseline) &&
			      table->standings.table == table && !is_long);

	if (request->full ? (table->standings.phase_count > 1 || has_drops(table)) &&
				    table->data->has_folders && question != QUESTION_NONE
			  : !wants_grid)
		put_sheet(writer,
			  (wants_changes ? changes_sheet : ranking_sheet)(table, writer->ascii));
	if (request->full || wants_grid)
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
