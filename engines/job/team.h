/* The jobs of one numjobs, which meet at fixed points. Works across fork() and threads. */
#ifndef ENGINES_JOB_TEAM_H
#define ENGINES_JOB_TEAM_H

#include <semaphore.h>
#include <stdatomic.h>

#include "core/workloads/workload.h"

enum meeting {
	MEET_FIRST_OPEN,
	MEET_ALL_OPEN,
	MEET_RAMP_DONE,
	MEET_START,
	MEET_WORK_DONE,
	MEET_SETTLED,
	MEETINGS
};

struct seat {
	/* What the job's directory was before any job ran. */
	dev_t device;
	bool was_mount_point;
	_Atomic uint64_t freed_bytes; /* by all the jobs that this one settles for */
};

struct team {
	unsigned jobs;
	atomic_bool failed;
	atomic_uint arrived[MEETINGS];
	sem_t gate[MEETINGS];
	bool tree_is_new;
	atomic_bool moved_bytes;
	_Atomic uint64_t *counters; /* for task.shared */
	struct seat seats[];
};

/* Made and seated before the jobs start; it lasts as long as fio. NULL on failure. */
struct team *team_new(unsigned jobs, struct fault *fault);
int team_seat(struct team *team, unsigned job, const char *directory, struct fault *fault);
/* The first job that works on the same filesystem as this one. */
unsigned team_first_beside(const struct team *team, unsigned job);
/* Waits for all the others. Fails if one of them failed, or on an interruption. */
int team_meet(struct team *team, enum meeting meeting, const struct interruption *interruption,
	      struct fault *fault);
/* Ends every wait. True for the first job that fails. */
bool team_fail(struct team *team);

#endif
