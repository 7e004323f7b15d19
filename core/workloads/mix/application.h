/* What tree_mix chooses between. Each step that an application takes is one I/O to fio. */
#ifndef CORE_WORKLOADS_MIX_APPLICATION_H
#define CORE_WORKLOADS_MIX_APPLICATION_H

#include "core/changes/actions.h"
#include "core/changes/marks.h"
#include "core/workloads/setup.h"

struct mix_step {
	const char *name; /* that its latency is shown under */
	int (*perform)(struct task *task);
};

/* `check`, `describe` and `verify` are those of `struct workload`. */
struct application {
	void (*check)(const struct config *config, struct fault *fault);
	void (*describe)(const struct config *config, struct effects *effects);
	int (*verify)(const struct config *config, const char *tree, uint64_t marked,
		      struct fault *fault);
	size_t largest_write;
	size_t state_size;
	enum root_mode root_mode;
	/* Fills in the mix's `setup`. It may run in an earlier job. */
	int (*set_up)(struct task *task);
	/* Sets `steps`, and the application's state. Does not touch the tree. */
	int (*start)(struct task *task);
	/* Goes on into the next pass by itself. */
	const struct mix_step *(*next)(struct task *task);
};

extern const struct application mix_maildir, mix_package, mix_weights;

/* The task's state. The content to write is `task->source`: see core/changes/content.h. */
struct mix {
	const struct application *application;
	void *own;	/* the application's state, zeroed */
	uint64_t steps; /* in one pass */
	uint64_t done;	/* of those */
	struct job_setup setup;
	int open_file; /* between two steps; or -1 */

	/* For files.h. */
	uint64_t serial;
	struct buffer block;
};

static inline struct mix *mix_of(const struct task *task)
{
	return task->state;
}

static inline struct places *mix_places(const struct task *task)
{
	return &mix_of(task)->setup.names.places;
}

/* The value of tree_mix. */
static inline const char *mix_text(const struct config *config)
{
	return *(const char *const *)config->own;
}

/* After a change of names: fsyncs the entry's folder if tree_fsync says so. */
static inline int mix_sync_folder(const struct task *task, const struct subject *subject)
{
	if (!(task->config->tree.fsync & FSYNC_DIR))
		return 0;
	return act_fsync_folder(subject->places, subject->place);
}

#endif
