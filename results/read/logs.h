/* fio's logs of IOPS, bandwidth and latency over time. */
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

/* Gives the series timelines from the logs of these records, unless it has some. */
void read_logs(const struct companions *files, struct series *series,
	       const struct job_record *const *records, size_t count);
/* Logs that came without fio's JSON. Those of one label, folder and prefix are one run. */
struct lone_log {
	const char *path;
	uint32_t run;
};

void read_lone_logs(struct reader *reader, const struct lone_log *logs, size_t count);

/* Marks a file as accounted for, so that it is not named as passed over. */
void claim_file(struct reader *reader, const char *path);
bool is_claimed(const struct reader *reader, const char *path);

#endif
