/* The table in words, phase by phase. Nothing is claimed that the repeats do not bear out. */
#include <math.h>

#include "results/compare/answer_parts.h"

enum {
	MAX_WORKLOADS_IN_WORDS = 12,
	MAX_DIFFERENCES_IN_WORDS = 60,
	MAX_RIVALS = 1000
};

static void count_verdicts(struct comparison *table)
{
	static const char *const words[] = { [VERDICT_TOO_FEW] = "with too few repeats",
					     [VERDICT_UNSURE] = "that cannot be told",
					     [VERDICT_SAME] = "not significantly different",
					     [VERDICT_BETTER] = "better",
					     [VERDICT_WORSE] = "worse" };
	size_t counts[VERDICT_WORSE + 1] = { 0 }, all = 0, unsafe = 0;
	const char *text = "";

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		if (!is_tested(cell) || has_fixed_time(table->metric, cell))
			continue;
		all++;
		if (cell_safety(cell) == SAFETY_UNSAFE)
			unsafe++;
		else
			counts[cell->verdict]++;
	}
	if (unsafe)
		text = arena_printf(table->arena, "%zu unsafe", unsafe);
	for (enum verdict verdict = VERDICT_WORSE; verdict > VERDICT_BASELINE; verdict--)
		if (counts[verdict])
			text = join(table->arena, text, ", ",
				    arena_printf(table->arena, "%zu %s", counts[verdict],
						 words[verdict]));
	if (all && counts[VERDICT_SAME] == all)
		say(table->arena, &table->findings, "Nothing differs significantly from %s.",
		    table->baseline);
	else if (all > 1 && counts[VERDICT_TOO_FEW] < all)
		say(table->arena, &table->findings, "Against %s: %s.", table->baseline, text);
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

		/* The answer names the best of a lone phase. */
		if (early && ranked && table->workload_count > 1)
			name_best(table, workload);
		if (early || (count_differing(workload) && described++ < MAX_DIFFERENCES_IN_WORDS))
			name_differences(table, workload, each);
		if (early && shows_parts(table) && workload->count <= MAX_RIVALS)
			name_reversal(table, workload);
	}
}

/* Where the amounts of work differ, the findings are those of the rate that ranks. */
static void compare_in_words(struct comparison *table)
{
	const struct standings *standings = &table->standings;
	struct comparison ranking = *standings->table;
	bool ranked = question_of(table) != QUESTION_CHANGE &&
		      !(standings->other_amounts && standings->table == table);
	const char *effects = ranked ? axis_effects(table) : NULL;

	if (standings->table != table)
		say(table->arena, &ranking.findings,
		    "These findings rank by rate (%s), not by time.", metrics[ranking.metric].name);
	count_verdicts(&ranking);
	describe_workloads(&ranking, ranked);
	if (effects)
		say(table->arena, &ranking.findings, "%s", effects);
	table->findings = ranking.findings;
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
		    "Settle is the unmount or syncfs after the work, which writes out what the "
		    "filesystem put off. Its share of the total time is %s.",
		    shares);
}

void add_findings(struct comparison *table)
{
	compare_in_words(table);
	if (shows_parts(table))
		explain_settle(table);
	if (table == table->first)
		name_crashes(table);
}
