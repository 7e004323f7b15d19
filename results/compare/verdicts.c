/* Each cell against its baseline, and each row or column as a whole. */
#include <math.h>

#include "results/compare/steps.h"

static bool can_test(const struct cell *cell)
{
	return cell->status == CELL_OK && cell->baseline && cell->baseline != cell &&
	       cell->baseline->status == CELL_OK;
}

static enum verdict verdict_of(const struct comparison *table, const struct cell *cell)
{
	const struct summary *own = &cell->summary, *base = &cell->baseline->summary;

	if (cell->adjusted_p <= ALPHA && own->median != base->median)
		return (own->median > base->median) == metrics[table->metric].higher_is_better
			       ? VERDICT_BETTER
			       : VERDICT_WORSE;
	if (smallest_p(own->count, base->count) * (double)table->test_count > ALPHA)
		return VERDICT_TOO_FEW;
	return VERDICT_SAME;
}

void test_cells(struct comparison *table)
{
	struct cell *end = table->cells + cell_count(table);
	double *p = arena_alloc(table->arena, cell_count(table), sizeof(*p));

	for (struct cell *cell = table->cells; cell < end; cell++) {
		if (cell->status != CELL_OK || !cell->baseline)
			continue;
		if (cell->baseline->summary.median > 0)
			cell->ratio = cell->summary.median / cell->baseline->summary.median;
		if (cell->baseline == cell)
			cell->verdict = VERDICT_BASELINE;
		if (can_test(cell))
			p[table->test_count++] = cell->p =
				mann_whitney(&cell->summary, &cell->baseline->summary);
	}
	holm(p, table->test_count);
	for (struct cell *cell = table->cells; cell < end; cell++) {
		if (!can_test(cell))
			continue;
		cell->adjusted_p = *p++;
		cell->verdict = verdict_of(table, cell);
	}
}

static const struct cell *cell_along(const struct comparison *table, size_t line, size_t step)
{
	return table->across_columns ? cell_at(table, step, line) : cell_at(table, line, step);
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
			if (!is_part(cell_along(table, line, step)))
				least = fmin(least, cell_along(table, line, step)->summary.median);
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
			values += log(cell_along(table, line, step)->summary.median);
			ratios += log(cell_along(table, line, step)->ratio);
			count++;
		}
		if (count > 1 && !headings[line].part) {
			headings[line].geomean = exp(values / count);
			headings[line].geomean_ratio = exp(ratios / count);
		}
	}
}
