/* The operations of the meta workload. */
#ifndef CORE_WORKLOADS_META_OPERATION_H
#define CORE_WORKLOADS_META_OPERATION_H

#include "core/changes/actions.h"
#include "core/changes/marks.h"
#include "core/changes/names.h"
#include "core/changes/reserved.h"

#define EACH_META_OPERATION(X) \
	X(stat)                \
	X(lookup)              \
	X(open)                \
	X(chmod)               \
	X(utime)               \
	X(setxattr)            \
	X(getxattr)            \
	X(rename)              \
	X(move)                \
	X(link)

/* One operation on one entry. */
struct meta_step {
	struct subject subject;	 /* as it was listed; perform() leaves it where the entry now is */
	const struct name *name; /* likewise as it was listed */
	bool is_odd_pass;
	bool is_private;
	uint64_t stamp; /* differs from pass to pass, and from job to job */
	char other_name[NAME_SIZE];
};

enum meta_effect {
	META_READS,
	META_SETS,   /* its mark stays */
	META_TOGGLES /* the next pass takes it back */
};

struct meta_operation {
	enum meta_effect effect;
	enum reservation reserves;
	unsigned needs; /* for task_require() */
	bool changes_inodes;
	bool needs_mark; /* every entry gets the mark of setxattr first, off the clock */
	/* `status` is NULL unless `changes_inodes`. Optional: without it, every entry. */
	bool (*applies)(const char *name, enum entry_type type, const struct stat *status);
	/* Optional: whether the operation's effect can be seen on the entry. */
	bool (*has_mark)(const struct walk *walk, const struct stat *status);
	/* Optional: runs once for each tree, before the names are found. */
	int (*prepare)(const struct root *root);
	int (*perform)(struct meta_step *step);
	const char *undo_name; /* where odd passes make a different call */
};

#define META_DECLARATION(name) extern const struct meta_operation meta_##name;
EACH_META_OPERATION(META_DECLARATION)

#endif
