/* What a run wrote beside its JSON: fio's logs, and side files. */
#ifndef RESULTS_READ_LOGS_H
#define RESULTS_READ_LOGS_H

#include "results/read/read.h"

/* Where to look for the files that a run wrote beside its JSON. */
struct companions {
	struct reader *reader;
	struct arena *scratch;
	const char *json_path;
	const char *stem; /* that fiotree-run put before their names, with its dot; or "" */
	const struct fio_run *run;
};

/* By its name, such as job_iops.1.log. */
bool is_fio_log(const char *path);
/* The path of the file that an option names, if it lies beside the JSON or below it; or NULL. */
const char *find_companion(const struct companions *files, const char *name);

/*
 * Gives the series' last repeat the timelines from the logs of these records. Returns the latency
 * figures that the logs give; its METRIC_IOS is set if they come from every single I/O.
 */
struct observation read_logs(const struct companions *files, struct series *series,
			     const struct job_record *const *records, size_t count);
/*
 * Also gives that repeat the percentiles that fio did not print. Returns whether exact ones
 * replaced an upper bound over several jobs.
 */
bool add_logs(const struct companions *files, struct series *series,
	      const struct job_record *const *records, size_t count);
/* Names the jobs that were to reach a steady state, and did not. */
void warn_of_unsteady_jobs(struct reader *reader, const struct fio_run *run);
/* Names the logs that did not add up. Call it when all runs are read. */
void warn_of_unused_logs(struct reader *reader);

/* Logs that came without fio's JSON. Those of one label, folder and prefix are one run. */
struct lone_log {
	const char *path;
	const char *subfolder; /* below the input */
	uint32_t run;
};

void read_lone_logs(struct reader *reader, const struct lone_log *logs, size_t count);

/* Marks a file as accounted for, so that it is not named as passed over. */
void claim_file(struct reader *reader, const char *path);
bool is_claimed(const struct reader *reader, const char *path);

/* Side files, apart from the figures that are compared: see combine_jobs(). */

/* Keeps what the series lacks of curves, operations and seeks, and the reasons for nulls. */
void keep_side_details(struct dataset *data, struct series *series,
		       struct json_object *const *sides, size_t count);
/* The same for plain fio output, from the side files that this record's job wrote beside it. */
void read_side_shapes(const struct companions *files, struct series *series,
		      const struct job_record *record);

#endif
