/* What could mislead a reader of the table. */
#include <math.h>
#include <string.h>

#include "results/compare/steps.h"

#define NOISY_SPREAD 0.10
#define SHORTEST_NS 100e6

enum {
	NAMES_IN_A_NOTE = 4
};

typedef bool cell_test(const struct comparison *table, const struct cell *cell);

bool is_percentile(const struct comparison *table)
{
	return table->metric >= METRIC_P50 && table->metric <= METRIC_P999;
}

static bool is_noisy(const struct comparison *table, const struct cell *cell)
{
	(void)table;
	return cell->noisy;
}

static bool has_outliers(const struct comparison *table, const struct cell *cell)
{
	(void)table;
	return cell->outliers;
}

static bool is_too_short(const struct comparison *table, const struct cell *cell)
{
	return cell->too_short && table->metric <= METRIC_SYSTEM;
}

static bool has_worst_percentiles(const struct comparison *table, const struct cell *cell)
{
	return is_percentile(table) && cell->series->worst_percentiles;
}

static bool is_saturated(const struct comparison *table, const struct cell *cell)
{
	return is_percentile(table) && cell->summary.max >= SATURATED_NS;
}

static bool hides_made_up_bytes(const struct comparison *table, const struct cell *cell)
{
	return (table->metric == METRIC_BANDWIDTH || table->metric == METRIC_BYTES) &&
	       cell->series->made_up_bytes;
}

static bool is_partly_measured(const struct comparison *table, const struct cell *cell)
{
	(void)table;
	return cell->summary.count && cell->summary.count < cell->series->count;
}

static bool is_warm(const struct comparison *table, const struct cell *cell)
{
	(void)table;
	return cell->series->cache && !strcmp(cell->series->cache, "warm");
}

bool has_fixed_time(const struct comparison *table, const struct cell *cell)
{
	return table->metric <= METRIC_WORK && cell->series->fixed_time;
}

static bool differs_in_cache(const struct comparison *table, const struct cell *cell)
{
	return is_tested(cell) && cell->series->cache && cell->baseline->series->cache &&
	       is_warm(table, cell) != is_warm(table, cell->baseline);
}

static bool differs_in_entries(const struct comparison *table, const struct cell *cell)
{
	return is_tested(cell) && !metrics[table->metric].higher_is_better &&
	       fabs(cell_summary(table, cell, METRIC_ENTRIES).median -
		    cell_summary(table, cell->baseline, METRIC_ENTRIES).median) > 0;
}

static bool is_unsettled(const struct comparison *table, const struct cell *cell)
{
	return table->metric == METRIC_TOTAL && is_tested(cell) &&
	       !cell_summary(table, cell, METRIC_SETTLE).count !=
		       !cell_summary(table, cell->baseline, METRIC_SETTLE).count;
}

static const struct remark {
	cell_test *applies;
	bool warning;
	const char *text;
} remarks[] = {
	{ is_noisy, false, "Noisy, with repeats more than 10% from the median" },
	{ has_outliers, false, "With outliers, which are kept but barely move a median" },
	{ is_too_short, false, "Too short to time well, at under 100 ms" },
	{ has_worst_percentiles, false,
	  "An upper bound over several jobs; fio's json+ makes it exact" },
	{ hides_made_up_bytes, false, "Not shown, since fio's file engines make their bytes up" },
	{ is_partly_measured, false, "Measured in only some of the repeats" },
	{ is_warm, false, "Run with a warm cache" },
	{ is_saturated, true, "fio's percentiles end at 17.1 s, so the true figure may be higher" },
	{ has_fixed_time, true, "Set to run for a fixed time, so compare with --metric iops" },
	{ differs_in_cache, true, "A cold cache is compared with a warm one" },
	{ differs_in_entries, true, "Not the same number of entries as the baseline" },
	{ is_unsettled, true, "Only one of the cell and its baseline has a settle step" },
};

