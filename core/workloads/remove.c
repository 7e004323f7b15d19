#include "core/workloads/remove.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/workloads/workload.h"

static int run_whole(const struct workload *workload, const char *directory, const char *name,
		     const char *source, struct fault *fault)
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
	task_close(&task, workload);
	close(task.directory);
	return more;
}

int tree_remove(const char *directory, const char *name, struct fault *fault)
{
	return run_whole(&workload_delete, directory, name, NULL, fault);
}

int tree_create(const char *directory, const char *name, const char *source, struct fault *fault)
{
	return run_whole(&workload_extract, directory, name, source, fault);
}
