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

struct device_counters {
	uint64_t value[COUNTERS];
	bool missing[COUNTERS];
	size_t sources; /* how many `stat` files were added up */
	bool is_switched_off;
};

struct counters {
	struct device_counters start[VOLUME_MAX_DEVICES];
	/* Set by counters_since(). */
	uint64_t value[COUNTERS];
	bool missing[COUNTERS]; /* one of the devices does not keep it */
};

/* The key in the side file. */
const char *counter_name(enum counter counter);

/* Each returns 0 or -1. */
int counters_read(const struct members *members, struct counters *counters, struct fault *fault);
/* The growth since counters_read(), over all devices. */
int counters_since(const struct members *members, struct counters *counters, struct fault *fault);

#endif
