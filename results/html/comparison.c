/* The table that the other formats print, with its notes. */
#include <math.h>

#include "results/html/sections.h"

enum {
	COLUMNS_IN_A_TABLE = 7, /* as many as fit on paper */
	WIDEST_COLUMN = 12,	/* rem; beyond that the eye loses the row */
};

struct slice {
	size_t first, end;
	bool row_means;
};

static void put_result(struct page *page, const struct cell *cell, const char *column)
{
	double spread = summary_spread(&cell->summary);
	const char *interval = interval_entry(page->table, cell);

	open_value(page, NULL, column, cell->estimate);
	if (cell->status != CELL_OK) {
		put_status(page, cell, false);
	} else {
		put_figure(page, cell->estimate, metrics[page->table->metric].unit);
		put(page, "%s", simulation_mark(page, cell));
		if (!isnan(spread))
			put(page, " <span class='soft'>±%.0f%%</span>", 100 * spread);
	}
	put(page, "<small>");
	put_verdict(page, cell);
	if (interval)
		put(page, " <span class='soft'>(%s)</span>", interval);
	put_flaws(page, cell);
	if (cell->gate == GATE_FAIL)
		put(page, " <span class='tag worse'>fails the gate</span>");
	put(page, "</small></td>");
}

static void put_mean(struct page *page, const struct heading *heading, const char *label)
{
	open_value(page, "main", label, heading->geomean);
	put_figure(page, heading->geomean, metrics[page->table->metric].unit);
	if (!isnan(heading->geomean_ratio))
		put(page, "<small class='soft'>%s</small>",
		    change_in_words(page->table, heading->geomean_ratio));
	put(page, "</td>");
}

static bool has_means(const struct heading *headings, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!isnan(headings[i].geomean))
			return true;
	return false;
}

static void put_row(struct page *page, const struct slice *slice, size_t row)
{
	const struct comparison *table = page->table;

	put(page, "<tr>");
	for (size_t i = 0; i < table->row_axis_count; i++)
		put_text(page, "<th scope='row' class='text'>",
			 point_value(table->data, &table->rows[row].point, table->row_axes[i]),
			 "</th>");
	for (size_t column = slice->first; column < slice->end; column++)
		put_result(page, cell_at(table, row, column), table->columns[column].title);
	if (slice->row_means)
		put_mean(page, &table->rows[row], "geometric mean");
	put(page, "</tr>\n");
}

static void put_slice(struct page *page, const struct slice *slice)
{
	const struct comparison *table = page->table;

	put(page, "<div class='scroll'><table class='reflow' style='max-width:%zurem'><thead><tr>",
	    WIDEST_COLUMN * (table->row_axis_count + slice->end - slice->first + slice->row_means));
	for (size_t i = 0; i < table->row_axis_count; i++)
		put_heading(page, "text", SORT_TEXT, table->data->axes[table->row_axes[i]].name);
	for (size_t column = slice->first; column < slice->end; column++)
		put_heading(page, "free", SORT_NUMBER, table->columns[column].title);
	if (slice->row_means)
		put_heading(page, "free", SORT_NUMBER, "geometric mean");
	put(page, "</tr></thead><tbody>\n");
	for (size_t row = 0; row < table->row_count; row++)
		put_row(page, slice, row);
	put(page, "</tbody>");
	if (has_means(table->columns, table->column_count)) {
		put(page, "<tfoot><tr><th class='text' colspan='%zu'>geometric mean</th>",
		    table->row_axis_count);
		for (size_t column = slice->first; column < slice->end; column++)
			put_mean(page, &table->columns[column], table->columns[column].title);
		put(page, "</tr></tfoot>");
	}
	put(page, "</table></div>\n");
}

void put_comparison(struct page *page)
{
	const struct comparison *table = page->table;

	put(page,
	    "<p class='lead'>± is the 95%% interval of the median, where there are enough repeats.");
	if (table->baseline)
		put_text(page, " Under each figure is its change against <b>", table->baseline,
			 "</b>, with its own interval in brackets.");
	put(page,
	    "<span class='hint'> A click on a heading sorts any table or chart.</span></p>\n");
	open_panel(page, metric_heading(page->arena, table->metric),
		   metrics[table->metric].higher_is_better ? "higher is better" : "lower is better",
		   table->row_count);
	for (size_t first = 0; first < table->column_count; first += COLUMNS_IN_A_TABLE) {
		struct slice slice = { first, first + COLUMNS_IN_A_TABLE, false };

		if (slice.end >= table->column_count) {
			slice.end = table->column_count;
			slice.row_means = has_means(table->rows, table->row_count);
		}
		put_slice(page, &slice);
	}
	close_panel(page);
}
