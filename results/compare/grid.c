/* Rows, columns and the cells where they meet. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/compare/steps.h"

enum {
	MAX_CELLS = 500000
};

/* The rows or the columns, while they are collected. */
struct grid_side {
	const size_t *axes;
	size_t axis_count;
	struct index index;
	struct point *keys; /* the values of this side's axes, in its order */
	size_t count;
	size_t *place; /* for each key, its heading once they are sorted */
};

struct grid {
	struct comparison *table;
	struct arena scratch;
	struct grid_side rows, columns;
};

static const struct series no_series;

static struct point key_of(const struct grid_side *side, const struct point *point)
{
	struct point key = { 0 };

	for (size_t i = 0; i < side->axis_count; i++)
		key.at[i] = point->at[side->axes[i]];
	return key;
}

static void add_key(struct arena *arena, struct grid_side *side, const struct point *point)
{
	struct point key = key_of(side, point);

	if (index_is_new(arena, &side->index, &key, side->axis_count * sizeof(key.at[0])))
		ARENA_PUSH(arena, side->keys, side->count, key);
}

static size_t find_key(const struct grid_side *side, const struct point *key)
{
	return index_find(&side->index, key, side->axis_count * sizeof(key->at[0]));
}

static struct cell *find_cell(const struct grid *grid, const struct point *point)
{
	struct point row_key = key_of(&grid->rows, point),
		     column_key = key_of(&grid->columns, point);
	size_t row = find_key(&grid->rows, &row_key),
	       column = find_key(&grid->columns, &column_key);

	if (row == INDEX_NONE || column == INDEX_NONE)
		return NULL;
	return &grid->table->cells[grid->rows.place[row] * grid->columns.count +
				   grid->columns.place[column]];
}

static void make_room(struct grid *grid, const struct point *point)
{
	add_key(&grid->scratch, &grid->rows, point);
	add_key(&grid->scratch, &grid->columns, point);
}

static void expect(struct grid *grid, const struct point *point)
{
	struct cell *cell = find_cell(grid, point);

	if (cell->status == CELL_ABSENT) {
		cell->status = CELL_MISSING;
		cell->reason = "there are no results for it";
	}
}

/* A gate needs each cell's baseline and, between labels, each baseline in every label. */
static void visit_counterparts(struct grid *grid,
			       void (*visit)(struct grid *, const struct point *))
{
	const struct comparison *table = grid->table;
	const struct dataset *data = table->data;

	for (size_t i = 0; table->request.gate && i < data->series_count; i++) {
		const struct point *own = &data->series[i]->point;
		struct point point = baseline_of(table, *own);

		if (own->at[AXIS_HOST])
			continue;
		visit(grid, &point);
		if (!table->baseline_axes[AXIS_LABEL] || memcmp(own, &point, sizeof(point)) != 0)
			continue;
		for (uint32_t label = 1;
		     label < data->axes[AXIS_LABEL].value_count && grid->rows.count <= MAX_CELLS;
		     label++) {
			point.at[AXIS_LABEL] = label;
			visit(grid, &point);
		}
	}
}

static int by_values(const void *left, const void *right)
{
	const struct point *a = left, *b = right;

	for (size_t i = 0; i < MAX_AXES; i++)
		if (a->at[i] != b->at[i])
			return a->at[i] < b->at[i] ? -1 : 1;
	return 0;
}

static struct heading *make_headings(struct grid *grid, struct grid_side *side)
{
	struct comparison *table = grid->table;
	struct heading *headings = arena_alloc(table->arena, side->count, sizeof(*headings));

	side->place = arena_alloc(&grid->scratch, side->count, sizeof(*side->place));
	if (!side->keys)
		return headings;
	qsort(side->keys, side->count, sizeof(*side->keys), by_values);
	for (size_t i = 0; i < side->count; i++) {
		struct heading *heading = &headings[i];

		side->place[find_key(side, &side->keys[i])] = i;
		for (size_t j = 0; j < side->axis_count; j++) {
			heading->point.at[side->axes[j]] = side->keys[i].at[j];
			heading->title =
				join(table->arena, heading->title, " ",
				     point_value(table->data, &heading->point, side->axes[j]));
		}
		heading->part = heading->point.at[AXIS_HOST];
		heading->geomean = heading->geomean_ratio = NAN;
	}
	return headings;
}

struct cell empty_cell(struct point point)
{
	struct cell cell = {
		.point = point, .series = &no_series, .summary = summarize(NULL, 0), .estimate = NAN
	};

	return untested(&cell, NULL);
}

static void clear_cells(struct comparison *table)
{
	table->cells = arena_alloc(table->arena, cell_count(table), sizeof(*table->cells));
	for (size_t i = 0; i < cell_count(table); i++) {
		struct point point = table->rows[i / table->column_count].point;

		point.at[table->column_axis] =
			table->columns[i % table->column_count].point.at[table->column_axis];
		table->cells[i] = empty_cell(point);
	}
}

static void fill_cell(const struct comparison *table, struct cell *cell,
		      const struct series *series)
{
	cell->series = series;
	cell->summary = cell_summary(table, cell, table->metric);
	cell->reason = series->failure;
	if (series->count) {
		cell->status = cell->summary.count ? CELL_OK : CELL_UNMEASURED;
	} else if (series->failed) {
		cell->status = CELL_FAILED;
	} else {
		cell->status = series->skipped ? CELL_SKIPPED : CELL_MISSING;
		cell->reason =
			series->skipped ? series->skipped : "the run ended before its first sample";
	}
}

static void fill_cells(struct grid *grid)
{
	struct comparison *table = grid->table;
	const struct dataset *data = table->data;

	table->rows = make_headings(grid, &grid->rows);
	table->columns = make_headings(grid, &grid->columns);
	clear_cells(table);
	for (size_t i = 0; i < data->series_count; i++)
		fill_cell(table, find_cell(grid, &data->series[i]->point), data->series[i]);
	visit_counterparts(grid, expect);
	for (size_t i = 0; table->baseline && i < cell_count(table); i++) {
		struct cell *cell = &table->cells[i];
		struct point point = baseline_of(table, cell->point);
		const struct cell *baseline = find_cell(grid, &point);

		if (cell->status != CELL_ABSENT && !is_part(cell) && baseline &&
		    baseline->status != CELL_ABSENT)
			cell->baseline = baseline;
	}
}

const char *build_grid(struct comparison *table)
{
	struct grid grid = { .table = table,
			     .rows = { .axes = table->row_axes,
				       .axis_count = table->row_axis_count },
			     .columns = { .axes = &table->column_axis, .axis_count = 1 } };

	for (size_t i = 0; i < table->data->series_count; i++)
		make_room(&grid, &table->data->series[i]->point);
	visit_counterparts(&grid, make_room);
	table->row_count = grid.rows.count;
	table->column_count = grid.columns.count;
	if (cell_count(table) <= MAX_CELLS)
		fill_cells(&grid);
	arena_free(&grid.scratch);
	if (table->cells)
		return NULL;
	return arena_printf(table->arena,
			    "%zu rows of %zu columns are more than the limit of 500,000 "
			    "cells; join files under labels, or use --samples",
			    table->row_count, table->column_count);
}
