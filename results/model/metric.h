/* Everything that can be compared. */
#ifndef RESULTS_MODEL_METRIC_H
#define RESULTS_MODEL_METRIC_H

#include <stdbool.h>

#include "base/text.h"

enum metric_id {
	METRIC_TOTAL,
	METRIC_WORK,
	METRIC_SETTLE,
	METRIC_IOPS,
	METRIC_ENTRY_RATE,
	METRIC_BANDWIDTH,
	METRIC_USER,
	METRIC_SYSTEM,
	METRIC_LATENCY,
	METRIC_P50,
	METRIC_P99,
	METRIC_P999,
	METRIC_ENTRIES,
	METRIC_BYTES,
	METRIC_WRITES,
	METRIC_WRITE_BYTES,
	METRIC_FLUSHES,
	METRIC_READS,
	METRIC_READ_BYTES,
	METRIC_DISCARDS,
	METRIC_AMPLIFICATION,
	METRIC_SYNC_WRITES,
	METRIC_ASYNC_WRITES,
	METRIC_METADATA_WRITES,
	METRIC_SEEKS,
	METRIC_BACKWARD_SEEKS,
	METRIC_SEEK_DISTANCE,
	METRIC_MEAN_SEEK_DISTANCE,
	METRIC_RECLAIM,
	METRIC_SPACE_USED,
	METRIC_SPACE_PER_BYTE,
	/* Time by kind of call: METRIC_FIRST_CALL to METRIC_LAST_CALL, titled with the kind. */
	METRIC_FIRST_CALL,
	METRIC_LAST_CALL = METRIC_FIRST_CALL + 12,
	METRIC_COUNT,
};

struct metric {
	const char *name;  /* for --metric */
	const char *title; /* "total time", "device writes" */
	enum unit unit;
	bool higher_is_better;
	/* Its place in a side file, "group.key"; NULL if it is worked out from others. */
	const char *side_key;
	const char *aliases; /* other names, with spaces between */
};

extern const struct metric metrics[METRIC_COUNT];

/* METRIC_COUNT if there is none of that name. */
enum metric_id metric_find(const char *name);

#endif
