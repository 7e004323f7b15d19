/* The filesystem's own counts of how often it made its changes durable. */
#ifndef CORE_PROBE_COMMITS_H
#define CORE_PROBE_COMMITS_H

#include "core/probe/members.h"

enum commit_kind {
	COMMITS_JOURNAL,     /* ext3, ext4 */
	COMMITS_FAST,	     /* ext4 */
	COMMITS_LOG_FORCE,   /* XFS */
	COMMITS_TRANSACTION, /* btrfs */
	COMMIT_KINDS
};

struct commits {
	uint64_t value[COMMIT_KINDS];
	bool known[COMMIT_KINDS];
};

/* The key in the side file. */
const char *commit_kind_name(enum commit_kind kind);
/* The kernel shows these counts only while the filesystem is mounted. */
void commits_read(const struct members *members, struct commits *commits);
/* Turns an earlier reading into the growth since then. Fails when no count is known. */
int commits_since(const struct members *members, struct commits *commits, struct fault *fault);

#endif
