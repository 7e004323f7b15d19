/* JSON and CSV: every figure of every cell, in base units, for programs and spreadsheets. */
#include <math.h>

#include "results/render/escape.h"
#include "results/render/render.h"

static const char *const unit_names[] = {
	[UNIT_NS] = "ns",	[UNIT_COUNT] = "count",		 [UNIT_PER_SECOND] = "1/s",
	[UNIT_BYTES] = "B",	[UNIT_BYTES_PER_SECOND] = "B/s", [UNIT_FACTOR] = "ratio",
	[UNIT_SHARE] = "share",
};

static struct json_object *new_word(const char *word)
{
	return *word ? json_from_text(word) : NULL;
}

static void set_number(struct json_object *object, const char *key, double value)
{
	json_put(object, key, json_from_number(value));
}

static void set_figures(struct json_object *object, const struct comparison *table,
			const struct cell *cell)
{
	struct json_object *values = must(json_object_new_array());

	json_put(object, "status", json_from_text(status_name(cell->status)));
	json_put(object, "reason", json_from_text(cell->reason));
	set_number(object, "n", (double)cell->summary.count);
	set_number(object, "failed", (double)cell->series->failed);
	set_number(object, "median", cell->summary.median);
	set_number(object, "low", cell->summary.low);
	set_number(object, "high", cell->summary.high);
	set_number(object, "work_ns", cell_summary(table, cell, METRIC_WORK).median);
	set_number(object, "settle_ns", cell_summary(table, cell, METRIC_SETTLE).median);
	set_number(object, "ratio", cell->ratio);
	set_number(object, "p", cell->p);
	set_number(object, "adjusted_p", cell->adjusted_p);
	json_put(object, "verdict", new_word(verdict_name(cell->verdict)));
	json_put(object, "noisy", must(json_object_new_boolean(cell->noisy)));
	json_put(object, "too_short", must(json_object_new_boolean(cell->too_short)));
	set_number(object, "outliers", (double)cell->outliers);
	json_put(object, "gate", new_word(gate_name(cell->gate)));
	json_put(object, "gate_reason", json_from_text(cell->gate_reason));
	for (size_t i = 0; i < cell->summary.count; i++)
		json_append(values, json_from_number(cell->summary.values[i]));
	json_put(object, "values", values);
}

static void set_crash(struct json_object *object, const struct crash *crash)
{
	const struct {
		const char *key;
		double count;
	} counts[] = {
		{ "crashes", crash->checks },
		{ "crash_consistent", crash->consistent },
		{ "crash_inconsistent", crash->inconsistent },
		{ "crash_finished", crash->finished },
		{ "crash_whole", crash->whole },
		{ "crash_empty", crash->empty },
		{ "crash_partial", crash->partial },
		{ "crash_missing", crash->missing },
		{ "crash_fsynced_lost", crash->fsynced_lost },
	};

	for (size_t i = 0; i < COUNT_OF(counts); i++)
		set_number(object, counts[i].key, crash->checks ? counts[i].count : NAN);
}

static bool has_crashes(const struct comparison *table)
{
	for (size_t i = 0; i < cell_count(table); i++)
		if (table->cells[i].series->crash.checks)
			return true;
	return false;
}

/* An axis may have the name of a figure, which keeps it. */
static void set_axes(struct json_object *object, const struct comparison *table,
		     const struct cell *cell, struct json_object *taken)
{
	for (size_t i = 0; i <= table->row_axis_count; i++) {
		size_t axis = i < table->row_axis_count ? table->row_axes[i] : table->column_axis;
		const char *name = table->data->axes[axis].name;

		if (json_object_object_get_ex(taken, name, NULL))
			name = arena_printf(table->arena, "axis.%s", name);
		json_put(object, name,
			 json_from_text(point_value(table->data, &cell->point, axis)));
	}
}

static void set_metric(struct json_object *object, const struct comparison *table)
{
	json_put(object, "metric", json_from_text(metrics[table->metric].name));
	json_put(object, "unit", json_from_text(unit_names[metrics[table->metric].unit]));
}

void render_csv(FILE *out, const struct comparison *table)
{
	bool crashes = has_crashes(table), first = true;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		struct json_object *figures, *line;

		if (cell->status == CELL_ABSENT)
			continue;
		figures = must(json_object_new_object());
		line = must(json_object_new_object());
		set_metric(figures, table);
		set_figures(figures, table, cell);
		if (crashes)
			set_crash(figures, &cell->series->crash);
		set_axes(line, table, cell, figures);
		json_object_object_foreach(figures, key, value)
			json_put(line, key, json_object_get(value));
		if (first)
			put_csv_line(out, line, true);
		first = false;
		put_csv_line(out, line, false);
		json_object_put(figures);
		json_object_put(line);
	}
}

static struct json_object *new_sentences(const struct sentences *list)
{
	struct json_object *array = must(json_object_new_array());

	for (size_t i = 0; i < list->count; i++)
		json_append(array, json_from_text(list->items[i]));
	return array;
}

static struct json_object *new_headings(const struct heading *headings, size_t count)
{
	struct json_object *array = must(json_object_new_array());

	for (size_t i = 0; i < count; i++) {
		struct json_object *heading = must(json_object_new_object());

		json_put(heading, "title", json_from_text(headings[i].title));
		set_number(heading, "geomean", headings[i].geomean);
		set_number(heading, "geomean_ratio", headings[i].geomean_ratio);
		json_append(array, heading);
	}
	return array;
}

static struct json_object *new_summary(const struct comparison *table)
{
	struct json_object *top = must(json_object_new_object());

	set_number(top, "format", 1);
	set_metric(top, table);
	json_put(top, "higher_is_better",
		 must(json_object_new_boolean(metrics[table->metric].higher_is_better)));
	json_put(top, "baseline", json_from_text(table->baseline));
	set_number(top, "comparisons", (double)table->test_count);
	set_number(top, "repeats_needed",
		   table->test_count ? (double)repeats_needed(table->test_count) : NAN);
	json_put(top, "gate", new_word(gate_name(table->gate)));
	json_put(top, "gate_reasons", new_sentences(&table->gate_reasons));
	json_put(top, "findings", new_sentences(&table->findings));
	json_put(top, "notes", new_sentences(&table->notes));
	json_put(top, "warnings", new_sentences(&table->warnings));
	json_put(top, "rows", new_headings(table->rows, table->row_count));
	json_put(top, "columns", new_headings(table->columns, table->column_count));
	return top;
}

void render_json(FILE *out, const struct comparison *table)
{
	struct json_object *top = new_summary(table), *cells = must(json_object_new_array());

	for (size_t i = 0; i < cell_count(table); i++) {
		const struct cell *cell = &table->cells[i];
		size_t row = i / table->column_count, column = i % table->column_count;
		struct json_object *object, *axes;

		if (cell->status == CELL_ABSENT)
			continue;
		object = must(json_object_new_object());
		axes = must(json_object_new_object());
		json_put(object, "row", json_from_text(table->rows[row].title));
		json_put(object, "column", json_from_text(table->columns[column].title));
		set_axes(axes, table, cell, NULL);
		json_put(object, "axes", axes);
		set_figures(object, table, cell);
		if (cell->series->crash.checks)
			set_crash(object, &cell->series->crash);
		json_append(cells, object);
	}
	json_put(top, "cells", cells);
	put_json(out, top, true);
	fputc('\n', out);
	json_object_put(top);
}
