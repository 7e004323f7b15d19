/* --require: an absolute limit is met, or broken, only if the median's whole interval says so. */
#include <math.h>
#include <string.h>

#include "results/compare/answer_parts.h"

static bool is_about(const struct comparison *table, const struct requirement *requirement,
		     const struct compared_work *workload)
{
	const struct point *point = &workload->cells[0]->series->point;
	const char *phase = requirement->phase, *job;

	/* The series of a missing cell is nowhere, and a cell's point lacks the hidden axes. */
	for (size_t i = 0; i < workload->count && !point->at[AXIS_PHASE]; i++)
		point = &workload->cells[i]->series->point;
	job = strstr(point_value(table->data, point, AXIS_PHASE), ": ");
	return !phase || !strcmp(phase, workload->name) || (job && !strcmp(phase, job + 2)) ||
	       !strcmp(phase, point_value(table->data, point, AXIS_PHASE)) ||
	       !strcmp(phase, point_value(table->data, point, AXIS_DIRECTION));
}

static bool allows(const struct requirement *requirement, double value)
{
	return requirement->at_most ? value <= requirement->limit : value >= requirement->limit;
}

static const char *figure_in_words(const struct comparison *table, const struct limit_check *check,
				   const struct cell *cell)
{
	enum unit unit = metrics[check->metric].unit;
	bool timed = metric_is_timed(check->metric);
	const char *text =
		arena_printf(table->arena, "%s is %s", metric_title(table, check->metric),
			     format_value(check->median, unit).text);

	if (!isnan(check->low))
		text = arena_printf(table->arena, "%s (%s to %s)", text,
				    format_value(check->low, unit).text,
				    format_value(check->high, unit).text);
	text = join(table->arena, text, ", ", timed && cell->series->drive ? "modelled" : NULL);
	return join(table->arena, text, ", ", timed && cell->series->emulated ? "emulated" : NULL);
}

/* Why the interval, though it lies on one side of the limit, settles nothing; or NULL. */
static const char *why_unsure(const struct limit_check *check, const struct cell *cell,
			      bool is_above, bool is_met)
{
	if (metrics[check->metric].percentile > 0) {
		if (!is_above && check->high >= SATURATED_NS)
			return "fio's percentiles end at 17.1 s";
		if (is_above && cell->series->worst_percentiles)
			return "that is an upper bound over several jobs; fio's json+ makes it exact";
	}
	if (has_fixed_time(check->metric, cell))
		return "it runs for a fixed time";
	return is_met && is_unfinished(cell) ? UNFINISHED : NULL;
}

static void judge_interval(const struct comparison *table, const struct requirement *requirement,
			   const struct cell *cell, struct limit_check *check)
{
	bool is_met = allows(requirement, check->low);
	const char *doubt;

	if (isnan(check->low))
		doubt = arena_printf(table->arena, "an interval needs %d repeats",
				     REPEATS_FOR_INTERVAL);
	else if (is_met != allows(requirement, check->high))
		doubt = "the limit lies within the interval";
	else
		doubt = why_unsure(check, cell, is_met != requirement->at_most, is_met);
	check->outcome = doubt ? GATE_UNDECIDED : is_met ? GATE_PASS : GATE_FAIL;
	check->reason = join(table->arena, figure_in_words(table, check, cell), "; ", doubt);
}

static void check_cell(struct comparison *table, const struct requirement *requirement,
		       const struct cell *cell)
{
	struct summary summary = cell_summary(table, cell, requirement->metric);
	struct limit_check check = { .requirement = requirement->text,
				     .workload = workload_name(table, cell),
				     .cell_name = cell_name(table, cell),
				     .metric = requirement->metric,
				     .limit = requirement->limit,
				     .median = summary.median,
				     .low = summary.low,
				     .high = summary.high,
				     .outcome = GATE_FAIL,
				     .reason = fault_of(table, cell) };

	if (!check.reason && summary.count) {
		judge_interval(table, requirement, cell, &check);
	} else if (!check.reason) {
		check.outcome = GATE_UNDECIDED;
		check.reason = arena_printf(table->arena, "its %s was not measured",
					    metric_title(table, check.metric));
	}
	ARENA_PUSH(table->arena, table->checks, table->check_count, check);
}

/* Such as fsync's latency in a phase that only reads. */
static bool lacks_metric(const struct comparison *table, const struct compared_work *workload,
			 enum metric_id metric)
{
	for (size_t i = 0; i < workload->count; i++)
		if (fault_of(table, workload->cells[i]) ||
		    cell_summary(table, workload->cells[i], metric).count)
			return false;
	return true;
}

static const char *check_requirement(struct comparison *table,
				     const struct requirement *requirement)
{
	const struct axis *directions = &table->data->axes[AXIS_DIRECTION];
	struct name_list left_out = { 0 };
	const char *phases = "";
	size_t before = table->check_count;

	for (size_t i = 0; i < table->workload_count; i++) {
		const struct compared_work *workload = &table->workloads[i];

		if (i < 20)
			phases = join(table->arena, phases, ", ", workload->name);
		if (!is_about(table, requirement, workload))
			continue;
		if (lacks_metric(table, workload, requirement->metric)) {
			add_name(table, &left_out, workload->name);
			continue;
		}
		for (size_t j = 0; j < workload->count; j++)
			check_cell(table, requirement, workload->cells[j]);
	}
	for (size_t i = 1; i < directions->value_count && !shows_axis(table, AXIS_DIRECTION); i++)
		phases = join(table->arena, phases, ", ", directions->values[i]);
	if (table->check_count == before)
		return left_out.count
			       ? arena_printf(table->arena, "%s was not measured in %s",
					      metrics[requirement->metric].name,
					      names_in_words(table, &left_out))
			       : arena_printf(table->arena,
					      "no phase or job is called '%s'; there are: %s",
					      requirement->phase, phases);
	if (left_out.count)
		say(table->arena, &table->warnings, "%s leaves out %s, where it was not measured.",
		    requirement->text, names_in_words(table, &left_out));
	return NULL;
}

