/*
 * The block:block_rq_issue tracepoint, through perf_event_open(2). All state hangs on descriptors,
 * so none outlives the process.
 */
#ifndef CORE_PROBE_TRACEPOINT_H
#define CORE_PROBE_TRACEPOINT_H

#include "core/probe/members.h"

/* Where the running kernel puts each field in a record. */
struct tracepoint {
	uint64_t id;
	size_t dev_offset;
	size_t sector_offset;
	size_t sectors_offset;
	size_t flags_offset;
};

/* One event for each online CPU. */
struct event_set {
	int *fds;
	size_t count;
};

enum event_mode {
	EVENTS_COUNT,
	EVENTS_RECORD /* a CLOCK_MONOTONIC time and the raw record, into a ring */
};

/* Each function returns 0 or -1. */
int tracepoint_find(struct tracepoint *tracepoint, struct fault *fault);

/*
 * Selects the requests to `volume` that move at least one sector and meet `condition`, which is in
 * the kernel's filter language. The set starts disabled; close it even after a failure.
 */
int events_open(struct event_set *set, const struct tracepoint *tracepoint,
		const struct members *members, const char *condition, enum event_mode mode,
		struct fault *fault);
/* Counts from zero. */
int events_start(const struct event_set *set, struct fault *fault);
int events_stop(const struct event_set *set, uint64_t *total, struct fault *fault);
void events_close(struct event_set *set);

/* A device number as the records hold it. */
uint32_t kernel_device_number(dev_t device);

#endif
