/* What a crash left of the entries that a job had finished. */
#include <errno.h>
#include <json.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "core/verify/compare.h"
#include "plugins/matrix/crash/crash.h"

struct entry_counter {
	unsigned int promise; /* FSYNC_ bits */
	struct crash_result *result;
};

static void count_likeness(struct entry_counts *counts, enum likeness likeness)
{
	counts->finished++;
	counts->whole += likeness == LIKE_WHOLE;
	counts->empty += likeness == LIKE_EMPTY;
	counts->partial += likeness == LIKE_PARTIAL;
	counts->missing += likeness == LIKE_MISSING;
}

static int count_finding(const struct finding *finding, void *context)
{
	struct entry_counter *tally = context;
	struct crash_result *result = tally->result;
	const bool is_file = finding->entry->type == ENTRY_FILE;
	const bool must_be_whole = is_file && (tally->promise & FSYNC_FILE);
	struct fault first = { 0 };

	count_likeness(&result->entries, finding->likeness);
	if (is_file)
		count_likeness(&result->files, finding->likeness);
	if (finding->entry->type == ENTRY_FOLDER)
		count_likeness(&result->folders, finding->likeness);
	if (!must_be_whole && !(tally->promise & FSYNC_DIR))
		return 0;
	result->fsynced++;
	if (must_be_whole ? finding->likeness == LIKE_WHOLE : finding->likeness != LIKE_MISSING)
		return 0;
	if (result->fsynced_lost++)
		return 0;
	/* A fault makes the path safe to print. */
	fault_set(&first, EIO, "%.250s %s", finding->entry->path, finding->difference);
	snprintf(result->first_lost, sizeof(result->first_lost), "%.511s", first.text);
	return 0;
}

int crash_count(const struct crash_claim *claim, struct crash_result *result, struct fault *fault)
{
	struct entry_counter tally = { claim->fsync, result };

	/* Without a journal a folder's fsync omits the entry's inode, and the repair drops the
	 * name. */
	if (result->unordered)
		tally.promise &= ~(unsigned int)FSYNC_DIR;
	if (!claim->is_nothing_finished &&
	    compare_entries(claim->tree, &claim->expected, count_finding, &tally, fault))
		return -1;
	result->counted = true;
	return 0;
}

static void add_counts(struct entry_counts *sum, const struct entry_counts *counts)
{
	sum->finished += counts->finished;
	sum->whole += counts->whole;
	sum->empty += counts->empty;
	sum->partial += counts->partial;
	sum->missing += counts->missing;
}

void crash_add(struct crash_result *sum, const struct crash_result *result, bool is_first)
{
	const bool was_damaged = sum->checked && !sum->consistent;

	/* Damage in one crash decides. Otherwise one that was not checked leaves it open. */
	if (is_first || (result->checked ? !result->consistent : !was_damaged)) {
		sum->checked = result->checked;
		sum->consistent = result->consistent;
		memcpy(sum->checker, result->checker, sizeof(sum->checker));
	}
	if (!result->counted)
		return;
	sum->counted = true;
	add_counts(&sum->entries, &result->entries);
	add_counts(&sum->files, &result->files);
	add_counts(&sum->folders, &result->folders);
	sum->fsynced += result->fsynced;
	sum->fsynced_lost += result->fsynced_lost;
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

struct json_object *crash_to_json(const struct crash_result *result, const char *phase)
{
	struct json_object *out = json_new_object();

	json_put_nonempty(out, "phase", phase);
	put_counts(out, &result->entries, result->counted);
	json_put(out, "files", put_counts(json_new_object(), &result->files, result->counted));
	json_put(out, "folders", put_counts(json_new_object(), &result->folders, result->counted));
	json_put_measured(out, "fsynced", result->fsynced, result->counted);
	json_put_measured(out, "fsynced_lost", result->fsynced_lost, result->counted);
	json_put(out, "consistent",
		 result->checked ? must(json_object_new_boolean(result->consistent)) : NULL);
	json_put_nonempty(out, "checker", result->checker);
	json_put(out, "cuts", NULL);
	json_put(out, "inconsistent_cuts", NULL);
	return out;
}
