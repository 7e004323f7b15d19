/* The one figure that stands for each cell, so that every ratio is a quotient of two of them. */
#include <math.h>

#include "results/compare/steps.h"

/* As one number, which sorts by run and then by round. */
static double key_of(const struct observation *repeat)
{
	return (double)((uint64_t)repeat->run << 32 | repeat->round);
}

static struct index number_rounds(struct arena *arena, const struct cell *const *cells,
				  size_t count)
{
	struct index rounds = { 0 };
	double *keys = NULL;
	size_t key_count = 0;

	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < cells[i]->series->count; j++)
			ARENA_PUSH(arena, keys, key_count,
				   key_of(cells[i]->series->observations[j]));
	summarize(keys, key_count);
	for (size_t i = 0; i < key_count; i++)
		index_add(arena, &rounds, &keys[i], sizeof(*keys));
	return rounds;
}

/* `places` is laid out as the logarithms are. */
static void correct_rounds(struct arena *arena, struct round_table *rounds, const uint32_t *places)
{
	double *keys = arena_alloc(arena, rounds->cells, sizeof(*keys));
	size_t *order = arena_alloc(arena, rounds->cells, sizeof(*order));

	for (size_t round = 0; round < rounds->rounds; round++) {
		size_t count = 0;

		for (size_t i = 0; i < rounds->cells; i++) {
			size_t place = places[i * rounds->rounds + round];

			if (place && !isnan(log_at(rounds, i, round)))
				keys[count++] = (double)(place * rounds->cells + i);
		}
		summarize(keys, count);
		for (size_t i = 0; i < count; i++)
			order[i] = (size_t)keys[i] % rounds->cells;
		correct_by_neighbours(rounds, round, order, count);
	}
}

struct round_table tabulate_rounds(struct arena *arena, const struct comparison *table,
				   const struct cell *const *cells, size_t count)
{
	struct index index = number_rounds(arena, cells, count);
	struct round_table rounds = { count, index.count,
				      arena_alloc(arena, count * index.count, sizeof(double)) };
	uint32_t *places = arena_alloc(arena, count * index.count, sizeof(*places));
	/* Zero has no logarithm, so it counts as half of the smallest step. */
	enum unit unit = metrics[table->metric].unit;
	double zero = unit == UNIT_SHARE || unit == UNIT_FACTOR ? 0.005 : 0.5;

	for (size_t i = 0; i < count * index.count; i++)
		rounds.logs[i] = NAN;
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < cells[i]->series->count; j++) {
			const struct observation *repeat = cells[i]->series->observations[j];
			double key = key_of(repeat), value = repeat->values[table->metric];
			size_t at = i * index.count + index_find(&index, &key, sizeof(key));

			rounds.logs[at] = log(value <= 0 ? zero : value);
			places[at] = repeat->place;
		}
	}
	if (table->is_raced && metric_is_timed(table->metric))
		correct_rounds(arena, &rounds, places);
	return rounds;
}

static void fit_run(struct comparison *table, struct arena *scratch,
		    const struct compared_work *run)
{
	struct round_table rounds = tabulate_rounds(scratch, table, run->cells, run->count);
	double *logs = arena_alloc(scratch, run->count, sizeof(*logs));
	double *speeds = arena_alloc(scratch, rounds.rounds, sizeof(*speeds));

	if (run->count < 2 || rounds.rounds < ROUNDS_FOR_PAIRING)
		return;
	fit_rounds(&rounds, logs, speeds);
	for (size_t i = 0; i < run->count; i++) {
		struct cell *cell = &table->cells[run->cells[i] - table->cells];

		cell->estimate = exp(logs[i]);
		/* A cell that missed rounds may have missed every typical one. */
		if (cell->summary.count == rounds.rounds)
			cell->estimate =
				fmin(fmax(cell->estimate, cell->summary.min), cell->summary.max);
	}
}

static void fit_workload(struct comparison *table, const struct compared_work *workload)
{
	struct arena scratch = { 0 };
	struct compared_work *runs = arena_alloc(&scratch, workload->count, sizeof(*runs));
	struct index index = { 0 };

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];
		const struct observation *first;
		struct compared_work *run;

		if (!(cell->summary.min > 0))
			continue;
		first = cell->series->observations[0];
		if (!first->round)
			continue;
		run = &runs[index_add(&scratch, &index, &first->run, sizeof(first->run))];
		ARENA_PUSH(&scratch, run->cells, run->count, cell);
	}
	for (size_t i = 0; i < index.count; i++)
		fit_run(table, &scratch, &runs[i]);
	arena_free(&scratch);
}

void add_estimates(struct comparison *table)
{
	for (size_t i = 0; i < cell_count(table); i++)
		table->cells[i].estimate = table->cells[i].summary.median;
	for (size_t i = 0; metric_is_timed(table->metric) && i < table->workload_count; i++)
		fit_workload(table, &table->workloads[i]);
}
