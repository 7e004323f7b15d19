/* What could mislead a reader of the table. */
#include <math.h>
#include <string.h>

#include "results/compare/steps.h"

#define NOISY_SPREAD 0.10
#define SHORTEST_NS 100e6

typedef bool cell_test(const struct comparison *table, const struct cell *cell);

static bool is_percentile(const struct comparison *table)
{
	return metrics[table->metric].percentile > 0;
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
	return cell->too_short && table->metric <= METRIC_WAITING;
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

static bool is_of_fixed_time(const struct comparison *table, const struct cell *cell)
{
	return has_fixed_time(table->metric, cell);
}

static bool leaves_out_fsync(const struct comparison *table, const struct cell *cell)
{
	return (is_percentile(table) || table->metric == METRIC_LATENCY) &&
	       !metrics[table->metric].of_sync &&
	       cell_summary(table, cell, METRIC_SYNC_LATENCY).count;
}

static bool is_modelled(const struct comparison *table, const struct cell *cell)
{
	return cell->series->drive && times_origin(table);
}

static bool is_emulated(const struct comparison *table, const struct cell *cell)
{
	return cell->series->emulated && metric_is_timed(table->metric);
}

static bool was_compared(const struct cell *cell)
{
	return !isnan(cell->p);
}

static bool lacks_reference(const struct comparison *table, const struct cell *cell)
{
	return was_compared(cell) && table->data->has_folders && isnan(cell->drift.most) &&
	       may_drift(table, cell);
}

static bool may_be_drift(const struct comparison *table, const struct cell *cell)
{
	return differs(cell) && !table->data->has_folders && may_drift(table, cell);
}

static bool differs_in_cache(const struct comparison *table, const struct cell *cell)
{
	return was_compared(cell) && cell->series->cache && cell->baseline->series->cache &&
	       is_warm(table, cell) != is_warm(table, cell->baseline);
}

static bool differs_in_entries(const struct comparison *table, const struct cell *cell)
{
	return was_compared(cell) && !metrics[table->metric].higher_is_better &&
	       fabs(cell_summary(table, cell, METRIC_ENTRIES).median -
		    cell_summary(table, cell->baseline, METRIC_ENTRIES).median) > 0;
}

static bool is_unsettled(const struct comparison *table, const struct cell *cell)
{
	return table->metric == METRIC_TOTAL && was_compared(cell) &&
	       !cell_summary(table, cell, METRIC_SETTLE).count !=
		       !cell_summary(table, cell->baseline, METRIC_SETTLE).count;
}

enum weight {
	NOTE,
	WARNING,
	ALERT
};

static const struct remark {
	cell_test *applies;
	enum weight weight;
	const char *text;
} remarks[] = {
	{ is_modelled, NOTE, "The drive is modelled, so the times are not those of real hardware" },
	{ is_emulated, NOTE, "Times are emulated, in a guest without KVM; counts still hold" },
	{ is_noisy, NOTE, "Noisy, with repeats more than 10% from the median" },
	{ has_outliers, NOTE, "With outliers, which are kept but barely move a median" },
	{ is_too_short, NOTE, "Too short to time well, at under 100 ms" },
	{ has_worst_percentiles, NOTE,
	  "An upper bound over several jobs; fio's json+ makes it exact" },
	{ leaves_out_fsync, NOTE, "The latency of fsync is left out; --metric sync-p99 shows it" },
	{ hides_made_up_bytes, NOTE, "Not shown, since fio's file engines make their bytes up" },
	{ is_partly_measured, NOTE, "Measured in only some of the repeats" },
	{ is_warm, NOTE, "Run with a warm cache" },
	{ may_be_drift, NOTE,
	  "Plain fio output cannot show the machine's own drift, so unless the runs took turns, "
	  "that may be the cause" },
	{ lacks_reference, WARNING,
	  "These are separate runs with no reference measurement, so a change may be the "
	  "machine's own drift" },
	{ is_saturated, WARNING,
	  "fio's percentiles end at 17.1 s, so the true figure may be higher" },
	{ differs_in_entries, WARNING, "Not the same number of entries as the baseline" },
	{ is_of_fixed_time, ALERT, "Set to run for a fixed time, so compare with --metric iops" },
	{ differs_in_cache, ALERT, "A cold cache is compared with a warm one" },
	{ is_unsettled, ALERT, "Only one of the cell and its baseline has a settle step" },
};

void say_once(struct comparison *table, struct sentences *list, const char *text)
{
	if (index_is_new(table->arena, &table->first->said, text, strlen(text)))
		say(table->arena, list, "%s", text);
}

static void add_remark(struct comparison *table, const struct remark *remark)
{
	struct comparison *first = table->first;
	struct name_list names = { 0 };
	size_t all = 0, compared = 0;
	const char *text;
	bool only_compared = true;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		if (is_part(cell) || !cell->series->count)
			continue;
		all++;
		compared += is_tested(cell);
		if (!remark->applies(table, cell))
			continue;
		only_compared &= is_tested(cell);
		add_name(table, &names,
			 names.count < NAMES_IN_A_LIST ? cell_name(table, cell) : "");
	}
	if (!names.count)
		return;
	text = names_in_words(table, &names);
	if (names.count > 1 && names.count == all)
		text = "every cell";
	else if (names.count > 1 && names.count == compared && only_compared)
		text = "every comparison";
	text = arena_printf(table->arena, "%s: %s.", remark->text, text);
	if (remark->weight == NOTE)
		say(table->arena, &table->notes, "%s", text);
	else
		say_once(table, remark->weight == ALERT ? &first->alerts : &first->warnings, text);
}

