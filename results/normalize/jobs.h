/* Sorts the records of a run by job. */
#ifndef RESULTS_NORMALIZE_JOBS_H
#define RESULTS_NORMALIZE_JOBS_H

#include "results/normalize/options.h"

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
