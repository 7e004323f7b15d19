/* One run of fio, in the same terms whichever release wrote it. NAN is "not measured". */
#ifndef RESULTS_NORMALIZE_RUN_H
#define RESULTS_NORMALIZE_RUN_H

#include <stdbool.h>
#include <stdint.h>

#include "base/json.h"

/* One job in one direction. */
struct record {
	const char *job;
	const char *direction; /* NULL for a job that did no I/O */
	const char *host;      /* NULL unless fio ran as a client */
	const char *failure;   /* NULL, or why its figures are void */
	double group, error;
	double total_ios, io_bytes, runtime_ms, iops, bytes_per_second;
	double lat_mean_ns, clat_mean_ns, clat_p50_ns, clat_p99_ns, clat_p999_ns;
	double user_ns, system_ns; /* of the whole job */
	double settle_ns;
	bool settled; /* this job did the settle step itself */
	bool first_of_job;
	bool tree, command; /* one of fiotree's engines; its command engine */
	bool made_up_bytes;
	double percentile_unit_ns;
	/* These die with the document, and may be NULL. */
	struct json_object *options, *global_options, *percentiles, *bins;
};

struct run {
	struct json_object *document;
	uint64_t hash;
	const char *version;
	double timestamp_ms, elapsed_s;
	struct record *records;
	size_t count;
};

/* Does the document have fio's list of jobs? */
bool is_fio_document(struct json_object *document);
/* Fills in the run from run->document. Returns NULL, or why it cannot be trusted. */
const char *run_normalize(struct arena *arena, struct run *run);
/* Is `next` a later --status-interval report of the same run? */
bool run_continues(const struct run *run, const struct run *next);
/* The time on fio's clocks: groups follow one another, and the jobs of one run together. */
double run_span_ms(const struct run *run);
bool run_did_io(const struct run *run);
/* Its I/Os; for releases that do not count them, its bytes. */
double record_weight(const struct record *record);
/* NULL if it was not set. */
const char *record_option(const struct record *record, const char *name);

#endif
