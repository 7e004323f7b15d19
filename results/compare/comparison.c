#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/compare/steps.h"

bool dataset_measures(const struct dataset *data, enum metric_id metric)
{
	for (size_t i = 0; i < data->series_count; i++)
		for (size_t j = 0; j < data->series[i]->count; j++)
			if (isfinite(data->series[i]->observations[j]->values[metric]))
				return true;
	return false;
}

struct summary cell_summary(const struct comparison *table, const struct cell *cell,
			    enum metric_id metric)
{
	const struct series *series = cell->series;
	double *values = arena_alloc(table->arena, series->count, sizeof(*values));
	size_t count = 0;

	for (size_t i = 0; i < series->count; i++)
		if (isfinite(series->observations[i]->values[metric]))
			values[count++] = series->observations[i]->values[metric];
	return summarize(values, count);
}

bool shows_parts(const struct comparison *table)
{
	return table->metric == METRIC_TOTAL && dataset_measures(table->data, METRIC_WORK);
}

bool shows_axis(const struct comparison *table, size_t axis)
{
	for (size_t i = 0; i < table->row_axis_count; i++)
		if (table->row_axes[i] == axis)
			return true;
	return axis == table->column_axis;
}

static const char *add_value(const struct comparison *table, const char *name,
			     const struct cell *cell, size_t axis)
{
	if (!cell->point.at[axis] || !shows_axis(table, axis))
		return name;
	return join(table->arena, name, " ",
		    point_word(table->arena, table->data, &cell->point, axis));
}

const char *configuration_name(const struct comparison *table, const struct cell *cell)
{
	const char *name = "";

	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++)
		name = add_value(table, name, cell, axis);
	return add_value(table, add_value(table, name, cell, AXIS_LABEL), cell, AXIS_HOST);
}

const char *workload_name(const struct comparison *table, const struct cell *cell)
{
	return add_value(table, add_value(table, "", cell, AXIS_PHASE), cell, AXIS_DIRECTION);
}

const char *cell_name(const struct comparison *table, const struct cell *cell)
{
	return join(table->arena, configuration_name(table, cell), ", ",
		    workload_name(table, cell));
}

const char *status_name(enum cell_status status)
{
	static const char *const names[] = { "absent",	"ok",	   "unmeasured",
					     "missing", "skipped", "failed" };

	return names[status];
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		"", "baseline", "too few repeats", "cannot tell", "same", "better", "worse"
	};

	return names[verdict];
}

const char *gate_name(enum gate gate)
{
	static const char *const names[] = { "", "pass", "undecided", "fail" };

	return names[gate];
}

const char *outcome_name(enum gate outcome)
{
	static const char *const names[] = { "", "met", "cannot tell", "broken" };

	return names[outcome];
}

static const char *list_metrics(const struct comparison *table, bool only_measured)
{
	const char *names = "";

	for (enum metric_id id = 0; id < METRIC_COUNT; id++)
		if (!only_measured || dataset_measures(table->data, id))
			names = join(table->arena, names, ", ", metrics[id].name);
	return names;
}

static const char *why_unmeasured(const struct comparison *table)
{
	const struct dataset *data = table->data;

	if (table->metric == METRIC_BANDWIDTH || table->metric == METRIC_BYTES)
		for (size_t i = 0; i < data->series_count; i++)
			if (data->series[i]->made_up_bytes)
				return "fio's file engines move no data, and make their bytes up";
	return data->unmeasured[table->metric];
}

static const char *choose_metric(struct comparison *table)
{
	const struct dataset *data = table->data;
	const char *name = table->request.metric, *measured;
	bool foreign = data->has_other_jobs && !(data->has_folders && data->has_tree_jobs);

	table->metric = foreign ? METRIC_IOPS : METRIC_TOTAL;
	if (!name)
		return NULL;
	table->metric = metric_find(name);
	if (table->metric == METRIC_COUNT)
		return arena_printf(table->arena, "unknown metric '%s'; there are: %s", name,
				    list_metrics(table, false));
	if (dataset_measures(data, table->metric))
		return NULL;
	/* If nothing at all succeeded, the table of failures is the better answer. */
	measured = list_metrics(table, true);
	if (!*measured)
		return NULL;
	return arena_printf(table->arena, "%s; these results have: %s",
			    join(table->arena,
				 arena_printf(table->arena, "%s was not measured", name), ": ",
				 why_unmeasured(table)),
			    measured);
}

static void group_workloads(struct comparison *table)
{
	struct index index = { 0 };

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		uint32_t key[] = { cell->point.at[AXIS_PHASE], cell->point.at[AXIS_DIRECTION] };
		struct workload *workload;
		size_t place;

		if (cell->status == CELL_ABSENT || is_part(cell))
			continue;
		place = index_add(table->arena, &index, key, sizeof(key));
		if (place == table->workload_count)
			ARENA_PUSH(table->arena, table->workloads, table->workload_count,
				   ((struct workload){ .name = workload_name(table, cell) }));
		workload = &table->workloads[place];
		ARENA_PUSH(table->arena, workload->cells, workload->count, cell);
	}
}

static const char *build(struct comparison *table)
{
	const char *error = table->data->series_count ? choose_metric(table) : "nothing to compare";

	if (!error)
		error = parse_baseline(table);
	if (!error)
		error = choose_axes(table);
	if (error)
		return error;
	settle_baseline(table);
	error = build_grid(table);
	if (error)
		return error;
	group_workloads(table);
	test_cells(table);
	add_geomeans(table);
	add_notes(table);
	add_findings(table);
	return table->request.gate ? apply_gate(table) : NULL;
}

struct comparison *comparison_new(const struct dataset *data, const struct request *request,
				  char **error)
{
	struct comparison *table = must(calloc(1, sizeof(*table)));
	const char *problem;

	table->arena = must(calloc(1, sizeof(*table->arena)));
	table->data = data;
	table->request = *request;
	problem = build(table);
	if (!problem)
		return table;
	*error = must(strdup(clean_text(table->arena, problem)));
	comparison_free(table);
	return NULL;
}

void comparison_free(struct comparison *table)
{
	if (!table)
		return;
	arena_free(table->arena);
	free(table->arena);
	free(table);
}
