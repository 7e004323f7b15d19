/* The table in words. Nothing is claimed here that the repeats do not bear out. */
#include <math.h>
#include <stdlib.h>

#include "results/compare/steps.h"

enum {
	MAX_WORKLOADS_IN_WORDS = 12,
	MAX_RIVALS = 1000
};

static void count_verdicts(struct comparison *table)
{
	size_t counts[VERDICT_WORSE + 1] = { 0 };
	const char *open;

	for (size_t i = 0; i < cell_count(table); i++)
		counts[table->cells[i].verdict]++;
	if (counts[VERDICT_TOO_FEW] == table->test_count)
		return;
	open = counts[VERDICT_TOO_FEW] ? arena_printf(table->arena, ", %zu with too few repeats",
						      counts[VERDICT_TOO_FEW])
				       : "";
	if (counts[VERDICT_SAME] == table->test_count)
		say(table->arena, &table->findings, "Nothing differs significantly from %s.",
		    table->baseline);
	else
		say(table->arena, &table->findings,
		    "Against %s: %zu better, %zu worse, %zu not "
		    "significantly different%s.",
		    table->baseline, counts[VERDICT_BETTER], counts[VERDICT_WORSE],
		    counts[VERDICT_SAME], open);
}

static bool beats(const struct comparison *table, const struct cell *a, const struct cell *b)
{
	if (!b)
		return true;
	return metrics[table->metric].higher_is_better ? a->summary.median > b->summary.median
						       : a->summary.median < b->summary.median;
}

/* The table's own verdict where it has one, and else a test that is at least as strict. */
static enum verdict lead_of(const struct comparison *table, const struct cell *best,
			    const struct cell *next, size_t rivals)
{
	double tests = fmax((double)table->test_count, (double)rivals);

	if (best->baseline == next)
		return best->verdict;
	if (next->baseline == best)
		return next->verdict == VERDICT_WORSE ? VERDICT_BETTER : next->verdict;
	if (smallest_p(best->summary.count, next->summary.count) * tests > ALPHA)
		return VERDICT_TOO_FEW;
	return beats(table, best, next) &&
			       mann_whitney(&best->summary, &next->summary) * tests <= ALPHA
		       ? VERDICT_BETTER
		       : VERDICT_SAME;
}

static void name_best(struct comparison *table, const struct workload *workload)
{
	static const char *const wording[][3] = {
		[VERDICT_TOO_FEW] = { "leads", "then", ", on too few repeats to be sure" },
		[VERDICT_SAME] = { "has the best median", "but is not clearly ahead of", "" },
		[VERDICT_BETTER] = { "is best", "clearly ahead of", "" },
	};
	enum unit unit = metrics[table->metric].unit;
	const struct cell *best = NULL, *next = NULL;
	const char *const *words, *sentence;
	size_t count = 0;

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];

		/* The repeats that happened to succeed do not make a configuration the best. */
		if (cell->status != CELL_OK || cell->series->failed)
			continue;
		count++;
		if (beats(table, cell, best)) {
			next = best;
			best = cell;
		} else if (beats(table, cell, next)) {
			next = cell;
		}
	}
	if (!next)
		return;
	words = wording[lead_of(table, best, next, count - 1)];
	if (beats(table, best, next))
		sentence = arena_printf(table->arena, "%s %s (%s), %s %s (%s)%s.",
					configuration_name(table, best), words[0],
					format_value(best->summary.median, unit).text, words[1],
					configuration_name(table, next),
					format_value(next->summary.median, unit).text, words[2]);
	else
		sentence = arena_printf(table->arena, "%s and %s share the best median (%s).",
					configuration_name(table, best),
					configuration_name(table, next),
					format_value(best->summary.median, unit).text);
	say(table->arena, &table->findings, "%s",
	    join(table->arena, workload->name, ": ", sentence));
}

/* By 5% at least, and with intervals (or, from few repeats, ranges) that do not meet. */
static bool clearly_below(const struct summary *a, const struct summary *b)
{
	return a->count > 1 && b->count > 1 && a->median * 1.05 < b->median &&
	       (isnan(a->high) ? a->max : a->high) < (isnan(b->low) ? b->min : b->low);
}

static void name_reversal(struct comparison *table, const struct workload *workload)
{
	size_t count = workload->count, early = 0, late = 0;
	struct summary *work = arena_alloc(table->arena, count, sizeof(*work));
	double widest = 0;

	for (size_t i = 0; i < count; i++)
		work[i] = cell_summary(table, workload->cells[i], METRIC_WORK);
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < count; j++) {
			const struct summary *a = &workload->cells[i]->summary,
					     *b = &workload->cells[j]->summary;
			double swing = fmin(work[j].median / work[i].median, a->median / b->median);

			if (swing > widest && clearly_below(&work[i], &work[j]) &&
			    clearly_below(b, a)) {
				widest = swing;
				early = i;
				late = j;
			}
		}
	}
	if (widest > 0)
		say(table->arena, &table->findings,
		    "%s: settling changes the ranking. %s finishes its "
		    "work before %s (%s against %s), but is slower in total (%s against %s).",
		    workload->name, configuration_name(table, workload->cells[early]),
		    configuration_name(table, workload->cells[late]),
		    format_value(work[early].median, UNIT_NS).text,
		    format_value(work[late].median, UNIT_NS).text,
		    format_value(workload->cells[early]->summary.median, UNIT_NS).text,
		    format_value(workload->cells[late]->summary.median, UNIT_NS).text);
}

