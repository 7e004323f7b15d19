/* Grids of two axes, shaded by how far each cell is from the best of its workload. */
#include <math.h>

#include "results/html/sections.h"

enum {
	FEW_COLUMNS = 6
};

/* Fixed steps, so that a shade means the same in every map and noise stays pale. */
static const double steps[] = { 1.1, 1.25, 1.5, 2, 4, 10 };

struct tile {
	const struct cell *cell;
	double behind; /* as a factor; NAN for a tile without a shade */
};

struct map {
	bool down[MAX_AXES], across[MAX_AXES];
	struct sentences rows, columns;
	struct tile *tiles; /* row by row */
};

/* The distinct values of an axis among a workload's cells. */
static size_t count_values(struct page *page, const struct compared_work *workload, size_t axis)
{
	struct index seen = { 0 };

	for (size_t i = 0; i < workload->count; i++)
		index_add(page->arena, &seen, &workload->cells[i]->point.at[axis],
			  sizeof(uint32_t));
	return seen.count;
}

/* Marks the axes that vary, and returns the one that best goes across; MAX_AXES if under two. */
static size_t choose_across(struct page *page, const struct compared_work *workload, bool *varies)
{
	size_t across = MAX_AXES, best = SIZE_MAX, count = 0;

	for (size_t axis = 0; axis < page->table->data->axis_count; axis++) {
		size_t values = count_values(page, workload, axis);
		size_t cost = values <= FEW_COLUMNS ? 1 + FEW_COLUMNS - values : values;

		varies[axis] = values > 1 && shows_axis(page->table, axis);
		count += varies[axis];
		if (axis == page->table->column_axis)
			cost = 0;
		if (varies[axis] && cost <= best) {
			best = cost;
			across = axis;
		}
	}
	return count > 1 ? across : MAX_AXES;
}

/* The cell's values on these axes, or with no cell the axes' names. */
static const char *spell(struct page *page, const bool *axes, const struct cell *cell)
{
	const struct dataset *data = page->table->data;
	const char *text = "";

	for (size_t axis = 0; axis < data->axis_count; axis++)
		if (axes[axis])
			text = cell ? join(page->arena, text, " ",
					   point_value(data, &cell->point, axis))
				    : join(page->arena, text, ", ", data->axes[axis].name);
	return text;
}

static size_t place_on(struct page *page, struct index *index, struct sentences *titles,
		       const bool *axes, const struct cell *cell)
{
	struct point key = cell->point;
	size_t place;

	for (size_t axis = 0; axis < MAX_AXES; axis++)
		key.at[axis] *= axes[axis];
	place = index_add(page->arena, index, &key, sizeof(key));
	if (place == titles->count)
		say(page->arena, titles, "%s", spell(page, axes, cell));
	return place;
}

/* A cell cannot be the best if it is less safe than the answer, or if some repeats failed. */
static bool may_be_best(const struct comparison *table, const struct cell *cell)
{
	const struct standing *answer = table->standings.best;

	return !cell->series->failed && cell_safety(cell) != SAFETY_UNSAFE &&
	       (!answer || cell_safety(cell) == SAFETY_SAFE ||
		cell_safety(cell) == cell_safety(&answer->overall));
}

static void add_tiles(struct page *page, struct map *map, struct index sides[2],
		      const struct compared_work *workload)
{
	bool higher = metrics[page->table->metric].higher_is_better;
	double best = NAN;

	for (size_t i = 0; i < workload->count; i++)
		if (may_be_best(page->table, workload->cells[i]))
			best = (higher ? fmax : fmin)(best, workload->cells[i]->estimate);
	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];
		size_t row = place_on(page, &sides[0], &map->rows, map->down, cell);
		size_t column = place_on(page, &sides[1], &map->columns, map->across, cell);
		double figure = cell->estimate;
		double behind =
			figure == best ? 1
				       : fabs(higher != (best < 0) ? best / figure : figure / best);

		if (cell_safety(cell) == SAFETY_UNSAFE ||
		    (behind <= 1 && !may_be_best(page->table, cell)))
			behind = NAN;
		if (map->tiles)
			map->tiles[row * map->columns.count + column] =
				(struct tile){ cell, behind };
	}
}

/* A grid that is mostly holes shows nothing, and could be huge. */
static bool fill_map(struct page *page, struct map *map, const struct compared_work *workloads,
		     size_t count)
{
	struct index sides[2] = { 0 };
	size_t cells = 0;

	for (size_t i = 0; i < count; i++) {
		add_tiles(page, map, sides, &workloads[i]);
		cells += workloads[i].count;
	}
	if (map->rows.count < 2 || cells <= map->rows.count || cells <= map->columns.count ||
	    map->rows.count * map->columns.count > 4 * cells)
		return false;
	map->tiles =
		arena_alloc(page->arena, map->rows.count * map->columns.count, sizeof(*map->tiles));
	for (size_t i = 0; i < count; i++)
		add_tiles(page, map, sides, &workloads[i]);
	return true;
}

