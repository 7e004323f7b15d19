/* Any command as one timed operation, run by `sh -c` inside the tree. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/workloads/workload.h"

#define TAR_VARIABLE "FIOTREE_TAR"
#define FROM_VARIABLE "FIOTREE_FROM"
#define POLL_MS 100

struct running_command {
	/*
	 * The keeper leads the command's process group and kills it when `lifeline` closes,
	 * so nothing of the command outlives the job, however that ends.
	 */
	pid_t keeper;
	int lifeline;
	int tar; /* becomes descriptor 3 */
	struct buffer from;
	char **environment;
	bool done;
};

/* -1 stands for no descriptor. */
struct launch {
	const char *script;
	char **environment;
	pid_t group; /* 0 for a new one */
	int folder, input, tar;
};

/* Its output would land in fio's JSON. */
static bool set_files(posix_spawn_file_actions_t *files, const struct launch *launch)
{
	if (launch->folder >= 0 && posix_spawn_file_actions_addfchdir_np(files, launch->folder))
		return false;
	if (launch->input >= 0
		    ? posix_spawn_file_actions_adddup2(files, launch->input, 0)
		    : posix_spawn_file_actions_addopen(files, 0, "/dev/null", O_RDONLY, 0))
		return false;
	if (launch->tar >= 0 && posix_spawn_file_actions_adddup2(files, launch->tar, 3))
		return false;
	return !posix_spawn_file_actions_addopen(files, 1, "/dev/null", O_WRONLY, 0);
}

/* The signals that fio ignores or blocks are not for it to inherit. */
static bool set_attributes(posix_spawnattr_t *attributes, pid_t group)
{
	const short flags = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
	sigset_t none, all;

	sigemptyset(&none);
	sigfillset(&all);
	return !posix_spawnattr_setflags(attributes, flags) &&
	       !posix_spawnattr_setpgroup(attributes, group) &&
	       !posix_spawnattr_setsigmask(attributes, &none) &&
	       !posix_spawnattr_setsigdefault(attributes, &all);
}

static int spawn_shell(pid_t *child, const struct launch *launch)
{
	char *const argv[] = { "sh", "-c", (char *)launch->script, NULL };
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;
	int error = ENOMEM;

	if (posix_spawn_file_actions_init(&files))
		return -1;
	if (!posix_spawnattr_init(&attributes)) {
		if (set_files(&files, launch) && set_attributes(&attributes, launch->group))
			error = posix_spawn(child, "/bin/sh", &files, &attributes, argv,
					    launch->environment);
		posix_spawnattr_destroy(&attributes);
	}
	posix_spawn_file_actions_destroy(&files);
	errno = error;
	return error ? -1 : 0;
}

static int start_keeper(struct running_command *self)
{
	struct launch launch = {
		.script = "read -r line; kill -9 0", .environment = environ, .folder = -1, .tar = -1
	};
	int ends[2], result;

	if (pipe2(ends, O_CLOEXEC))
		return -1;
	self->lifeline = ends[1];
	launch.input = ends[0];
	result = spawn_shell(&self->keeper, &launch);
	close(ends[0]);
	return result;
}

static int make_environment(const struct task *task, struct running_command *self)
{
	size_t count = 0;

	while (environ[count])
		count++;
	self->environment = calloc(count + 3, sizeof(*environ));
	if (!self->environment ||
	    (task->from_name &&
	     buffer_printf(&self->from, FROM_VARIABLE "=../%s", task->from_name)))
		return -1;
	memcpy(self->environment, environ, count * sizeof(*environ));
	if (self->tar >= 0)
		self->environment[count++] = TAR_VARIABLE "=/dev/fd/3";
	self->environment[count] = self->from.bytes;
	return 0;
}

static int make_tar(struct task *task, struct running_command *self)
{
	struct source_options reading;
	struct writer_options unused;

	if (task_options(task, 0, &reading, &unused))
		return -1;
	reading.calls = NULL;
	self->tar = source_to_tar(config_source(task->config), &reading, task->fault);
	return self->tar < 0 ? -1 : 0;
}

static int check_origin(struct task *task)
{
	struct root from;
	int result;

	result = root_open(&from, task->directory, task->config->directory, task->from_name,
			   ROOT_ANY, task->fault);
	root_close(&from);
	return result;
}

static bool mentions(const struct config *config, const char *variable)
{
	return config->tree.command && strstr(config->tree.command, variable);
}

