/* What `tar cf - | cat >/dev/null` does; with tree_data=none, what `find -ls` does. */
#include "core/workloads/workload.h"

static int open_read(struct task *task)
{
	struct source_options reading;
	struct writer_options unused;

	if (task_options(task, 0, &reading, &unused) || task_open_root(task, ROOT_ANY))
		return -1;
	/* A tree that was written with synthetic content is read like any other. */
	if (reading.data == DATA_SYNTHETIC)
		reading.data = DATA_REAL;
	task->source = folder_source_open(task->root.fd, task->root.label, &reading, task->fault);
	return task->source ? 0 : -1;
}

static int restart_read(struct task *task)
{
	return folder_source_rewind(task->source);
}

static int more_to_read(struct task *task)
{
	return source_more(task->source);
}

static int read_entry(struct task *task)
{
	struct entry entry;
	struct chunk chunk;
	int more;

	if (source_next(task->source, &entry) <= 0)
		return -1;
	while ((more = source_read(task->source, SIZE_MAX, &chunk)) > 0)
		task->bytes += chunk.bytes ? chunk.size : 0;
	return more ? -1 : (int)entry.type;
}

static void describe_read(const struct config *config, struct effects *effects)
{
	(void)config;
	effects->fate = TREE_UNTOUCHED;
	effects->needs_tree = true;
}

const struct workload workload_read = {
	.name = "read",
	.direction = DIRECTION_READ,
	.can_share = true,
	.describe = describe_read,
	.open = open_read,
	.more = more_to_read,
	.perform = read_entry,
	.restart = restart_read,
};
