/* What a job's options say about its work. */
#ifndef RESULTS_NORMALIZE_OPTIONS_H
#define RESULTS_NORMALIZE_OPTIONS_H

#include "results/model/identity.h"
#include "results/normalize/run.h"

enum {
	MAX_JOBS = 4096 /* fio's own limit */
};

/* As it was written; NULL if it was not set. */
const char *record_option(const struct job_record *record, const char *name);
/* Is it set, and not to 0? */
bool record_has(const struct job_record *record, const char *name);
/* Its numjobs. */
double record_clones(const struct job_record *record);
/* A time such as ramp_time: 0 if it was not set, and NAN for a range. */
double record_time_ms(const struct job_record *record, const char *name);

/* fio's first name for an option that has two: "bs" for "blocksize". */
const char *option_name(const char *name);
/* The setting that a job has without the option. Its value is NULL where that is not known. */
struct work_option default_setting(struct arena *arena, const char *name);
struct work_option make_setting(struct arena *arena, const char *name, const char *value);
bool same_option(struct arena *arena, const struct job_record *one, const struct job_record *other,
		 const char *name);

/*
 * NULL if fio listed no options, as old releases do. Those named in `declared` count whatever they
 * are. The texts die with the document.
 */
struct identity *record_identity(struct arena *arena, const struct job_record *record,
				 const struct sentences *declared);

#endif
