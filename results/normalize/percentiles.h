/* Percentiles do not average, so the distributions of several jobs are pooled. */
#ifndef RESULTS_NORMALIZE_PERCENTILES_H
#define RESULTS_NORMALIZE_PERCENTILES_H

#include "results/normalize/run.h"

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

#endif
