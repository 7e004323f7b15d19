/* What could mislead a reader of the table. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "results/compare/answer_parts.h"

#define NOISY_SPREAD 0.10
#define SHORTEST_NS 100e6
#define TARGET_MET 0.95
/* The least change in a daemon's CPU time that is named. The kernel counts it in ticks. */
#define DAEMON_FACTOR 1.2
#define DAEMON_NS 30e6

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
	return cell->too_short && metrics[table->metric].traits & METRIC_OF_CLOCK;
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
	       !metrics[table->metric].of_sync && !cell->series->is_command &&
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

/* The rate of a tree's entries leaves out the settle step, which no rate_iops paces. */
static double paced_rate(const struct comparison *table, const struct cell *cell)
{
	double rate = 1e9 * cell_summary(table, cell, METRIC_ENTRIES).median /
		      cell_summary(table, cell, METRIC_WORK).median;

	return isfinite(rate) ? rate : cell_summary(table, cell, METRIC_IOPS).median;
}

static bool misses_target(const struct comparison *table, const struct cell *cell)
{
	return cell->series->target_iops > 0 &&
	       paced_rate(table, cell) < TARGET_MET * cell->series->target_iops;
}

static const char *rate_and_target(const struct comparison *table, const struct cell *cell)
{
	return arena_printf(table->arena, "%s of %s",
			    format_value(paced_rate(table, cell), UNIT_PER_SECOND).text,
			    format_value(cell->series->target_iops, UNIT_PER_SECOND).text);
}

static bool hides_a_queue(const struct comparison *table, const struct cell *cell)
{
	return (is_percentile(table) || table->metric == METRIC_LATENCY) &&
	       cell_summary(table, cell, METRIC_DUE_P99).median >
		       2 * cell_summary(table, cell, METRIC_P99).median;
}

static const char *due_latency(const struct comparison *table, const struct cell *cell)
{
	return arena_printf(
		table->arena, "p99 of %s",
		format_value(cell_summary(table, cell, METRIC_DUE_P99).median, UNIT_NS).text);
}

static bool daemon_changed(const struct comparison *table, const struct cell *cell)
{
	struct summary own, base;

	if (!table->baseline_axes[AXIS_LABEL] || table->metric == METRIC_DAEMON_CPU ||
	    !is_tested(cell))
		return false;
	own = cell_summary(table, cell, METRIC_DAEMON_CPU);
	base = cell_summary(table, cell->baseline, METRIC_DAEMON_CPU);
	return fabs(own.median - base.median) >
		       fmax(DAEMON_NS, (DAEMON_FACTOR - 1) * fmin(own.median, base.median)) &&
	       (low_end(&own) > high_end(&base) || high_end(&own) < low_end(&base));
}

static const char *daemon_times(const struct comparison *table, const struct cell *cell)
{
	return arena_printf(
		table->arena, "%s against %s",
		format_value(cell_summary(table, cell, METRIC_DAEMON_CPU).median, UNIT_NS).text,
		format_value(cell_summary(table, cell->baseline, METRIC_DAEMON_CPU).median, UNIT_NS)
			.text);
}

enum weight {
	NOTE,
	CAUTION, /* a note that could change the decision */
	WARNING,
	ALERT /* a warning that voids the comparison */
};

