/*
 * Shortens fio's start, which takes longer than many jobs do. fio spends 130 ms on calibrating and
 * testing the CPU's clock, and sleeps for 100 ms between forking the jobs and letting them run.
 * This reaches into fio and changes the clock of all its jobs, so only fiotree-run asks for it.
 */
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "core/os/os.h"
#include "engines/adapter/adapter.h"

#define CALIBRATION_US 1000
#define FIRST_PAUSE_US 200
#define LONGEST_PAUSE_US 50000

static bool is_quick_start;
static sigjmp_buf after_calibration;
static _Thread_local volatile sig_atomic_t is_calibrating;

static void leave_calibration(int number)
{
	(void)number;
	if (is_calibrating)
		siglongjmp(after_calibration, 1);
}

/*
 * Makes fio use clock_gettime(), as the side file does, unless `clocksource` says otherwise.
 * fio_clock_init() calibrates the CPU's clock even then. It first notes that it has run, and then
 * only spins, so a timer can end it. If the timer comes too early, fio calibrates as usual.
 */
void skip_cpu_clock(void)
{
	const struct sigaction action = { .sa_handler = leave_calibration };
	const struct itimerval soon = { .it_value.tv_usec = CALIBRATION_US };
	struct sigaction before;
	struct timespec unused;

	/* A fio that a command starts must not inherit the variable. */
	is_quick_start |= getenv(QUICK_START_VARIABLE) && !unsetenv(QUICK_START_VARIABLE);
	if (!is_quick_start || fio_clock_source_set || fio_clock_source != CS_CGETTIME)
		return;
	fio_clock_source_set = 1;
	/* The first call may enter the dynamic linker, which a jump must not leave. */
	if (fio_get_mono_time(&unused) || sigaction(SIGALRM, &action, &before))
		return;
	if (!sigsetjmp(after_calibration, 1)) {
		is_calibrating = true;
		if (!setitimer(ITIMER_REAL, &soon, NULL))
			fio_clock_init();
	}
	is_calibrating = false;
	if (!setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL))
		sigaction(SIGALRM, &before, NULL);
}

static void interrupt_sleep(int number)
{
	(void)number;
}

/* Clones are made from the last index down. A job with another uid cannot signal fio. */
static bool wakes_fio(const struct thread_data *td, unsigned jobs)
{
	return is_quick_start && os_signals_threads && td->subjob_number == (jobs > 1) &&
	       !td->o.use_thread && td->o.uid == -1U;
}

/* The job then runs on to init(), and waits there. */
void release_job_early(struct thread_data *td, unsigned jobs)
{
	const struct sigaction action = { .sa_handler = interrupt_sleep, .sa_flags = SA_RESTART };

	if (wakes_fio(td, jobs) && !sigaction(SIGURG, &action, NULL))
		fio_sem_up(td->sem);
}

/*
 * The signal must reach fio's first thread alone: its helper thread, which writes logs, ends when
 * it is interrupted. Should the signal fail, fio only sleeps its full time.
 */
void await_start(struct thread_data *td)
{
	const volatile int *state = &td->runstate;

	for (unsigned pause = FIRST_PAUSE_US; *state == TD_INITIALIZED && !td->terminate;) {
		os_signal_first_thread(getppid(), SIGURG);
		usleep(pause);
		if (pause < LONGEST_PAUSE_US)
			pause *= 2;
	}
}
