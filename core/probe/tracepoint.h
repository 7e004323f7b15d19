/*
 * The kernel's tracepoints, through perf_event_open(2). All state hangs on descriptors, so none
 * outlives the process.
 */
#ifndef CORE_PROBE_TRACEPOINT_H
#define CORE_PROBE_TRACEPOINT_H

#include <stddef.h>
#include <stdint.h>

#include "base/fault.h"

struct tracepoint {
	uint64_t id;
	char format[4096]; /* the kernel's description of its records */
};

/* One event for each online CPU. */
struct event_set {
	int *fds;
	size_t count;
};

enum event_mode {
	EVENTS_COUNT,
	EVENTS_RECORD, /* into a ring, for recorder.h */
	EVENTS_RECORD_WITH_FORKS
};

/* Where a field such as " dev;" is in a record; 0 if it is missing or smaller than `size`. */
size_t tracepoint_field(const struct tracepoint *tracepoint, const char *field, size_t size);

/* Each of these returns 0 or -1. The name is a path such as "block/block_rq_issue". */
int tracepoint_find(struct tracepoint *tracepoint, const char *name, struct fault *fault);
/*
 * `filter` is in the kernel's filter language, or NULL. The set starts disabled; close it even
 * after a failure.
 */
int events_open(struct event_set *set, const struct tracepoint *tracepoint, const char *filter,
		enum event_mode mode, struct fault *fault);
/* Sends the records of `set` to the rings of `owner`, which must be mapped. */
int events_share_rings(const struct event_set *set, const struct event_set *owner,
		       struct fault *fault);
/* Counts from zero. */
int events_start(const struct event_set *set, struct fault *fault);
int events_stop(const struct event_set *set, uint64_t *total, struct fault *fault);
void events_close(struct event_set *set);

#endif
