/* The table in words, the answer first. Nothing is claimed that the repeats do not bear out. */
#include <math.h>
#include <string.h>

#include "results/compare/steps.h"
#include "results/model/identity.h"

enum {
	MAX_WORKLOADS_IN_WORDS = 12,
	MAX_DIFFERENCES_IN_WORDS = 60,
	MAX_RIVALS = 1000
};

struct verdict_counts {
	size_t counts[VERDICT_WORSE + 1], all;
	const struct cell *worst;
};

static struct verdict_counts tally_of(const struct comparison *table)
{
	struct verdict_counts tally = { 0 };

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		if (!is_tested(cell) || has_fixed_time(table->metric, cell))
			continue;
		tally.counts[cell->verdict]++;
		tally.all++;
		if (cell->verdict == VERDICT_WORSE && cell->ratio > 0 &&
		    (!tally.worst || fabs(log(cell->ratio)) > fabs(log(tally.worst->ratio))))
			tally.worst = cell;
	}
	return tally;
}

static const char *add_count(const struct comparison *table, const char *text, size_t count,
			     const char *words)
{
	return count ? join(table->arena, text, ", ",
			    arena_printf(table->arena, "%zu %s", count, words))
		     : text;
}

static const char *undecided_in_words(const struct comparison *table,
				      const struct verdict_counts *tally)
{
	const char *text =
		add_count(table, "", tally->counts[VERDICT_SAME], "not significantly different");

	text = add_count(table, text, tally->counts[VERDICT_UNSURE], "that cannot be told");
	return add_count(table, text, tally->counts[VERDICT_TOO_FEW], "with too few repeats");
}

static bool has_two_labels(const struct comparison *table)
{
	size_t axes = 0;

	for (size_t axis = 0; axis < table->data->axis_count; axis++)
		axes += table->baseline_axes[axis];
	return axes == 1 && table->baseline_axes[AXIS_LABEL] &&
	       table->data->axes[AXIS_LABEL].value_count == 3;
}

/* "after is slower than before in 3 of 8 comparisons, by up to 32%, and faster in 1." */
static void answer_for_two_labels(struct comparison *table, const struct verdict_counts *tally)
{
	const char *const *labels = table->data->axes[AXIS_LABEL].values;
	size_t worse = tally->counts[VERDICT_WORSE], better = tally->counts[VERDICT_BETTER];
	bool up_is_good = metrics[table->metric].higher_is_better;
	const char *rest = undecided_in_words(table, tally);
	const char *text = arena_printf(table->arena, "%s is %s than %s in %zu of %zu comparisons",
					labels[3 - table->baseline_point.at[AXIS_LABEL]],
					direction_word(table, worse ? !up_is_good : up_is_good),
					table->baseline, worse ? worse : better, tally->all);

	if (tally->worst)
		text = join(table->arena, text, worse > 1 ? ", by up to " : ", by ",
			    size_in_words(table, tally->worst->ratio));
	if (worse && better)
		text = arena_printf(table->arena, "%s, and %s in %zu", text,
				    direction_word(table, up_is_good), better);
	say(table->arena, &table->findings, "%s.", join(table->arena, text, ". The rest: ", rest));
}

static void count_verdicts(struct comparison *table)
{
	struct verdict_counts tally = tally_of(table);
	size_t worse = tally.counts[VERDICT_WORSE], better = tally.counts[VERDICT_BETTER];
	const char *counts =
		add_count(table, add_count(table, "", better, "better"), worse, "worse");

	if (tally.counts[VERDICT_TOO_FEW] == tally.all)
		return;
	if (tally.counts[VERDICT_SAME] == tally.all)
		say(table->arena, &table->findings, "Nothing differs significantly from %s.",
		    table->baseline);
	else if (tally.all == 1)
		return;
	else if (has_two_labels(table) && worse + better)
		answer_for_two_labels(table, &tally);
	else
		say(table->arena, &table->findings, "Against %s: %s.", table->baseline,
		    join(table->arena, counts, ", ", undecided_in_words(table, &tally)));
}

/* With labels, the question is what changed; a ranking helps only where they are all there is. */
static bool wants_ranking(const struct comparison *table)
{
	if (!table->baseline_axes[AXIS_LABEL])
		return true;
	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++)
		if (axis_varies(table->data, axis))
			return false;
	return !has_two_labels(table);
}

static size_t count_differing(const struct compared_work *workload)
{
	size_t count = 0;

	for (size_t i = 0; i < workload->count; i++)
		count += differs(workload->cells[i]);
	return count;
}