static const struct remark {
	cell_test *applies;
	enum weight weight;
	const char *text;
	const char *(*figures)(const struct comparison *table,
			       const struct cell *cell); /* or NULL */
} remarks[] = {
	{ is_modelled, NOTE,
	  .text = "The drive is modelled, so the times are not those of real hardware" },
	{ is_emulated, NOTE,
	  .text = "Times are emulated, in a guest without KVM; counts still hold" },
	{ is_noisy, NOTE, .text = "Noisy, with repeats more than 10% from the median" },
	{ has_outliers, NOTE, .text = "With outliers, which are kept but barely move a median" },
	{ is_too_short, NOTE, .text = "Too short to time well, at under 100 ms" },
	{ has_worst_percentiles, CAUTION,
	  .text = "An upper bound over several jobs; fio's json+ makes it exact" },
	{ leaves_out_fsync, CAUTION,
	  .text = "The latency of fsync is left out; --metric sync-p99 shows it" },
	{ hides_made_up_bytes, CAUTION,
	  .text = "Not shown, since fio's file engines make their bytes up" },
	{ is_partly_measured, CAUTION, .text = "Measured in only some of the repeats" },
	{ is_warm, NOTE, .text = "Run with a warm cache" },
	{ may_be_drift, CAUTION,
	  .text = "Plain fio output cannot show the machine's own drift, so unless the runs took turns, "
		  "that may be the cause" },
	{ lacks_reference, WARNING,
	  .text = "These are separate runs with no reference measurement, so a change may be the "
		  "machine's own drift" },
	{ is_saturated, WARNING,
	  .text = "fio's percentiles end at 17.1 s, so the true figure may be higher" },
	{ differs_in_entries, WARNING, .text = "Not the same number of entries as the baseline" },
	{ misses_target, WARNING, .text = "The rate missed its rate_iops target", rate_and_target },
	{ hides_a_queue, WARNING,
	  .text = "From the moment that an operation was due, latency is far higher (--metric due-p99)",
	  due_latency },
	{ daemon_changed, WARNING, .text = "The CPU time of the filesystem's daemon changed",
	  daemon_times },
	{ is_of_fixed_time, ALERT,
	  .text = "Set to run for a fixed time, so compare with --metric iops" },
	{ is_unsettled, ALERT, .text = "Only one of the cell and its baseline has a settle step" },
};

void say_once(struct comparison *table, struct sentences *list, const char *text)
{
	if (index_is_new(table->arena, &table->first->said, text, strlen(text)))
		say(table->arena, list, "%s", text);
}

/* NULL if it applies to no cell. */
static const char *remark_in_words(const struct comparison *table, const struct remark *remark)
{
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
		text = names.count < NAMES_IN_A_LIST ? cell_name(table, cell) : "";
		if (*text && remark->figures)
			text = arena_printf(table->arena, "%s (%s)", text,
					    remark->figures(table, cell));
		add_name(table, &names, text);
	}
	if (!names.count)
		return NULL;
	text = names_in_words(table, &names);
	if (!remark->figures && names.count > 1 && names.count == all)
		text = "every cell";
	else if (!remark->figures && names.count > 1 && names.count == compared && only_compared)
		text = "every comparison";
	return arena_printf(table->arena, "%s.", join(table->arena, remark->text, ": ", text));
}

static void add_remark(struct comparison *table, const struct remark *remark)
{
	struct comparison *first = table->first;
	const char *text = remark_in_words(table, remark);

	if (!text)
		return;
	if (remark->weight <= CAUTION)
		say(table->arena, &table->notes, "%s", text);
	else
		say_once(table, remark->weight == ALERT ? &first->alerts : &first->warnings, text);
}

/* A ranking compares any two cells of a workload; labels compare each only with its baseline. */
static bool mixes_caches(const struct comparison *table, const struct compared_work *workload)
{
	bool seen[2] = { false, false };

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];

		if (differs_in_cache(table, cell))
			return true;
		if (cell->status == CELL_OK && cell->series->cache)
			seen[is_warm(table, cell)] = true;
	}
	return seen[false] && seen[true] && !table->baseline_axes[AXIS_LABEL];
}

