/* The table in words. Nothing is claimed here that the repeats do not bear out. */
#include <math.h>

#include "results/compare/steps.h"

enum {
	MAX_WORKLOADS_IN_WORDS = 12,
	MAX_RIVALS = 1000
};

#define UNSURE ", on too few repeats to be sure"

bool is_evidence(const struct comparison *table, const struct cell *cell)
{
	return cell->status == CELL_OK && !cell->series->failed && !has_fixed_time(table, cell);
}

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

/* The nearest rival that the best is not clearly ahead of; if there is none, the runner-up. */
static const struct cell *rival_of(const struct comparison *table, const struct workload *workload,
				   const struct cell *best, size_t rivals)
{
	const struct cell *next = NULL, *unbeaten = NULL;

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];

		if (cell == best || !is_evidence(table, cell))
			continue;
		if (beats(table, cell, next))
			next = cell;
		if (beats(table, cell, unbeaten) &&
		    lead_of(table, best, cell, rivals) != VERDICT_BETTER)
			unbeaten = cell;
	}
	return unbeaten ? unbeaten : next;
}

static const char *describe_lead(const struct comparison *table, const struct cell *best,
				 const struct cell *rival, size_t rivals)
{
	static const char *const wording[][3] = {
		[VERDICT_TOO_FEW] = { "leads", "ahead of", UNSURE },
		[VERDICT_SAME] = { "has the best median", "but is not clearly ahead of", "" },
		[VERDICT_BETTER] = { "is best", "clearly ahead of", "" },
	};
	const char *const *words = wording[lead_of(table, best, rival, rivals)];
	enum unit unit = metrics[table->metric].unit;

	if (!beats(table, best, rival))
		return arena_printf(table->arena, "%s and %s share the best median (%s).",
				    configuration_name(table, best),
				    configuration_name(table, rival),
				    format_value(best->summary.median, unit).text);
	return arena_printf(table->arena, "%s %s (%s), %s %s (%s)%s.",
			    configuration_name(table, best), words[0],
			    format_value(best->summary.median, unit).text, words[1],
			    configuration_name(table, rival),
			    format_value(rival->summary.median, unit).text, words[2]);
}

static void name_best(struct comparison *table, const struct workload *workload)
{
	const struct cell *best = NULL, *rival;
	size_t count = 0, failed = 0;

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];

		failed += cell->series->failed > 0;
		if (!is_evidence(table, cell))
			continue;
		count++;
		if (beats(table, cell, best))
			best = cell;
	}
	rival = best ? rival_of(table, workload, best, count - 1) : NULL;
	if (rival)
		say(table->arena, &table->findings, "%s%s",
		    join(table->arena, workload->name, ": ",
			 describe_lead(table, best, rival, count - 1)),
		    failed ? " Configurations that failed are not ranked." : "");
}

const char *doubt_of(size_t repeats, size_t other_repeats)
{
	return smallest_p(repeats, other_repeats) > ALPHA ? UNSURE : "";
}

static bool clearly_below(const struct summary *a, const struct summary *b)
{
	return a->count > 1 && b->count > 1 && a->median * 1.05 < b->median &&
	       high_end(a) < low_end(b);
}

static void name_reversal(struct comparison *table, const struct workload *workload)
{
	size_t count = workload->count, early = 0, late = 0;
	struct summary *work = arena_alloc(table->arena, count, sizeof(*work));
	double widest = 0;

	for (size_t i = 0; i < count; i++)
		work[i] = is_evidence(table, workload->cells[i])
				  ? cell_summary(table, workload->cells[i], METRIC_WORK)
				  : summarize(NULL, 0);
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
		    "work before %s (%s against %s), but is slower in total (%s against %s)%s.",
		    workload->name, configuration_name(table, workload->cells[early]),
		    configuration_name(table, workload->cells[late]),
		    format_value(work[early].median, UNIT_NS).text,
		    format_value(work[late].median, UNIT_NS).text,
		    format_value(workload->cells[early]->summary.median, UNIT_NS).text,
		    format_value(workload->cells[late]->summary.median, UNIT_NS).text,
		    doubt_of(work[early].count, work[late].count));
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
