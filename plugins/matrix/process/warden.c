#include "plugins/matrix/process/warden.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

struct warden_task {
	const struct child_task *task;
	int lifeline[2];
};

/* As a subreaper the warden inherits each orphan, so it only ever has to kill its children. */
static void kill_descendants(pid_t child)
{
	if (child > 0)
		kill(-child, SIGKILL);
	do {
		struct words children = { 0 };
		FILE *list = fopen("/proc/thread-self/children", "re");
		char line[4096];

		if (!list)
			return;
		if (fgets(line, sizeof(line), list))
			children = words_split(line, " \n");
		fclose(list);
		/* A long list is cut off, and half a number is someone else's process. */
		for (size_t i = 0; i < children.count && i < 256; i++) {
			pid_t pid = (pid_t)strtol(children.item[i], NULL, 10);

			if (pid > 0 && waitpid(pid, NULL, WNOHANG) == 0)
				kill(pid, SIGKILL);
		}
	} while (wait(NULL) > 0);
}

/* The child's exit status, or -1 when the lifeline was closed or the time was up first. */
static int wait_for_child(pid_t child, int lifeline, int signals, int milliseconds)
{
	struct pollfd events[] = { { lifeline, POLLIN, 0 }, { signals, POLLIN, 0 } };
	struct signalfd_siginfo signal;
	int status;
	pid_t ended;

	for (;;) {
		while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
			if (ended == child)
				return exit_status(status);
		if (poll(events, 2, milliseconds) <= 0 || events[0].revents ||
		    read(signals, &signal, sizeof(signal)) < 0)
			return -1;
	}
}

static _Noreturn void be_child(const struct child_task *task)
{
	sigset_t none;

	sigemptyset(&none);
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	signal(SIGHUP, SIG_DFL);
	signal(SIGPIPE, SIG_DFL);
	if (setpgid(0, 0) || prctl(PR_SET_PDEATHSIG, SIGKILL) ||
	    sigprocmask(SIG_SETMASK, &none, NULL))
		_exit(CANNOT_START);
	_exit(task->body(task->context));
}

static _Noreturn void be_warden(const struct warden_task *watch)
{
	sigset_t all, child_ended;
	int signals, status;
	pid_t child;

	sigfillset(&all);
	sigemptyset(&child_ended);
	sigaddset(&child_ended, SIGCHLD);
	if (close(watch->lifeline[1]) || setsid() < 0 || sigprocmask(SIG_BLOCK, &all, NULL) ||
	    prctl(PR_SET_CHILD_SUBREAPER, 1) || prctl(PR_SET_NAME, "fiotree-warden"))
		_exit(CANNOT_START);
	signals = signalfd(-1, &child_ended, SFD_CLOEXEC);
	child = signals < 0 ? -1 : fork();
	if (child < 0)
		_exit(CANNOT_START);
	if (!child)
		be_child(watch->task);
	status = wait_for_child(child, watch->lifeline[0], signals, -1);
	if (status < 0 && watch->task->grace_seconds && !kill(child, SIGTERM))
		wait_for_child(child, -1, signals, watch->task->grace_seconds * 1000);
	/* When the first process of a PID namespace exits, the kernel ends the rest. */
	if (getpid() != 1 && (status < 0 || watch->task->descendants != DESCENDANTS_SPARED))
		kill_descendants(status < 0 ? child : 0);
	_exit(status < 0 ? KILLED + SIGKILL : status);
}

/* Forks the first process of a new PID namespace, or a plain child where that is not allowed. */
static pid_t fork_confined(void)
{
	int home = open("/proc/self/ns/pid", O_RDONLY | O_CLOEXEC);
	/* Without the right to come back, no later child could start. */
	bool has_left = home >= 0 && !setns(home, CLONE_NEWPID) && !unshare(CLONE_NEWPID);
	pid_t pid = fork();

	if (pid && has_left && setns(home, CLONE_NEWPID)) {
		perror("fiotree-run: cannot leave a PID namespace");
		exit(1);
	}
	if (home >= 0)
		close(home);
	return pid;
}

pid_t warden_start(const struct child_task *task, int *lifeline)
{
	struct warden_task watch = { .task = task };
	pid_t pid;
	int error;

	if (pipe2(watch.lifeline, O_CLOEXEC))
		return -1;
	fflush(NULL);
	pid = task->descendants == DESCENDANTS_CONFINED ? fork_confined() : fork();
	if (!pid)
		be_warden(&watch);
	error = errno;
	close(watch.lifeline[0]);
	if (pid < 0)
		close(watch.lifeline[1]);
	*lifeline = watch.lifeline[1];
	errno = error;
	return pid;
}
