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
	rates->is_raced = table->is_raced;
	if (metrics[table->metric].unit == UNIT_NS && !build_table(rates))
		table->standings = rates->standings;
	table->standings.other_amounts = amounts;
	return true;
}

static int by_estimate(const void *left, const void *right, int direction)
{
	const struct cell *a = &((const struct standing *)left)->overall,
			  *b = &((const struct standing *)right)->overall;
	int order = (a->estimate > b->estimate) - (a->estimate < b->estimate);

	if (isnan(a->estimate) != isnan(b->estimate))
		return isnan(a->estimate) ? 1 : -1;
	if (order)
		return direction * order;
	for (size_t axis = 0; axis < MAX_AXES && !order; axis++)
		order = (a->point.at[axis] > b->point.at[axis]) -
			(a->point.at[axis] < b->point.at[axis]);
	return order;
}

static int lowest_first(const void *left, const void *right)
{
	return by_estimate(left, right, 1);
}

static int highest_first(const void *left, const void *right)
{
	return by_estimate(left, right, -1);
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

enum choice_class class_of(const struct standing *standing)
{
	static const enum choice_class classes[] = { [SAFETY_UNSAFE] = CLASS_NEVER,
						     [SAFETY_UNKNOWN] = CLASS_UNKNOWN,
						     [SAFETY_NO_PROMISE] = CLASS_NO_PROMISE,
						     [SAFETY_SAFE] = CLASS_SAFE };
	const struct series *series = standing->overall.series;
	enum choice_class class =
		standing->unranked ? CLASS_NEVER : classes[overall_safety(&series->crash)];

	return class != CLASS_NEVER && series->control ? CLASS_CONTROL : class;
}

void test_against_best(struct standings *standings)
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
	standings->tests = test_family(standings->table, cells, standings->count);
	standings->tests += !standings->tests;
	arena_free(&scratch);
}

static void choose_best(struct standings *standings)
{
	struct standing *end = standings->items + standings->count;
	enum choice_class highest = CLASS_CONTROL;

	for (struct standing *standing = standings->items; standing < end; standing++)
		if (class_of(standing) > highest)
			highest = class_of(standing);
	for (struct standing *standing = standings->items; standing < end; standing++) {
		standing->eligible = class_of(standing) == highest;
		standings->eligible += standing->eligible;
		if (standing->eligible && !standings->best)
			standings->best = standing;
	}
	test_against_best(standings);
	for (struct standing *standing = standings->items; standing < end; standing++) {
		standing->tied = standing->eligible && standing != standings->best &&
				 standing->against_best.verdict != VERDICT_WORSE;
		standings->tied += standing->tied;
	}
	standings->sure = standings->eligible > 1 && !standings->tied;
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
	qsort(standings->items, standings->count, sizeof(*standings->items),
	      metrics[table->metric].higher_is_better ? highest_first : lowest_first);
	test_against_baselines(standings);
	if (table->is_raced)
		add_race(standings);
	else
		choose_best(standings);
}
