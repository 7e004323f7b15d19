#include "core/workloads/changing.h"

#include <errno.h>

#include "base/random.h"

int task_open_prepared(struct task *task, enum root_mode mode, enum reservation reservation)
{
	if (task_prepare_tree(task) || task_open_root(task, mode))
		return -1;
	if (!task_leads_tree(task) || task->config->read_only)
		return 0;
	return reserved_claim(&task->root, reservation);
}

int task_require(struct task *task, unsigned keep)
{
	if (keep && task_probe_target(task, keep))
		return -1;
	if (!(task->target_lacks & keep))
		return 0;
	return fault_set(task->fault, ENOTSUP, "%s cannot keep a %s", task->root.label,
			 keep == KEEP_HARDLINK ? "hard link"
			 : keep == KEEP_MODE   ? "file's mode"
					       : "file's times");
}

bool task_leads_tree(const struct task *task)
{
	return !task->config->tree.shared || !task->config->job_index;
}

struct entry_filter task_choice(struct task *task, choose_fn *choose)
{
	const struct config *config = task->config;

	return (struct entry_filter){ .choose = choose,
				      .context = task,
				      .turn = config->tree.shared ? config->job_index : 0,
				      .turns = config->tree.shared ? (unsigned)config->jobs : 1,
				      .sharers = (unsigned)config->jobs };
}

uint64_t task_seed(const struct task *task)
{
	uint64_t state = task->config->tree.seed;

	return random_next(&state) ^ task->config->job_index;
}
