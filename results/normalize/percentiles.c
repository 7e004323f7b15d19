/*
 * With the bins of json+, pooling is exact. A list of percentiles only says how much lies at or
 * below each one, which gives an upper bound.
 */
#include "results/normalize/combine.h"

#include <math.h>
#include <stdlib.h>

#include "results/model/metric.h"

static int by_time(const void *left, const void *right)
{
	const struct latency_step *a = left, *b = right;

	return a->ns != b->ns ? (a->ns > b->ns) - (a->ns < b->ns)
			      : (a->ios > b->ios) - (a->ios < b->ios);
}

void distribution_add(struct distribution *distribution, double ns, double ios)
{
	if (!(ns >= 0 && ios > 0))
		return;
	ARENA_PUSH(distribution->arena, distribution->steps, distribution->count,
		   ((struct latency_step){ ns, ios }));
	distribution->ios += ios;
	distribution->sorted = false;
}

void distribution_add_pairs(struct distribution *distribution, struct json_object *bins)
{
	for (size_t i = 0; i < json_length(bins); i++)
		distribution_add(distribution, as_number(item_at(item_at(bins, i), 0)),
				 as_number(item_at(item_at(bins, i), 1)));
}

double distribution_percentile(struct distribution *distribution, double percent)
{
	double ios = 0;

	if (distribution->count && !distribution->sorted)
		qsort(distribution->steps, distribution->count, sizeof(*distribution->steps),
		      by_time);
	distribution->sorted = true;
	for (size_t i = 0; i < distribution->count; i++) {
		ios += distribution->steps[i].ios;
		if (ios >= percent / 100 * distribution->ios * (1 - 1e-12))
			return distribution->steps[i].ns;
	}
	return NAN;
}

static void add_bins(struct distribution *pooled, struct json_object *bins)
{
	json_object_object_foreach(bins, ns, ios)
		distribution_add(pooled, strtod(ns, NULL), as_number(ios));
}

static void add_listed(struct distribution *pooled, const struct latency *latency)
{
	double ios = pooled->ios + latency->count, below = 0;
	size_t first = pooled->count;

	json_object_object_foreach(latency->percentiles, percent, time)
		distribution_add(pooled, as_number(time) * latency->unit_ns,
				 latency->count * strtod(percent, NULL) / 100);
	pooled->ios = ios;
	if (pooled->count == first)
		return;
	qsort(pooled->steps + first, pooled->count - first, sizeof(*pooled->steps), by_time);
	for (size_t i = first; i < pooled->count; i++) {
		pooled->steps[i].ios -= below;
		below += pooled->steps[i].ios;
	}
}

static double percentile_of_all(const struct latency **latencies, size_t count,
				struct distribution *pooled, double percent)
{
	bool is_empty = !pooled->count; /* it is filled only when it is needed */

	if (count == 1 && !isnan(listed_percentile(latencies[0], percent)))
		return listed_percentile(latencies[0], percent);
	/* Where fio was not asked for a percentile, a higher one does not stand in for it. */
	for (size_t i = 0; i < count; i++)
		if (!latencies[i]->bins && isnan(listed_percentile(latencies[i], percent)))
			return NAN;
	for (size_t i = 0; is_empty && i < count; i++)
		if (latencies[i]->bins)
			add_bins(pooled, latencies[i]->bins);
		else
			add_listed(pooled, latencies[i]);
	return distribution_percentile(pooled, percent);
}

static void combine_kind(double *values, const struct job_record *const *records, size_t count,
			 bool of_sync)
{
	struct arena arena = { 0 };
	struct distribution pooled = { .arena = &arena };
	const struct latency **latencies = arena_alloc(&arena, count, sizeof(void *));
	size_t used = 0;

	for (size_t i = 0; i < count; i++)
		if (!of_sync || records[i]->sync.count > 0)
			latencies[used++] = of_sync ? &records[i]->sync : &records[i]->latency;
	for (enum metric_id id = 0; used && id < METRIC_SLOTS; id++)
		if (metrics[id].percentile > 0 && metrics[id].of_sync == of_sync)
			values[id] =
				percentile_of_all(latencies, used, &pooled, metrics[id].percentile);
	arena_free(&arena);
}

void combine_percentiles(double *values, const struct job_record *const *records, size_t count)
{
	combine_kind(values, records, count, false);
	combine_kind(values, records, count, true);
}
