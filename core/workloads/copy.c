/* What `cp -a` does, but always with real reads and writes: never a reflink. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/changes/reserved.h"
#include "core/workloads/workload.h"

static int open_sibling(struct task *task, const struct source_options *reading)
{
	struct root from;

	if (!root_open(&from, task->directory, task->config->directory, task->from_name, ROOT_ANY,
		       task->fault))
		task->source = folder_source_open(from.fd, from.label, reading, task->fault);
	root_close(&from);
	return task->source ? 0 : -1;
}

static bool holds(const char *outer, const char *inner)
{
	char *above = realpath(outer, NULL), *below = realpath(inner, NULL);
	size_t length = above && above[1] ? strlen(above) : 0;
	bool result = above && below && !strncmp(above, below, length) &&
		      (!below[length] || below[length] == '/');

	free(above);
	free(below);
	return result;
}

static int open_elsewhere(struct task *task, const char *path, const struct source_options *reading)
{
	int folder;

	if (holds(path, task->config->directory))
		return fault_set(task->fault, EINVAL, "cannot copy %s into itself (directory=%s)",
				 path, task->config->directory);
	folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder < 0)
		return fault_errno(task->fault, "cannot open the folder %s to copy it", path);
	task->source = folder_source_open(folder, path, reading, task->fault);
	close(folder);
	return task->source ? 0 : -1;
}

static int open_copy(struct task *task)
{
	const char *path = task->config->tree.source;
	struct source_options reading;
	struct writer_options writing;

	if (task_options(task, KEEP_AS_TAR, &reading, &writing))
		return -1;
	reading.order = ORDER_INODE;
	if (task->from_name ? open_sibling(task, &reading) : open_elsewhere(task, path, &reading))
		return -1;
	if (task_open_root(task, ROOT_NEW) || folder_source_avoid(task->source, task->root.fd) ||
	    reserved_inherit(&task->root, task->from_name))
		return -1;
	return task_open_writer(task, &writing, KEEP_KINDS);
}

static void check_copy(const struct config *config, struct fault *fault)
{
	if (!config->tree.from && !config->tree.source)
		config_refuse(fault, "copy needs tree_from or tree_source");
}

static void describe_copy(const struct config *config, struct effects *effects)
{
	effects->fate = TREE_WRITTEN;
	effects->from = config->tree.from;
	effects->folder = config->tree.from ? NULL : config->tree.source;
}

const struct workload workload_copy = {
	.name = "copy",
	.direction = DIRECTION_WRITE,
	.check = check_copy,
	.describe = describe_copy,
	.open = open_copy,
	.more = transfer_more,
	.perform = transfer_entry,
};
