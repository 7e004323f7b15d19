#include "plugins/matrix/crash/tally.h"

#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/utf8.h"

#define OUTPUT_BYTES_KEPT 1000

static const char *const cause_codes[CAUSE_NONE] = {
	[CAUSE_TORN_SUPERBLOCK] = "torn_superblock", [CAUSE_UNMOUNTABLE] = "unmountable",
	[CAUSE_CHECK_HUNG] = "check_hung",	     [CAUSE_CHECK_FAILED] = "check_failed",
	[CAUSE_FSYNCED_LOST] = "fsynced_lost",	     [CAUSE_INCONSISTENT] = "inconsistent",
	[CAUSE_NEEDS_REPAIR] = "needs_repair",
};

static const char *const unchecked_codes[CHECKER_NONE] = {
	[CHECKER_MISSING] = "checker_missing",
	[CHECKER_KILLED] = "checker_killed",
	[CHECKER_FAILED] = "checker_failed",
};

void tally_begin(struct cut_tally *tally, const struct recording *recording)
{
	*tally = (struct cut_tally){
		.recording = recording,
		.is_gap_cut = pool_alloc((recording->gap_ends.count + 1) * sizeof(bool)),
		.example_cause = CAUSE_NONE,
	};
}

static void add_counts(struct entry_counts *sum, const struct entry_counts *counts)
{
	sum->finished += counts->finished;
	sum->whole += counts->whole;
	sum->empty += counts->empty;
	sum->partial += counts->partial;
	sum->missing += counts->missing;
}

static void add_cut(struct counted_cuts *sum, const struct crash_result *result)
{
	sum->cuts++;
	sum->unsafe += crash_cause(result) != CAUSE_NONE;
	if (!result->counted)
		return;
	add_counts(&sum->entries, &result->entries);
	add_counts(&sum->files, &result->files);
	add_counts(&sum->folders, &result->folders);
}

void tally_add(struct cut_tally *tally, const struct recorded_cut *cut,
	       const struct crash_result *result)
{
	const struct recording *recording = tally->recording;
	const enum crash_cause cause = crash_cause(result);
	const uint64_t promises =
		(recording->tests_only_old_entries ? 0 : result->fsynced) + result->lines_checked;

	add_cut(&tally->all, result);
	add_cut(&tally->tenths[cut_tenth(recording, cut)], result);
	if (cut->is_by_progress)
		add_cut(&tally->equal_progress, result);
	tally->is_gap_cut[moments_until(&recording->gap_ends, cut->at_ns)] = true;
	tally->counted |= result->counted;
	tally->fsynced += result->fsynced;
	tally->fsynced_lost += result->fsynced_lost;
	tally->unusable += result->unusable.code != 0;
	tally->losing += result->unusable.code || result->fsynced_lost;
	if (!tally->verdicts[result->verdict]++)
		snprintf(tally->checkers[result->verdict], sizeof(*tally->checkers), "%s",
			 result->checker);
	if (cause == CAUSE_NONE && !crash_has_verdict(result)) {
		tally->unchecked[result->verdict]++;
		return;
	}
	tally->promises += promises;
	tally->promising += promises > 0;
	if (cause != CAUSE_NONE)
		tally->causes[cause]++;
	/* Without a journal, a repair is the usual way back from a crash: no bug to report. */
	if (cause < CAUSE_NEEDS_REPAIR && tally->failed_count < MOST_SEEDS_LISTED)
		tally->failed_seeds[tally->failed_count++] = cut->seed;
}

bool tally_wants_example(const struct cut_tally *tally, const struct crash_result *result)
{
	return tally->example_cause > CAUSE_FSYNCED_LOST &&
	       crash_cause(result) < tally->example_cause;
}

static const char *last_lines(const char *output)
{
	const size_t size = output ? strlen(output) : 0;
	char *tail;

	if (!size)
		return NULL;
	if (size > OUTPUT_BYTES_KEPT) {
		const char *cut = output + size - OUTPUT_BYTES_KEPT, *line = strchr(cut, '\n');

		output = line && line[1] ? line + 1 : cut;
	}
	tail = pool_printf("%s", output);
	utf8_repair(tail);
	return trim(tail);
}

