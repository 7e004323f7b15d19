/* Ranks the configurations over all phases, and finds the best of those that may be chosen. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/compare/steps.h"
#include "results/model/identity.h"

/* Finds two cells of one workload that did different amounts of work, and says how they differ. */
static const char *find_other_amounts(const struct comparison *table, const struct cell *pair[2])
{
	for (size_t i = 0; i < table->workload_count; i++) {
		const struct compared_work *workload = &table->workloads[i];

		pair[0] = NULL;
		for (size_t j = 0; j < workload->count; j++) {
			const char *words;

			pair[1] = workload->cells[j];
			if (pair[1]->status != CELL_OK)
				continue;
			pair[0] = pair[0] ? pair[0] : pair[1];
			words = amount_difference(table->arena, pair[0]->series, pair[1]->series);
			if (words)
				return words;
		}
	}
	return NULL;
}

/* The rate of whatever the two did different amounts of. */
static enum metric_id rate_for(const struct comparison *table, const struct cell *const pair[2])
{
	double entries[2], bytes[2];

	for (size_t i = 0; i < 2; i++) {
		entries[i] = cell_summary(table, pair[i], METRIC_ENTRIES).median;
		bytes[i] = cell_summary(table, pair[i], METRIC_BANDWIDTH).median;
	}
	if (!(fabs(entries[0] - entries[1]) > 0) && bytes[0] > 0 && bytes[1] > 0)
		return METRIC_BANDWIDTH;
	return isnan(entries[0] + entries[1]) ? METRIC_IOPS : METRIC_ENTRY_RATE;
}

/* Twice the work in 1.5 times the time is faster. Returns false if the amounts are equal. */
static bool rank_by_rate(struct comparison *table)
{
	const struct cell *pair[2];
	struct comparison *rates;
	const char *amounts;

	if (table->baseline_axes[AXIS_LABEL] || !metric_grows_with_work(table->metric))
		return false;
	amounts = find_other_amounts(table, pair);
	if (!amounts)
		return false;
	rates = table_like(table, rate_for(table, pair));
	if (metrics[table->metric].unit == UNIT_NS && !build_table(rates))
		table->standings = rates->standings;
	table->standings.other_amounts = amounts;
	return true;
}

static int by_estimate(const void *left, const void *right, void *table)
{
	const struct cell *a = &((const struct standing *)left)->overall,
			  *b = &((const struct standing *)right)->overall;
	int order = (a->estimate > b->estimate) - (a->estimate < b->estimate);

	if (isnan(a->estimate) != isnan(b->estimate))
		return isnan(a->estimate) ? 1 : -1;
	if (order)
		return metrics[((const struct comparison *)table)->metric].higher_is_better ? -order
											    : order;
	for (size_t axis = 0; axis < MAX_AXES && !order; axis++)
		order = (a->point.at[axis] > b->point.at[axis]) -
			(a->point.at[axis] < b->point.at[axis]);
	return order;
}

static void test_against_baselines(struct standings *standings)
{
	const struct comparison *table = standings->table;
	struct arena scratch = { 0 };
	struct index places = { 0 };
	struct cell **cells = arena_alloc(&scratch, standings->count, sizeof(void *));

	for (size_t i = 0; i < standings->count; i++) {
		cells[i] = &standings->items[i].overall;
		index_add(&scratch, &places, &cells[i]->point, sizeof(struct point));
	}
	for (size_t i = 0; table->baseline && i < standings->count; i++) {
		struct point point = baseline_of(table, cells[i]->point);
		size_t place = index_find(&places, &point, sizeof(point));

		cells[i]->baseline = place == INDEX_NONE ? NULL : cells[place];
	}
	test_family(table, cells, standings->count);
	arena_free(&scratch);
}

/* Only configurations of the highest class compete. Class 0 is never chosen. */
static int class_of(const struct standing *standing)
{
	static const int classes[] = { [SAFETY_UNSAFE] = 0,
				       [SAFETY_UNKNOWN] = 2,
				       [SAFETY_NO_PROMISE] = 3,
				       [SAFETY_SAFE] = 4 };
	const struct series *series = standing->overall.series;
	int class = standing->unranked ? 0 : classes[overall_safety(&series->crash)];

	return class && series->control ? 1 : class;
}

static void choose_best(struct standings *standings)
{
	int highest = 1;

	for (size_t i = 0; i < standings->count; i++)
		if (class_of(&standings->items[i]) > highest)
			highest = class_of(&standings->items[i]);
	for (size_t i = 0; i < standings->count; i++) {
		struct standing *standing = &standings->items[i];

		standing->eligible = class_of(standing) == highest;
		standings->eligible += standing->eligible;
		standings->tests += !standing->unranked;
		if (standing->eligible && !standings->best)
			standings->best = standing;
	}
	standings->tests = standings->tests > 1 ? standings->tests - 1 : 1;
}

static void test_against_best(struct standings *standings)
{
	struct arena scratch = { 0 };
	struct cell **cells = arena_alloc(&scratch, standings->count, sizeof(void *));

	for (size_t i = 0; i < standings->count; i++) {
		struct standing *standing = &standings->items[i];

		standing->against_best = untested(
			&standing->overall, standings->best ? &standings->best->overall : NULL);
		cells[i] = &standing->against_best;
		if (standing == standings->best)
			cells[i]->baseline = cells[i];
	}
	test_family(standings->table, cells, standings->count);
	for (size_t i = 0; i < standings->count; i++) {
		struct standing *standing = &standings->items[i];

		standing->tied = standing->eligible && standing != standings->best &&
				 standing->against_best.verdict != VERDICT_WORSE;
		standings->tied += standing->tied;
	}
	standings->sure = standings->eligible > 1 && !standings->tied;
	arena_free(&scratch);
}

void add_standings(struct comparison *table)
{
	struct standings *standings = &table->standings;

	standings->table = table;
	if (rank_by_rate(table))
		return;
	add_overall_cells(standings);
	if (!standings->count)
		return;
	qsort_r(standings->items, standings->count, sizeof(*standings->items), by_estimate, table);
	test_against_baselines(standings);
	choose_best(standings);
	test_against_best(standings);
}