static void put_tile(struct page *page, const struct tile *tile)
{
	struct sentences flaws;
	size_t shade = 0;

	if (!tile->cell || isnan(tile->cell->estimate)) {
		put(page, "<td>");
		if (tile->cell)
			put_status(page, tile->cell, false);
		put(page, "</td>");
		return;
	}
	while (shade < COUNT_OF(steps) && tile->behind >= steps[shade])
		shade++;
	open_value(page,
		   isnan(tile->behind) ? NULL
				       : arena_printf(page->arena, "heat%zu%s", shade,
						      tile->behind == 1 ? " best" : ""),
		   NULL, tile->cell->estimate);
	put_figure(page, tile->cell->estimate, metrics[page->table->metric].unit);
	put(page, "%s", simulation_mark(page, tile->cell));
	flaws = flaws_of(page, tile->cell);
	for (size_t i = 0; i < flaws.count; i++)
		put(page, "<small>%s</small>", flaws.items[i]);
	put(page, "</td>");
}

static void put_columns(struct page *page, const struct map *map, size_t first, size_t end)
{
	put(page, "<div class='scroll'><table class='heat'><thead><tr>");
	put_heading(page, "name", SORT_TEXT, spell(page, map->down, NULL));
	for (size_t column = first; column < end; column++)
		put_heading(page, "free", SORT_NUMBER, map->columns.items[column]);
	put(page, "</tr></thead><tbody>\n");
	for (size_t row = 0; row < map->rows.count; row++) {
		put_text(page, "<tr><th scope='row' class='name'>", map->rows.items[row], "</th>");
		for (size_t column = first; column < end; column++)
			put_tile(page, &map->tiles[row * map->columns.count + column]);
		put(page, "</tr>\n");
	}
	put(page, "</tbody></table></div>");
}

static void put_lead(struct page *page)
{
	put(page,
	    "<p class='lead'>%s, shaded by the factor between each cell and the best of its %s, "
	    "which is outlined. "
	    "Cells that are unsafe, or ahead but ruled out, have no shade. "
	    "A shade is no test: the changes say which differences are real.</p>\n<p class='legend scale'>Behind the best by&nbsp;",
	    metric_heading(page->arena, page->table->metric),
	    page->table->data->has_folders ? "phase" : "job");
	put(page, "<span class='heat0'>under %gx</span>", steps[0]);
	for (size_t i = 0; i < COUNT_OF(steps); i++)
		put(page, "<span class='heat%zu'>%gx+</span>", i + 1, steps[i]);
	put(page, "</p>\n<div class='panels'>");
}

static size_t longest_of(const struct sentences *titles)
{
	size_t longest = 0;

	for (size_t i = 0; i < titles->count; i++)
		if (text_width(titles->items[i]) > longest)
			longest = text_width(titles->items[i]);
	return longest;
}

/* A map that is wider than the paper is cut into tables of about equal width. */
static void put_map(struct page *page, const struct map *map, const char *title)
{
	double names = column_width(longest_of(&map->rows), 4.5, 18);
	double tile = column_width(longest_of(&map->columns), FIGURE_WIDTH, 7);
	size_t count = map->columns.count, fitting = (size_t)((PAGE_WIDTH - names) / tile);
	size_t tables = (count + fitting - 1) / fitting, each = (count + tables - 1) / tables;

	if (!ftell(page->out))
		put_lead(page);
	put(page, "<div style='--names:%.1frem;--needs:%.1frem'>", names,
	    names + tile * (double)each);
	open_panel(page, title,
		   arena_printf(page->arena, "%s; %s across", metrics[page->table->metric].title,
				spell(page, map->across, NULL)),
		   map->rows.count);
	for (size_t first = 0; first < count; first += each)
		put_columns(page, map, first, first + each < count ? first + each : count);
	close_panel(page);
	put(page, "</div>");
}

/* Where the configurations have one axis, the workloads are the other. */
static void put_overview(struct page *page)
{
	const struct comparison *table = page->table;
	struct map map = { 0 };

	for (size_t axis = 0; axis < table->data->axis_count; axis++) {
		bool of_workload = axis == AXIS_PHASE || axis == AXIS_DIRECTION;

		map.across[axis] = shows_axis(table, axis) && of_workload;
		map.down[axis] = shows_axis(table, axis) && !of_workload && axis != AXIS_HOST;
	}
	if (table->workload_count > 1 &&
	    fill_map(page, &map, table->workloads, table->workload_count))
		put_map(page, &map, table->data->has_folders ? "All phases" : "All jobs");
}

void put_heat_maps(struct page *page)
{
	const struct comparison *table = page->table;

	for (size_t i = 0; i < table->workload_count; i++) {
		const struct compared_work *workload = &table->workloads[i];
		struct map map = { 0 };
		size_t across = choose_across(page, workload, map.down);

		if (across == MAX_AXES)
			continue;
		map.down[across] = false;
		map.across[across] = true;
		if (fill_map(page, &map, workload, 1))
			put_map(page, &map, *workload->name ? workload->name : "All jobs");
	}
	if (!ftell(page->out))
		put_overview(page);
	if (ftell(page->out))
		put(page, "</div>\n");
}
