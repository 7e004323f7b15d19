#include "core/workloads/command/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "core/os/os.h"

#define MOST_FIO_DESCRIPTORS 16
#define KEEPER_SCRIPT "read -r line; [ -z \"$1\" ] || rm -rf -- \"$1\"; kill -9 0"

struct launch {
	const char *script, *argument;
	char **environment;
	pid_t group; /* 0 for a new one */
	int folder;  /* -1 for the current one */
	int fds[4];  /* its first descriptors; -1 for /dev/null, or for no descriptor 3 */
};

static bool set_files(posix_spawn_file_actions_t *files, const struct launch *launch)
{
	if (launch->folder >= 0 && posix_spawn_file_actions_addfchdir_np(files, launch->folder))
		return false;
	for (int fd = 0; fd < 4; fd++)
		if (launch->fds[fd] >= 0
			    ? posix_spawn_file_actions_adddup2(files, launch->fds[fd], fd)
			    : fd < 3 && posix_spawn_file_actions_addopen(files, fd, "/dev/null",
									 O_RDWR, 0))
			return false;
	/* fio's own descriptors, such as that of its --output, stay open across an exec. */
	for (int fd = launch->fds[3] < 0 ? 3 : 4; fd < MOST_FIO_DESCRIPTORS; fd++)
		if (!fcntl(fd, F_GETFD) && posix_spawn_file_actions_addclose(files, fd))
			return false;
	return true;
}

/* The script must not inherit the signals that fio ignores or blocks. */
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

static int spawn(pid_t *child, const struct launch *launch)
{
	char *const argv[] = { "sh", "-c", (char *)launch->script, "sh", (char *)launch->argument,
			       NULL };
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

int shell_open(struct shell *shell, const char *litter)
{
	int output[2], lifeline[2], result;

	if (os_adopt_orphans() || pipe2(output, O_CLOEXEC))
		return -1;
	shell->output = output[0];
	shell->output_inlet = output[1];
	if (fcntl(shell->output, F_SETFL, O_NONBLOCK) || pipe2(lifeline, O_CLOEXEC))
		return -1;
	shell->lifeline = lifeline[1];
	result = spawn(&shell->keeper, &(struct launch){ .script = KEEPER_SCRIPT,
							 .argument = litter,
							 .environment = environ,
							 .folder = -1,
							 .fds = { lifeline[0], -1, -1, -1 } });
	close(lifeline[0]);
	return result;
}

int shell_start(struct shell *shell, const char *script, char **environment, int folder, int extra)
{
	const int output = shell->output_inlet;

	if (spawn(&shell->child, &(struct launch){ .script = script,
						   .environment = environment,
						   .group = shell->keeper,
						   .folder = folder,
						   .fds = { -1, output, output, extra } }))
		return -1;
	shell->watch = os_watch_child(shell->child);
	return 0;
}

int shell_has_ended(const struct shell *shell)
{
	siginfo_t ended = { 0 };

	if (waitid(P_PID, (id_t)shell->child, &ended, WEXITED | WNOHANG | WNOWAIT))
		return -1;
	return ended.si_pid != 0;
}

static pid_t collect(struct shell *shell, pid_t which, int *status)
{
	struct rusage usage;
	pid_t child;

	do
		child = wait4(which, status, 0, &usage);
	while (child < 0 && errno == EINTR);
	if (child > 0) {
		shell->user_ns += timeval_ns(usage.ru_utime);
		shell->system_ns += timeval_ns(usage.ru_stime);
	}
	return child;
}

int shell_stop(struct shell *shell, bool ends_strays)
{
	const pid_t keeper = shell->keeper, child = shell->child;
	int status;

	shell->keeper = shell->child = 0;
	if (!keeper)
		return 0;
	if (kill(-keeper, SIGKILL) ||
	    (child && (kill(child, SIGKILL) || collect(shell, child, &shell->status) < 0)))
		return -1;
	for (pid_t member; (member = collect(shell, -keeper, &status)) > 0;)
		shell->killed +=
			member != keeper && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
	if (ends_strays)
		shell->killed += os_end_children();
	return 0;
}

void shell_close(struct shell *shell)
{
	const int fds[] = { shell->lifeline, shell->output, shell->output_inlet, shell->watch };

	/* If this fails, closing the lifeline ends the group. */
	shell_stop(shell, false);
	for (size_t i = 0; i < sizeof(fds) / sizeof(*fds); i++)
		if (fds[i] >= 0)
			close(fds[i]);
	*shell = (struct shell)SHELL_CLOSED;
}