/* One alert for each reason why cells could not be compared at all, and one for drift. */
static void alert_of_doubts(struct comparison *table)
{
	const struct cell *drifted = NULL;
	struct index reasons = { 0 };

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		if (!cell->doubt || cell->series->control)
			continue;
		if (was_compared(cell) && !drifted)
			drifted = cell;
		if (!was_compared(cell) && reasons.count < NAMES_IN_A_LIST &&
		    index_is_new(table->arena, &reasons, cell->doubt, strlen(cell->doubt)))
			say_once(table, &table->first->alerts,
				 arena_printf(table->arena,
					      "%s cannot be compared with %s in %s: %s.",
					      configuration_name(table, cell),
					      configuration_name(table, cell->baseline),
					      metric_title(table, table->metric), cell->doubt));
	}
	if (drifted)
		say_once(table, &table->first->alerts,
			 arena_printf(table->arena,
				      "Drift between the runs can explain differences in %s: %s.",
				      metric_title(table, table->metric), drifted->doubt));
}

static void flag_cell(const struct comparison *table, struct cell *cell)
{
	const struct summary *summary = &cell->summary;

	cell->noisy =
		fmax(high_end(summary) - summary->median, summary->median - low_end(summary)) >
		NOISY_SPREAD * fabs(summary->median);
	cell->outliers = count_outliers(summary);
	/* Logs of windows tell neither a time nor an amount, however long the job ran. */
	cell->too_short = !(cell_summary(table, cell, METRIC_TOTAL).median >= SHORTEST_NS) &&
			  (cell_summary(table, cell, METRIC_TOTAL).median >= 0 ||
			   cell_summary(table, cell, METRIC_BYTES).median >= 0 ||
			   cell_summary(table, cell, METRIC_IOS).median >= 0);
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
		    repeats_wanted(table));
	if (without_interval)
		say(table->arena, &table->notes,
		    "A median's 95%% interval needs at least %d repeats.", REPEATS_FOR_INTERVAL);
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
	return NULL;
}

static void warn_of_troubles(struct comparison *table)
{
	size_t planned = 0, done = 0;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		const char *trouble = is_part(cell) ? NULL : trouble_of(table, cell);
		const struct series *series = cell->series;

		if (trouble)
			say_once(table, &table->warnings, trouble);
		if (series->planned && !series->skipped) {
			size_t tried = series->count + series->failed;

			planned += series->planned;
			done += tried < series->planned ? tried : series->planned;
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
	if (table == table->first) {
		warn_of_troubles(table);
		for (size_t i = 0; i < table->data->warnings.count; i++)
			say_once(table, &table->warnings, table->data->warnings.items[i]);
	}
	alert_of_doubts(table);
	note_repeats(table);
	for (size_t i = 0; i < COUNT_OF(remarks); i++)
		add_remark(table, &remarks[i]);
}
