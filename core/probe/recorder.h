/* Hands over the records of all CPUs in order of time, from a thread. */
#ifndef CORE_PROBE_RECORDER_H
#define CORE_PROBE_RECORDER_H

#include <stdbool.h>

#include "core/probe/tracepoint.h"

struct recorder;

struct trace_record {
	uint64_t time_ns;
	uint32_t thread;
	bool is_fork; /* `parent` made `thread`; there are no fields */
	uint32_t parent;
	char fields[224]; /* as tracepoint_field() places them */
};

typedef void trace_record_fn(void *context, const struct trace_record *record);

/* `events` must record, and outlive the recorder. NULL on failure. */
struct recorder *recorder_start(const struct event_set *events, trace_record_fn *take,
				void *context, struct fault *fault);
/* Reads what is left, and frees the recorder. False if a ring was ever full. Accepts NULL. */
bool recorder_finish(struct recorder *recorder);

#endif