static void alert_of_caches(struct comparison *table)
{
	struct name_list names[2] = { 0 };

	for (const struct compared_work *workload = table->workloads;
	     workload < table->workloads + table->workload_count; workload++) {
		if (!mixes_caches(table, workload))
			continue;
		for (size_t i = 0; i < workload->count; i++) {
			const struct cell *cell = workload->cells[i];

			if (cell->status == CELL_OK && cell->series->cache)
				add_name(table, &names[is_warm(table, cell)],
					 cell_name(table, cell));
		}
	}
	if (names[false].count && names[true].count)
		say_once(table, &table->first->alerts,
			 arena_printf(
				 table->arena,
				 "A cold cache is compared with a warm one. Cold: %s. Warm: %s.",
				 names_in_words(table, &names[false]),
				 names_in_words(table, &names[true])));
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
		if (cell->series->dropped)
			continue;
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

/* One reason why samples are lacking, said once for all the cells that it struck. */
struct trouble {
	const char *what, *reason;
	struct name_list names;
};

struct troubles {
	struct trouble *items;
	size_t count;
	struct index places, named;
};

static void add_trouble(const struct comparison *table, struct troubles *troubles, const char *name,
			const char *what, const char *reason)
{
	const char *key = join(table->arena, what, ": ", reason);
	size_t place = index_add(table->arena, &troubles->places, key, strlen(key));

	if (place == troubles->count)
		ARENA_PUSH(table->arena, troubles->items, troubles->count,
			   ((struct trouble){ .what = what, .reason = reason }));
	key = join(table->arena, name, " ", key);
	if (index_is_new(table->arena, &troubles->named, key, strlen(key)))
		add_name(table, &troubles->items[place].names, name);
}

/* The configuration, if each of its phases fared as this one did; else the cell. */
static const char *troubled_name(const struct comparison *table, const struct cell *cell)
{
	const struct series *own = cell->series;
	const char *name = own->planned ? configuration_name(table, cell) : "";
	struct point point = own->point;

	for (uint32_t i = 1; *name && i < table->data->axes[AXIS_PHASE].value_count; i++) {
		const struct series *other;

		point.at[AXIS_PHASE] = i;
		other = dataset_find_series(table->data, &point);
		if (other && other->planned &&
		    (other->failed != own->failed || !other->skipped != !own->skipped))
			name = "";
	}
	return *name ? name : cell_name(table, cell);
}

static void note_troubles(const struct comparison *table, struct troubles *troubles,
			  const struct cell *cell)
{
	const struct series *series = cell->series;
	size_t tried = series->failed + series->count;

	if (series->failed)
		add_trouble(table, troubles, troubled_name(table, cell),
			    arena_printf(table->arena,
					 "failed in %zu of %zu repeat%s, left out of the figures",
					 series->failed, tried, plural(tried)),
			    series->failure);
	else if (series->skipped)
		add_trouble(table, troubles, troubled_name(table, cell), "was skipped",
			    series->skipped);
	for (const struct crash *crash = &series->crash; crash; crash = crash->next)
		if (crash->unchecked_cuts > 0)
			add_trouble(
				table, troubles, configuration_name(table, cell),
				arena_printf(
					table->arena,
					"%s of %s cuts in %s could not be checked, and count "
					"for nothing",
					format_count(crash->unchecked_cuts).text,
					format_count(crash->unchecked_cuts + crash->checked_cuts)
						.text,
					crash->phase),
				crash->why_unchecked);
}

static const char *trouble_in_words(const struct comparison *table, const struct trouble *trouble)
{
	const char *what = trouble->what;

	if (trouble->names.count > 1 && !strcmp(what, "was skipped"))
		what = "were skipped";
	what = join(table->arena, names_in_words(table, &trouble->names),
		    isdigit((unsigned char)*what) ? ": " : " ", what);
	return join(table->arena, what, ": ", trouble->reason);
}

static void warn_of_troubles(struct comparison *table)
{
	struct troubles troubles = { 0 };
	size_t planned = 0, done = 0;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		const struct series *series = cell->series;

		if (!is_part(cell))
			note_troubles(table, &troubles, cell);
		if (series->planned && !series->skipped) {
			size_t tried = series->count + series->failed;

			planned += series->planned;
			done += tried < series->planned ? tried : series->planned;
		}
	}
	for (size_t i = 0; i < troubles.count; i++)
		say_once(table, &table->warnings, trouble_in_words(table, &troubles.items[i]));
	if (done < planned)
		say(table->arena, &table->warnings,
		    "The run is unfinished: %zu of %zu measurements are "
		    "missing. fiotree-run --resume completes it.",
		    planned - done, planned);
}

