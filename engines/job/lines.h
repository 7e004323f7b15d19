/* A command's operations: its lines in $FIOTREE_DONE, or else the command as a whole. */
#ifndef ENGINES_JOB_LINES_H
#define ENGINES_JOB_LINES_H

#include "engines/job/job.h"

/*
 * Takes up to `most` operations that were seen together, first waiting for more if `waits` and
 * there are none. Returns how many. Each took `job->lines.latency_ns`.
 */
uint64_t lines_take(struct job *job, uint64_t most, bool waits);
/* Why the latency of single lines cannot be told; empty if it can. */
struct side_note lines_doubt(const struct job *job);

#endif
