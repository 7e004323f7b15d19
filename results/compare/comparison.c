#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/compare/answer.h"
#include "results/compare/steps.h"

bool dataset_measures(const struct dataset *data, enum metric_id metric)
{
	for (size_t i = 0; i < data->series_count; i++)
		for (size_t j = 0; j < data->series[i]->count; j++)
			if (isfinite(data->series[i]->observations[j]->values[metric]))
				return true;
	return false;
}

struct summary series_summary(struct arena *arena, const struct series *series,
			      enum metric_id metric)
{
	double *values = arena_alloc(arena, series->count, sizeof(*values));
	size_t count = 0;

	for (size_t i = 0; i < series->count; i++)
		if (isfinite(series->observations[i]->values[metric]))
			values[count++] = series->observations[i]->values[metric];
	return summarize(values, count);
}

struct summary cell_summary(const struct comparison *table, const struct cell *cell,
			    enum metric_id metric)
{
	return series_summary(table->arena, cell->series, metric);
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

static const char *why_unmeasured(const struct dataset *data, enum metric_id metric)
{
	if (metric == METRIC_BANDWIDTH || metric == METRIC_BYTES)
		for (size_t i = 0; i < data->series_count; i++)
			if (data->series[i]->made_up_bytes)
				return "fio's file engines move no data, and make their bytes up";
	if (metrics[metric].percentile > 0 && !data->unmeasured[metric] &&
	    dataset_measures(data, metrics[metric].of_sync ? METRIC_SYNC_LATENCY : METRIC_LATENCY))
		return "fio prints only its percentile_list, unless the output format is json+";
	return data->unmeasured[metric];
}

const char *check_measured(const struct comparison *table, enum metric_id metric)
{
	const char *measured;

	if (dataset_measures(table->data, metric))
		return NULL;
	/* If nothing at all succeeded, the table of failures is the better answer. */
	measured = list_metrics(table->arena, table->data);
	if (!*measured)
		return NULL;
	return arena_printf(
		table->arena, "%s; these results have: %s",
		join(table->arena,
		     arena_printf(table->arena, "%s was not measured", metrics[metric].name), ": ",
		     why_unmeasured(table->data, metric)),
		measured);
}

static void group_workloads(struct comparison *table)
{
	struct index index = { 0 };

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		uint32_t key[] = { cell->point.at[AXIS_PHASE], cell->point.at[AXIS_DIRECTION] };
		struct compared_work *workload;
		size_t place;

		if (cell->status == CELL_ABSENT || is_part(cell))
			continue;
		place = index_add(table->arena, &index, key, sizeof(key));
		if (place == table->workload_count)
			ARENA_PUSH(table->arena, table->workloads, table->workload_count,
				   ((struct compared_work){ .name = workload_name(table, cell) }));
		workload = &table->workloads[place];
		ARENA_PUSH(table->arena, workload->cells, workload->count, cell);
	}
}

const char *build_table(struct comparison *table)
{
	const char *error = parse_baseline(table);

	if (!error)
		error = choose_axes(table);
	if (error)
		return error;
	settle_baseline(table);
	error = build_grid(table);
	if (error)
		return error;
	group_workloads(table);
	add_estimates(table);
	test_cells(table);
	add_standings(table);
	add_causes(table);
	add_geomeans(table);
	return NULL;
}

struct comparison *table_like(const struct comparison *table, enum metric_id metric)
{
	struct comparison *other = arena_alloc(table->arena, 1, sizeof(*other));

	*other = (struct comparison){ table->arena, table->data, table->request, metric,
				      .first = table->first };
	return other;
}

/* fio's logs alone may hold only bandwidth or latency. */
static enum metric_id first_measured(const struct dataset *data)
{
	static const enum metric_id usual[] = { METRIC_IOPS, METRIC_BANDWIDTH, METRIC_LATENCY };

	for (size_t i = 0; i < COUNT_OF(usual); i++)
		if (dataset_measures(data, usual[i]))
			return usual[i];
	return METRIC_IOPS;
}

static enum metric_id default_metric(const struct dataset *data)
{
	bool foreign = data->has_other_jobs && !(data->has_folders && data->has_tree_jobs);

	return foreign ? first_measured(data) : METRIC_TOTAL;
}

/* Gives the first table its metric, and chains a table for each further one. */
static const char *choose_metrics(struct comparison *table)
{
	struct metric_list list = { 0 };
	const char *error = parse_metrics(table->arena, table->request.metric, &list);

	table->metric = default_metric(table->data);
	for (size_t i = 0; !error && i < list.count; i++) {
		if (i) {
			table->next = table_like(table, list.ids[i]);
			table = table->next;
		}
		table->metric = list.ids[i];
		error = check_measured(table, table->metric);
	}
	return error;
}

/* After a race, cells are compared with its best, unless a gate needs a baseline that stays. */
static void prepare_race(struct comparison *first)
{
	struct metric_list raced = { .ids = { default_metric(first->data) } };
	struct comparison *trial = table_like(first, first->metric);

	if (!(first->request.best > 0) || first->data->input_count > 1 ||
	    parse_metrics(first->arena, first->request.raced_metric, &raced) ||
	    raced.ids[0] != first->metric)
		return;
	first->is_raced = trial->is_raced = true;
	if (!first->request.gate && !first->request.baseline && !build_table(trial) &&
	    trial->standings.best)
		first->favourite = &trial->standings.best->overall.point;
}

static const char *build(struct comparison *first)
{
	const char *error =
		first->data->series_count ? choose_metrics(first) : "nothing to compare";

	find_controls(first);
	if (!error)
		prepare_race(first);
	for (struct comparison *table = first; table && !error; table = table->next) {
		error = build_table(table);
		if (error)
			break;
		add_notes(table);
		add_findings(table);
		list_open(table);
	}
	return error ? error : apply_gates(first);
}

struct comparison *comparison_new(const struct dataset *data, const struct request *request,
				  char **error)
{
	struct comparison *table = must(calloc(1, sizeof(*table)));
	const char *problem;

	table->arena = must(calloc(1, sizeof(*table->arena)));
	table->first = table;
	table->data = data;
	table->request = *request;
	problem = build(table);
	if (!problem) {
		add_answers(table);
		return table;
	}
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
