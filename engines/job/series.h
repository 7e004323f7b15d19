/* Rate and latency over a job's time, in a fixed number of slots that widen as the job goes on. */
#ifndef ENGINES_JOB_SERIES_H
#define ENGINES_JOB_SERIES_H

#include <stdint.h>

#define SERIES_SLOTS 256

struct json_object;

struct series_slot {
	uint64_t count, bytes, total_ns, max_ns;
};

/* Zeroed is empty. */
struct interval_series {
	unsigned doublings, used;
	struct series_slot slots[SERIES_SLOTS];
};

/* Books entries that ended `at_ns` after the job's start. */
void series_add(struct interval_series *series, uint64_t at_ns, struct series_slot entries);
/* The side file's `series`; NULL if it is empty. */
struct json_object *series_json(const struct interval_series *series);

#endif
