/* The processes of os.h, with POSIX calls alone. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "core/os/os.h"

#define MILLISECOND 1000000

static void *watch_parent(void *parent)
{
	const struct timespec pause = { .tv_nsec = 100 * MILLISECOND };

	while (getppid() == *(pid_t *)parent)
		nanosleep(&pause, NULL);
	kill(getpid(), SIGKILL);
	return NULL;
}

int os_die_with_parent(void)
{
	static pid_t parent;
	pthread_t watcher;

	parent = getppid();
	errno = pthread_create(&watcher, NULL, watch_parent, &parent);
	return errno || pthread_detach(watcher) ? -1 : 0;
}

int os_watch_child(pid_t child)
{
	(void)child;
	errno = ENOTSUP;
	return -1;
}

void os_prefer_thread(bool is_preferred)
{
	(void)is_preferred;
}

/* Orphans go to init here, so there are never any to end. */
int os_adopt_orphans(void)
{
	return 0;
}

unsigned os_end_children(void)
{
	return 0;
}

const bool os_times_threads = false;