static void add_remark(struct comparison *table, const struct remark *remark)
{
	const char *names = "";
	size_t count = 0, all = 0;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		if (is_part(cell) || !cell->series->count)
			continue;
		all++;
		if (remark->applies(table, cell) && count++ < NAMES_IN_A_NOTE)
			names = join(table->arena, names, "; ", cell_name(table, cell));
	}
	if (count > 1 && count == all)
		names = "every cell";
	else if (count > NAMES_IN_A_NOTE)
		names = arena_printf(table->arena, "%s; and %zu more", names,
				     count - NAMES_IN_A_NOTE);
	if (count)
		say(table->arena, remark->warning ? &table->warnings : &table->notes, "%s: %s.",
		    remark->text, names);
}

static void flag_cell(const struct comparison *table, struct cell *cell)
{
	const struct summary *summary = &cell->summary;

	cell->noisy =
		fmax(high_end(summary) - summary->median, summary->median - low_end(summary)) >
		NOISY_SPREAD * fabs(summary->median);
	cell->outliers = count_outliers(summary);
	cell->too_short = cell->series->count &&
			  !(cell_summary(table, cell, METRIC_TOTAL).median >= SHORTEST_NS);
}

static void note_repeats(struct comparison *table)
{
	size_t too_few = 0, without_interval = 0;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		too_few += cell->verdict == VERDICT_TOO_FEW;
		without_interval += cell->status == CELL_OK && isnan(cell->summary.low);
	}
	if (too_few)
		say(table->arena, &table->notes,
		    "Too few repeats to tell a difference from noise: "
		    "%zu comparison%s need%s at least %zu repeats a side.",
		    table->test_count, plural(table->test_count), table->test_count == 1 ? "s" : "",
		    repeats_needed(table->test_count));
	if (without_interval)
		say(table->arena, &table->notes, "A 95%% interval needs at least %d repeats.",
		    REPEATS_FOR_INTERVAL);
}

static const char *trouble_of(const struct comparison *table, const struct cell *cell)
{
	const struct series *series = cell->series;
	/* A matrix's cell fails or is skipped in all its phases at once. */
	const char *name = series->planned ? configuration_name(table, cell) : "";

	name = *name ? name : cell_name(table, cell);
	if (series->failed)
		return arena_printf(table->arena,
				    "%s failed in %zu of %zu repeat%s, left out of the "
				    "figures: %s",
				    name, series->failed, series->failed + series->count,
				    plural(series->failed + series->count), series->failure);
	if (series->skipped)
		return arena_printf(table->arena, "%s was skipped: %s", name, series->skipped);
	if (is_tested(cell) && table->baseline_axes[AXIS_LABEL]) {
		const char *difference = options_difference(
			table->arena, cell->baseline->series->options, series->options);

		if (difference)
			return arena_printf(table->arena,
					    "The job options of %s differ between labels: %s.",
					    workload_name(table, cell), difference);
	}
	return NULL;
}

static void warn_of_troubles(struct comparison *table)
{
	struct index said = { 0 };
	size_t planned = 0, done = 0;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		const char *trouble = is_part(cell) ? NULL : trouble_of(table, cell);
		const struct series *series = cell->series;

		if (trouble && index_is_new(table->arena, &said, trouble, strlen(trouble)))
			say(table->arena, &table->warnings, "%s", trouble);
		if (series->planned && !series->skipped) {
			planned += series->planned;
			done += series->count + series->failed;
		}
	}
	if (done < planned)
		say(table->arena, &table->warnings,
		    "The run is unfinished: %zu of %zu measurements are "
		    "missing. fiotree-run --resume completes it.",
		    planned - done, planned);
}

void add_notes(struct comparison *table)
{
	for (size_t i = 0; i < cell_count(table); i++)
		flag_cell(table, &table->cells[i]);
	warn_of_troubles(table);
	for (size_t i = 0; i < table->data->warnings.count; i++)
		say(table->arena, &table->warnings, "%s", table->data->warnings.items[i]);
	note_repeats(table);
	for (size_t i = 0; i < COUNT_OF(remarks); i++)
		add_remark(table, &remarks[i]);
}
