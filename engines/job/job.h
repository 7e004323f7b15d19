/* One job from start to end: preparation, entries, the settle step. Knows nothing of fio. */
#ifndef ENGINES_JOB_JOB_H
#define ENGINES_JOB_JOB_H

#include "core/probe/probe.h"
#include "engines/job/space.h"
#include "engines/job/team.h"

enum job_step {
	JOB_ENTRY,
	JOB_SETTLE,
	JOB_DONE,
	JOB_FAILED
};

struct job {
	const struct workload *workload;
	struct config config;
	struct team *team;
	bool on_server;
	struct task task;
	struct fault fault;

	char host[256];
	struct buffer tree_name, from_name, side_path;
	int side_file;
	enum job_step step;
	bool started;
	struct calls calls;
	struct probe *probe;
	struct space space;
	uint64_t entries, by_type[ENTRY_TYPES];
	uint64_t start_wall_ns, start_ns, work_ns, settle_ns, total_ns;
	uint64_t user_ns, system_ns;
};

/*
 * The caller fills in `workload`, `config`, `team`, `on_server` and `task.interruption`. This does
 * all that belongs off the clock, and returns together with the team's other jobs. A failure is
 * kept in `fault`, and shows in job_next_step(). Call job_close() in any case.
 */
void job_open(struct job *job);
/* Says what to do next. Waiting for other jobs happens here, outside every latency. */
enum job_step job_next_step(struct job *job);
/* Returns false if there was no entry after all, or on failure. */
bool job_do_entry(struct job *job, uint64_t *bytes);
bool job_settle(struct job *job);
void job_close(struct job *job);

#endif
