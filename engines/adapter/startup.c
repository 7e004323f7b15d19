/*
 * Shortens fio's start. fio tests the CPU's clock for about 80 ms, and its first process sleeps for
 * 100 ms after it has forked the jobs, before it lets them run.
 */
#include <signal.h>

#include "engines/adapter/adapter.h"

#define FIRST_PAUSE_US 200
#define LONGEST_PAUSE_US 50000

/* As with clocksource=clock_gettime, which is also the clock of the side file. */
void skip_clock_test(void)
{
	fio_clock_source_set = 1;
}

static void interrupt_sleep(int number)
{
	(void)number;
}

/* Clones are made from the last index down. A job with another uid cannot signal fio. */
static bool wakes_fio(const struct thread_data *td, unsigned jobs)
{
	return td->subjob_number == (jobs > 1) && !td->o.use_thread && td->o.uid == -1U;
}

/* The job runs on to init(), and waits there. SIGCHLD also ends fio's sleep when a job exits. */
void release_job_early(struct thread_data *td, unsigned jobs)
{
	const struct sigaction action = { .sa_handler = interrupt_sleep, .sa_flags = SA_RESTART };

	if (wakes_fio(td, jobs) && !sigaction(SIGCHLD, &action, NULL))
		fio_sem_up(td->sem);
}

/* Should a signal fail, fio only sleeps its full time. */
void await_start(struct thread_data *td)
{
	const volatile int *state = &td->runstate;

	if (!td->o.use_thread)
		signal(SIGCHLD, SIG_DFL);
	for (unsigned pause = FIRST_PAUSE_US; *state == TD_INITIALIZED && !td->terminate;) {
		kill(getppid(), SIGCHLD);
		usleep(pause);
		if (pause < LONGEST_PAUSE_US)
			pause *= 2;
	}
}