static void put_lost(struct json_object *out, const struct crash_claim *claim,
		     const struct crash_result *result, size_t number)
{
	struct json_object *lost = number || result->fsynced_lost ? json_new_object() : NULL;

	json_put(out, "lost", lost);
	json_put_measured(out, "lost_count",
			  number ? claim->finished + 1 - number : result->fsynced_lost, lost);
	if (!lost)
		return;
	json_put_measured(lost, "number", number, number);
	json_put_text(lost, "text", number ? claim_line(claim, number) : result->first_lost);
}

void tally_set_example(struct cut_tally *tally, const struct recorded_cut *cut,
		       const struct crash_result *result, const struct lost_operation *lost,
		       const char *folder)
{
	const struct recording *recording = tally->recording;
	const struct crash_claim *claim = &cut->claims[result->failed_claim];
	const enum crash_cause cause = crash_cause(result);
	struct json_object *out = json_new_object();
	const char *output = result->check.code ? result->check_output : NULL;

	if (!result->check.code && result->verdict == CHECKER_INCONSISTENT)
		output = result->checker_output;
	json_put_text(out, "cause", cause_codes[cause]);
	json_put_measured(out, "seed", cut->seed,
			  recording->log_count && cause < CAUSE_NEEDS_REPAIR);
	json_put_text(out, "folder", folder);
	json_put_text(out, "text", crash_explain(result));
	json_put_text(out, "output", last_lines(output));
	json_put_number(out, "done",
			result->check.code ? claim->finished
					   : moments_until(&recording->progress, cut->at_ns));
	json_put_text(out, "last_done", claim_line(claim, claim->finished));
	put_lost(out, claim, result, lost->number);
	json_put(out, "in_unmount",
		 must(json_object_new_boolean(cut->at_ns > recording->work_end_ns)));
	json_put(out, "fails_before_work", must(json_object_new_boolean(lost->fails_before_work)));
	json_object_put(tally->example);
	tally->example = out;
	tally->example_cause = cause;
}

static struct json_object *put_counts(struct json_object *out, const struct entry_counts *counts,
				      bool counted)
{
	json_put_measured(out, "finished", counts->finished, counted);
	json_put_measured(out, "whole", counts->whole, counted);
	json_put_measured(out, "empty", counts->empty, counted);
	json_put_measured(out, "partial", counts->partial, counted);
	json_put_measured(out, "missing", counts->missing, counted);
	return out;
}

static void put_entries(struct json_object *out, const struct counted_cuts *sum, bool counted)
{
	put_counts(out, &sum->entries, counted);
	json_put(out, "files", put_counts(json_new_object(), &sum->files, counted));
	json_put(out, "folders", put_counts(json_new_object(), &sum->folders, counted));
}

static void put_safety(struct json_object *out, const struct cut_tally *tally)
{
	struct json_object *causes = json_new_object(), *reasons = json_new_array();
	const char *safety = tally->promising ? "safe" : "no promise";
	uint64_t unchecked = 0;

	for (size_t i = 0; i < COUNT_OF(cause_codes); i++)
		if (tally->causes[i])
			json_put_number(causes, cause_codes[i], tally->causes[i]);
	for (size_t i = 0; i < COUNT_OF(unchecked_codes); i++) {
		struct json_object *reason = tally->unchecked[i] ? json_new_object() : NULL;

		if (!reason)
			continue;
		json_put_text(reason, "code", unchecked_codes[i]);
		json_put_number(reason, "cuts", tally->unchecked[i]);
		json_put_text(reason, "text", tally->checkers[i]);
		json_append(reasons, reason);
		unchecked += tally->unchecked[i];
	}
	if (unchecked == tally->all.cuts)
		safety = NULL;
	json_put_text(out, "safety", tally->all.unsafe ? "unsafe" : safety);
	json_put_number(out, "checked_cuts", tally->all.cuts - unchecked);
	json_put_number(out, "unsafe_cuts", tally->all.unsafe);
	json_put(out, "causes", causes);
	json_put_number(out, "unchecked_cuts", unchecked);
	json_put(out, "unchecked", reasons);
	json_put_text(out, "check", tally->recording->check.command);
	json_put_number(out, "operations", tally->recording->progress.count);
	json_put_number(out, "promises", tally->promises);
	json_put_number(out, "promising_cuts", tally->promising);
}

