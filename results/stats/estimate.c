/* Each cell's typical value, with the speed of each round taken out. See docs/statistics.md. */
#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "results/stats/stats.h"

enum {
	POLISHING_PASSES = 4
};

struct centre trimmed_mean(const double *values, size_t count, size_t cut)
{
	const double *first = values + cut, *last = values + count - 1 - cut;
	struct centre centre = { .kept = count - 2 * cut, .trimmed = cut > 0 };
	double kept = (double)centre.kept, sum = 0, squares = 0, clamped_mean;

	for (const double *value = first; value <= last; value++)
		sum += *value;
	centre.mean = sum / kept;
	clamped_mean = (sum + (double)cut * (*first + *last)) / (double)count;
	for (const double *value = first; value <= last; value++)
		squares += pow(*value - clamped_mean, 2);
	squares += (double)cut * (pow(*first - clamped_mean, 2) + pow(*last - clamped_mean, 2));
	centre.error = sqrt(squares / (kept - 1) / kept);
	return centre;
}

double typical(double *values, size_t count)
{
	size_t cut = count <= REPEATS_FOR_INTERVAL ? (count - 1) / 2 : (count + 1) / 4;

	return count ? trimmed_mean(summarize(values, count).values, count, cut).mean : NAN;
}

/* The typical value of a row or a column of the table, less the effects that cross it. */
static double typical_rest(const double *logs, size_t stride, const double *effects, size_t count,
			   double *scratch)
{
	size_t known = 0;

	for (size_t i = 0; i < count; i++)
		if (!isnan(logs[i * stride] - effects[i]))
			scratch[known++] = logs[i * stride] - effects[i];
	return typical(scratch, known);
}

/* 0 for a round that has no cell whose own figure is known. */
static double speed_of(const struct round_table *table, size_t round, const double *cells,
		       double *scratch)
{
	double speed =
		typical_rest(table->logs + round, table->rounds, cells, table->cells, scratch);

	return isnan(speed) ? 0 : speed;
}

/*
 * Measures each round against the rounds before it. Starting from each cell's own median instead
 * would mistake the speed of the early rounds for that of the cells that ran only in them.
 */
static void chain_rounds(const struct round_table *table, double *cells, double *rounds,
			 double *scratch)
{
	double *seen = must(calloc(table->cells, sizeof(*seen)));

	for (size_t i = 0; i < table->cells; i++)
		cells[i] = NAN;
	for (size_t j = 0; j < table->rounds; j++) {
		rounds[j] = speed_of(table, j, cells, scratch);
		for (size_t i = 0; i < table->cells; i++) {
			double value = log_at(table, i, j) - rounds[j];

			if (!isnan(value))
				cells[i] = seen[i]++ > 0 ? cells[i] + (value - cells[i]) / seen[i]
							 : value;
		}
	}
	free(seen);
}

void fit_rounds(const struct round_table *table, double *cells, double *rounds)
{
	double *scratch = must(calloc(table->cells + table->rounds, sizeof(*scratch))), level;

	chain_rounds(table, cells, rounds, scratch);
	for (int pass = 0; pass < POLISHING_PASSES; pass++) {
		for (size_t j = 0; pass && j < table->rounds; j++)
			rounds[j] = speed_of(table, j, cells, scratch);
		for (size_t i = 0; i < table->cells; i++)
			cells[i] = typical_rest(table->logs + i * table->rounds, 1, rounds,
						table->rounds, scratch);
	}
	for (size_t j = 0; j < table->rounds; j++)
		scratch[j] = rounds[j];
	level = typical(scratch, table->rounds);
	for (size_t j = 0; j < table->rounds; j++)
		rounds[j] -= level;
	for (size_t i = 0; i < table->cells; i++)
		cells[i] += level;
	free(scratch);
}
