#include "engines/job/job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/side/host_clock.h"
#include "engines/job/entries.h"
#include "engines/job/hosts.h"
#include "engines/job/side_file.h"

static int meet(struct job *job, enum meeting meeting)
{
	return team_meet(job->team, meeting, &job->task.interruption, &job->fault);
}

static bool is_first(const struct job *job)
{
	return job->config.job_index == 0;
}

static bool is_settler(const struct job *job)
{
	return job->settled_by == job->config.job_index;
}

static int add_suffix(struct job *job, struct buffer *name, const char *base, bool shared)
{
	return base ? name_for_job(name, &job->config, base, job->host, job->on_server, shared) : 0;
}

static int choose_names(struct job *job)
{
	const struct tree_options *tree = &job->config.tree;

	if (tree->host)
		snprintf(job->host, sizeof(job->host), "%s", tree->host);
	else if (gethostname(job->host, sizeof(job->host) - 1))
		return fault_errno(&job->fault, "cannot get the host name");
	if (add_suffix(job, &job->tree_name, tree->name, tree->shared) ||
	    add_suffix(job, &job->from_name, tree->from, tree->shared) ||
	    add_suffix(job, &job->side_path, tree->stats, false) ||
	    add_suffix(job, &job->output_path, tree->output, false))
		return fault_errno(&job->fault, "cannot name the tree");
	job->task.tree_name = job->tree_name.bytes;
	job->task.from_name = job->from_name.bytes;
	return 0;
}

static int open_directory(struct job *job)
{
	const struct seat *seat = &job->team->seats[job->config.job_index];
	const char *path = job->config.directory;
	int mount_point = os_is_mount_point(path);
	struct stat status;

	job->task.directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (job->task.directory < 0 || mount_point < 0 || fstat(job->task.directory, &status))
		return fault_errno(&job->fault, "cannot use the directory %s", path);
	if (!mount_point && (seat->was_mount_point || status.st_dev != seat->device))
		return fault_set(&job->fault, ENODEV,
				 "the filesystem of %s is no longer mounted (an earlier job with "
				 "tree_settle=umount?)",
				 path);
	if (job->config.tree.settle == SETTLE_UMOUNT && !mount_point)
		return fault_set(&job->fault, EINVAL,
				 "tree_settle=umount needs a mount point, and %s is none", path);
	return 0;
}

static int open_task(struct job *job)
{
	bool waits = job->config.tree.shared && !is_first(job);

	if (waits) {
		if (meet(job, MEET_FIRST_OPEN))
			return -1;
		job->task.shared_tree_is_new = job->team->tree_is_new;
	}
	if (task_open(&job->task, job->workload))
		return -1;
	if (!job->config.tree.shared || waits)
		return 0;
	job->team->tree_is_new = job->task.root.is_new;
	return meet(job, MEET_FIRST_OPEN);
}

static int ramp(struct job *job)
{
	return job->config.ramp_ns && (entries_ramp(job) || meet(job, MEET_RAMP_DONE));
}

/* Earlier dirty data, ours or not, would otherwise be charged to this job's settle step. */
static int sync_and_start_probe(struct job *job)
{
	if (settle_sync(&(struct settling){ 0 }, job->task.directory, job->config.directory,
			&job->fault) ||
	    os_await_quiet(job->task.directory) || space_before(&job->space, job->task.directory))
		return fault_errno(&job->fault, "cannot sync %s", job->config.directory);
	if (!job->reports)
		return 0;
	job->probe = probe_new(job->config.directory, job->config.tree.trace);
	if (!job->probe)
		return fault_errno(&job->fault, "cannot watch the device");
	probe_start(job->probe);
	return host_clock_tell(&job->fault);
}

static void trace_sync_calls(struct job *job)
{
	if (!job->workload->opaque)
		return;
	if (job->config.tree.time_syncs || job->config.tree.trace)
		job->sync_calls = sync_calls_start(job->calls.after_fsync, job->calls.context,
						   &job->sync_calls_note);
	else
		fault_set(&job->sync_calls_note, ECANCELED, "not traced: set tree_time_syncs=1");
}

static int prepare(struct job *job)
{
	uint64_t agreed_start_ns = 0;

	if (job->fault.code || choose_names(job) || hosts_announce(job) || side_file_open(job) ||
	    open_directory(job) || open_task(job) || meet(job, MEET_ALL_OPEN) || ramp(job))
		return -1;
	entries_reset(job);
	trace_sync_calls(job);
	if (hosts_agree_on_start(job, &agreed_start_ns) ||
	    (is_settler(job) && sync_and_start_probe(job)))
		return -1;
	if (!wait_until(agreed_start_ns, &job->task.interruption))
		return fault_set(&job->fault, EINTR,
				 "interrupted while waiting for the other hosts");
	return meet(job, MEET_START);
}

void job_open(struct job *job)
{
	job->reports = job->config.tree.stats || job->on_server;
	job->settled_by = team_first_beside(job->team, job->config.job_index);
	job->task.config = &job->config;
	job->task.fault = &job->fault;
	job->task.shared = job->team->counters;
	/* Beside an fsync, timing the calls costs nothing. */
	job->task.calls = job->reports || job->config.tree.fsync ? &job->calls : NULL;
	job->task.directory = job->side_file = -1;
	job->task.command.output_file = job->task.command.done_file = -1;
	if (prepare(job)) {
		job->step = JOB_FAILED;
		hosts_announce_failure(job);
	}
}

