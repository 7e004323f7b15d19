/* What `tar xpf` does. */
#include "core/workloads/workload.h"

static int open_extract(struct task *task)
{
	const char *spec = task->config->tree.source;
	struct source_options reading;
	struct writer_options writing;

	if (task_options(task, KEEP_AS_TAR, &reading, &writing))
		return -1;
	/* The source comes first, so that a bad one leaves nothing on the target. */
	task->source = source_open_with(spec ? spec : "gen:source", &reading, task->fault);
	if (!task->source || task_open_root(task, ROOT_NEW))
		return -1;
	return writer_init(&task->writer, &task->root, &task->source->top, &writing);
}

const struct workload workload_extract = {
	.name = "extract",
	.direction = DIRECTION_WRITE,
	.open = open_extract,
	.more = transfer_more,
	.perform = transfer_entry,
};
