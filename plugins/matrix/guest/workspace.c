#include "plugins/matrix/guest/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "core/tree/erase.h"

#define NAME_PREFIX "fiotree-guest."
/* A workspace gets this file once it is locked, so one that has it and no lock is abandoned. */
#define CLAIM_FILE "claimed"

static char workspace[PATH_MAX];
static pid_t remover;
static int lifeline;

static const char *temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/var/tmp";
}

static void remove_now(void)
{
	close(lifeline);
	waitpid(remover, NULL, 0);
}

/* Waits for its input to close, as it does when the runner dies. */
static _Noreturn void be_remover(int input)
{
	char byte;

	if (setsid() < 0 || dup2(input, STDIN_FILENO) < 0)
		_exit(1);
	closefrom(STDIN_FILENO + 1);
	while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
		;
	_exit(folder_erase(workspace, &(struct fault){ 0 }) != 0);
}

static int start_remover(struct fault *fault)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return fault_errno(fault, "cannot make a pipe");
	remover = fork();
	if (!remover)
		be_remover(ends[0]);
	if (remover < 0 || atexit(remove_now))
		fault_errno(fault, "cannot arrange to remove %s", workspace);
	close(ends[0]);
	lifeline = ends[1];
	return fault->code ? -1 : 0;
}

static int make_workspace(struct fault *fault)
{
	char *path = pool_printf("%s/" NAME_PREFIX "XXXXXX", temporary_folder());
	int lock;

	if (!mkdtemp(path) || !realpath(path, workspace))
		return fault_errno(fault, "cannot make a folder in %s (TMPDIR names another)",
				   temporary_folder());
	if (start_remover(fault))
		return -1;
	lock = open(workspace, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (lock < 0 || flock(lock, LOCK_SH))
		return fault_errno(fault, "cannot lock %s", workspace);
	return file_write(path_from(workspace, CLAIM_FILE), "", fault);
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

void workspaces_remove_abandoned(void)
{
	const struct words names = folder_list(temporary_folder(), NAME_PREFIX "??????");

	for (size_t i = 0; i < names.count; i++) {
		const char *path = path_from(temporary_folder(), names.item[i]);
		const int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
		struct stat status;

		if (folder < 0)
			continue;
		/* What cannot be removed now harms no run, and the next one tries again. */
		if (!fstat(folder, &status) && status.st_uid == geteuid() &&
		    !faccessat(folder, CLAIM_FILE, F_OK, 0) && !flock(folder, LOCK_EX | LOCK_NB))
			folder_erase(path, &(struct fault){ 0 });
		close(folder);
	}
}
