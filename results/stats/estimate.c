/* Each cell's typical value, with the speed of each round taken out. See docs/statistics.md. */
#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "results/stats/stats.h"

enum {
	POLISHING_PASSES = 4
};

double typical(double *values, size_t count)
{
	size_t cut = count <= REPEATS_FOR_INTERVAL ? (count - 1) / 2 : (count + 1) / 4;
	double sum = 0;

	if (!count)
		return NAN;
	summarize(values, count);
	for (size_t i = cut; i < count - cut; i++)
		sum += values[i];
	return sum / (double)(count - 2 * cut);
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
		rounds[j] =
			typical_rest(table->logs + j, table->rounds, cells, table->cells, scratch);
		rounds[j] = isnan(rounds[j]) ? 0 : rounds[j];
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
			rounds[j] = typical_rest(table->logs + j, table->rounds, cells,
						 table->cells, scratch);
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
