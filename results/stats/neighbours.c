/*
 * A round of many cells outlasts the machine's slow spells, so pairing by round misses them. This
 * corrects each sample by those that ran just before and after it, as Papadakis did for field
 * plots.
 */
#include <math.h>

#include "base/arena.h"
#include "results/stats/stats.h"

/* A stall counts for no more than so many median deviations, or it would flatter its neighbours. */
#define MOST_DEVIATIONS 3.5

enum {
	REACH = 3
};

/* Of y on x, both centred on 0; kept between 0 and 1. */
static double slope(const double *x, const double *y, size_t count)
{
	double products = 0, squares = 0;

	for (size_t i = 0; i < count; i++) {
		products += x[i] * y[i];
		squares += x[i] * x[i];
	}
	return squares > 0 ? fmax(0, fmin(1, products / squares)) : 0;
}

static double median_of(struct arena *arena, const double *values, size_t count)
{
	double *copy = arena_alloc(arena, count, sizeof(*copy));

	for (size_t i = 0; i < count; i++)
		copy[i] = values[i];
	return summarize(copy, count).median;
}

static void centre_on_median(struct arena *arena, double *values, size_t count)
{
	double median = median_of(arena, values, count);

	for (size_t i = 0; i < count; i++)
		values[i] -= median;
}

/* Each cell's typical lag behind the others, in the earlier rounds that all of them ran in. */
static double *earlier_lags(struct arena *arena, const struct round_table *table, size_t round,
			    const size_t *order, size_t count)
{
	double *lags = arena_alloc(arena, count, sizeof(*lags));
	double *column = arena_alloc(arena, count, sizeof(*column));
	double *rows = arena_alloc(arena, count * round, sizeof(*rows));
	size_t shared = 0;

	for (size_t j = 0; j < round; j++) {
		double sum = 0;

		for (size_t i = 0; i < count; i++)
			sum += column[i] = log_at(table, order[i], j);
		if (isnan(sum))
			continue;
		centre_on_median(arena, column, count);
		for (size_t i = 0; i < count; i++)
			rows[i * round + shared] = column[i];
		shared++;
	}
	for (size_t i = 0; i < count && shared; i++)
		lags[i] = typical(rows + i * round, shared);
	return lags;
}

/* How much slower each sample was than its cell's earlier rounds let one expect. */
static double *surprises_of(struct arena *arena, const struct round_table *table, size_t round,
			    const size_t *order, size_t count)
{
	const double *lags = earlier_lags(arena, table, round, order, count);
	double *surprises = arena_alloc(arena, count, sizeof(*surprises));
	double *sizes = arena_alloc(arena, count, sizeof(*sizes));
	double trust, most;

	for (size_t i = 0; i < count; i++)
		surprises[i] = log_at(table, order[i], round);
	centre_on_median(arena, surprises, count);
	trust = slope(lags, surprises, count);
	for (size_t i = 0; i < count; i++)
		surprises[i] -= trust * lags[i];
	centre_on_median(arena, surprises, count);
	for (size_t i = 0; i < count; i++)
		sizes[i] = fabs(surprises[i]);
	most = MOST_DEVIATIONS * summarize(sizes, count).median;
	for (size_t i = 0; i < count; i++)
		surprises[i] = fmax(-most, fmin(most, surprises[i]));
	return surprises;
}

/* Each step away halves a neighbour's weight. */
static double mean_around(const double *values, size_t count, size_t place)
{
	double sum = 0, weights = 0;

	for (size_t i = place > REACH ? place - REACH : 0; i <= place + REACH && i < count; i++) {
		double weight = i == place ? 0 : exp2(-fabs((double)i - (double)place));

		sum += weight * values[i];
		weights += weight;
	}
	return sum / weights;
}

void correct_by_neighbours(struct round_table *table, size_t round, const size_t *order,
			   size_t count)
{
	struct arena arena = { 0 };
	double *around, *surprises, share;

	if (count < CELLS_FOR_NEIGHBOURS)
		return;
	surprises = surprises_of(&arena, table, round, order, count);
	around = arena_alloc(&arena, count, sizeof(*around));
	for (size_t i = 0; i < count; i++)
		around[i] = mean_around(surprises, count, i);
	share = slope(around, surprises, count);
	for (size_t i = 0; i < count; i++)
		table->logs[order[i] * table->rounds + round] -= share * around[i];
	arena_free(&arena);
}
