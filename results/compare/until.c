/* What a run under `until` has not decided yet. fiotree-run adds rounds while anything is open. */
#include <math.h>

#include "results/compare/answer.h"
#include "results/compare/steps.h"

static bool is_within(const struct comparison *table, double low, double high)
{
	double most = 1 + table->request.until;

	return low >= 1 / most && high <= most;
}

/* Zeros have no ratio, so the medians' intervals decide. Counts cannot be closer than 1. */
static bool are_medians_close(const struct comparison *table, const struct cell *cell)
{
	const struct summary *own = &cell->summary, *base = &cell->baseline->summary;
	double most = 1 + table->request.until, step = metrics[table->metric].unit == UNIT_COUNT;

	return high_end(own) <= fmax(low_end(base) * most, low_end(base) + step) &&
	       high_end(base) <= fmax(low_end(own) * most, low_end(own) + step);
}

static bool is_open(const struct comparison *table, const struct cell *cell)
{
	if (cell->verdict != VERDICT_SAME)
		return cell->verdict == VERDICT_TOO_FEW;
	if (cell->paired)
		return !is_within(table, cell->ratio_low, cell->ratio_high);
	return !are_medians_close(table, cell);
}

static const char *open_comparison(const struct comparison *table, const struct cell *cell)
{
	struct change change = change_of(table, cell);
	const char *interval =
		change.low ? arena_printf(table->arena, "%s to %s", change.low, change.high) : NULL;

	if (!is_open(table, cell))
		return NULL;
	return arena_printf(table->arena, "%s (%s)",
			    *change.size ? change_in_words(table, cell->ratio) : "no ratio",
			    cell->verdict == VERDICT_TOO_FEW ? "too few rounds"
			    : interval			     ? interval
							     : "no interval");
}

/* With nothing to compare, a run goes on until each median is known that well. */
static const char *open_median(const struct comparison *table, const struct cell *cell)
{
	double spread = summary_spread(&cell->summary);

	if (cell->status != CELL_OK || is_part(cell) || spread <= table->request.until)
		return NULL;
	return arena_printf(table->arena, "%s (%s)",
			    format_value(cell->estimate, metrics[table->metric].unit).text,
			    isnan(spread) ? "too few rounds"
					  : arena_printf(table->arena, "±%.0f%%", 100 * spread));
}

void list_open(struct comparison *table)
{
	struct name_list open = { 0 }, undecidable = { 0 };
	double percent = 100 * table->request.until;

	if (!is_under_until(table))
		return;
	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		const char *text =
			table->test_count ? open_comparison(table, cell) : open_median(table, cell);

		if (cell->status == CELL_FAILED || cell->verdict == VERDICT_UNSURE)
			add_name(table, &undecidable, cell_name(table, cell));
		if (!text)
			continue;
		text = join(table->arena, cell_and_metric(table, cell), ": ", text);
		say(table->arena, &table->first->open, "%s", text);
		add_name(table, &open, text);
	}
	table->first->undecidable += undecidable.count;
	if (undecidable.count)
		say(table->arena, &table->findings,
		    "More rounds cannot decide what failed or cannot be compared: %s.",
		    names_in_words(table, &undecidable));
	if (open.count)
		say(table->arena, &table->findings, "Still open at %g%%: %s.", percent,
		    names_in_words(table, &open));
	else if (table->test_count && !undecidable.count)
		say(table->arena, &table->findings,
		    "Every comparison is decided: a cell either differs from its baseline, or lies "
		    "within %g%% of it.",
		    percent);
}
