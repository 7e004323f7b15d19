#include "core/workloads/remove.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/workloads/workload.h"

static int run_whole(const struct workload *workload, const char *directory, const char *name,
		     const char *source, unsigned *not_kept, struct fault *fault)
{
	struct config config;
	struct task task = { .config = &config, .tree_name = name, .fault = fault };
	int more;

	config_init(&config, workload);
	config.tree.source = source;
	config.directory = directory;
	task.directory = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (task.directory < 0)
		return fault_errno(fault, "cannot open %s", directory);
	more = task_open(&task, workload) ? -1 : workload->more(&task);
	while (more > 0)
		more = workload->perform(&task) < 0 ? -1 : workload->more(&task);
	if (not_kept)
		*not_kept |= task.not_kept;
	task_close(&task, workload);
	close(task.directory);
	return more;
}

int tree_remove(const char *directory, const char *name, struct fault *fault)
{
	return run_whole(&workload_delete, directory, name, NULL, NULL, fault);
}

int tree_create(const char *directory, const char *name, const char *source, struct fault *fault)
{
	return run_whole(&workload_extract, directory, name, source, NULL, fault);
}

int task_prepare_tree(struct task *task)
{
	const struct config *config = task->config;
	struct stat status;

	if (!config->tree.prepare ||
	    !fstatat(task->directory, task->tree_name, &status, AT_SYMLINK_NOFOLLOW))
		return 0;
	task->has_probed = true;
	return run_whole(&workload_extract, config->directory, task->tree_name,
			 config->tree.prepare, &task->not_kept, task->fault);
}
