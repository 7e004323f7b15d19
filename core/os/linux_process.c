#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "core/os/os.h"

int os_die_with_parent(void)
{
	return prctl(PR_SET_PDEATHSIG, SIGKILL);
}

const bool os_signals_threads = true;

int os_signal_first_thread(pid_t process, int number)
{
	return (int)syscall(SYS_tgkill, process, process, number);
}

int os_watch_child(pid_t child)
{
	return (int)syscall(SYS_pidfd_open, child, 0);
}

/* Without the privilege this fails, and lines of a busy command are only seen later. */
void os_prefer_thread(bool is_preferred)
{
	static _Thread_local bool was_raised;

	if (is_preferred ? sched_getscheduler(0) == SCHED_OTHER : was_raised)
		was_raised = !sched_setscheduler(0, is_preferred ? SCHED_FIFO : SCHED_OTHER,
						 &(struct sched_param){ is_preferred }) &&
			     is_preferred;
}

int os_adopt_orphans(void)
{
	return prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* /proc may be that of an outer PID namespace, as under fiotree-run. The innermost comes last. */
static pid_t own_number_of(long number_in_proc)
{
	char path[64], status[4096], *line;

	snprintf(path, sizeof(path), "/proc/%ld/status", number_in_proc);
	line = read_small_file(path, status, sizeof(status)) ? strstr(status, "\nNSpid:\t") : NULL;
	if (!line)
		return (pid_t)number_in_proc;
	*strchrnul(line + 1, '\n') = '\0';
	return (pid_t)strtol(strrchr(line, '\t'), NULL, 10);
}

/* waitpid() comes first: it proves that the number is a child's, in this PID namespace. */
static bool end_child(pid_t child, unsigned *killed)
{
	pid_t ended = child > 0 ? waitpid(child, NULL, WNOHANG) : -1;

	*killed += !ended;
	return ended > 0 || (!ended && !kill(child, SIGKILL) && waitpid(child, NULL, 0) > 0);
}

unsigned os_end_children(void)
{
	char numbers[4096], *end;
	unsigned killed = 0;
	bool any = true;

	while (any && read_small_file("/proc/thread-self/children", numbers, sizeof(numbers))) {
		any = false;
		for (char *at = numbers; *at; at = end + (*end != '\0'))
			any |= end_child(own_number_of(strtol(at, &end, 10)), &killed);
	}
	return killed;
}

const bool os_times_threads = true;
