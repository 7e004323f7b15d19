#include "plugins/matrix/target/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/process/family.h"
#include "plugins/matrix/process/warden.h"

#define GRACE_SECONDS 3

struct keeper_task {
	keeper_handler *handle;
	void *context;
	struct keeper_state *state;
	int requests, replies;
	pid_t other;
};

/* These belong to the keeper's own process. */
static struct family servers;
static uint64_t ended_cpu_ns;

static uint64_t ns_of(struct timeval time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

bool keeper_has_daemons(void)
{
	struct rusage usage;
	pid_t ended;

	while ((ended = wait4(-1, NULL, WNOHANG, &usage)) > 0)
		ended_cpu_ns += ns_of(usage.ru_utime) + ns_of(usage.ru_stime);
	return !ended;
}

void keeper_find_servers(void)
{
	const struct family all = family_of(getpid());

	servers = (struct family){ .member = all.member };
	for (size_t i = 0; i < all.count; i++)
		if (process_has_open(all.member[i], "/dev/fuse"))
			servers.member[servers.count++] = all.member[i];
}

static bool has_servers(void)
{
	if (!keeper_has_daemons())
		return false;
	for (size_t i = 0; i < servers.count; i++)
		if (!kill(servers.member[i], 0))
			return true;
	return false;
}

/* This is on the clock, so a child's end wakes it at once, and a grandchild's within 1 ms. */
static bool outlasts(bool (*is_running)(void), double seconds)
{
	const struct timespec tick = { .tv_nsec = 1000000 };
	const uint64_t start = now_ns();
	sigset_t child_ended, old;

	sigemptyset(&child_ended);
	sigaddset(&child_ended, SIGCHLD);
	if (sigprocmask(SIG_BLOCK, &child_ended, &old))
		return true;
	while (is_running() && (double)(now_ns() - start) / 1e9 < seconds)
		sigtimedwait(&child_ended, NULL, &tick);
	sigprocmask(SIG_SETMASK, &old, NULL);
	return is_running();
}

int keeper_end_daemons(double timeout, struct fault *fault)
{
	struct family others;

	/* A FUSE daemon may write its last after the unmount has returned. */
	if (outlasts(has_servers, timeout))
		return fault_set(fault, ETIMEDOUT,
				 "the FUSE daemon still runs %g s after the unmount; "
				 "an unmount_command can stop it",
				 timeout);
	others = family_of(getpid());
	for (size_t i = 0; i < others.count; i++)
		if (kill(others.member[i], SIGTERM) && errno != ESRCH)
			return fault_errno(fault, "cannot stop a daemon of the filesystem");
	if (outlasts(keeper_has_daemons, timeout))
		return fault_set(fault, ETIMEDOUT,
				 "a daemon of the filesystem still runs %g s after SIGTERM",
				 timeout);
	return 0;
}

/* The other keeper's family begins with that keeper, which sleeps. */
static void note_daemons(const struct keeper_task *task)
{
	const bool has_own = keeper_has_daemons();
	const struct family own = has_own ? family_of(getpid()) : (struct family){ 0 };
	const struct family other = task->other ? family_of(task->other) : (struct family){ 0 };
	struct keeper_state *state = task->state;

	state->has_daemons |= has_own || other.count > 1;
	state->last_cpu_ns = ended_cpu_ns + family_cpu_ns(&own) + family_cpu_ns(&other);
	if (!state->requests++)
		state->first_cpu_ns = state->last_cpu_ns;
}

static int keep(void *context)
{
	const struct keeper_task *task = context;
	struct keeper_message message = { 0 };

	if (prctl(PR_SET_CHILD_SUBREAPER, 1) || prctl(PR_SET_NAME, "fiotree-keeper") ||
	    catch_interrupts(&message.fault))
		return 1;
	/* The runner's own Ctrl-C must not keep the clean-up from mounting. */
	interrupted = 0;
	while (!interrupted && read(task->requests, &message, sizeof(message)) == sizeof(message)) {
		task->state->is_busy = true;
		message.status = task->handle(task->context, &message);
		note_daemons(task);
		task->state->is_busy = false;
		if (write(task->replies, &message, sizeof(message)) < 0)
			break;
	}
	/* The runner has ended. A pool that stays imported would keep its devices for good. */
	message = (struct keeper_message){ .request = KEEPER_UNMOUNT };
	interrupted = 0;
	return task->handle(task->context, &message) != 0;
}

int keeper_start(struct keeper *keeper, keeper_handler *handle, void *context,
		 const struct keeper *other, struct keeper_question *question, struct fault *fault)
{
	struct keeper_task task = { .handle = handle, .context = context, .other = other->warden };
	const struct child_task child = { keep, &task, DESCENDANTS_KILLED, GRACE_SECONDS };
	int requests[2], replies[2];

	if (!keeper->state)
		keeper->state = mmap(NULL, sizeof(*keeper->state), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	must(keeper->state == MAP_FAILED ? NULL : keeper->state);
	*keeper->state = (struct keeper_state){ 0 };
	if (pipe2(requests, O_CLOEXEC) || pipe2(replies, O_CLOEXEC))
		return fault_errno(fault, "cannot make a pipe");
	task.state = keeper->state;
	task.requests = requests[0];
	task.replies = replies[1];
	keeper->requests = requests[1];
	keeper->replies = replies[0];
	keeper->warden = warden_start(&child, &keeper->lifeline);
	if (keeper->warden < 0)
		fault_errno(fault, "cannot start the filesystem's keeper");
	close(task.requests);
	close(task.replies);
	if (keeper->warden < 0)
		return -1;
	snprintf(keeper->link.requests, sizeof(keeper->link.requests), "%s",
		 path_of_descriptor(keeper->requests));
	snprintf(keeper->link.replies, sizeof(keeper->link.replies), "%s",
		 path_of_descriptor(keeper->replies));
	return keeper_ask(&keeper->link, question, fault);
}

void keeper_stop(struct keeper *keeper)
{
	if (keeper->warden > 0)
		warden_stop(keeper->warden, keeper->lifeline);
	if (keeper->warden) {
		close(keeper->requests);
		close(keeper->replies);
	}
	if (keeper->state)
		munmap(keeper->state, sizeof(*keeper->state));
	*keeper = (struct keeper){ 0 };
}
