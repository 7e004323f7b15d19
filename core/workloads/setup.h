/*
 * What meta and mix do before the clock starts: list the tree, and make what they work on. That
 * warms the caches. So one job can save the result (tree_setup_to), and another can start from it
 * on a new mount (tree_setup_from), without having looked at the tree.
 */
#ifndef CORE_WORKLOADS_SETUP_H
#define CORE_WORKLOADS_SETUP_H

#include "core/workloads/changing.h"

/* A file that maildir or weights has made. */
struct mix_file {
	uint64_t serial, seed, size;
	uint32_t place;
	bool is_flagged; /* its name ends in maildir's flag for "seen" */
	bool has_mode_mark;
};

struct job_setup {
	struct names names;
	struct buffer files; /* struct mix_file */
	uint64_t random;     /* the state of a mix's choices */
};

/*
 * Once the root is open: calls `make`, or loads what it made for an earlier job. `work` names the
 * operation or the mix. Call setup_free() whatever the result.
 */
int setup_get(struct task *task, struct job_setup *setup, const char *work,
	      int (*make)(struct task *));
/* Opens the folders, unless that would warm a cold cache: then each is opened on its first use. */
int setup_finish(struct task *task, struct job_setup *setup);
void setup_free(struct job_setup *setup);

/* Does what all the jobs of `config` would do with tree_setup_to=`path` in `directory`. */
int setup_run(const struct config *config, const char *directory, const char *path,
	      struct fault *fault);

#endif
