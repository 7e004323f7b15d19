/*
 * The pauses of rate_iops and thinktime. The job makes them itself: fio would also pause before the
 * settle step, does not tell when an entry was due, and in 3.33 can hang after thinktime_spin.
 */
#ifndef ENGINES_JOB_PACE_H
#define ENGINES_JOB_PACE_H

#include "core/workloads/workload.h"

struct pace {
	const struct config *config;
	uint64_t start_ns, random;
	double turns; /* the next entry is due this many mean intervals after the start */
};

/* The first entry is due at `start_ns`. */
void pace_start(struct pace *pace, const struct config *config, uint64_t start_ns);
uint64_t pace_due_ns(const struct pace *pace);
void pace_advance(struct pace *pace);
/* The pause after that many entries, but not past `limit_ns`. False if interrupted. */
bool pace_pause(const struct pace *pace, uint64_t entries, uint64_t limit_ns,
		const struct interruption *interruption);
/* Waits until now_ns() reaches that time. False if interrupted. */
bool wait_until(uint64_t until_ns, const struct interruption *interruption);

#endif
