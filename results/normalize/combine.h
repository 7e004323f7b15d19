/* Jobs that ran together make one observation. */
#ifndef RESULTS_NORMALIZE_COMBINE_H
#define RESULTS_NORMALIZE_COMBINE_H

#include "results/model/dataset.h"
#include "results/normalize/run.h"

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

#endif
