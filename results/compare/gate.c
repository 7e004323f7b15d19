/* --fail-slower: a pass must mean that every cell was looked at and could have failed. */
#include <math.h>

#include "results/compare/steps.h"

/* In percent of the baseline; without bound if that is 0. */
static double worse_by(const struct comparison *table, const struct cell *cell)
{
	double base = cell->baseline->summary.median, change = cell->summary.median - base;

	if (metrics[table->metric].higher_is_better)
		change = -change;
	return change != 0 ? 100 * change / fabs(base) : 0;
}

/* The margin keeps a change of exactly PCT from failing on a rounding error. */
static bool is_past_limit(const struct comparison *table, const struct cell *cell)
{
	return worse_by(table, cell) > table->request.fail_slower + 1e-9;
}

static const char *describe_change(const struct comparison *table, const struct cell *cell)
{
	enum unit unit = metrics[table->metric].unit;
	double percent = worse_by(table, cell);

	return arena_printf(table->arena, "%sworse: %s against %s (p = %.2g)",
			    isfinite(percent) ? arena_printf(table->arena, "%.1f%% ", percent) : "",
			    format_value(cell->summary.median, unit).text,
			    format_value(cell->baseline->summary.median, unit).text,
			    cell->adjusted_p);
}

/* Why the cell is no fit evidence, or NULL. */
static const char *fault_of(const struct comparison *table, const struct cell *cell)
{
	const struct series *series = cell->series;

	if (cell->status >= CELL_MISSING)
		return join(table->arena, status_name(cell->status), ": ", cell->reason);
	if (series->failed)
		return arena_printf(table->arena, "failed in %zu of %zu repeats: %s",
				    series->failed, series->failed + series->count,
				    series->failure);
	if (series->skipped)
		return join(table->arena, "skipped in part", ": ", series->skipped);
	return NULL;
}

static bool is_unfinished(const struct cell *cell)
{
	return cell->series->count < cell->series->planned;
}

static void decide(struct cell *cell, enum gate gate, const char *reason)
{
	cell->gate = gate;
	cell->gate_reason = reason;
}

static void judge_values(const struct comparison *table, struct cell *cell)
{
	const struct cell *baseline = cell->baseline;
	struct arena *arena = table->arena;

	if (cell->verdict == VERDICT_WORSE && is_past_limit(table, cell))
		decide(cell, GATE_FAIL, describe_change(table, cell));
	else if (cell->verdict == VERDICT_TOO_FEW)
		decide(cell, GATE_UNDECIDED,
		       arena_printf(arena,
				    "too few repeats: %zu against %zu, where %zu a side are needed",
				    cell->summary.count, baseline->summary.count,
				    repeats_needed(table->test_count)));
	else if (is_unfinished(cell) || is_unfinished(baseline))
		decide(cell, GATE_UNDECIDED,
		       "the run is unfinished; fiotree-run --resume completes it");
	else if (has_fixed_time(table, cell) || has_fixed_time(table, baseline))
		decide(cell, GATE_UNDECIDED, "it runs for a fixed time; gate on --metric iops");
	else if (is_percentile(table) && cell->summary.median >= SATURATED_NS)
		decide(cell, GATE_UNDECIDED,
		       "fio's percentiles end at 17.1 s; gate on --metric latency");
	else
		decide(cell, GATE_PASS, NULL);
}

static void judge(const struct comparison *table, struct cell *cell)
{
	const struct cell *baseline = cell->baseline;
	const char *fault = fault_of(table, cell);

	if (fault)
		decide(cell, GATE_FAIL, fault);
	else if (baseline == cell || (baseline && fault_of(table, baseline)))
		decide(cell, GATE_OFF, NULL);
	else if (!baseline)
		decide(cell, GATE_FAIL, "it has no baseline");
	else if (cell->status != baseline->status)
		decide(cell, GATE_FAIL,
		       arena_printf(table->arena, "%s is missing on one side",
				    metrics[table->metric].title));
	else if (cell->status == CELL_OK)
		judge_values(table, cell);
}

static void explain(struct comparison *table, const size_t *counts)
{
	const char *title = metrics[table->metric].title;
	double limit = table->request.fail_slower;
	struct sentences *reasons = &table->gate_reasons;

	if (table->gate == GATE_PASS)
		say(table->arena, reasons,
		    "Gate passed: of %zu cell%s, none is significantly more than "
		    "%g%% worse in %s than %s.",
		    counts[GATE_PASS], plural(counts[GATE_PASS]), limit, title, table->baseline);
	else
		say(table->arena, reasons,
		    "Gate %s on %zu cell%s (%s, at most %g%% worse than %s).",
		    table->gate == GATE_FAIL ? "failed" : "cannot decide", counts[table->gate],
		    plural(counts[table->gate]), title, limit, table->baseline);
	for (enum gate gate = GATE_FAIL; gate > GATE_PASS; gate--)
		for (size_t i = 0; i < cell_count(table); i++)
			if (table->cells[i].gate == gate)
				say(table->arena, reasons, "%s: %s",
				    cell_name(table, &table->cells[i]),
				    table->cells[i].gate_reason);
}

static void warn_of_weak_passes(struct comparison *table)
{
	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		if (cell->gate == GATE_PASS && cell->verdict == VERDICT_SAME &&
		    is_past_limit(table, cell))
			say(table->arena, &table->warnings,
			    "%s passes only because the noise is large: its median is %s. Run more repeats.",
			    cell_name(table, cell), describe_change(table, cell));
		if (cell->gate == GATE_OFF && cell->status == CELL_UNMEASURED && cell->baseline &&
		    cell->baseline != cell && cell->baseline->status == CELL_UNMEASURED)
			say(table->arena, &table->warnings,
			    "The gate leaves out %s: neither side measured its %s.",
			    cell_name(table, cell), metrics[table->metric].title);
	}
}

const char *apply_gate(struct comparison *table)
{
	size_t counts[GATE_FAIL + 1] = { 0 };

	if (!table->baseline)
		return "--fail-slower has nothing to compare: give two labels, or a --baseline";
	for (struct cell *cell = table->cells; cell < table->cells + cell_count(table); cell++) {
		if (cell->status != CELL_ABSENT && !is_part(cell))
			judge(table, cell);
		counts[cell->gate]++;
		if (cell->gate > table->gate)
			table->gate = cell->gate;
	}
	if (table->gate == GATE_OFF)
		return "--fail-slower has nothing to compare: no cell but the baseline has this metric";
	explain(table, counts);
	warn_of_weak_passes(table);
	return NULL;
}
