/* Everything that can be compared. */
#ifndef RESULTS_MODEL_METRIC_H
#define RESULTS_MODEL_METRIC_H

#include <stdbool.h>

#include "base/call_kinds.h"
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
	METRIC_ON_CPU,
	METRIC_WAITING,
	METRIC_DRIVE_TIME,
	METRIC_LATENCY,
	METRIC_P50,
	METRIC_P99,
	METRIC_P999,
	METRIC_SYNC_LATENCY,
	METRIC_SYNC_P99,
	METRIC_IOS,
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
	METRIC_JOURNAL_COMMITS,
	METRIC_FAST_COMMITS,
	METRIC_LOG_FORCES,
	METRIC_TRANSACTION_COMMITS,
	METRIC_RECLAIM,
	METRIC_SPACE_USED,
	METRIC_SPACE_PER_BYTE,
	/* Time by kind of call: METRIC_FIRST_CALL to METRIC_LAST_CALL, titled with the kind. */
	METRIC_FIRST_CALL,
	METRIC_LAST_CALL = METRIC_FIRST_CALL + CALL_KINDS - 1,
	METRIC_COUNT,
	/* Other percentiles, such as p95 or sync-p99.9, get their id from metric_find(). */
	METRIC_FIRST_ASKED,
	METRIC_SLOTS = METRIC_FIRST_ASKED + 16,
};

struct metric {
	const char *name;  /* for --metric */
	const char *title; /* "total time", "device writes" */
	enum unit unit;
	bool higher_is_better;
	bool of_sync; /* the latency is that of fsync and fdatasync */
	/* Its place in a side file, "group.key"; NULL if it is worked out from others. */
	const char *side_key;
	const char *aliases; /* other names, with spaces between */
	double percentile;   /* 99.9 for p99.9; 0 if it is none */
};

extern struct metric metrics[METRIC_SLOTS];

/*
 * METRIC_COUNT if there is none of that name. Only percentiles that were looked up before the
 * inputs are read have values.
 */
enum metric_id metric_find(const char *name);
/* Does twice the work make it twice as large? True of times and counts; not of rates or latency. */
bool metric_grows_with_work(enum metric_id id);
/* Does it follow the machine's speed? True of times, rates and latency; not of drive-time. */
bool metric_is_timed(enum metric_id id);
bool metric_is_call(enum metric_id id);

#endif