static void read_cpu(struct job *job, struct cpu_time *cpu)
{
	job->has_cpu = (os_times_threads || !job->config.is_thread) &&
		       !os_thread_cpu(&cpu->user_ns, &cpu->system_ns);
	cpu->user_ns += job->task.child_user_ns;
	cpu->system_ns += job->task.child_system_ns;
}

static void start_clock(struct job *job)
{
	job->start_wall_ns = clock_ns(CLOCK_REALTIME);
	job->start_ns = now_ns();
	read_cpu(job, &job->cpu_at_start);
	if (job->config.runtime_ns)
		job->task.deadline_ns = job->start_ns + job->config.runtime_ns;
	pace_start(&job->pace, &job->config, job->start_ns);
	if (job->times)
		times_add(job, job->start_ns);
}

static enum job_step stop_clock(struct job *job)
{
	if (meet(job, MEET_SETTLED))
		return JOB_FAILED;
	read_cpu(job, &job->cpu_at_end);
	job->total_ns = now_ns() - job->start_ns;
	return job->probe && host_clock_tell(&job->fault) ? JOB_FAILED : JOB_DONE;
}

static int close_directory(struct job *job)
{
	int directory = job->task.directory;

	job->task.directory = -1;
	return directory < 0 ? 0 : close(directory);
}

/* The others wait for the settle step, so that every job's runtime includes it. */
static enum job_step end_work(struct job *job)
{
	const enum settle settle = job->config.tree.settle;
	const bool settles = is_settler(job) && settle != SETTLE_NONE;

	read_cpu(job, &job->cpu_after_work);
	/* Following a command's lines and output is not part of its work. */
	if (job->workload->opaque) {
		job->cpu_at_start.user_ns = job->cpu_after_work.user_ns - job->task.child_user_ns;
		job->cpu_at_start.system_ns =
			job->cpu_after_work.system_ns - job->task.child_system_ns;
	}
	/* What is open cannot be unmounted or freed. Otherwise closing it can wait for the clock.
	 */
	if (settle == SETTLE_UMOUNT || job->workload->direction == DIRECTION_TRIM)
		task_release(&job->task, job->workload);
	job->team->seats[job->settled_by].freed_bytes += job->task.freed_bytes;
	if (job->task.bytes)
		job->team->moved_bytes = true;
	if (!settles && close_directory(job))
		fault_errno(&job->fault, "cannot close %s", job->config.directory);
	if (job->fault.code || meet(job, MEET_WORK_DONE))
		return JOB_FAILED;
	return settles ? JOB_SETTLE : JOB_DONE;
}

static void before_entry(struct job *job)
{
	const uint64_t deadline_ns = job->task.deadline_ns ? job->task.deadline_ns : UINT64_MAX;

	if (!job->start_ns) {
		start_clock(job);
		return;
	}
	if (job->task.source)
		source_stage(job->task.source);
	if (!pace_pause(&job->pace, job->entries, deadline_ns, &job->task.interruption))
		fault_set(&job->fault, EINTR, "interrupted between two entries");
	entries_have_ended(job);
}

enum job_step job_next_step(struct job *job)
{
	if (job->step == JOB_ENTRY && !job->work_ns)
		before_entry(job);
	if (job->fault.code)
		job->step = JOB_FAILED;
	if (job->step == JOB_ENTRY && job->work_ns && !job->lines.untaken)
		job->step = end_work(job);
	if (job->step == JOB_DONE && !job->total_ns)
		job->step = stop_clock(job);
	return job->step;
}

static int leave_directory(struct job *job)
{
	if (space_after(&job->space, job->task.directory) || close_directory(job))
		return fault_errno(&job->fault, "cannot sync %s", job->config.directory);
	return 0;
}

static void unmount(struct job *job)
{
	const char *path = job->config.directory;
	struct flushed_mount flushed = { 0 };

	if (os_flush_for_unmount(path, &flushed)) {
		fault_errno(&job->fault, "cannot flush %s", path);
	} else if (!leave_directory(job)) {
		probe_before_unmount(job->probe);
		settle_unmount(&job->settling, path, &job->fault);
	}
	/* The job has failed either way, and the first cause is the one to tell. */
	if (job->fault.code)
		os_restore_mount(path, &flushed);
}

bool job_settle(struct job *job)
{
	const struct tree_options *tree = &job->config.tree;
	const char *path = job->config.directory;
	int directory = job->task.directory;
	uint64_t from_ns = now_ns();

	if (job->workload->direction == DIRECTION_TRIM &&
	    space_watch(&job->space, directory, job->team->seats[job->settled_by].freed_bytes,
			tree->reclaim_seconds, &job->task.interruption))
		fault_errno(&job->fault, "cannot watch the free space of %s", path);
	/* An unmount alone flushes nothing while another namespace holds the mount. */
	else if (settle_sync(&job->settling, directory, path, &job->fault))
		fault_errno(&job->fault, "cannot sync %s", path);
	else if (tree->settle == SETTLE_UMOUNT)
		unmount(job);
	else
		leave_directory(job);
	job->settle_ns = now_ns() - from_ns;
	job->step = JOB_DONE;
	return !job->fault.code;
}

/* The empty tree of a job that never began would only make the next try fail. */
static void remove_unused_tree(struct job *job)
{
	if (!job->start_ns && job->task.root.is_new)
		root_remove(&job->task.root);
}

void job_close(struct job *job)
{
	remove_unused_tree(job);
	task_close(&job->task, job->workload);
	close_directory(job);
	side_file_close(job);
	settle_end(&job->settling);
	if (job->probe)
		probe_free(job->probe);
	space_free(&job->space);
	buffer_free(&job->tree_name);
	buffer_free(&job->from_name);
	buffer_free(&job->side_path);
	buffer_free(&job->output_path);
}
