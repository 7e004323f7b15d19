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

struct round_table tabulate_rounds(struct arena *arena, const struct cell *const *cells,
				   size_t count, enum metric_id metric)
{
	struct index rounds = number_rounds(arena, cells, count);
	struct round_table table = { count, rounds.count,
				     arena_alloc(arena, count * rounds.count, sizeof(double)) };
	/* Zero has no logarithm, so it counts as half of the smallest step. */
	enum unit unit = metrics[metric].unit;
	double zero = unit == UNIT_SHARE || unit == UNIT_FACTOR ? 0.005 : 0.5;

	for (size_t i = 0; i < count * table.rounds; i++)
		table.logs[i] = NAN;
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < cells[i]->series->count; j++) {
			const struct observation *repeat = cells[i]->series->observations[j];
			double key = key_of(repeat), value = repeat->values[metric];

			table.logs[i * table.rounds + index_find(&rounds, &key, sizeof(key))] =
				log(value <= 0 ? zero : value);
		}
	}
	return table;
}

static void fit_run(struct comparison *table, struct arena *scratch,
		    const struct compared_work *run)
{
	struct round_table rounds = tabulate_rounds(scratch, run->cells, run->count, table->metric);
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
