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

int exit_status(int wait_status)
{
	return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : KILLED + WTERMSIG(wait_status);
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
			result = exit_status(status);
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

int child_wait(pid_t child)
{
	return wait_at_most(child, KILL_PATIENCE, false);
}

void warden_stop(pid_t warden, int lifeline)
{
	close(lifeline);
	child_wait(warden);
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
	if (status >= 0) {
		close(lifeline);
		return status;
	}
	warden_stop(warden, lifeline);
	if (status == -ETIMEDOUT)
		return fault_set(fault, ETIMEDOUT, "%s timed out after %g s", label, timeout);
	return fault_set(fault, -status, "%s: %s", label, strerror(-status));
}

static int execute(void *context)
{
	const struct running_program *execution = context;
	const struct command *command = execution->command;
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	if (nothing < 0 || dup2(nothing, 0) < 0 || dup2(execution->out, 1) < 0 ||
	    dup2(execution->err, 2) < 0 || (command->folder && chdir(command->folder)))
		return CANNOT_START;
	for (size_t i = 0; i < command->environment.count; i++)
		if (putenv((char *)command->environment.item[i]))
			return CANNOT_START;
	execvp(command->argv.item[0], (char *const *)command->argv.item);
	dprintf(2, "cannot run %s: %s\n", command->argv.item[0], strerror(errno));
	return NOT_INSTALLED;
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

static const char *label_of(const struct command *command)
{
	return command->label ? command->label : command->argv.item[0];
}

int command_open_outputs(const struct command *command, struct running_program *program,
			 struct fault *fault)
{
	*program = (struct running_program){ command, new_output(), new_output(), 0 };
	if (program->out < 0 || program->err < 0)
		return fault_errno(fault, "cannot start %s", label_of(command));
	return 0;
}

int command_judge(struct command *command, const struct running_program *program,
		  struct fault *fault)
{
	const char *complaint;

	command->out = take_output(program->out);
	command->err = take_output(program->err);
	if (command->status <= 0)
		return command->status;
	complaint = command_complaint(command);
	return fault_set(fault, EIO, "%s failed with status %d%s%s", label_of(command),
			 command->status, *complaint ? ": " : "", complaint);
}

int command_run(struct command *command, struct fault *fault)
{
	struct running_program program;
	/* On SIGTERM, the command engine still saves what its command has printed. */
	const struct child_task task = { execute, &program, command->descendants,
					 command->descendants == DESCENDANTS_KILLED };

	command->status = command_open_outputs(command, &program, fault)
				  ? -1
				  : supervise(&task, label_of(command), command->timeout,
					      command->is_clean_up, fault);
	return command_judge(command, &program, fault);
}

int command_start(const struct command *command, struct running_program *program,
		  struct fault *fault)
{
	if (command_open_outputs(command, program, fault))
		return -1;
	program->pid = fork();
	if (!program->pid)
		_exit(signal(SIGPIPE, SIG_DFL) == SIG_ERR ? CANNOT_START : execute(program));
	return program->pid < 0 ? fault_errno(fault, "cannot start %s", label_of(command)) : 0;
}

bool command_has_ended(struct command *command, struct running_program *program)
{
	int status;

	if (program->pid && waitpid(program->pid, &status, WNOHANG) > 0) {
		command->status = exit_status(status);
		program->pid = 0;
	}
	return !program->pid;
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
	const struct child_task task = { call_and_reply, reply, DESCENDANTS_SPARED, 0 };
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
	struct words folders = words_split(pool_printf("%s:" SYSTEM_PATH, path ? path : ""), ":");

	if (strchr(name, '/'))
		return is_program(name) ? name : NULL;
	for (size_t i = 0; i < folders.count; i++) {
		const char *candidate = pool_printf("%s/%s", folders.item[i], name);

		if (is_program(candidate))
			return candidate;
	}
	return NULL;
}
