/* Which cells are drawn together, and in what order. */
#include <math.h>
#include <stdlib.h>

#include "results/html/page.h"

double figure_of(const struct page *page, const struct cell *cell, enum metric_id metric)
{
	return cell_figure(page->table, cell, metric);
}

double passed_share(const struct page *page, const struct crash *crash)
{
	struct survival left = survival_of(crash, &page->crashes);

	return left.consistent / left.checked;
}

double largest_figure(const struct page *page, const struct panel *panel, enum metric_id metric)
{
	double largest = NAN;

	for (size_t i = 0; i < panel->count; i++)
		largest = fmax(largest, figure_of(page, panel->cells[i], metric));
	return largest;
}

double largest_on_page(const struct page *page, enum metric_id metric)
{
	double largest = NAN;

	for (size_t i = 0; i < page->panel_count; i++)
		largest = fmax(largest, largest_figure(page, &page->panels[i], metric));
	return largest;
}

bool is_host_part(const struct comparison *table, const struct cell *cell)
{
	size_t place = cell - table->cells;

	return table->rows[place / table->column_count].part ||
	       table->columns[place % table->column_count].part;
}

const char *names_heading(const struct page *page, const struct panel *panel)
{
	const struct dataset *data = page->table->data;
	const char *heading = "";

	for (size_t axis = FIRST_USER_AXIS; !panel->mixed && axis < data->axis_count; axis++)
		if (shows_axis(page->table, axis))
			heading = join(page->arena, heading, ", ", data->axes[axis].name);
	return *heading ? heading : "name";
}

const char *simulation_mark(const struct page *page, const struct cell *cell)
{
	return page->marks_simulated && is_simulated(cell->series) ? " *" : "";
}

const char *marked_name(const struct page *page, const struct panel *panel, const struct cell *cell)
{
	const char *name = panel->mixed ? "" : configuration_name(page->table, cell);

	return join(page->arena, *name || panel->of_cuts ? name : cell_name(page->table, cell), "",
		    simulation_mark(page, cell));
}

bool any_series(const struct page *page, bool (*test)(const struct series *series))
{
	for (size_t i = 0; i < page->panel_count; i++)
		for (size_t j = 0; j < page->panels[i].count; j++)
			if (test(page->panels[i].cells[j]->series))
				return true;
	return false;
}

struct ranked {
	double key;
	const struct cell *cell;
};

static int by_key(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return (a->cell > b->cell) - (a->cell < b->cell);
}

void sort_panel(struct page *page, struct panel *panel, cell_value *value, bool highest_first)
{
	struct ranked *ranked = arena_alloc(page->arena, panel->count, sizeof(*ranked));
	double sign = highest_first ? -1 : 1;

	for (size_t i = 0; i < panel->count; i++) {
		double figure = value(page, panel->cells[i]);

		ranked[i].key = isnan(figure) ? INFINITY : sign * figure;
		ranked[i].cell = panel->cells[i];
	}
	qsort(ranked, panel->count, sizeof(*ranked), by_key);
	for (size_t i = 0; i < panel->count; i++)
		panel->cells[i] = ranked[i].cell;
}

static double estimate_of(const struct page *page, const struct cell *cell)
{
	(void)page;
	return cell->estimate;
}

/* Before and after are easiest to compare side by side, which ranking would undo. */
static bool compares_pairs(const struct comparison *table, const struct panel *panel)
{
	size_t baselines = 0;

	for (size_t i = 0; i < panel->count; i++)
		baselines += panel->cells[i]->baseline == panel->cells[i];
	return table->baseline_axes[AXIS_LABEL] && (baselines > 1 || panel->count == 2);
}

static void make_panels(struct page *page)
{
	const struct comparison *table = page->table;
	bool mixed = table->workload_count > 1;

	/* A chart of one bar compares nothing, so lone cells share a panel. */
	for (size_t i = 0; i < table->workload_count; i++)
		mixed &= table->workloads[i].count == 1;
	page->panel_count = mixed ? 1 : table->workload_count;
	page->panels = arena_alloc(page->arena, page->panel_count, sizeof(*page->panels));
	for (size_t i = 0; i < table->workload_count; i++) {
		const struct compared_work *workload = &table->workloads[i];
		struct panel *panel = &page->panels[mixed ? 0 : i];

		panel->mixed = mixed;
		panel->title = workload->name;
		if (mixed || !*workload->name)
			panel->title = table->data->has_folders ? "All phases" : "All jobs";
		for (size_t j = 0; j < workload->count; j++)
			ARENA_PUSH(page->arena, panel->cells, panel->count, workload->cells[j]);
		if (!mixed && !compares_pairs(table, panel))
			sort_panel(page, panel, estimate_of,
				   metrics[table->metric].higher_is_better);
	}
}

struct page page_of(FILE *out, const struct comparison *table)
{
	struct page page = { .out = out,
			     .table = table,
			     .arena = table->arena,
			     .crashes = crash_terms_of(table),
			     .simulation = table_simulation(table),
			     .marks_simulated = is_partly_simulated(table) };

	make_panels(&page);
	return page;
}
