/* What the parts of the result folder's reader share. */
#ifndef RESULTS_READ_FOLDER_H
#define RESULTS_READ_FOLDER_H

#include "results/read/logs.h"

/* One phase of one sample. */
struct phase_source {
	struct reader *reader;
	struct arena *scratch;
	const char *folder;	   /* the sample's */
	struct json_object *phase; /* its entry in sample.json */
	struct json_object *cell;  /* its entry in the manifest */
	struct series *series;
	double repeat;
	struct json_object *reference; /* the sample's */
	const char *failure; /* of the sample; its files are then read only for --samples */
};

/* Adds the phase to its series as a repeat, or as a failure. */
void read_phase(struct phase_source *source);

/* Adds the order of the jobs from the phase's job file, since fio does not list a bare stonewall.
 */
void apply_job_file(const struct phase_source *source, const struct fio_run *run);
/* Gives the phase its identity, and each job a series if they are unlike or `apart` is set. */
void add_phase_jobs(const struct phase_source *source, const struct fio_run *run,
		    struct json_object *side, bool apart);
/* Adds a repeat to a series of the phase, with the sample's round and reference. */
void add_to_round(const struct phase_source *source, struct series *series,
		  struct observation *repeat);
/* "ext4 sync"; "" without axes. */
const char *cell_words(struct arena *arena, const struct dataset *data, const struct point *cell);
/* Where the phase's logs lie. */
struct companions phase_companions(const struct phase_source *source, const struct fio_run *run);

#endif
