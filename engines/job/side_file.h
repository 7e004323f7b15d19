/* The figures that fio's output has no place for; see docs/side-file.md. */
#ifndef ENGINES_JOB_SIDE_FILE_H
#define ENGINES_JOB_SIDE_FILE_H

#include "engines/job/job.h"

/* Empties all result files, so that an earlier run's figures cannot pass for this one's. */
int side_file_open(struct job *job);
void side_file_close(struct job *job);
/* Adds a reading of now_ns() to the file of tree_times. */
void times_add(struct job *job, uint64_t ns);
/* Completes the files. Returns the JSON on one line (free it); NULL if the job has no report. */
char *side_file_write(struct job *job);

#endif
