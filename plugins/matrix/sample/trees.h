/* What each tree of a sample should hold by now, from the table of workloads and the side files. */
#ifndef PLUGINS_MATRIX_SAMPLE_TREES_H
#define PLUGINS_MATRIX_SAMPLE_TREES_H

#include "core/verify/verify.h"
#include "plugins/matrix/plan/plan.h"

/* What the jobs of one phase say of one tree. */
struct tree_report {
	const char *name; /* with its suffix */
	uint64_t entries;
	uint64_t marked;   /* entries that show the job's change */
	unsigned not_kept; /* enum keep */
	bool stopped_early;
};

struct known_tree {
	const char *name;
	struct expected_tree expected;
	bool is_comparable; /* `expected` says all that it holds */
	bool is_doubtful;   /* a command or a job of the user's own has run since it was written */
};

struct known_trees {
	const char *folder;
	struct known_tree *item;
	size_t count;
	bool has_seen_opaque_step;
};

/* After each phase, in order. */
void trees_follow(struct known_trees *trees, const struct step *step,
		  const struct tree_report *reports, size_t count);
/* NULL unless it can be compared with something. */
const struct known_tree *trees_find(const struct known_trees *trees, const char *name);
/* The name of the tree that a step read to make or use the tree `name`. */
const char *trees_input_name(const struct step *step, const char *name);
/* What a step of TREE_WRITTEN has just made, while its input is still there. False if unknown. */
bool trees_written(const struct known_trees *trees, const struct step *step,
		   const struct tree_report *report, struct expected_tree *expected);

#endif
