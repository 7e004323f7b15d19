/* What the workloads that change an existing tree share. */
#ifndef CORE_WORKLOADS_CHANGING_H
#define CORE_WORKLOADS_CHANGING_H

#include "core/changes/names.h"
#include "core/changes/reserved.h"
#include "core/workloads/workload.h"

/* task_open_root(), after extracting tree_prepare if the tree is missing; then reserved_claim(). */
int task_open_prepared(struct task *task, enum root_mode mode, enum reservation reservation);
/*
 * Fails with ENOTSUP unless the target can keep this one `enum keep`, or it is 0. Some filesystems
 * accept such a call and ignore it, and some fail with an error that could mean anything.
 */
int task_require(struct task *task, unsigned keep);
/* Of the jobs in one tree, the one that opens it before the others do. */
bool task_leads_tree(const struct task *task);
/* This job's share of the entries that `choose` takes. The task is its context. */
struct entry_filter task_choice(struct task *task, choose_fn *choose);
/* From tree_seed, and different for each job. */
uint64_t task_seed(const struct task *task);

static inline bool job_repeats(const struct config *config)
{
	return config->time_based || config->ramp_ns || config->loops > 1;
}

#endif
