/* What a crash left of the entries that a job had finished. */
#include <errno.h>
#include <json.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "core/verify/compare.h"
#include "plugins/matrix/crash/crash.h"

static const struct promise {
	const char *policy;
	bool files; /* every regular file, whole and under its name */
	bool names; /* the name of every entry, whatever its content */
} promises[] = {
	{ "none", false, false },
	{ "file", true, false },
	{ "dir", false, true },
	{ "all", true, true },
};

struct tally {
	struct promise promise;
	struct crash_result *result;
};

static bool breaks_promise(const struct promise *promise, const struct finding *finding)
{
	if (promise->files && finding->entry->type == ENTRY_FILE)
		return finding->likeness != LIKE_WHOLE;
	return promise->names && finding->likeness == LIKE_MISSING;
}

static int count_finding(const struct finding *finding, void *context)
{
	struct tally *tally = context;
	struct crash_result *result = tally->result;
	struct fault first = { 0 };

	result->finished++;
	result->whole += finding->likeness == LIKE_WHOLE;
	result->empty += finding->likeness == LIKE_EMPTY;
	result->partial += finding->likeness == LIKE_PARTIAL;
	result->missing += finding->likeness == LIKE_MISSING;
	if (!breaks_promise(&tally->promise, finding) || result->fsynced_lost++)
		return 0;
	/* A fault makes the path safe to print. */
	fault_set(&first, EIO, "%.250s %s", finding->entry->path, finding->difference);
	snprintf(result->first_lost, sizeof(result->first_lost), "%.511s", first.text);
	return 0;
}

int crash_count(const char *tree, const struct expected_tree *expected, const char *fsync_policy,
		struct crash_result *result, struct fault *fault)
{
	struct tally tally = { .result = result };

	for (size_t i = 0; i < sizeof(promises) / sizeof(*promises); i++)
		if (!strcmp(promises[i].policy, fsync_policy ? fsync_policy : "none"))
			tally.promise = promises[i];
	if (!tally.promise.policy)
		return fault_set(fault, EINVAL, "tree_fsync=%s: give none, file, dir or all",
				 fsync_policy);
	/* There a folder's fsync writes the name but not its inode, and the repair drops the name.
	 */
	if (result->unordered)
		tally.promise.names = false;
	if (compare_entries(tree, expected, count_finding, &tally, fault))
		return -1;
	result->counted = true;
	return 0;
}

struct json_object *crash_to_json(const struct crash_result *result, const char *phase)
{
	struct json_object *out = json_new_object();

	json_put_nonempty(out, "phase", phase);
	json_put_measured(out, "finished", result->finished, result->counted);
	json_put_measured(out, "whole", result->whole, result->counted);
	json_put_measured(out, "empty", result->empty, result->counted);
	json_put_measured(out, "partial", result->partial, result->counted);
	json_put_measured(out, "missing", result->missing, result->counted);
	json_put_measured(out, "fsynced_lost", result->fsynced_lost, result->counted);
	if (result->checked)
		json_put(out, "consistent", json_object_new_boolean(result->consistent));
	else
		json_put(out, "consistent", NULL);
	json_put_nonempty(out, "checker", result->checker);
	return out;
}