/* Damage in one cut decides. Otherwise one that was not checked leaves it open. */
static void put_consistency(struct json_object *out, const struct cut_tally *tally)
{
	const uint64_t damaged = tally->verdicts[CHECKER_INCONSISTENT];
	const bool is_known = damaged || tally->verdicts[CHECKER_CONSISTENT] == tally->all.cuts;
	size_t shown = damaged ? CHECKER_INCONSISTENT : 0;

	while (shown < CHECKER_INCONSISTENT && !tally->verdicts[shown])
		shown++;
	json_put(out, "consistent", is_known ? must(json_object_new_boolean(!damaged)) : NULL);
	json_put_nonempty(out, "checker", tally->checkers[shown]);
	json_put_number(out, "consistent_cuts", tally->verdicts[CHECKER_CONSISTENT]);
	json_put_measured(out, "inconsistent_cuts", damaged,
			  is_known && tally->recording->log_count);
}

static void put_power_cuts(struct json_object *out, const struct cut_tally *tally, bool tried_all)
{
	const size_t gaps = tally->recording->gap_ends.count;
	struct json_object *seeds = json_new_array(), *tenths = json_new_array();
	uint64_t gaps_cut = 0;

	for (size_t i = 0; i < tally->failed_count; i++)
		json_append(seeds, must(json_object_new_uint64(tally->failed_seeds[i])));
	for (size_t i = 0; i < gaps; i++)
		gaps_cut += tally->is_gap_cut[i];
	for (const struct counted_cuts *sum = tally->tenths; sum <= tally->tenths + PROGRESS_TENTHS;
	     sum++) {
		struct json_object *tenth = json_new_object();

		json_put_number(tenth, "cuts", sum->cuts);
		json_put_number(tenth, "unsafe_cuts", sum->unsafe);
		json_put_measured(tenth, "files_finished", sum->files.finished, tally->counted);
		json_put_measured(tenth, "files_whole", sum->files.whole, tally->counted);
		json_append(tenths, tenth);
	}
	json_put_number(out, "unmountable_cuts", tally->unusable);
	json_put(out, "failed_cuts", seeds);
	json_put_number(out, "flush_gaps", gaps);
	json_put_number(out, "gaps_cut", gaps_cut);
	json_put(out, "exhaustive", must(json_object_new_boolean(tried_all)));
	json_put(out, "neighbour", must(json_object_new_boolean(tally->recording->has_neighbour)));
	json_put(out, "by_progress", tenths);
}

struct json_object *tally_to_json(struct cut_tally *tally, const char *phase, bool tried_all)
{
	struct json_object *out = json_new_object();
	struct json_object *equal = tally->counted ? json_new_object() : NULL;

	json_put_text(out, "phase", phase);
	json_put_measured(out, "cuts", tally->all.cuts, tally->recording->log_count);
	put_safety(out, tally);
	json_put(out, "first_failure", tally->example);
	tally->example = NULL;
	put_consistency(out, tally);
	put_entries(out, &tally->all, tally->counted);
	json_put_measured(out, "fsynced", tally->fsynced, tally->counted);
	json_put_measured(out, "fsynced_lost", tally->fsynced_lost, tally->counted);
	json_put(out, "equal_progress", equal);
	if (equal) {
		json_put_number(equal, "cuts", tally->equal_progress.cuts);
		put_entries(equal, &tally->equal_progress, true);
	}
	if (tally->recording->log_count)
		put_power_cuts(out, tally, tried_all);
	return out;
}
