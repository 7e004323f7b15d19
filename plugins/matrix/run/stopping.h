/* When a run ends: after its repeats, when `until` or `best` has decided, or with its budget. */
#ifndef PLUGINS_MATRIX_RUN_STOPPING_H
#define PLUGINS_MATRIX_RUN_STOPPING_H

#include "plugins/matrix/run/progress.h"

/* Times are in seconds of the monotonic clock. */
struct stopping {
	struct run *run;
	struct progress *progress;
	double next_look;
	double look_seconds; /* that the last look at the report took */
	size_t leader;	     /* under `best`, the cell that led at that look */
};

/*
 * 1 if the round should be run; 0 if the run ends before it, and the user has been told why; or -1.
 * Under `best`, it notes in the manifest which cells are dropped.
 */
int stopping_allows(struct stopping *stopping, unsigned int round, struct fault *fault);
/* Should the cell's next sample have its crash pass? */
bool stopping_wants_cuts(const struct stopping *stopping, size_t cell);

#endif
