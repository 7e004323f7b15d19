/* What `tar xpf` does. */
#include "core/workloads/workload.h"

static int open_extract(struct task *task)
{
	struct source_options reading;
	struct writer_options writing;

	if (task_options(task, KEEP_AS_TAR, &reading, &writing))
		return -1;
	/* The source comes first, so that a bad one leaves nothing on the target. */
	task->source = source_open_with(config_source(task->config), &reading, task->fault);
	if (!task->source || task_open_root(task, ROOT_NEW))
		return -1;
	return task_open_writer(task, &writing, KEEP_KINDS);
}

static void describe_extract(const struct config *config, struct effects *effects)
{
	effects->fate = TREE_WRITTEN;
	effects->source = config_source(config);
	effects->takes_source = true;
}

const struct workload workload_extract = {
	.name = "extract",
	.direction = DIRECTION_WRITE,
	.describe = describe_extract,
	.open = open_extract,
	.more = transfer_more,
	.perform = transfer_entry,
};