struct effect {
	size_t axis;
	double factor;
};

/* The geometric mean of largest over smallest, among cells that differ in this axis alone. */
static double effect_of(const struct comparison *table, size_t axis)
{
	struct arena scratch = { 0 };
	struct index index = { 0 };
	struct range {
		double low, high;
		size_t count;
	} *ranges = arena_alloc(&scratch, cell_count(table), sizeof(*ranges));
	double sum = 0, groups = 0;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		struct point others = cell->point;
		double median = cell->summary.median;
		struct range *range;

		if (!(median > 0) || is_part(cell))
			continue;
		others.at[axis] = 0;
		range = &ranges[index_add(&scratch, &index, &others, sizeof(others))];
		range->low = range->count++ ? fmin(range->low, median) : median;
		range->high = fmax(range->high, median);
	}
	for (size_t i = 0; i < index.count; i++) {
		sum += log(ranges[i].high / ranges[i].low);
		groups += ranges[i].count > 1;
	}
	arena_free(&scratch);
	return groups > 0 ? exp(sum / groups) : NAN;
}

static int by_factor(const void *left, const void *right)
{
	const struct effect *a = left, *b = right;

	return (a->factor < b->factor) - (a->factor > b->factor);
}

/* How far the repeats of one cell lie apart, in the terms of effect_of(). */
static double noise_of(const struct comparison *table)
{
	double sum = 0, count = 0;

	for (size_t i = 0; i < cell_count(table); i++) {
		const struct summary *summary = &table->cells[i].summary;
		double low = isnan(summary->low) ? summary->min : summary->low;
		double high = isnan(summary->high) ? summary->max : summary->high;

		if (low > 0) {
			sum += log(high / low);
			count++;
		}
	}
	return count > 0 ? exp(sum / count) : 1;
}

static void name_main_axis(struct comparison *table)
{
	const struct axis *axes = table->data->axes;
	struct effect effects[MAX_AXES];
	const char *others = "";
	size_t count = 0;

	for (size_t axis = 0; axis < table->data->axis_count; axis++) {
		struct effect effect = { axis, NAN };

		if ((axis == AXIS_LABEL || axis >= FIRST_USER_AXIS) && shows_axis(table, axis))
			effect.factor = effect_of(table, axis);
		if (!isnan(effect.factor))
			effects[count++] = effect;
	}
	if (count < 2)
		return;
	qsort(effects, count, sizeof(*effects), by_factor);
	if (effects[0].factor <= noise_of(table)) {
		say(table->arena, &table->findings, "No axis moves the %s by more than the noise.",
		    metrics[table->metric].title);
		return;
	}
	for (size_t i = 1; i < count; i++)
		others = join(table->arena, others, ", ",
			      arena_printf(table->arena, "%s by %s", axes[effects[i].axis].name,
					   format_ratio(effects[i].factor).text));
	say(table->arena, &table->findings, "%s alone moves the %s by %s on average; %s.",
	    arena_printf(table->arena,
			 effects[0].factor > 1.05 * effects[1].factor
				 ? "The axis that matters most is %s: it"
				 : "No one axis matters most: %s",
			 axes[effects[0].axis].name),
	    metrics[table->metric].title, format_ratio(effects[0].factor).text, others);
}

static void name_crash_faults(struct comparison *table)
{
	const struct workload *workload = table->workloads;

	for (size_t i = 0; table->workload_count && i < workload->count; i++) {
		const struct crash *crash = &workload->cells[i]->series->crash;
		const char *name = configuration_name(table, workload->cells[i]);

		if (crash->inconsistent)
			say(table->arena, &table->findings,
			    "%s was inconsistent after %u of %u crashes.", name,
			    crash->inconsistent, crash->checks);
		if (crash->fsynced_lost > 0)
			say(table->arena, &table->findings,
			    "%s lost fsynced entries in a crash: %.0f.", name, crash->fsynced_lost);
	}
}

void add_findings(struct comparison *table)
{
	bool parts = shows_parts(table);

	count_verdicts(table);
	for (size_t i = 0; i < table->workload_count && i < MAX_WORKLOADS_IN_WORDS; i++) {
		name_best(table, &table->workloads[i]);
		if (parts && table->workloads[i].count <= MAX_RIVALS)
			name_reversal(table, &table->workloads[i]);
	}
	name_main_axis(table);
	name_crash_faults(table);
}
