/*
 * Plain fio output is collected by what it measured. Once all of it is read, the options that vary
 * become axes, and each job gets its place in the dataset.
 */
#ifndef RESULTS_READ_SWEEP_H
#define RESULTS_READ_SWEEP_H

#include "results/normalize/combine.h"
#include "results/read/read.h"

struct setup_job {
	const char *name;
	const struct identity *identity; /* may be NULL */
	/* Their points have only a direction and a host. One without a direction did no I/O. */
	struct series **series;
	size_t series_count;
	struct point point; /* once it is placed */
};

/* The runs of one label and subfolder that have the same jobs with the same options. */
struct setup {
	uint32_t label;
	struct sentences path; /* its subfolders, with "" for one that only numbers repeats */
	struct setup_job *jobs;
	size_t job_count;
	size_t order;	    /* of reading */
	struct point point; /* the values that all its jobs have */
};

/* For the current label. Its jobs are in the order of `jobs`. */
struct setup *find_setup(struct reader *reader, const struct fio_jobs *jobs, const char *path);
struct series *setup_series(struct dataset *data, struct setup_job *job, uint32_t direction,
			    uint32_t host);
/* Equal for setups whose jobs agree in the settings that pass the test, whatever their names. */
uint64_t setup_hash(const struct setup *setup, setting_test *counts);

/* Gives a job the first label's name for it, where the names are all that differs. */
void match_job_names(struct reader *reader);
/* Moves the job's repeats to this point of the dataset, whose job axis is filled in here. */
void place_job(struct dataset *data, struct setup_job *job, struct point point);
/* Its runs without I/O fail in each direction that the other runs have, so this comes last. */
void place_idle_job(struct dataset *data, const struct setup_job *job);

void place_setups(struct reader *reader);

#endif
