/* The outcome of --fail-slower on every metric and of every --require, as one verdict. */
#include <math.h>
#include <string.h>

#include "results/compare/answer.h"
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
	double most = first->request.fail_slower + 0.5;
	const char *change = NULL;

	for (const struct comparison *table = first; table; table = table->next) {
		bool is_rate = metrics[table->metric].higher_is_better;

		for (size_t i = 0; i < cell_count(table); i++) {
			const struct cell *cell = &table->cells[i];
			double worst = is_rate ? cell->ratio_low : cell->ratio_high;
			double percent = 100 * (is_rate ? 1 - worst : worst - 1);

			if (cell->gate == GATE_PASS && percent > most) {
				most = percent;
				change = change_in_words(table, worst);
			}
		}
	}
	return change ? arena_printf(first->arena, " The intervals do not rule out %s.", change)
		      : "";
}

enum failure {
	FAILURE_SLOWER,
	FAILURE_WORSE,
	FAILURE_UNSAFE,
	FAILURE_FAILED,
	FAILURE_OF_BASELINE,
	FAILURE_SKIPPED,
	FAILURE_MISSING,
	FAILURE_KINDS
};

static enum failure failure_of(const struct comparison *table, const struct cell *cell)
{
	if (cell->series->skipped)
		return FAILURE_SKIPPED;
	if (cell->status != CELL_MISSING && fault_of(table, cell))
		return cell->baseline == cell ? FAILURE_OF_BASELINE : FAILURE_FAILED;
	if (became_unsafe(table, cell))
		return FAILURE_UNSAFE;
	if (cell->verdict != VERDICT_WORSE)
		return FAILURE_MISSING;
	return measures_speed(table) ? FAILURE_SLOWER : FAILURE_WORSE;
}

/* "2 cells that got slower and 3 that were skipped" */
static const char *failures_in_words(const struct comparison *first)
{
	static const char *const clauses[FAILURE_KINDS][2] = {
		{ "got slower", "got slower" },
		{ "got worse", "got worse" },
		{ "became unsafe", "became unsafe" },
		{ "failed to run", "failed to run" },
		{ "failed to run in the baseline", "failed to run in the baseline" },
		{ "was skipped", "were skipped" },
		{ "is missing on one side", "are missing on one side" },
	};
	size_t counts[FAILURE_KINDS] = { 0 };
	const char *text = "";

	for (const struct comparison *table = first; table; table = table->next) {
		for (const struct cell *cell = table->cells;
		     cell < table->cells + cell_count(table); cell++)
			/* A cell that did not run is the same cell in each metric's table. */
			if (cell->gate == GATE_FAIL &&
			    (table == first ||
			     !(fault_of(table, cell) || became_unsafe(table, cell))))
				counts[failure_of(table, cell)]++;
	}
	for (enum failure kind = 0; kind < FAILURE_KINDS; kind++)
		if (counts[kind])
			text = join(first->arena, text, " and ",
				    arena_printf(first->arena, "%zu%s that %s", counts[kind],
						 *text		     ? ""
						 : counts[kind] == 1 ? " cell"
								     : " cells",
						 clauses[kind][counts[kind] > 1]));
	return text;
}

/* A rate that is 30% lower is 1.43x slower, which is how the table spells it. */
static const char *limit_as_ratio(const struct comparison *first)
{
	double kept = 1 - first->request.fail_slower / 100;

	for (const struct comparison *table = first; table && kept > 0 && kept < 1;
	     table = table->next)
		if (metrics[table->metric].higher_is_better)
			return arena_printf(first->arena, " For a rate, that limit is %s.",
					    change_in_words(table, kept));
	return "";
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
			"than %s.%s%s",
			cells, plural(cells), limit, gated_metrics(first), first->baseline,
			limit_as_ratio(first), room_left(first));
	return arena_printf(first->arena, "on %s (%s, at most %g%% worse than %s).%s",
			    tally->worst == GATE_FAIL ? failures_in_words(first)
						      : arena_printf(first->arena, "%zu cell%s",
								     cells, plural(cells)),
			    gated_metrics(first), limit, first->baseline, limit_as_ratio(first));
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

static bool checks_only_safety(const struct comparison *first)
{
	for (size_t i = 0; i < first->check_count; i++)
		if (first->checks[i].metric != METRIC_COUNT)
			return false;
	return true;
}

static void state_outcome(struct comparison *first, const struct gate_counts *slowdowns,
			  const struct gate_counts *limits)
{
	static const char *const verbs[] = {
		[GATE_PASS] = "passed", [GATE_UNDECIDED] = "cannot decide", [GATE_FAIL] = "failed"
	};
	const char *text = limits_in_words(first->arena, limits);

	if (slowdowns->worst < first->gate && checks_only_safety(first))
		say(first->arena, &first->gate_reasons,
		    "Gate %s: %zu of %zu configurations %s safe.", verbs[first->gate],
		    limits->counts[first->gate], first->check_count,
		    first->gate == GATE_PASS   ? "proved"
		    : first->gate == GATE_FAIL ? "did not prove"
					       : "cannot be called");
	else if (slowdowns->worst < first->gate)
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

static const char *check_in_words(struct arena *arena, const struct limit_check *check)
{
	if (check->metric == METRIC_COUNT)
		return check->reason;
	return arena_printf(arena, "%s: %s: %s", check->requirement, outcome_name(check->outcome),
			    check->reason);
}

/* Each reason once, with the cells that it holds for. */
struct reasons {
	struct index index, named;
	struct shared_reason {
		const char *text;
		struct name_list cells;
	} * items;
	size_t count;
};

static void add_reason(const struct comparison *first, struct reasons *reasons, const char *name,
		       const char *text)
{
	size_t place = index_add(first->arena, &reasons->index, text, strlen(text) + 1);
	const char *line = join(first->arena, name, ": ", text);

	if (place == reasons->count)
		ARENA_PUSH(first->arena, reasons->items, reasons->count,
			   ((struct shared_reason){ .text = text }));
	if (index_is_new(first->arena, &reasons->named, line, strlen(line) + 1))
		add_name(first, &reasons->items[place].cells, name);
}

static void list_reasons(struct comparison *first, enum gate gate)
{
	struct reasons reasons = { 0 };

	for (const struct comparison *table = first; table && gate > GATE_PASS;
	     table = table->next) {
		for (const struct cell *cell = table->cells;
		     cell < table->cells + cell_count(table); cell++)
			if (cell->gate == gate)
				add_reason(first, &reasons,
					   fault_of(table, cell) ? cell_name(table, cell)
								 : cell_and_metric(table, cell),
					   cell->gate_reason);
	}
	for (size_t i = 0; i < first->check_count; i++) {
		const struct limit_check *check = &first->checks[i];

		/* Limits that were met are no news beside one that was not. */
		if (check->outcome == gate &&
		    (gate > GATE_PASS || (first->check_count <= MET_LIMITS_LISTED &&
					  (first->request.full || first->gate == GATE_PASS))))
			add_reason(first, &reasons, check->cell_name,
				   check_in_words(first->arena, check));
	}
	for (size_t i = 0; i < reasons.count; i++)
		say(first->arena, &first->gate_reasons, "%s",
		    join(first->arena, names_in_words(first, &reasons.items[i].cells), ": ",
			 reasons.items[i].text));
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
