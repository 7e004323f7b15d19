/* Each cell against its baseline. */
#include <math.h>

#include "results/compare/steps.h"

/* Two runs under `until` chose their rounds without a look at each other. */
enum looks looks_of(const struct comparison *table)
{
	const struct request *request = &table->request;

	if (table->baseline_axes[AXIS_LABEL] || !(request->until > 0 || request->best > 0))
		return ONE_LOOK;
	return request->is_last_look ? LAST_LOOK : MANY_LOOKS;
}

bool is_under_until(const struct comparison *table)
{
	return looks_of(table) != ONE_LOOK && table->request.until > 0 && !table->first->is_raced;
}

size_t repeats_wanted(const struct comparison *table)
{
	return repeats_needed(table->test_count, looks_of(table));
}

struct cell untested(const struct cell *cell, const struct cell *baseline)
{
	struct cell copy = *cell;

	copy.baseline = baseline;
	copy.ratio = copy.ratio_low = copy.ratio_high = copy.p = copy.adjusted_p = NAN;
	copy.drift = (struct drift){ .least = NAN, .most = NAN, .of_controls = NAN };
	copy.paired = false;
	copy.verdict = VERDICT_NONE;
	copy.doubt = copy.cause = NULL;
	return copy;
}

/* Leaves p as NAN if the two must not be tested. */
static void measure(const struct comparison *table, struct cell *cell)
{
	struct difference found;

	if (cell->status != CELL_OK || !cell->baseline || cell->baseline->status != CELL_OK)
		return;
	if (cell->baseline->estimate > 0)
		cell->ratio = cell->estimate / cell->baseline->estimate;
	if (cell->baseline == cell) {
		cell->verdict = VERDICT_BASELINE;
		return;
	}
	cell->doubt = why_unlike(table, cell);
	if (cell->doubt) {
		cell->verdict = VERDICT_UNSURE;
		return;
	}
	found = compare_series(cell->series, cell->baseline->series, table->metric,
			       looks_of(table));
	/* The test has its own centre. If the estimates point the other way, it shows nothing. */
	cell->p = (found.ratio - 1) * (cell->ratio - 1) < 0 ? 1 : found.p;
	cell->paired = found.paired;
	if (isnan(found.low) || isnan(cell->ratio))
		return;
	cell->ratio_low = fmin(found.low, cell->ratio);
	cell->ratio_high = fmax(found.high, cell->ratio);
}

static enum verdict verdict_of(const struct comparison *table, const struct cell *cell,
			       size_t tests)
{
	const struct summary *own = &cell->summary, *base = &cell->baseline->summary;
	double change = cell->estimate - cell->baseline->estimate;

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

struct cell cell_against(const struct comparison *table, const struct cell *cell,
			 const struct cell *baseline, size_t tests)
{
	struct cell trial = untested(cell, baseline);

	measure(table, &trial);
	if (isnan(trial.p))
		return trial;
	trial.adjusted_p = fmin(1, trial.p * (double)tests);
	decide(table, &trial, tests);
	return trial;
}

enum verdict verdict_against(const struct comparison *table, const struct cell *cell,
			     const struct cell *baseline, size_t tests)
{
	return cell_against(table, cell, baseline, tests).verdict;
}

/*
 * The sum of a job's directions is kept out of the family, so that it makes no table need more
 * repeats. It adds no false alarm either: it differs only if something in the family does.
 */
static bool is_in_family(const struct cell *cell)
{
	return !isnan(cell->p) && (cell->phases || !cell->series->sum_of_directions);
}

size_t test_family(const struct comparison *table, struct cell *const *cells, size_t count)
{
	double *p = arena_alloc(table->arena, count, sizeof(*p)), smallest = NAN;
	size_t family = 0, tests;

	for (size_t i = 0; i < count; i++) {
		measure(table, cells[i]);
		if (is_in_family(cells[i]))
			p[family++] = cells[i]->p;
	}
	holm(p, family);
	tests = family ? family : 1;
	for (size_t i = 0; i < family; i++)
		smallest = fmin(smallest, p[i]);
	for (size_t i = 0; i < count; i++) {
		struct cell *cell = cells[i];

		if (isnan(cell->p))
			continue;
		cell->adjusted_p = is_in_family(cell)
					   ? *p++
					   : fmin(1, fmax(smallest, cell->p * (double)tests));
		decide(table, cell, tests);
	}
	return family;
}

void test_cells(struct comparison *table)
{
	struct cell **cells = arena_alloc(table->arena, cell_count(table), sizeof(void *));

	for (size_t i = 0; i < cell_count(table); i++)
		cells[i] = &table->cells[i];
	table->test_count = test_family(table, cells, cell_count(table));
}
