/* Feeds a volume's reads and writes to a `struct seeks` in order of issue, from a thread. */
#ifndef ENGINES_PROBE_RECORDER_H
#define ENGINES_PROBE_RECORDER_H

#include "engines/probe/seeks.h"
#include "engines/probe/tracepoint.h"

struct recorder;

/* `events` are in EVENTS_RECORD mode. All arguments must outlive the recorder. NULL on failure. */
struct recorder *recorder_start(const struct event_set *events, const struct tracepoint *tracepoint,
				const struct volume *volume, struct seeks *seeks,
				struct fault *fault);
/* Reads what is left in the rings, and frees the recorder. Accepts NULL. */
void recorder_finish(struct recorder *recorder);

#endif
