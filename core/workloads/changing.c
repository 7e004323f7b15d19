#include "core/workloads/changing.h"

#include <fcntl.h>

#include "base/random.h"
#include "core/workloads/remove.h"

int task_open_prepared(struct task *task, enum root_mode mode)
{
	const struct config *config = task->config;
	struct stat status;

	if (config->tree.prepare &&
	    fstatat(task->directory, task->tree_name, &status, AT_SYMLINK_NOFOLLOW) &&
	    tree_create(config->directory, task->tree_name, config->tree.prepare, task->fault))
		return -1;
	return task_open_root(task, mode);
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