/* As with `crash = PHASE`, which leaves the checks of the other phases unused. */
static bool has_unused_check(const struct comparison *table, const struct cell *cell)
{
	const char *phase = point_value(table->data, &cell->series->point, AXIS_PHASE);

	for (const struct crash *crash = &cell->series->crash; crash; crash = crash->next)
		if (crash->phase && !strcmp(crash->phase, phase))
			return false;
	return cell->series->has_check;
}

/* Only cuts that checked a promise can meet it. */
static void check_safety(struct comparison *table, const char *text, const struct cell *cell)
{
	static const struct {
		enum gate outcome;
		const char *reason;
	} outcomes[] = {
		[SAFETY_UNKNOWN] = { GATE_UNDECIDED,
				     "not known to be safe: no power cut was checked" },
		[SAFETY_SAFE] = { GATE_PASS, "safe" },
		[SAFETY_NO_PROMISE] = { GATE_UNDECIDED,
					"not known to be safe: it promises nothing" },
		[SAFETY_UNSAFE] = { GATE_FAIL, "unsafe" },
	};
	enum safety safety = overall_safety(&cell->series->crash);
	const char *fault = safety == SAFETY_UNSAFE ? NULL : fault_of(table, cell);
	struct limit_check check = { text,
				     "",
				     configuration_name(table, cell),
				     METRIC_COUNT,
				     NAN,
				     NAN,
				     NAN,
				     NAN,
				     fault ? GATE_FAIL : outcomes[safety].outcome,
				     fault ? fault : outcomes[safety].reason };

	if (!fault && safety != SAFETY_UNKNOWN && safety != SAFETY_NO_PROMISE)
		check.reason = join(table->arena, check.reason, ": ", cuts_record(table, cell));
	if (check.outcome == GATE_PASS && has_unused_check(table, cell)) {
		check.outcome = GATE_UNDECIDED;
		check.reason = arena_printf(table->arena,
					    "not known to be safe: %s has a check, but was not cut",
					    workload_name(table, cell));
	}
	if (check.outcome == GATE_PASS && is_unfinished(cell)) {
		check.outcome = GATE_UNDECIDED;
		check.reason = UNFINISHED;
	}
	if (check.outcome == GATE_PASS && is_barely_safe_overall(&cell->series->crash)) {
		check.outcome = GATE_UNDECIDED;
		check.reason =
			"not known to be safe: too few cuts tested a promise; run more cuts or repeats";
	}
	ARENA_PUSH(table->arena, table->checks, table->check_count, check);
}

/* The configurations of the baseline's label that were run again under another label. */
static struct index list_superseded(const struct comparison *table)
{
	uint32_t old = table->baseline_point.at[AXIS_LABEL];
	struct index superseded = { 0 };

	for (size_t i = 0; table->baseline_axes[AXIS_LABEL] && i < cell_count(table); i++) {
		struct point point = configuration_of(table->cells[i].point);

		if (table->cells[i].status == CELL_ABSENT || point.at[AXIS_LABEL] == old)
			continue;
		point.at[AXIS_LABEL] = old;
		index_add(table->arena, &superseded, &point, sizeof(point));
	}
	return superseded;
}

/* Safety is the configuration's, so one phase speaks for it: one in doubt, if there is any. */
static void require_safety(struct comparison *table, const char *text)
{
	const struct cell **chosen = arena_alloc(table->arena, cell_count(table), sizeof(void *));
	struct index places = { 0 }, superseded = list_superseded(table);

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		struct point point = configuration_of(cell->point);
		size_t place;

		if (cell->status == CELL_ABSENT || is_part(cell))
			continue;
		/* Otherwise the change that makes a program safe could never pass. */
		if (index_find(&superseded, &point, sizeof(point)) != INDEX_NONE) {
			if (cell_safety(cell) == SAFETY_UNSAFE)
				say_once(table, &table->warnings,
					 arena_printf(table->arena,
						      "%s is unsafe, but --require safe does not "
						      "judge the baseline's run.",
						      configuration_name(table, cell)));
			continue;
		}
		place = index_add(table->arena, &places, &point, sizeof(point));
		if (!chosen[place] || (!fault_of(table, chosen[place]) &&
				       (fault_of(table, cell) || has_unused_check(table, cell))))
			chosen[place] = cell;
	}
	for (size_t i = 0; i < places.count; i++)
		check_safety(table, text, chosen[i]);
}

const char *check_limits(struct comparison *first)
{
	const struct sentences *texts = &first->request.require;

	for (size_t i = 0; i < texts->count; i++) {
		struct requirement requirement;
		const char *error = parse_requirement(first->arena, texts->items[i], &requirement);

		if (error)
			return error;
		if (requirement.metric == METRIC_COUNT) {
			require_safety(first, requirement.text);
			continue;
		}
		error = check_measured(first, requirement.metric);
		if (!error)
			error = check_requirement(first, &requirement);
		if (error)
			return arena_printf(first->arena, "--require '%s': %s", requirement.text,
					    error);
	}
	return NULL;
}
