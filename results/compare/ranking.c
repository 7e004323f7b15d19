/* Which configuration is best in a phase, and where settling changes that. */
#include <math.h>

#include "results/compare/answer_parts.h"

/* The best configuration of a phase, and the rival that says most about its lead. */
struct race {
	const struct cell *best, *rival;
	enum verdict lead;
	bool has_failures, has_less_safe;
};

/* A configuration that is less safe than the chosen one is not the best of a phase either. */
static bool may_be_chosen(const struct comparison *table, const struct cell *cell)
{
	const struct standing *best = table->standings.best;

	return is_evidence(table, cell) && cell_safety(cell) != SAFETY_UNSAFE &&
	       (!best || cell_safety(cell) == cell_safety(&best->overall));
}

static bool beats(const struct comparison *table, const struct cell *a, const struct cell *b)
{
	if (!b)
		return true;
	return metrics[table->metric].higher_is_better ? a->estimate > b->estimate
						       : a->estimate < b->estimate;
}

/* The table's own verdict where it has one, and else a test that is at least as strict. */
static enum verdict lead_of(const struct comparison *table, const struct cell *best,
			    const struct cell *next, size_t rivals)
{
	enum verdict verdict = best->verdict;

	if (next->baseline == best && differs(next))
		verdict = next->verdict == VERDICT_WORSE ? VERDICT_BETTER : VERDICT_WORSE;
	else if (next->baseline == best)
		verdict = next->verdict;
	else if (best->baseline != next)
		verdict = verdict_against(table, best, next,
					  table->test_count > rivals ? table->test_count : rivals);
	return verdict == VERDICT_BETTER || verdict == VERDICT_TOO_FEW ? verdict : VERDICT_SAME;
}

/* The nearest rival that the best is not clearly ahead of; if there is none, the runner-up. */
static const struct cell *rival_of(const struct comparison *table,
				   const struct compared_work *workload, const struct cell *best,
				   size_t rivals)
{
	const struct cell *next = NULL, *unbeaten = NULL;

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];

		if (cell == best || !may_be_chosen(table, cell))
			continue;
		if (beats(table, cell, next))
			next = cell;
		if (beats(table, cell, unbeaten) &&
		    lead_of(table, best, cell, rivals) != VERDICT_BETTER)
			unbeaten = cell;
	}
	return unbeaten ? unbeaten : next;
}

static struct race race_of(const struct comparison *table, const struct compared_work *workload)
{
	struct race race = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];

		race.has_failures |= cell->series->failed > 0;
		race.has_less_safe |= is_evidence(table, cell) && !may_be_chosen(table, cell);
		if (!may_be_chosen(table, cell))
			continue;
		count++;
		if (beats(table, cell, race.best))
			race.best = cell;
	}
	race.rival = race.best ? rival_of(table, workload, race.best, count - 1) : NULL;
	if (race.rival)
		race.lead = lead_of(table, race.best, race.rival, count - 1);
	return race;
}

static const char *describe_lead(const struct comparison *table, const struct race *race)
{
	static const char *const wording[][3] = {
		[VERDICT_TOO_FEW] = { "leads", "ahead of", TOO_FEW_TO_BE_SURE },
		[VERDICT_SAME] = { "comes first", "but is not clearly ahead of", "" },
		[VERDICT_BETTER] = { "is best", "clearly ahead of", "" },
	};
	const struct cell *best = race->best, *rival = race->rival;
	const char *const *words = wording[race->lead];
	enum unit unit = metrics[table->metric].unit;

	if (!beats(table, best, rival))
		return arena_printf(table->arena, "%s and %s share the first place (%s).",
				    configuration_name(table, best),
				    configuration_name(table, rival),
				    format_value(best->estimate, unit).text);
	return arena_printf(table->arena, "%s %s (%s), %s %s (%s)%s.",
			    configuration_name(table, best), words[0],
			    format_value(best->estimate, unit).text, words[1],
			    configuration_name(table, rival),
			    format_value(rival->estimate, unit).text, words[2]);
}

void name_best(struct comparison *table, const struct compared_work *workload)
{
	struct race race = race_of(table, workload);

	if (race.rival)
		say(table->arena, &table->findings, "%s%s%s",
		    join(table->arena, workload->name, ": ", describe_lead(table, &race)),
		    race.has_failures ? " Configurations that failed are not ranked." : "",
		    race.has_less_safe ? " Those that are less safe are not ranked." : "");
}

const char *doubt_of(size_t repeats, size_t other_repeats)
{
	return smallest_p(repeats, other_repeats) > ALPHA ? TOO_FEW_TO_BE_SURE : "";
}

static bool clearly_below(const struct summary *a, const struct summary *b)
{
	return a->count > 1 && b->count > 1 && a->median * 1.05 < b->median &&
	       high_end(a) < low_end(b);
}

/* Between labels, only a cell and its own baseline answer the reader's question. */
static bool are_rivals(const struct comparison *table, const struct cell *a, const struct cell *b)
{
	if (a->doubt || b->doubt)
		return false;
	return !table->baseline_axes[AXIS_LABEL] || a->baseline == b || b->baseline == a;
}

void name_reversal(struct comparison *table, const struct compared_work *workload)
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

			if (swing > widest &&
			    are_rivals(table, workload->cells[i], workload->cells[j]) &&
			    clearly_below(&work[i], &work[j]) && clearly_below(b, a)) {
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
		    value_in_words(table, cell_figure(table, workload->cells[early], METRIC_WORK)),
		    value_in_words(table, cell_figure(table, workload->cells[late], METRIC_WORK)),
		    format_value(workload->cells[early]->estimate, UNIT_NS).text,
		    format_value(workload->cells[late]->estimate, UNIT_NS).text,
		    doubt_of(work[early].count, work[late].count));
}
