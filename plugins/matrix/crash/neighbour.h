/*
 * A process that appends to a file of its own and fsyncs it, at random moments. Each time, a
 * journalling filesystem commits what the program under test has half done, as its timer or any
 * other program could make it do. A short run on a filesystem of its own never meets such a commit.
 */
#ifndef PLUGINS_MATRIX_CRASH_NEIGHBOUR_H
#define PLUGINS_MATRIX_CRASH_NEIGHBOUR_H

#include <stdint.h>
#include <sys/types.h>

#include "base/fault.h"

struct neighbour {
	pid_t warden;
	int lifeline;
};

int neighbour_start(struct neighbour *neighbour, const char *folder, uint64_t seed,
		    struct fault *fault);
/* Returns once it has closed its file, and fails if it had stopped by itself. */
int neighbour_stop(struct neighbour *neighbour, struct fault *fault);

#endif
