/* One run of fio, in the same terms whichever release wrote it. NAN is "not measured". */
#ifndef RESULTS_NORMALIZE_RUN_H
#define RESULTS_NORMALIZE_RUN_H

#include <stdbool.h>
#include <stdint.h>

#include "base/json.h"

/* A distribution as fio prints it. The tables die with the document, and may be NULL. */
struct latency {
	double count, mean_ns, min_ns, max_ns;
	struct json_object *percentiles, *bins;
	double unit_ns; /* of the percentiles */
};

/* How a group of jobs starts. fio's output often does not say. */
enum group_start {
	GROUP_START_UNKNOWN,
	GROUP_STONEWALL, /* when all earlier jobs have ended */
	GROUP_AT_ONCE,	 /* new_group */
};

/* One entry of fio's list of jobs, in one direction. */
struct job_record {
	const char *job;
	const char *direction; /* NULL for a job that did no I/O */
	const char *host;      /* NULL unless fio ran as a client */
	const char *failure;   /* NULL, or why its figures are void */
	size_t entry;	       /* its place in the list */
	double group, error;
	double total_ios, io_bytes, runtime_ms, iops, bytes_per_second;
	double lat_mean_ns, lat_p50_ns, lat_p99_ns, lat_p999_ns;
	double clat_mean_ns, clat_p50_ns, clat_p99_ns, clat_p999_ns;
	struct latency latency; /* of completion, or the total if only that has percentiles */
	struct latency sync;	/* of the job's fsyncs; in one of its directions only */
	double user_ns, system_ns, job_ms; /* of the whole entry, summed over its members */
	double start_ms;		   /* fio's job_start, which old releases lack */
	double offset_ms;		   /* a verify's reads start so long after the job */
	double settle_ns;
	enum group_start group_start;
	bool grouped;		/* by group_reporting */
	bool staggered;		/* group_reporting merged jobs that started at different times */
	bool total_percentiles; /* `latency` is the total */
	bool is_sum;		/* "mixed", beside the directions that it adds up */
	bool settled;		/* this job did the settle step itself */
	bool tree, command;	/* one of fiotree's engines; its command engine */
	bool made_up_bytes;
	bool unsteady; /* it was to run until a steady state, and ended without one */
	/* These die with the document, and may be NULL. */
	struct json_object *options, *global_options;
};

struct fio_run {
	struct json_object *document;
	const char *path; /* the keys above the document, if another tool wrapped it; or "" */
	uint64_t hash;
	const char *version;
	double timestamp_ms, elapsed_s;
	struct job_record *records;
	size_t count;
	size_t hidden_jobs; /* with stats=0 */
};

/* Does the document have fio's list of jobs? */
bool is_fio_document(struct json_object *document);
/* Fills in the run from run->document. Returns NULL, or why it cannot be trusted. */
const char *run_normalize(struct arena *arena, struct fio_run *run);
/* Is `next` a later --status-interval report of the same run? */
bool run_continues(const struct fio_run *run, const struct fio_run *next);
bool run_did_io(const struct fio_run *run);
/* Its records that have a direction, without the sums. */
const struct job_record **run_records(struct arena *arena, const struct fio_run *run,
				      size_t *count);
/* NAN unless fio printed this very percentile. */
double listed_percentile(const struct latency *latency, double percent);

/*
 * The time in which these records, in fio's order, were measured; NAN if fio's output cannot tell.
 * It leaves out fio's own pauses between one job and the next.
 */
double span_ms(const struct job_record *const *records, size_t count);

#endif