static void describe_workloads(struct comparison *table, bool ranked)
{
	size_t differing = 0, described = 0, each;

	for (size_t i = 0; i < table->workload_count; i++)
		differing += count_differing(&table->workloads[i]) > 0;
	each = (size_t)fmax(1, MAX_DIFFERENCES_IN_WORDS / fmax(1, (double)differing));
	for (size_t i = 0; i < table->workload_count; i++) {
		const struct compared_work *workload = &table->workloads[i];
		bool early = i < MAX_WORKLOADS_IN_WORDS;

		if (early && ranked)
			name_best(table, workload);
		if (early || (count_differing(workload) && described++ < MAX_DIFFERENCES_IN_WORDS))
			name_differences(table, workload, each);
		if (early && shows_parts(table) && workload->count <= MAX_RIVALS)
			name_reversal(table, workload);
	}
}

static void compare_in_words(struct comparison *table)
{
	bool ranked = wants_ranking(table);

	if (ranked && table->workload_count > 1 && table->workload_count <= MAX_WORKLOADS_IN_WORDS)
		name_winners(table);
	count_verdicts(table);
	describe_workloads(table, ranked);
	if (!table->baseline_axes[AXIS_LABEL])
		name_main_axis(table);
}

/* Sets *words to how two configurations of one phase differ in their amount of work. */
static bool find_other_amount(const struct comparison *table, const struct cell *pair[2],
			      const char **words)
{
	for (size_t i = 0; i < table->workload_count; i++) {
		const struct compared_work *workload = &table->workloads[i];

		pair[0] = NULL;
		for (size_t j = 0; j < workload->count; j++) {
			pair[1] = workload->cells[j];
			if (pair[1]->status != CELL_OK)
				continue;
			pair[0] = pair[0] ? pair[0] : pair[1];
			*words = amount_difference(table->arena, pair[0]->series, pair[1]->series);
			if (*words)
				return true;
		}
	}
	return false;
}

/* The rate of whatever the two did different amounts of. */
static enum metric_id rate_for(const struct comparison *table, const struct cell *const pair[2])
{
	double entries[2], bytes[2];

	for (size_t i = 0; i < 2; i++) {
		entries[i] = cell_summary(table, pair[i], METRIC_ENTRIES).median;
		bytes[i] = cell_summary(table, pair[i], METRIC_BANDWIDTH).median;
	}
	if (!(fabs(entries[0] - entries[1]) > 0) && bytes[0] > 0 && bytes[1] > 0)
		return METRIC_BANDWIDTH;
	return isnan(entries[0] + entries[1]) ? METRIC_IOPS : METRIC_ENTRY_RATE;
}

/* Twice the work in 1.5 times the time is faster. Returns false if the amounts are equal. */
static bool compare_by_rate(struct comparison *table)
{
	const struct cell *pair[2];
	struct comparison *rates;
	const char *amounts;

	if (table->baseline_axes[AXIS_LABEL] || !metric_grows_with_work(table->metric) ||
	    !find_other_amount(table, pair, &amounts))
		return false;
	rates = table_like(table, rate_for(table, pair));
	if (metrics[table->metric].unit != UNIT_NS || build_table(rates)) {
		say(table->arena, &table->findings,
		    "The configurations do different amounts of work (%s), so they are not ranked.",
		    amounts);
		describe_workloads(table, false);
		return true;
	}
	say(table->arena, &rates->findings,
	    "The configurations do different amounts of work (%s), so these findings rank by rate "
	    "(%s), not by time.",
	    amounts, metrics[rates->metric].name);
	compare_in_words(rates);
	table->findings = rates->findings;
	return true;
}

static const char *settle_share(const struct comparison *table,
				const struct compared_work *workload)
{
	double least = NAN, most = NAN;

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];
		double settle = cell_summary(table, cell, METRIC_SETTLE).median;
		double share =
			100 * settle / (settle + cell_summary(table, cell, METRIC_WORK).median);

		least = fmin(least, round(share));
		most = fmax(most, round(share));
	}
	if (isnan(least))
		return NULL;
	return arena_printf(table->arena, "%s%.0f%%%s%s",
			    least < most ? arena_printf(table->arena, "%.0f%% to ", least) : "",
			    most, *workload->name ? " in " : "", workload->name);
}

static void explain_settle(struct comparison *table)
{
	const char *shares = "";

	for (size_t i = 0; i < table->workload_count && i < MAX_WORKLOADS_IN_WORDS; i++)
		shares =
			join(table->arena, shares, ", ", settle_share(table, &table->workloads[i]));
	if (*shares)
		say(table->arena, &table->findings,
		    "Settle is %s after the work, which writes out what the filesystem put off. Its "
		    "share of the total time is %s.",
		    "the unmount or syncfs", shares);
}

/* In the first finding, so that nobody quotes the answer without it. */
static void mark_origin(struct comparison *table)
{
	const char *origin = times_origin(table);

	if (origin && table->findings.count)
		table->findings.items[0] = arena_printf(table->arena, "%s Times are %s.",
							table->findings.items[0], origin);
}

void add_findings(struct comparison *table)
{
	if (!compare_by_rate(table))
		compare_in_words(table);
	if (shows_parts(table))
		explain_settle(table);
	mark_origin(table);
	if (table == table->first)
		name_crashes(table);
}
