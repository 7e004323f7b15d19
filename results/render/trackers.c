/* JSON for the services that follow figures from commit to commit. */
#include <math.h>

#include "results/compare/answer.h"
#include "results/render/captions.h"
#include "results/render/escape.h"
#include "results/render/render.h"

typedef void figure_adder(struct json_object *top, const struct comparison *table,
			  const struct cell *cell, const char *name);

/*
 * A tracker joins figures by name. So the name of a result folder is left out, and an unsafe or
 * modelled figure gets a name of its own, in which it cannot pass for a gain.
 */
static const char *tracked_name(const struct comparison *table, const struct cell *cell)
{
	const struct dataset *data = table->data;
	struct arena *arena = table->arena;
	const char *name = cell->phases ? "all phases" : workload_name(table, cell), *axes = "";
	const char *marks = cell_safety(cell) == SAFETY_UNSAFE ? "unsafe" : "";

	for (size_t axis = 0; axis < data->axis_count; axis++)
		if (cell->point.at[axis] &&
		    (axis >= FIRST_USER_AXIS ||
		     (axis == AXIS_LABEL && data->axes[axis].value_count > 2)))
			axes = join(arena, axes, " ",
				    join(arena, data->axes[axis].name, "=",
					 point_value(data, &cell->point, axis)));
	if (metric_is_timed(table->metric))
		marks = join(arena, marks, "; ", series_simulation(arena, cell->series));
	name = join(arena, name, ": ", axes);
	name = *name ? name : "fio";
	return *marks ? arena_printf(arena, "%s (%s)", name, marks) : name;
}

/* Each cell whose repeats all succeeded, and then each configuration's sum. */
static void put_figures(FILE *out, const struct comparison *first, struct json_object *top,
			figure_adder *add)
{
	for (const struct comparison *table = first; table; table = table->next) {
		const struct standings *standings = &table->standings;

		for (const struct cell *cell = table->cells;
		     cell < table->cells + cell_count(table); cell++)
			if (cell->status == CELL_OK && !cell->series->failed &&
			    !cell->point.at[AXIS_HOST])
				add(top, table, cell, tracked_name(table, cell));
		for (size_t i = 0;
		     adds_up(standings) && standings->table == table && i < standings->count; i++)
			if (!standings->items[i].unranked)
				add(top, table, &standings->items[i].overall,
				    tracked_name(table, &standings->items[i].overall));
	}
	put_json(out, top, true);
	fputc('\n', out);
	json_object_put(top);
}

static void add_bencher_metric(struct json_object *top, const struct comparison *table,
			       const struct cell *cell, const char *name)
{
	struct json_object *figures = json_new_object();
	const struct metric *metric = &metrics[table->metric];

	json_put(figures, "value", json_from_number(cell->estimate));
	if (!isnan(cell->summary.low)) {
		json_put(figures, "lower_value",
			 json_from_number(fmin(cell->summary.low, cell->estimate)));
		json_put(figures, "upper_value",
			 json_from_number(fmax(cell->summary.high, cell->estimate)));
	}
	if (!member(top, name))
		json_put(top, name, json_new_object());
	json_put(member(top, name),
		 arena_printf(table->arena, "%s (%s)", metric_heading(table->arena, table->metric),
			      unit_name(metric->unit)),
		 figures);
}

/* Bencher Metric Format, version 0. */
void render_bencher(FILE *out, const struct comparison *table)
{
	put_figures(out, table, json_new_object(), add_bencher_metric);
}

static void add_action_result(struct json_object *top, const struct comparison *table,
			      const struct cell *cell, const char *name)
{
	struct json_object *result = json_new_object();
	const struct summary *summary = &cell->summary;
	const char *safety =
		crash_beside(table, cell) ? safety_name(crash_beside(table, cell)) : NULL;
	struct arena *arena = table->arena;

	json_put_text(result, "name",
		      join(arena, name, ", ", metric_heading(arena, table->metric)));
	json_put_text(result, "unit", unit_name(metrics[table->metric].unit));
	json_put(result, "value", json_from_number(cell->estimate));
	if (!isnan(summary->low))
		json_put_text(result, "range",
			      arena_printf(arena, "± %.6g",
					   fmax(summary->high - cell->estimate,
						cell->estimate - summary->low)));
	json_put_text(
		result, "extra",
		join(arena,
		     arena_printf(arena, "%zu repeat%s", summary->count, plural(summary->count)),
		     "; ", safety));
	json_append(top, result);
}

/* For github-action-benchmark's tools customSmallerIsBetter and customBiggerIsBetter. */
void render_github_action(FILE *out, const struct comparison *table)
{
	put_figures(out, table, json_new_array(), add_action_result);
}

const char *refuse_mixed_directions(const struct comparison *first)
{
	for (const struct comparison *table = first; table; table = table->next)
		if (metrics[table->metric].higher_is_better !=
		    metrics[first->metric].higher_is_better)
			return arena_printf(
				first->arena,
				"github-action-benchmark judges a whole file in one direction, "
				"so %s and %s need a file each",
				metrics[first->metric].name, metrics[table->metric].name);
	return NULL;
}
