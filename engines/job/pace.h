/*
 * The schedule of rate_iops. The job keeps it itself, since fio would also pace the settle step,
 * and does not tell when an entry was due.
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
/* Waits until now_ns() reaches that time. False if interrupted. */
bool wait_until(uint64_t until_ns, const struct interruption *interruption);

#endif
