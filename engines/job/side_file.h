/* The figures that fio's output has no place for; see docs/side-file.md. */
#ifndef ENGINES_JOB_SIDE_FILE_H
#define ENGINES_JOB_SIDE_FILE_H

#include "engines/job/job.h"

/* Empties the file at the start, so that an earlier run's figures cannot pass for this one's. */
int side_file_open(struct job *job);
int side_file_check_place(struct job *job);
/* Writes the file, if there is one. Returns the JSON on one line (free it), or NULL. */
char *side_file_write(struct job *job);

#endif
