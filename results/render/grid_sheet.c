/* The table's own rows and columns. */
#include <math.h>

#include "results/render/captions.h"
#include "results/render/sheet.h"

static const struct cell **cells_of(const struct sheet *sheet, size_t column)
{
	const struct cell **cells =
		arena_alloc(sheet->table->arena, sheet->line_count, sizeof(void *));

	for (size_t row = 0; row < sheet->table->row_count; row++)
		cells[row] = cell_at(sheet->table, row, column);
	return cells;
}

static struct sheet_entry spread_entry(struct arena *arena, const struct cell *cell)
{
	double spread = 100 * summary_spread(&cell->summary);

	if (isnan(spread))
		return (struct sheet_entry){ 0 };
	return (struct sheet_entry){ arena_printf(arena, "±%.0f%%", spread),
				     cell->noisy ? TONE_DOUBT : TONE_QUIET };
}

static struct sheet_entry p_entry(struct arena *arena, const struct cell *cell)
{
	double p = cell->adjusted_p;

	if (isnan(p) || cell->verdict == VERDICT_TOO_FEW || cell->verdict == VERDICT_UNSURE)
		return (struct sheet_entry){ 0 };
	return (struct sheet_entry){ p < 0.001 ? "<.001" : arena_printf(arena, "%.3f", p),
				     TONE_QUIET };
}

/* A mean can prefer the configuration that takes longer, so it is not shown where phases add up. */
static bool shows_means(const struct comparison *table)
{
	return !adds_up(&table->standings);
}

/* Beside a change and its interval, the spread of each figure is a detail. */
static bool shows_spread(const struct comparison *table)
{
	return table->request.full || !table->test_count;
}

static const char *mean_change(const struct comparison *table, const struct heading *heading)
{
	return isnan(heading->geomean_ratio) || heading->geomean_ratio == 1
		       ? NULL
		       : change_in_words(table, heading->geomean_ratio);
}

static void add_column(struct sheet *sheet, size_t column)
{
	const struct comparison *table = sheet->table;
	const struct heading *heading = &table->columns[column];
	const struct cell **cells = cells_of(sheet, column);
	struct block block = { .title = heading->title };
	struct strip value = new_strip(sheet, column_title(table->metric), NEED_ALWAYS);
	struct strip spread = new_strip(sheet, "", NEED_ALWAYS);
	struct strip p = new_strip(sheet, "p", NEED_P);
	bool marks = is_partly_simulated(table);
	size_t row;

	if (table->column_axis == AXIS_HOST && table->column_count == 1)
		block.title = "";
	if (table->column_axis >= FIRST_USER_AXIS)
		block.title =
			point_word(table->arena, table->data, &heading->point, table->column_axis);
	for (row = 0; row < table->row_count; row++) {
		value.entries[row] = value_entry(sheet, cells[row], marks);
		spread.entries[row] = spread_entry(table->arena, cells[row]);
		p.entries[row] = p_entry(table->arena, cells[row]);
	}
	if (row < sheet->line_count && !isnan(heading->geomean))
		value.entries[row].text = arena_printf(
			table->arena, "%s",
			format_value(heading->geomean, metrics[table->metric].unit).text);
	add_parts(sheet, &block, cells);
	add_strip(sheet, &block, value);
	if (shows_spread(table))
		add_strip(sheet, &block, spread);
	add_changes(sheet, &block, cells, "base", mean_change(table, heading));
	if (table->request.full)
		add_strip(sheet, &block, p);
	add_block(sheet, block);
	if (table != table->first)
		return;
	if (table->column_axis == AXIS_PHASE)
		add_crash_blocks(sheet, cells, heading->title, NULL);
	else
		add_crash_blocks(sheet, cells, NULL, block.title);
}

static void add_row_means(struct sheet *sheet)
{
	struct block block = { .title = "geomean" };
	struct strip change = new_strip(sheet, "change", NEED_ALWAYS);

	for (size_t row = 0; row < sheet->table->row_count; row++)
		change.entries[row].text = mean_change(sheet->table, &sheet->table->rows[row]);
	add_strip(sheet, &block, change);
	add_block(sheet, block);
}

static const char *legend_of(const struct comparison *table)
{
	const struct cell **cells = arena_alloc(table->arena, cell_count(table), sizeof(void *));
	const char *legend = NULL;
	bool has_spread = false;

	for (size_t i = 0; i < cell_count(table); i++) {
		cells[i] = &table->cells[i];
		has_spread |= !isnan(summary_spread(&cells[i]->summary));
	}
	if (table->baseline)
		legend = arena_printf(table->arena, "The base is %s", table->baseline);
	if (has_spread && shows_spread(table))
		legend = join(table->arena, legend, "; ", "± 95% interval of the median");
	return join(table->arena, legend, "; ", cells_legend(table, cells, cell_count(table)));
}

struct sheet grid_sheet(const struct comparison *table, bool ascii)
{
	struct sheet sheet = { table, ascii, .line_count = table->row_count };
	const struct cell **first;

	for (size_t column = 0; shows_means(table) && column < table->column_count; column++)
		if (!isnan(table->columns[column].geomean))
			sheet.line_count = table->row_count + 1;
	first = cells_of(&sheet, 0);
	for (size_t i = 0; i < table->row_axis_count; i++)
		add_axis(&sheet, table->row_axes[i], first, NULL);
	for (size_t column = 0; column < table->column_count; column++)
		add_column(&sheet, column);
	if (shows_means(table))
		add_row_means(&sheet);
	if (table == table->first && table->column_axis == AXIS_PHASE)
		add_crash_blocks(&sheet, first, "", NULL);
	sheet.caption = table_caption(table, shows_parts(table));
	sheet.legend = legend_of(table);
	return sheet;
}
