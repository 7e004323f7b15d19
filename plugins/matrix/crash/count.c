/* What a crash left of the entries that a job had finished. */
#include <errno.h>
#include <stdio.h>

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
	struct entry_counter *counter = context;
	struct crash_result *result = counter->result;
	const bool is_file = finding->entry->type == ENTRY_FILE;
	const bool must_be_whole = is_file && (counter->promise & FSYNC_FILE);
	struct fault first = { 0 };

	count_likeness(&result->entries, finding->likeness);
	if (is_file)
		count_likeness(&result->files, finding->likeness);
	if (finding->entry->type == ENTRY_FOLDER)
		count_likeness(&result->folders, finding->likeness);
	if (!must_be_whole && !(counter->promise & FSYNC_DIR))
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
	struct entry_counter counter = { claim->fsync, result };
	struct expected_tree expected = claim->expected;

	/* Without a journal, a folder's fsync omits the entry's inode, and the repair drops it. */
	if (result->unordered)
		counter.promise &= ~(unsigned int)FSYNC_DIR;
	if (!claim->is_whole_tree)
		expected.limit = claim->finished;
	if ((claim->is_whole_tree || claim->finished) &&
	    compare_entries(claim->tree, &expected, count_finding, &counter, fault))
		return -1;
	result->counted = true;
	return 0;
}
