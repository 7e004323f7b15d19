/*
 * Follows trees through a cell's steps: which step made each one, and what it should hold. The plan
 * asks before the steps run, and takes each to do all its work. A sample adds what its jobs
 * reported.
 */
#ifndef PLUGINS_MATRIX_PLAN_HISTORY_H
#define PLUGINS_MATRIX_PLAN_HISTORY_H

#include "core/verify/verify.h"
#include "plugins/matrix/plan/plan.h"

/* What the jobs of one step say of one tree. */
struct tree_report {
	const char *name; /* with its suffix */
	uint64_t entries;
	uint64_t marked;   /* entries that show the job's change */
	unsigned not_kept; /* enum keep */
	bool stopped_early;
};

/* A sample starts with only `folder` set. */
struct history {
	const char *folder; /* that holds the trees */
	const struct step *planned;
	struct finished_step *finished; /* instead of `planned` */
	size_t count;
};

struct tree_state {
	struct expected_tree expected;
	bool is_known;	  /* `expected` says all that fiotree's own jobs left in it */
	bool is_doubtful; /* a command or a job of the user's own may have changed it */
};

/* Call after each step of a sample, in order. */
void history_add(struct history *history, const struct step *step,
		 const struct tree_report *reports, size_t count);
/* What the tree with this name, suffix included, should hold now. */
struct tree_state history_tree(const struct history *history, const char *name);
/* What a step of TREE_WRITTEN has just made, told by its input while that is still there. */
struct tree_state history_written(const struct history *history, const struct step *step,
				  const struct tree_report *report);
/* The name of the tree that a step read to make or use the tree `name`. */
const char *step_input_name(const struct step *step, const char *name);

#endif
