/* The outcome of --fail-slower on every metric and of every --require, as one verdict. */
#include <math.h>

#include "results/compare/steps.h"

enum {
	MET_LIMITS_LISTED = 24
};

struct gate_counts {
	size_t counts[GATE_FAIL + 1];
	enum gate worst;
};

static void count(struct gate_counts *tally, enum gate gate)
{
	tally->counts[gate]++;
	if (gate > tally->worst)
		tally->worst = gate;
}

static const char *gate_slowdowns(struct comparison *first, struct gate_counts *tally)
{
	if (!first->baseline)
		return "--fail-slower has nothing to compare: give two labels, or a --baseline";
	for (struct comparison *table = first; table; table = table->next) {
		size_t before = tally->counts[GATE_OFF];

		judge_slowdowns(table);
		for (size_t i = 0; i < cell_count(table); i++)
			count(tally, table->cells[i].gate);
		if (tally->counts[GATE_OFF] - before == cell_count(table))
			return arena_printf(first->arena,
					    "--fail-slower has nothing to compare: no cell but the "
					    "baseline%s has %s",
					    first->control_count ? " and the controls" : "",
					    metrics[table->metric].name);
	}
	return NULL;
}

static const char *gated_metrics(const struct comparison *first)
{
	const char *titles = "";

	for (const struct comparison *table = first; table; table = table->next)
		titles = join(first->arena, titles, " or ",
			      join(first->arena, times_origin(table), " ",
				   metric_title(table, table->metric)));
	return titles;
}

/* A pass is no proof, so it says how much the intervals leave open. */
static const char *room_left(const struct comparison *first)
{
	double most = 0;

	for (const struct comparison *table = first; table; table = table->next) {
		for (size_t i = 0; i < cell_count(table); i++) {
			const struct cell *cell = &table->cells[i];

			if (cell->gate == GATE_PASS)
				most = fmax(most, metrics[table->metric].higher_is_better
							  ? 1 - cell->ratio_low
							  : cell->ratio_high - 1);
		}
	}
	if (round(100 * most) <= first->request.fail_slower)
		return "";
	return arena_printf(first->arena, " The intervals do not rule out %.0f%% worse.",
			    100 * most);
}

static const char *slowdowns_in_words(const struct comparison *first,
				      const struct gate_counts *tally)
{
	size_t cells = tally->counts[tally->worst];
	double limit = first->request.fail_slower;

	if (tally->worst == GATE_PASS)
		return arena_printf(
			first->arena,
			"of %zu cell%s, none is significantly more than %g%% worse in %s "
			"than %s.%s",
			cells, plural(cells), limit, gated_metrics(first), first->baseline,
			room_left(first));
	return arena_printf(first->arena, "on %zu cell%s (%s, at most %g%% worse than %s).", cells,
			    plural(cells), gated_metrics(first), limit, first->baseline);
}

/* "3 met, 1 broken" */
static const char *limits_in_words(struct arena *arena, const struct gate_counts *tally)
{
	const char *text = "";

	for (enum gate gate = GATE_FAIL; gate > GATE_OFF; gate--)
		if (tally->counts[gate])
			text = join(arena, text, ", ",
				    arena_printf(arena, "%zu %s", tally->counts[gate],
						 outcome_name(gate)));
	return text;
}

static void state_outcome(struct comparison *first, const struct gate_counts *slowdowns,
			  const struct gate_counts *limits)
{
	static const char *const verbs[] = {
		[GATE_PASS] = "passed", [GATE_UNDECIDED] = "cannot decide", [GATE_FAIL] = "failed"
	};
	const char *text = limits_in_words(first->arena, limits);

	if (slowdowns->worst < first->gate)
		say(first->arena, &first->gate_reasons, "Gate %s on its limits: %s.",
		    verbs[first->gate], text);
	if (slowdowns->worst)
		say(first->arena, &first->gate_reasons, "%s %s%s %s%s",
		    slowdowns->worst < first->gate ? "--fail-slower" : "Gate",
		    verbs[slowdowns->worst], slowdowns->worst == GATE_PASS ? ":" : "",
		    slowdowns_in_words(first, slowdowns),
		    *text && slowdowns->worst == first->gate
			    ? arena_printf(first->arena, " Limits: %s.", text)
			    : "");
}

static void list_reasons(struct comparison *first, enum gate gate)
{
	for (const struct comparison *table = first; table && gate > GATE_PASS; table = table->next)
		for (size_t i = 0; i < cell_count(table); i++)
			if (table->cells[i].gate == gate)
				say(first->arena, &first->gate_reasons, "%s: %s",
				    cell_and_metric(table, &table->cells[i]),
				    table->cells[i].gate_reason);
	if (gate == GATE_PASS && first->check_count > MET_LIMITS_LISTED)
		return;
	for (size_t i = 0; i < first->check_count; i++) {
		const struct limit_check *check = &first->checks[i];

		if (check->outcome == gate)
			say(first->arena, &first->gate_reasons, "%s: %s: %s: %s", check->cell_name,
			    check->requirement, outcome_name(gate), check->reason);
	}
}

const char *apply_gates(struct comparison *first)
{
	struct gate_counts slowdowns = { 0 }, limits = { 0 };
	const char *error = first->request.gate ? gate_slowdowns(first, &slowdowns) : NULL;

	if (!error)
		error = check_limits(first);
	if (error)
		return error;
	for (size_t i = 0; i < first->check_count; i++)
		count(&limits, first->checks[i].outcome);
	first->gate = slowdowns.worst > limits.worst ? slowdowns.worst : limits.worst;
	state_outcome(first, &slowdowns, &limits);
	for (enum gate gate = GATE_FAIL; gate > GATE_OFF; gate--)
		list_reasons(first, gate);
	return NULL;
}
