/* The records of a run are sorted by job, and jobs that ran together make one observation. */
#ifndef RESULTS_NORMALIZE_COMBINE_H
#define RESULTS_NORMALIZE_COMBINE_H

#include "results/model/dataset.h"
#include "results/normalize/options.h"

/* What fio and the side files say of the jobs. Either list may be empty. */
struct job_set {
	const struct job_record *const *records; /* each has a direction */
	size_t count;
	struct json_object *const *sides;
	size_t side_count;
	bool has_hidden_jobs; /* the device counts their writes, and fio does not */
	const struct observation *slowest_host; /* NULL unless the jobs ran on several hosts */
};

/* A figure of the side files wins over fio's. The metric table says how each one combines. */
struct observation combine_jobs(const struct job_set *jobs);
/* From fio's figures alone. */
struct observation combine_records(const struct job_record *const *records, size_t count);
/* Why the side file has no figure for the metric; or NULL. */
const char *side_note(struct json_object *side, enum metric_id id);
/* Can their I/Os be counted together? Not those of different engines or block sizes. */
bool have_like_ios(const struct job_record *const *records, size_t count);
/* Notes on the series what a reader must know about these records, and adds to its histogram. */
void describe_series(struct arena *arena, struct series *series,
		     const struct job_record *const *records, size_t count);

/* Percentiles do not average, so the distributions of several jobs are pooled. */

/* So many more I/Os are known to have taken no longer than this. */
struct latency_step {
	double ns, ios;
};

/* Starts as { arena }. */
struct distribution {
	struct arena *arena;
	struct latency_step *steps;
	size_t count;
	double ios;
	bool sorted;
};

/* So many I/Os took this long. */
void distribution_add(struct distribution *distribution, double ns, double ios);
/* Adds a side file's bins, [[ns, count], ...]. */
void distribution_add_pairs(struct distribution *distribution, struct json_object *bins);
/* NAN if it is empty. */
double distribution_percentile(struct distribution *distribution, double percent);

/* Sets every percentile in `values`, of the I/Os and of the fsyncs. */
void combine_percentiles(double *values, const struct job_record *const *records, size_t count);

/* The entries of one name, group and identity: the clones of numjobs, on every host. */
struct fio_job {
	const char *name; /* unique in the run */
	const char *failure;
	struct identity *identity;	   /* may be NULL */
	const struct job_record **records; /* those that have a direction, sums too */
	size_t count;
	double group;
};

struct fio_jobs {
	struct fio_job *items;
	size_t count;
};

/* `declared` is as for record_identity(). All of it dies with the run. */
struct fio_jobs group_jobs(struct arena *arena, const struct fio_run *run,
			   const struct sentences *declared);

#endif
