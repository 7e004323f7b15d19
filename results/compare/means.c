/* The geometric mean of each row or column. */
#include <math.h>

#include "results/compare/steps.h"

static const struct cell *cell_along(const struct comparison *table, size_t line, size_t step)
{
	return table->across_columns ? cell_at(table, step, line) : cell_at(table, line, step);
}

static bool counts_in_mean(const struct cell *cell)
{
	return !is_part(cell) && !cell->series->sum_of_directions && !cell->series->job_in_phase;
}

/*
 * Every mean is over the same steps: those that are above 0 on every line that has a value there.
 * So a phase without flushes is left out for all, and a line with a hole gets no mean.
 */
static bool *choose_steps(const struct comparison *table, size_t lines, size_t steps)
{
	bool *chosen = arena_alloc(table->arena, steps, sizeof(*chosen));

	for (size_t step = 0; step < steps; step++) {
		double least = NAN;

		for (size_t line = 0; line < lines; line++)
			if (counts_in_mean(cell_along(table, line, step)))
				least = fmin(least, cell_along(table, line, step)->estimate);
		chosen[step] = least > 0;
	}
	return chosen;
}

void add_geomeans(struct comparison *table)
{
	bool across = table->across_columns;
	struct heading *headings = across ? table->columns : table->rows;
	size_t lines = across ? table->column_count : table->row_count;
	size_t steps = across ? table->row_count : table->column_count;
	const bool *chosen = choose_steps(table, lines, steps);

	if (!across && table->baseline_axes[table->column_axis])
		return;
	for (size_t line = 0; line < lines; line++) {
		double values = 0, ratios = 0, count = 0;

		for (size_t step = 0; step < steps; step++) {
			if (!chosen[step])
				continue;
			values += log(cell_along(table, line, step)->estimate);
			ratios += log(cell_along(table, line, step)->ratio);
			count++;
		}
		if (count > 1 && !headings[line].part) {
			headings[line].geomean = exp(values / count);
			headings[line].geomean_ratio = exp(ratios / count);
		}
	}
}
