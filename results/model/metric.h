/* Everything that can be compared. */
#ifndef RESULTS_MODEL_METRIC_H
#define RESULTS_MODEL_METRIC_H

#include <stdbool.h>

#include "base/call_kinds.h"
#include "base/text.h"

/* The order means nothing: what a metric is like stands in its row of the table. */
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
	METRIC_DAEMON_CPU,
	METRIC_DRIVE_TIME,
	METRIC_LATENCY,
	METRIC_P50,
	METRIC_P99,
	METRIC_P999,
	METRIC_DUE_LATENCY,
	METRIC_DUE_P99,
	METRIC_DUE_MAX,
	METRIC_SYNC_LATENCY,
	METRIC_SYNC_P99,
	METRIC_FSYNCS,
	METRIC_FSYNC_SHARE,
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

enum metric_trait {
	METRIC_GROWS = 1,    /* twice the work costs twice as much, unlike a rate or a latency */
	METRIC_TIMED = 2,    /* it follows the machine's speed, unlike drive-time or a count */
	METRIC_IS_SPAN = 4,  /* it says nothing when `runtime` ends the job */
	METRIC_OF_CLOCK = 8, /* plain fio output gives it from whole milliseconds */
	METRIC_OF_IOS = 16,  /* it counts or times single I/Os, so unlike jobs have none together */
	METRIC_OF_CALL = 32, /* the time in one kind of system call */
};

/* How the side files of several jobs give one figure. */
enum over_jobs {
	JOBS_SUM,
	JOBS_MAX,
	JOBS_RATIO,    /* the sum of the key, over the sum of the base */
	JOBS_MEAN,     /* weighted by the base */
	JOBS_POOL,     /* the key holds bins, and the figure is a percentile of them all */
	JOBS_ONLY_ONE, /* unknown if several jobs have it, as medians do not combine */
};

enum over_hosts {
	HOSTS_AS_JOBS,
	HOSTS_SLOWEST, /* the figure of the host that took longest */
	HOSTS_APART,   /* hosts may share what it counts, so only each host has a figure */
};

/* Where a metric stands in a side file. Paths are "group.key". */
struct side_figure {
	const char *key; /* NULL if the metric is worked out from others */
	enum over_jobs over_jobs;
	enum over_hosts over_hosts;
	const char *base;
	const char *command_key; /* stands in for the key in the side file of a command */
	const char *notes[2];	 /* where the file says why it has no figure */
	double percentile;	 /* for JOBS_POOL */
};

struct metric {
	const char *name;  /* for --metric */
	const char *title; /* "total time", "device writes" */
	enum unit unit;
	unsigned int traits;
	struct side_figure side;
	const char *aliases; /* other names, with spaces between */
	bool higher_is_better;
	bool of_sync;	   /* the latency is that of fsync and fdatasync */
	double percentile; /* of a latency that fio measures: 99.9 for p99.9; else 0 */
};

extern struct metric metrics[METRIC_SLOTS];

/*
 * METRIC_COUNT if there is none of that name. Only percentiles that were looked up before the
 * inputs are read have values.
 */
enum metric_id metric_find(const char *name);

static inline bool metric_grows_with_work(enum metric_id id)
{
	return metrics[id].traits & METRIC_GROWS;
}

static inline bool metric_is_timed(enum metric_id id)
{
	return metrics[id].traits & METRIC_TIMED;
}

static inline bool metric_is_call(enum metric_id id)
{
	return metrics[id].traits & METRIC_OF_CALL;
}

#endif