static int open_command(struct task *task)
{
	struct running_command *self = task->state;

	self->lifeline = self->tar = -1;
	if ((mentions(task->config, TAR_VARIABLE) && make_tar(task, self)) ||
	    (mentions(task->config, FROM_VARIABLE) && check_origin(task)))
		return -1;
	if (task_prepare_tree(task) || task_open_root(task, ROOT_NEW_OR_OURS))
		return -1;
	if (make_environment(task, self) || os_adopt_orphans() || start_keeper(self))
		return fault_errno(task->fault, "cannot start a shell");
	return 0;
}

static int more_to_run(struct task *task)
{
	return !((struct running_command *)task->state)->done;
}

/* False if the command is still running. */
static bool await_end(struct task *task, pid_t child)
{
	int ended;

	while (!(ended = os_await_child(child, POLL_MS))) {
		if (task->interruption.is_wanted(task->interruption.context))
			fault_set(task->fault, EINTR, "interrupted while the command ran");
		if (task->fault->code || (task->deadline_ns && now_ns() >= task->deadline_ns))
			break;
	}
	if (ended < 0)
		fault_errno(task->fault, "cannot wait for the command");
	return ended > 0;
}

static pid_t collect(struct task *task, pid_t which, int *status)
{
	struct rusage usage;
	pid_t child = wait4(which, status, 0, &usage);

	if (child > 0) {
		task->child_user_ns += timeval_ns(usage.ru_utime);
		task->child_system_ns += timeval_ns(usage.ru_stime);
	}
	return child;
}

/* What it left in the background would write past the clock, and keep the target busy. */
static int end_command(struct task *task, struct running_command *self, pid_t child, int *status)
{
	if (kill(-self->keeper, SIGKILL) || kill(child, SIGKILL) ||
	    collect(task, child, status) < 0)
		return fault_errno(task->fault, "cannot end the command");
	while (collect(task, -self->keeper, NULL) > 0)
		continue;
	self->keeper = 0;
	/* Those that left the process group. In fio's own process they could be another job's. */
	if (!task->config->is_thread)
		os_end_children();
	root_restore_token(&task->root);
	return task->fault->code ? -1 : 0;
}

static int run_command(struct task *task)
{
	const char *script = task->config->tree.command;
	struct running_command *self = task->state;
	struct launch launch = { .script = script,
				 .environment = self->environment,
				 .group = self->keeper,
				 .folder = task->root.fd,
				 .input = -1,
				 .tar = self->tar };
	int status = 0;
	pid_t child;

	if (spawn_shell(&child, &launch))
		return fault_errno(task->fault, "cannot run '%s'", script);
	self->done = await_end(task, child);
	if (end_command(task, self, child, &status))
		return -1;
	if (!self->done)
		return NO_ENTRY;
	if (WIFSIGNALED(status))
		return fault_set(task->fault, EIO, "the command '%s' was killed by signal %d",
				 script, WTERMSIG(status));
	if (WEXITSTATUS(status))
		return fault_set(task->fault, EIO, "the command '%s' failed with exit status %d",
				 script, WEXITSTATUS(status));
	return ENTRY_FILE;
}

static void close_command(struct task *task)
{
	struct running_command *self = task->state;

	if (self->keeper > 0 && !kill(-self->keeper, SIGKILL))
		waitpid(self->keeper, NULL, 0);
	if (self->tar >= 0)
		close(self->tar);
	if (self->lifeline >= 0)
		close(self->lifeline);
	buffer_free(&self->from);
	free(self->environment);
}

static void check_command(const struct config *config, struct fault *fault)
{
	if (!config->tree.command || !*config->tree.command)
		config_refuse(fault, "the command engine needs tree_command");
	/* Unset, "$FIOTREE_FROM"/. would be the machine's root folder. */
	if (mentions(config, FROM_VARIABLE) && !config->tree.from)
		config_refuse(fault, "the command uses " FROM_VARIABLE ", which needs tree_from");
}

static void describe_command(const struct config *config, struct effects *effects)
{
	effects->fate = TREE_UNKNOWN;
	effects->prepared = config->tree.prepare;
	effects->takes_source = mentions(config, TAR_VARIABLE);
	effects->source = effects->takes_source ? config_source(config) : NULL;
	effects->from = mentions(config, FROM_VARIABLE) ? config->tree.from : NULL;
}

const struct workload workload_command = {
	.name = "command",
	.direction = DIRECTION_WRITE,
	.opaque = true,
	.can_share = true,
	.check = check_command,
	.describe = describe_command,
	.state_size = sizeof(struct running_command),
	.open = open_command,
	.more = more_to_run,
	.perform = run_command,
	.close = close_command,
};
