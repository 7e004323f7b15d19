#include "plugins/matrix/guest/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

static char workspace[PATH_MAX];
static pid_t remover;
static int lifeline;

static void remove_now(void)
{
	close(lifeline);
	waitpid(remover, NULL, 0);
}

/* In a session of its own, a shell waits for its input to close, as it does when the runner dies.
 */
static int start_remover(struct fault *fault)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return fault_errno(fault, "cannot make a pipe");
	remover = fork();
	if (!remover) {
		if (setsid() >= 0 && dup2(ends[0], 0) >= 0)
			execl("/bin/sh", "sh", "-c",
			      "exec >/dev/null 2>&1; read -r _; rm -rf --one-file-system \"$0\"",
			      workspace, NULL);
		_exit(1);
	}
	if (remover < 0 || atexit(remove_now))
		fault_errno(fault, "cannot arrange to remove %s", workspace);
	close(ends[0]);
	lifeline = ends[1];
	return fault->code ? -1 : 0;
}

static int make_workspace(struct fault *fault)
{
	const char *parent = getenv("TMPDIR");
	char *path;

	parent = parent && *parent ? parent : "/var/tmp";
	path = pool_printf("%s/fiotree-guest.XXXXXX", parent);
	if (!mkdtemp(path) || !realpath(path, workspace))
		return fault_errno(fault, "cannot make a folder in %s (TMPDIR names another)",
				   parent);
	return start_remover(fault);
}

const char *workspace_folder(const char *name, struct fault *fault)
{
	const char *path;

	if (!*workspace && make_workspace(fault))
		return NULL;
	path = path_from(workspace, name);
	if (!mkdir(path, 0700) || errno == EEXIST)
		return path;
	fault_errno(fault, "cannot make %s", path);
	return NULL;
}
