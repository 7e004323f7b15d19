/* What a finished job has to say in words. Each adds lines to `text`; 0, or -1 with errno set. */
#ifndef ENGINES_JOB_SUMMARY_H
#define ENGINES_JOB_SUMMARY_H

#include "engines/job/job.h"

/* Work and settle time apart, and latency by kind of operation. */
int summary_of_figures(const struct job *job, struct buffer *text);
/* Whatever makes the figures mean less than they seem to. */
int summary_of_warnings(const struct job *job, struct buffer *text);

#endif
