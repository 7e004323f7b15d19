/* One job from start to end: preparation, entries, the settle step. Knows nothing of fio. */
#ifndef ENGINES_JOB_JOB_H
#define ENGINES_JOB_JOB_H

#include <stdio.h>

#include "core/probe/probe.h"
#include "core/probe/sync_calls.h"
#include "core/side/settle.h"
#include "engines/job/operations.h"
#include "engines/job/pace.h"
#include "engines/job/series.h"
#include "engines/job/space.h"
#include "engines/job/team.h"

enum job_step {
	JOB_ENTRY,
	JOB_SETTLE,
	JOB_DONE,
	JOB_FAILED
};

struct cpu_time {
	uint64_t user_ns, system_ns;
};

/* See lines.h. */
struct line_counts {
	uint64_t untaken, latency_ns; /* of the last batch */
	uint64_t last_ns;	      /* from the start to that batch */
	uint64_t batched;	      /* lines that were not seen alone */
	struct operation_latency latency;
};

struct job {
	const struct workload *workload;
	struct config config;
	struct team *team;
	struct task task;
	struct fault fault;

	char host[256];
	struct buffer tree_name, from_name, side_path, output_path;
	int side_file;
	FILE *times;
	bool reports;	     /* there is a side file, or a client to send it to */
	unsigned settled_by; /* the job that settles this one's filesystem */
	enum job_step step;
	bool has_looked_ahead, has_cpu, on_server;
	struct probe *probe;
	struct sync_calls *sync_calls; /* of a command */
	struct fault sync_calls_note;
	uint64_t sync_busy_ns;
	struct space space;
	struct settling settling;

	const char *stopped_by;
	uint64_t entries, by_type[ENTRY_TYPES], passes;
	uint64_t start_wall_ns, start_ns, ramp_ns, work_ns, settle_ns, total_ns;
	struct cpu_time cpu_at_start, cpu_after_work, cpu_at_end;
	struct calls calls;
	struct interval_series series;
	struct operations operations;
	struct operation_latency fsyncs, due_latency;
	struct pace pace;
	struct line_counts lines;
};

/*
 * The caller fills in `workload`, `config`, `team`, `on_server` and `task.interruption`. This does
 * all that belongs off the clock, and returns together with the team's other jobs. A failure is
 * kept in `fault`, and shows in job_next_step(). Call job_close() in any case.
 */
void job_open(struct job *job);
/* Says what to do next: entries_do_one(), lines_take() or job_settle(). Waiting for other jobs
 * happens here, outside every latency. */
enum job_step job_next_step(struct job *job);
bool job_settle(struct job *job);
void job_close(struct job *job);

#endif
