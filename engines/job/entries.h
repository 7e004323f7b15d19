/* A job's entries, pass after pass, and what is counted of them. */
#ifndef ENGINES_JOB_ENTRIES_H
#define ENGINES_JOB_ENTRIES_H

#include "engines/job/job.h"

/* Runs entries for ramp_time, and counts none of them. */
int entries_ramp(struct job *job);
/* Zeroes the counts, and touches their memory. */
void entries_reset(struct job *job);
/* Returns false if there was no entry after all, or on failure. */
bool entries_do_one(struct job *job, uint64_t *bytes);
/*
 * After the first entry: does up to `most` more, for about `longest_ns`, with one clock reading
 * each, and returns how many. Their latencies are in nanoseconds. Adds to `bytes`.
 */
size_t entries_do_burst(struct job *job, uint64_t *latencies, size_t most, uint64_t longest_ns,
			uint64_t *bytes);
/* Ends the work, unless it has ended. `option` says what cut it short; NULL if nothing did. */
void entries_end(struct job *job, const char *option);
/* Ends the work if `runtime` is over. */
bool entries_have_ended(struct job *job);

#endif
