#include "plugins/matrix/process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "plugins/matrix/process/warden.h"

#define OUTPUT_KEPT (4 << 20)
#define COMPLAINT_LINES 4
/* A process that is stuck in the kernel cannot be killed; the run goes on without it. */
#define KILL_PATIENCE 10

volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
	interrupted = number;
}

int catch_interrupts(struct fault *fault)
{
	struct sigaction action = { .sa_handler = note_interrupt }, hangup;

	if (sigaction(SIGINT, &action, NULL) || sigaction(SIGTERM, &action, NULL) ||
	    sigaction(SIGHUP, NULL, &hangup) ||
	    (hangup.sa_handler != SIG_IGN && sigaction(SIGHUP, &action, NULL)) ||
	    signal(SIGPIPE, SIG_IGN) == SIG_ERR)
		return fault_errno(fault, "cannot catch signals");
	return 0;
}

/* The exit status, or -ETIMEDOUT, -EINTR or another negative errno. */
static int wait_at_most(pid_t pid, double seconds, bool may_interrupt)
{
	const struct timespec tick = { .tv_sec = 1 };
	const uint64_t start = now_ns();
	sigset_t child_ended, old;
	int status, result = -ETIMEDOUT;

	sigemptyset(&child_ended);
	sigaddset(&child_ended, SIGCHLD);
	if (sigprocmask(SIG_BLOCK, &child_ended, &old))
		return -errno;
	while (seconds <= 0 || (double)(now_ns() - start) / 1e9 < seconds) {
		pid_t ended = waitpid(pid, &status, WNOHANG);

		if (ended > 0)
			result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
		else if (ended < 0)
			result = -errno;
		else if (interrupted && may_interrupt)
			result = -EINTR;
		if (result != -ETIMEDOUT)
			break;
		sigtimedwait(&child_ended, NULL, &tick);
	}
	sigprocmask(SIG_SETMASK, &old, NULL);
	return result;
}

/* The exit status, or -1. */
static int supervise(const struct child_task *task, const char *label, double timeout,
		     bool is_clean_up, struct fault *fault)
{
	int lifeline, status;
	pid_t warden;

	if (interrupted && !is_clean_up)
		return fault_set(fault, EINTR, "interrupted");
	warden = warden_start(task, &lifeline);
	if (warden < 0)
		return fault_errno(fault, "cannot start %s", label);
	status = wait_at_most(warden, timeout, !is_clean_up);
	close(lifeline);
	if (status >= 0)
		return status;
	wait_at_most(warden, KILL_PATIENCE, false);
	if (status == -ETIMEDOUT)
		return fault_set(fault, ETIMEDOUT, "%s timed out after %g s", label, timeout);
	return fault_set(fault, -status, "%s: %s", label, strerror(-status));
}

struct execution {
	const struct command *command;
	int out, err;
};

static int execute(void *context)
{
	const struct execution *execution = context;
	const struct command *command = execution->command;
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	if (nothing < 0 || dup2(nothing, 0) < 0 || dup2(execution->out, 1) < 0 ||
	    dup2(execution->err, 2) < 0 || (command->folder && chdir(command->folder)))
		return 126;
	for (size_t i = 0; i < command->environment.count; i++)
		if (putenv((char *)command->environment.item[i]))
			return 126;
	execvp(command->argv.item[0], (char *const *)command->argv.item);
	dprintf(2, "cannot run %s: %s\n", command->argv.item[0], strerror(errno));
	return 127;
}

static char *take_output(int fd)
{
	off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
	size_t kept = size < 0 ? 0 : size < OUTPUT_KEPT ? (size_t)size : OUTPUT_KEPT;
	char *text = pool_alloc(kept + 1);

	if (kept && pread(fd, text, kept, size - (off_t)kept) < 0)
		*text = '\0';
	if (fd >= 0)
		close(fd);
	return text;
}

/* Several jobs write to it at once, and only O_APPEND keeps them from overwriting each other. */
static int new_output(void)
{
	int fd = memfd_create("output", MFD_CLOEXEC);

	if (fd >= 0 && fcntl(fd, F_SETFL, O_APPEND)) {
		close(fd);
		return -1;
	}
	return fd;
}

const char *command_complaint(const struct command *command)
{
	struct words lines = words_split(*command->err ? command->err : command->out, "\r\n");
	struct words last = { 0 };
	size_t end = 0;

	/* The cause comes before a usage text. */
	while (end < lines.count && (!end || strncasecmp(lines.item[end], "usage", 5) != 0))
		end++;
	for (size_t i = end > COMPLAINT_LINES ? end - COMPLAINT_LINES : 0; i < end; i++)
		words_add(&last, lines.item[i]);
	return words_join(&last, "; ");
}

int command_run(struct command *command, struct fault *fault)
{
	struct execution execution = { command, new_output(), new_output() };
	const struct child_task task = { execute, &execution, command->descendants };
	const char *label = command->label ? command->label : command->argv.item[0], *complaint;
	int status;

	if (execution.out < 0 || execution.err < 0)
		status = fault_errno(fault, "cannot start %s", label);
	else
		status = supervise(&task, label, command->timeout, command->is_clean_up, fault);
	command->status = status;
	command->out = take_output(execution.out);
	command->err = take_output(execution.err);
	if (status <= 0)
		return status;
	complaint = command_complaint(command);
	return fault_set(fault, EIO, "%s failed with status %d%s%s", label, status,
			 *complaint ? ": " : "", complaint);
}

struct reply {
	const struct call *call;
	int result;
	struct fault fault;
	char context[];
};

static int call_and_reply(void *context)
{
	struct reply *reply = context;

	reply->result = reply->call->function(reply->call->context, &reply->fault);
	memcpy(reply->context, reply->call->context, reply->call->size);
	return 0;
}

int call_in_child(const struct call *call, struct fault *fault)
{
	const size_t size = sizeof(struct reply) + call->size;
	struct reply *reply =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	const struct child_task task = { call_and_reply, reply, DESCENDANTS_SPARED };
	int result;

	if (reply == MAP_FAILED)
		return fault_errno(fault, "cannot start %s", call->label);
	reply->call = call;
	result = supervise(&task, call->label, call->timeout, call->is_clean_up, fault);
	if (result > 0) {
		result = fault_set(fault, EIO, "%s ended with status %d", call->label, result);
	} else if (!result) {
		memcpy(call->context, reply->context, call->size);
		result = reply->result;
		if (reply->fault.code && !fault->code)
			*fault = reply->fault;
	}
	munmap(reply, size);
	return result;
}

static bool is_program(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

const char *program_find(const char *name)
{
	const char *path = getenv("PATH");
	struct words folders = words_split(
		pool_printf("%s:/usr/local/sbin:/usr/sbin:/sbin", path ? path : ""), ":");

	if (strchr(name, '/'))
		return is_program(name) ? name : NULL;
	for (size_t i = 0; i < folders.count; i++) {
		const char *candidate = pool_printf("%s/%s", folders.item[i], name);

		if (is_program(candidate))
			return candidate;
	}
	return NULL;
}
