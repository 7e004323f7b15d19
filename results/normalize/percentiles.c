/*
 * Percentiles do not average, so the jobs' distributions are pooled. With the bins of json+ that is
 * exact. A list of percentiles only says how much lies at or below each one: an upper bound.
 */
#include <math.h>
#include <stdlib.h>

#include "results/normalize/combine.h"

/* So many more I/Os are known to have taken no longer than this. */
struct step {
	double ns, ios;
};

struct pool {
	struct arena arena;
	struct step *steps;
	size_t count;
	double ios;
};

static int by_time(const void *left, const void *right)
{
	const struct step *a = left, *b = right;

	return a->ns != b->ns ? (a->ns > b->ns) - (a->ns < b->ns)
			      : (a->ios > b->ios) - (a->ios < b->ios);
}

static void add_step(struct pool *pool, double ns, double ios)
{
	if (ns >= 0 && ios > 0)
		ARENA_PUSH(&pool->arena, pool->steps, pool->count, ((struct step){ ns, ios }));
}

static void add_bins(struct pool *pool, struct json_object *bins)
{
	json_object_object_foreach(bins, ns, ios) {
		add_step(pool, strtod(ns, NULL), as_number(ios));
		pool->ios += as_number(ios);
	}
}

static void add_percentiles(struct pool *pool, const struct record *record)
{
	double ios = record_weight(record), below = 0;
	size_t first = pool->count;

	pool->ios += ios;
	if (!record->percentiles)
		return;
	json_object_object_foreach(record->percentiles, percent, time)
		add_step(pool, as_number(time) * record->percentile_unit_ns,
			 ios * strtod(percent, NULL) / 100);
	if (pool->count == first)
		return;
	qsort(pool->steps + first, pool->count - first, sizeof(*pool->steps), by_time);
	for (struct step *step = pool->steps + first; step < pool->steps + pool->count; step++) {
		step->ios -= below;
		below += step->ios;
	}
}

static double percentile_of(const struct pool *pool, double share)
{
	double ios = 0;

	for (size_t i = 0; i < pool->count; i++) {
		ios += pool->steps[i].ios;
		if (ios >= share * pool->ios * (1 - 1e-12))
			return pool->steps[i].ns;
	}
	return NAN;
}

void combine_percentiles(double *values, const struct record *const *records, size_t count)
{
	struct pool pool = { 0 };

	values[METRIC_P50] = records[0]->clat_p50_ns;
	values[METRIC_P99] = records[0]->clat_p99_ns;
	values[METRIC_P999] = records[0]->clat_p999_ns;
	if (count == 1)
		return;
	for (size_t i = 0; i < count; i++)
		if (records[i]->bins)
			add_bins(&pool, records[i]->bins);
		else
			add_percentiles(&pool, records[i]);
	if (pool.steps)
		qsort(pool.steps, pool.count, sizeof(*pool.steps), by_time);
	/* Where fio was not asked for a percentile, a higher one does not stand in for it. */
	values[METRIC_P50] = isnan(values[METRIC_P50]) ? NAN : percentile_of(&pool, 0.5);
	values[METRIC_P99] = isnan(values[METRIC_P99]) ? NAN : percentile_of(&pool, 0.99);
	values[METRIC_P999] = isnan(values[METRIC_P999]) ? NAN : percentile_of(&pool, 0.999);
	for (size_t i = 1; i < count; i++)
		if (!records[i]->percentiles)
			values[METRIC_P50] = values[METRIC_P99] = values[METRIC_P999] = NAN;
	arena_free(&pool.arena);
}
