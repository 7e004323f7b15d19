/*
 * tree_start_folder: makes the jobs of several fio servers start together. The folder is on a
 * filesystem that all share, and has an empty file for each host, with the name of its tree_host.
 * A host writes its state into its file, and in the end a time of day a little ahead. All start at
 * the latest of those times.
 */
#ifndef ENGINES_JOB_HOSTS_H
#define ENGINES_JOB_HOSTS_H

#include "engines/job/job.h"

/* Each does nothing but for job 0 with that option. */
int hosts_announce(struct job *job);
void hosts_announce_failure(struct job *job);
/* Waits until all hosts are ready. Sets `start_ns` to the agreed start, by now_ns(). */
int hosts_agree_on_start(struct job *job, uint64_t *start_ns);

#endif
