#include "core/probe/commits.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

/* The file is FOLDER/NAME/FILE, and the count is the number in `column` after `label`. */
static const struct {
	const char *name;
	const char *folder, *file, *label;
	int column;
} sources[COMMIT_KINDS] = {
	[COMMITS_JOURNAL] = { "journal_commits", "/proc/fs/jbd2", "info", "", 0 },
	[COMMITS_FAST] = { "fast_commits", "/proc/fs/ext4", "fc_info", "fc stats:", 0 },
	[COMMITS_LOG_FORCE] = { "log_forces", "/sys/fs/xfs", "stats/stats", "\nlog ", 3 },
	[COMMITS_TRANSACTION] = { "transaction_commits", "/sys/fs/btrfs", "commit_stats", "commits",
				  0 },
};

const char *commit_kind_name(enum commit_kind kind)
{
	return sources[kind].name;
}

static bool read_count(const struct members *members, enum commit_kind kind, uint64_t *count)
{
	const char *name = kind == COMMITS_JOURNAL ? members->journal_name : members->kernel_name;
	char path[PATH_MAX], text[4096], *at, *end;

	snprintf(path, sizeof(path), "%s/%s/%s", sources[kind].folder, name, sources[kind].file);
	if (!*name || !read_small_file(path, text, sizeof(text)))
		return false;
	at = strstr(text, sources[kind].label);
	if (!at)
		return false;
	at += strlen(sources[kind].label);
	for (int column = 0; column <= sources[kind].column; column++, at = end) {
		*count = strtoull(at, &end, 10);
		if (end == at)
			return false;
	}
	return true;
}

void commits_read(const struct members *members, struct commits *commits)
{
	/* jbd2 wakes a sync before it counts the commit, so let its thread finish. */
	if (*members->journal_name)
		sched_yield();
	for (int kind = 0; kind < COMMIT_KINDS; kind++)
		commits->known[kind] = read_count(members, kind, &commits->value[kind]);
	/* Without a journal, ext4 still shows a count of 0 fast commits. */
	commits->known[COMMITS_FAST] &= commits->known[COMMITS_JOURNAL];
}

int commits_since(const struct members *members, struct commits *commits, struct fault *fault)
{
	struct commits now = { 0 };
	bool any = false;

	commits_read(members, &now);
	for (int kind = 0; kind < COMMIT_KINDS; kind++) {
		commits->known[kind] &= now.known[kind] && now.value[kind] >= commits->value[kind];
		commits->value[kind] = now.value[kind] - commits->value[kind];
		any |= commits->known[kind];
	}
	return any ? 0
		   : fault_set(fault, ENOTSUP,
			       "the kernel shows no commit counts for this filesystem");
}
