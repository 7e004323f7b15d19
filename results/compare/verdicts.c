/* Each cell against its baseline. */
#include <math.h>

#include "results/compare/steps.h"

/* Two runs under `until` chose their rounds without a look at each other. */
enum looks looks_of(const struct comparison *table)
{
	return table->request.until > 0 && !table->baseline_axes[AXIS_LABEL] ? MANY_LOOKS
									     : ONE_LOOK;
}

size_t repeats_wanted(const struct comparison *table)
{
	return repeats_needed(table->test_count, looks_of(table));
}

static bool can_test(const struct cell *cell)
{
	return cell->status == CELL_OK && cell->baseline && cell->baseline != cell &&
	       cell->baseline->status == CELL_OK;
}

/* Leaves p as NAN if the two must not be tested. */
static void measure(const struct comparison *table, struct cell *cell)
{
	struct difference found;

	cell->doubt = why_unlike(table, cell);
	if (cell->doubt) {
		cell->verdict = VERDICT_UNSURE;
		cell->p = NAN;
		return;
	}
	found = compare_series(cell->series, cell->baseline->series, table->metric,
			       looks_of(table));
	cell->p = found.p;
	cell->ratio = found.ratio;
	cell->ratio_low = found.low;
	cell->ratio_high = found.high;
	cell->paired = found.paired;
}

static enum verdict verdict_of(const struct comparison *table, const struct cell *cell,
			       size_t tests)
{
	const struct summary *own = &cell->summary, *base = &cell->baseline->summary;
	double change = cell->paired ? cell->ratio - 1 : own->median - base->median;

	if (cell->adjusted_p <= ALPHA && change != 0)
		return (change > 0) == metrics[table->metric].higher_is_better ? VERDICT_BETTER
									       : VERDICT_WORSE;
	if (least_p(own->count, base->count, looks_of(table)) * (double)tests > ALPHA)
		return VERDICT_TOO_FEW;
	return VERDICT_SAME;
}

/* The interval then holds the ratio whether the machine's change acted on the cell or not. */
static void allow_for_drift(const struct comparison *table, struct cell *cell)
{
	const struct drift *drift = &cell->drift;
	double slower, faster;

	cell->drift = drift_of(table, cell);
	if (isnan(drift->most) || isnan(cell->ratio_low))
		return;
	slower = without_drift(table, 1, fmax(1, drift->most));
	faster = without_drift(table, 1, fmin(1, drift->least));
	cell->ratio_low *= fmin(slower, faster);
	cell->ratio_high *= fmax(slower, faster);
	if (!differs(cell))
		return;
	if (cell->series->control)
		cell->doubt = "it is a control cell, so the change is the machine's";
	else if (cell->ratio_low > 1 || cell->ratio_high < 1)
		return;
	else if (cell->verdict == VERDICT_WORSE && drift->most > 1)
		cell->doubt = drift_in_words(table, drift->most, drift->most_by);
	else if (cell->verdict == VERDICT_BETTER && drift->least < 1)
		cell->doubt = drift_in_words(table, drift->least, drift->least_by);
	if (cell->doubt)
		cell->verdict = VERDICT_UNSURE;
}

static void decide(const struct comparison *table, struct cell *cell, size_t tests)
{
	cell->verdict = verdict_of(table, cell, tests);
	allow_for_drift(table, cell);
}

enum verdict verdict_against(const struct comparison *table, const struct cell *cell,
			     const struct cell *baseline, size_t tests)
{
	struct cell trial = *cell;

	trial.baseline = baseline;
	measure(table, &trial);
	trial.adjusted_p = trial.p * (double)tests;
	if (!isnan(trial.p))
		decide(table, &trial, tests);
	return trial.verdict;
}

/*
 * The sum of a job's directions is kept out of the family, so that it makes no table need more
 * repeats. It adds no false alarm either: it differs only if something in the family does.
 */
static bool is_in_family(const struct cell *cell)
{
	return !isnan(cell->p) && !cell->series->sum_of_directions;
}

void test_cells(struct comparison *table)
{
	struct cell *end = table->cells + cell_count(table);
	double *p = arena_alloc(table->arena, cell_count(table), sizeof(*p)), smallest = NAN;

	for (struct cell *cell = table->cells; cell < end; cell++) {
		if (cell->status != CELL_OK || !cell->baseline)
			continue;
		if (cell->baseline->summary.median > 0)
			cell->ratio = cell->summary.median / cell->baseline->summary.median;
		if (cell->baseline == cell)
			cell->verdict = VERDICT_BASELINE;
		if (can_test(cell))
			measure(table, cell);
		if (is_in_family(cell))
			p[table->test_count++] = cell->p;
	}
	holm(p, table->test_count);
	for (size_t i = 0; i < table->test_count; i++)
		smallest = fmin(smallest, p[i]);
	for (struct cell *cell = table->cells; cell < end; cell++) {
		size_t tests = table->test_count ? table->test_count : 1;

		if (isnan(cell->p))
			continue;
		cell->adjusted_p = is_in_family(cell)
					   ? *p++
					   : fmin(1, fmax(smallest, cell->p * (double)tests));
		decide(table, cell, tests);
	}
}
