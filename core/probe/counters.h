/* The kernel's running totals for a volume's devices. */
#ifndef CORE_PROBE_COUNTERS_H
#define CORE_PROBE_COUNTERS_H

#include "core/probe/members.h"

enum counter {
	COUNT_WRITES,
	COUNT_WRITE_BYTES,
	COUNT_FLUSHES,
	COUNT_READS,
	COUNT_READ_BYTES,
	COUNT_DISCARDS,
	COUNTERS
};

struct counters {
	uint64_t value[COUNTERS];
	bool missing[COUNTERS]; /* one of the devices does not keep it */
};

/* The key in the side file. */
const char *counter_name(enum counter counter);

/* Each returns 0 or -1. */
int counters_read(const struct members *members, struct counters *counters, struct fault *fault);
/* Turns an earlier reading into the growth since then. */
int counters_since(const struct members *members, struct counters *counters, struct fault *fault);

#endif
