/* What a cell's figures are good for. */
#include "results/compare/steps.h"

bool has_fixed_time(enum metric_id metric, const struct cell *cell)
{
	return (metrics[metric].traits & METRIC_IS_SPAN) && cell->series->fixed_time;
}

bool is_evidence(const struct comparison *table, const struct cell *cell)
{
	return cell->status == CELL_OK && !cell->series->failed &&
	       !has_fixed_time(table->metric, cell);
}

bool became_unsafe(const struct comparison *table, const struct cell *cell)
{
	return table->baseline_axes[AXIS_LABEL] && cell->baseline &&
	       overall_safety(&cell->series->crash) == SAFETY_UNSAFE &&
	       overall_safety(&cell->baseline->series->crash) == SAFETY_SAFE;
}

const char *fault_of(const struct comparison *table, const struct cell *cell)
{
	const struct series *series = cell->series;

	if (cell->status >= CELL_MISSING)
		return join(table->arena, status_name(cell->status), ": ", cell->reason);
	if (series->failed)
		return arena_printf(table->arena, "failed in %zu of %zu repeats: %s",
				    series->failed, series->failed + series->count,
				    series->failure);
	if (series->late_failure)
		return join(table->arena, "a repeat failed after this phase", ": ",
			    series->late_failure);
	if (series->skipped)
		return join(table->arena, "skipped in part", ": ", series->skipped);
	return NULL;
}

enum metric_id time_behind(enum metric_id metric)
{
	if (metric == METRIC_WORK)
		return METRIC_WORK;
	return metric == METRIC_TOTAL ||
			       (metric_is_timed(metric) && metrics[metric].higher_is_better)
		       ? METRIC_TOTAL
		       : METRIC_COUNT;
}