/* A reader would take the safety of one phase for that of the whole work. */
static void warn_of_uncut_phases(struct comparison *table)
{
	struct name_list uncut = { 0 };

	for (const struct compared_work *workload = table->workloads;
	     workload < table->workloads + table->workload_count; workload++) {
		bool is_cut = false, is_beside_cuts = false;

		for (size_t i = 0; i < workload->count; i++) {
			const struct cell *cell = workload->cells[i];

			is_cut |= crash_beside(table, cell) || cell->series->job_in_phase;
			is_beside_cuts |= cell->series->crash.checks &&
					  cell_summary(table, cell, METRIC_WRITES).max != 0;
		}
		if (is_beside_cuts && !is_cut)
			add_name(table, &uncut, workload->name);
	}
	if (uncut.count)
		say(table->arena, &table->warnings,
		    "Not cut, so the safety shown does not cover: %s.",
		    names_in_words(table, &uncut));
}

void add_notes(struct comparison *table)
{
	for (size_t i = 0; i < cell_count(table); i++)
		flag_cell(table, &table->cells[i]);
	if (table == table->first) {
		warn_of_troubles(table);
		warn_of_uncut_phases(table);
		for (size_t i = 0; i < table->data->warnings.count; i++)
			say_once(table, &table->warnings, table->data->warnings.items[i]);
	}
	alert_of_doubts(table);
	alert_of_caches(table);
	note_repeats(table);
	for (size_t i = 0; i < COUNT_OF(remarks); i++)
		add_remark(table, &remarks[i]);
}

static void add_if_news(const struct comparison *first, struct sentences *list, struct index *said,
			const char *text)
{
	const struct sentences *covered = &first->answer->covered;

	for (size_t i = 0; text && i < covered->count; i++)
		if (strstr(text, covered->items[i]))
			return;
	if (text && index_is_new(first->arena, said, text, strlen(text)))
		say(first->arena, list, "%s", text);
}

/* A warning that ends with the flag for another metric is moot if only that metric is used. */
static bool advises_own_metric(const struct comparison *first, const char *warning)
{
	const char *flag = strstr(warning, "--metric ");

	for (size_t i = 0; flag && i < first->check_count; i++)
		if (first->checks[i].metric != METRIC_COUNT &&
		    first->checks[i].metric != first->metric)
			return false;
	return flag && !first->next &&
	       !strcmp(flag + strlen("--metric "), metrics[first->metric].name);
}

static void drop_moot_warnings(struct comparison *first)
{
	struct sentences *warnings = &first->warnings;
	size_t kept = 0;

	for (size_t i = 0; i < warnings->count; i++)
		if (!advises_own_metric(first, warnings->items[i]))
			warnings->items[kept++] = warnings->items[i];
	warnings->count = kept;
}

void list_cautions(struct comparison *first)
{
	struct sentences *cautions = &first->answer->cautions;
	struct index said = { 0 };

	drop_moot_warnings(first);
	for (size_t i = 0; i < first->data->minor_warnings.count; i++)
		index_add(first->arena, &said, first->data->minor_warnings.items[i],
			  strlen(first->data->minor_warnings.items[i]));
	for (size_t i = 0; i < first->alerts.count; i++)
		add_if_news(first, &first->answer->alerts, &said, first->alerts.items[i]);
	for (size_t i = 0; i < first->warnings.count; i++)
		add_if_news(first, cautions, &said, first->warnings.items[i]);
	if (first->open.count)
		say(first->arena, cautions, "Still open at %g%%: %zu comparison%s.",
		    100 * first->request.until, first->open.count, plural(first->open.count));
	for (const struct comparison *table = first; table; table = table->next)
		for (size_t i = 0; i < COUNT_OF(remarks); i++)
			if (remarks[i].weight == CAUTION)
				add_if_news(first, cautions, &said,
					    remark_in_words(table, &remarks[i]));
}
