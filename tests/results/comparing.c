#include "tests/results/comparing.h"

#include <stdlib.h>
#include <string.h>

struct dataset *data;
struct comparison *table;
char *refusal;

void begin_data(void)
{
	data = dataset_new();
	data->has_folders = data->has_tree_jobs = true;
	dataset_add_axis(data, "fs");
	dataset_add_axis(data, "mode");
}

void end_data(void)
{
	comparison_free(table);
	dataset_free(data);
	free(refusal);
	table = NULL;
	refusal = NULL;
}

struct series *series_named(const char *name)
{
	static const size_t axes[] = { AXIS_LABEL, FIRST_USER_AXIS, FIRST_USER_AXIS + 1,
				       AXIS_PHASE };
	char *rest = arena_printf(&data->arena, "%s", name);
	struct point point = { 0 };

	for (size_t i = 0; i < COUNT_OF(axes); i++)
		point.at[axes[i]] = dataset_value(data, axes[i], strsep(&rest, " "));
	return dataset_series(data, &point);
}

void add_one(const char *name, double work, double settle)
{
	struct observation repeat = observation_empty();

	repeat.values[METRIC_WORK] = work * 1e9;
	repeat.values[METRIC_SETTLE] = settle * 1e9;
	repeat.values[METRIC_TOTAL] = (work + settle) * 1e9;
	repeat.values[METRIC_IOPS] = repeat.values[METRIC_FLUSHES] = work;
	series_add(data, series_named(name), &repeat);
}

struct series *add(const char *name, int repeats, double work, double settle)
{
	for (int i = 0; i < repeats; i++)
		add_one(name, work * (1 + (i - (repeats - 1) / 2.0) / 1000), settle);
	return series_named(name);
}

void compare(struct request request)
{
	comparison_free(table);
	free(refusal);
	refusal = NULL;
	table = comparison_new(data, &request, &refusal);
}

enum gate gate(const char *metric, double percent)
{
	compare((struct request){ .metric = metric, .gate = true, .fail_slower = percent });
	cr_assert(table, "%s", refusal);
	return table->gate;
}

const char *text_of(const struct sentences *list)
{
	const char *text = "";

	for (size_t i = 0; i < list->count; i++)
		text = join(&data->arena, text, "\n", list->items[i]);
	return text;
}

struct series *in_run(uint32_t run, struct series *series)
{
	for (size_t i = 0; i < series->count; i++) {
		series->observations[i]->run = run;
		series->observations[i]->round = i + 1;
	}
	return series;
}

void set_all(struct series *series, enum metric_id metric, double value)
{
	for (size_t i = 0; i < series->count; i++)
		series->observations[i]->values[metric] = value;
}
