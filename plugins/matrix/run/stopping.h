/* When a run ends: after its repeats, when `until` has decided, or with its budget. */
#ifndef PLUGINS_MATRIX_RUN_STOPPING_H
#define PLUGINS_MATRIX_RUN_STOPPING_H

#include "plugins/matrix/run/run.h"

/* Times are in seconds of the monotonic clock. */
struct stopping {
	double deadline; /* INFINITY without a budget */
	double next_look;
	double look_seconds; /* that the last look at the report took */
};

double seconds_now(void);
struct stopping stopping_start(const struct plan *plan);
/*
 * 1 if the round should be run; 0 if the run ends before it, and the user has been told why; or -1.
 * `round_seconds` is how long it is likely to take, or 0 for the first of this invocation.
 */
int stopping_allows(struct stopping *stopping, const struct run *run, unsigned int round,
		    double round_seconds, struct fault *fault);

#endif
