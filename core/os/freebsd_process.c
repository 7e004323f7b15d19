/* The processes and watches of os.h on FreeBSD. */
#include <fcntl.h>
#include <signal.h>
#include <sys/types.h>

#include <sys/event.h>
#include <sys/procctl.h>
#include <sys/rtprio.h>
#include <sys/wait.h>

#include "core/os/os.h"
#include "core/os/portable.h"

int os_die_with_parent(void)
{
	return procctl(P_PID, 0, PROC_PDEATHSIG_CTL, &(int){ SIGKILL });
}

static int watch_for(struct kevent event)
{
	const int watch = kqueue();

	if (watch >= 0 &&
	    (fcntl(watch, F_SETFD, FD_CLOEXEC) || kevent(watch, &event, 1, NULL, 0, NULL)))
		return close_and_fail(watch, errno);
	return watch;
}

int os_watch_child(pid_t child)
{
	return watch_for((struct kevent){ .ident = (uintptr_t)child,
					  .filter = EVFILT_PROC,
					  .flags = EV_ADD,
					  .fflags = NOTE_EXIT });
}

int os_watch_writes(int fd, UNUSED const char *path)
{
	return watch_for((struct kevent){ .ident = (uintptr_t)fd,
					  .filter = EVFILT_VNODE,
					  .flags = EV_ADD | EV_CLEAR,
					  .fflags = NOTE_WRITE });
}

int os_clear_watch(int watch)
{
	struct kevent event;

	return kevent(watch, NULL, 0, &event, 1, &(struct timespec){ 0 }) < 0 ? -1 : 0;
}

/* Without the privilege this fails, and lines of a busy command are only seen later. */
void os_prefer_thread(bool is_preferred)
{
	static _Thread_local struct rtprio before;
	static _Thread_local bool was_raised;

	if (is_preferred && !was_raised)
		was_raised = !rtprio_thread(RTP_LOOKUP, 0, &before) &&
			     before.type == RTP_PRIO_NORMAL &&
			     !rtprio_thread(RTP_SET, 0,
					    &(struct rtprio){ RTP_PRIO_REALTIME, RTP_PRIO_MAX });
	else if (!is_preferred && was_raised)
		was_raised = rtprio_thread(RTP_SET, 0, &before) != 0;
}

/* EBUSY means that it does so already. */
int os_adopt_orphans(void)
{
	return procctl(P_PID, getpid(), PROC_REAP_ACQUIRE, NULL) && errno != EBUSY ? -1 : 0;
}

unsigned os_end_children(void)
{
	struct procctl_reaper_kill request = { .rk_sig = SIGKILL };
	pid_t ended;

	while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
		continue;
	if (ended < 0 || procctl(P_PID, getpid(), PROC_REAP_KILL, &request))
		return 0;
	/* One that could not be killed would never be collected. */
	while (request.rk_fpid < 0 && (waitpid(-1, NULL, 0) > 0 || errno == EINTR))
		continue;
	return request.rk_killed;
}

const bool os_times_threads = true;
