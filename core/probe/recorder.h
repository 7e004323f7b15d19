/* Feeds a volume's reads and writes to a `struct seeks` in order of issue, from a thread. */
#ifndef CORE_PROBE_RECORDER_H
#define CORE_PROBE_RECORDER_H

#include "core/probe/seeks.h"
#include "core/probe/tracepoint.h"

struct recorder;

/* `events` are in EVENTS_RECORD mode. All arguments must outlive the recorder. NULL on failure. */
struct recorder *recorder_start(const struct event_set *events, const struct tracepoint *tracepoint,
				const struct members *members, struct seeks *seeks,
				struct fault *fault);
/* Reads what is left in the rings, and frees the recorder. Accepts NULL. */
void recorder_finish(struct recorder *recorder);

#endif
