/*
 * The process between the runner and each command. fio's jobs start sessions of their own and
 * outlive a killed fio, so something has to outlive the runner and end them.
 */
#ifndef PLUGINS_MATRIX_PROCESS_WARDEN_H
#define PLUGINS_MATRIX_PROCESS_WARDEN_H

#include <sys/types.h>

#include "plugins/matrix/process/process.h"

struct child_task {
	int (*body)(void *context); /* runs in the warden's child, and gives its exit status */
	void *context;
	enum descendants descendants;
	int grace_seconds; /* between SIGTERM and SIGKILL, when it is ended early */
};

/*
 * Returns the warden's PID, or -1 with errno. It exits with the body's status (128 + N after
 * signal N) once the descendants are gone. Closing `*lifeline`, as dying does, ends them early.
 */
pid_t warden_start(const struct child_task *task, int *lifeline);
/* Closes the lifeline, and waits a while for the warden. */
void warden_stop(pid_t warden, int lifeline);

#endif
