/* --fail-slower: a pass must mean that every cell was looked at and could have failed. */
#include <math.h>

#include "results/compare/answer.h"
#include "results/compare/steps.h"

/* In percent of the baseline. */
static double worse_by(const struct comparison *table, double ratio)
{
	return 100 * (metrics[table->metric].higher_is_better ? 1 - ratio : ratio - 1);
}

/* Against a baseline of 0, any change is without bound. */
static double ratio_of(const struct cell *cell)
{
	double base = cell->baseline->estimate, change = cell->estimate - base;

	if (!isnan(cell->ratio))
		return cell->ratio;
	return change != 0 ? 1 + change / fabs(base) : 1;
}

/* The end of the interval that is kindest to the cell. */
static double best_ratio(const struct comparison *table, const struct cell *cell)
{
	return metrics[table->metric].higher_is_better ? cell->ratio_high : cell->ratio_low;
}

/* The margin keeps a change of exactly PCT from failing on a rounding error. */
static bool is_past_limit(const struct comparison *table, double ratio)
{
	return worse_by(table, ratio) > table->request.fail_slower + 1e-9;
}

static const char *describe_change(const struct comparison *table, const struct cell *cell)
{
	enum unit unit = metrics[table->metric].unit;

	return join(table->arena, change_in_words(table, ratio_of(cell)), ": ",
		    arena_printf(table->arena, "%s against %s (p = %.2g)",
				 format_value(cell->estimate, unit).text,
				 format_value(cell->baseline->estimate, unit).text,
				 cell->adjusted_p));
}

static void decide(struct cell *cell, enum gate gate, const char *reason)
{
	cell->gate = gate;
	cell->gate_reason = reason;
}

/*
 * Why drift could have made the slowdown, or have hidden one; or NULL. One part of the reference
 * is often fast by chance, so only all of them together count as a faster machine.
 */
static const char *doubt_by_drift(const struct comparison *table, const struct cell *cell)
{
	const struct drift *drift = &cell->drift;
	double ratio = ratio_of(cell), factor = fmin(drift->most, drift->of_controls);
	const char *witness = factor < drift->most ? BY_CONTROLS : drift->most_by;

	if (is_past_limit(table, ratio) && drift->most > 1 && cell->adjusted_p <= ALPHA) {
		factor = drift->most;
		witness = drift->most_by;
	} else if (!(factor < 1) || !is_past_limit(table, without_drift(table, ratio, factor))) {
		return NULL;
	}
	return arena_printf(table->arena, "cannot tell: %s; the cell is %s",
			    drift_in_words(table, factor, witness), describe_change(table, cell));
}

/* Why a cell that does not fail cannot pass either; or NULL. */
static const char *why_undecided(const struct comparison *table, const struct cell *cell)
{
	const struct cell *baseline = cell->baseline;
	struct arena *arena = table->arena;
	const char *doubt;

	if (has_fixed_time(table->metric, cell) || has_fixed_time(table->metric, baseline))
		return "it runs for a fixed time; gate on --metric iops";
	if (isnan(cell->p))
		return join(arena, "cannot tell", ": ", cell->doubt);
	if (cell->verdict == VERDICT_TOO_FEW)
		return arena_printf(
			arena, "too few repeats: %zu against %zu, where %zu a side are needed",
			cell->summary.count, baseline->summary.count, repeats_wanted(table));
	doubt = doubt_by_drift(table, cell);
	if (doubt)
		return doubt;
	if (is_past_limit(table, best_ratio(table, cell)) ||
	    is_past_limit(table, without_drift(table, ratio_of(cell), cell->drift.most)))
		return arena_printf(arena,
				    "cannot tell: it looks %s, which is not significant; run more "
				    "repeats",
				    describe_change(table, cell));
	if (is_unfinished(cell) || is_unfinished(baseline))
		return UNFINISHED;
	if (metrics[table->metric].percentile > 0 && cell->summary.median >= SATURATED_NS)
		return "fio's percentiles end at 17.1 s; gate on --metric latency";
	return NULL;
}

static void judge_values(const struct comparison *table, struct cell *cell)
{
	double ratio = without_drift(table, ratio_of(cell), fmax(1, cell->drift.most));
	const char *doubt;

	if (cell->verdict == VERDICT_WORSE && is_past_limit(table, ratio)) {
		decide(cell, GATE_FAIL, describe_change(table, cell));
		return;
	}
	doubt = why_undecided(table, cell);
	decide(cell, doubt ? GATE_UNDECIDED : GATE_PASS, doubt);
}

static bool is_witness(const struct comparison *table, const struct cell *cell)
{
	return cell->series->control && cell->baseline && cell->baseline->series->control &&
	       table->baseline_axes[AXIS_LABEL];
}

static void judge(const struct comparison *table, struct cell *cell)
{
	const struct cell *baseline = cell->baseline;
	const char *fault = fault_of(table, cell);

	if (fault)
		decide(cell, GATE_FAIL, fault);
	else if (became_unsafe(table, cell))
		decide(cell, GATE_FAIL, "it was safe, and is now unsafe");
	else if (baseline == cell || is_witness(table, cell) ||
		 (baseline && fault_of(table, baseline)))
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

static void warn_if_weak(struct comparison *table, const struct cell *cell)
{
	struct sentences *warnings = &table->first->warnings;

	if (cell->gate == GATE_PASS && is_past_limit(table, ratio_of(cell)))
		say(table->arena, warnings,
		    "%s passes only because the noise is large: it looks %s. Run more repeats.",
		    cell_and_metric(table, cell), describe_change(table, cell));
	if (cell->gate == GATE_OFF && cell->status == CELL_UNMEASURED && cell->baseline &&
	    cell->baseline != cell && cell->baseline->status == CELL_UNMEASURED)
		say(table->arena, warnings, "The gate leaves out %s: neither side measured its %s.",
		    cell_name(table, cell), metric_title(table, table->metric));
}

void judge_slowdowns(struct comparison *table)
{
	for (struct cell *cell = table->cells; cell < table->cells + cell_count(table); cell++) {
		if (cell->status == CELL_ABSENT || is_part(cell))
			continue;
		judge(table, cell);
		warn_if_weak(table, cell);
	}
}
