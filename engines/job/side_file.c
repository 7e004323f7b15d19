#include "engines/job/side_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "core/os/os.h"
#include "engines/job/lines.h"

static bool is_on_filesystem(int fd, const char *path)
{
	struct stat a, b;

	return !fstat(fd, &a) && !stat(path, &b) && a.st_dev == b.st_dev;
}

static bool is_same_file(const char *one, const char *other)
{
	struct stat a, b;

	return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int open_output(struct job *job, const char *option, const char *path, int *fd)
{
	const char *source = job->config.tree.source;

	if (!path)
		return 0;
	if (source && is_same_file(source, path))
		return fault_set(&job->fault, EINVAL, "%s=%s would overwrite tree_source", option,
				 path);
	*fd = file_create(path);
	if (*fd < 0)
		return fault_errno(&job->fault, "cannot write %s=%s", option, path);
	if (job->config.tree.settle == SETTLE_UMOUNT &&
	    os_is_mount_point(job->config.directory) > 0 &&
	    is_on_filesystem(*fd, job->config.directory))
		return fault_set(&job->fault, EINVAL,
				 "%s=%s is on the filesystem that tree_settle unmounts", option,
				 path);
	return 0;
}

/* Job 0 writes PATH, and job N writes PATH.N. */
static int open_numbered(struct job *job, const char *option, const char *path, int *fd)
{
	struct buffer numbered = { 0 };
	int result;

	if (!path || !job->config.job_index)
		return open_output(job, option, path, fd);
	if (buffer_printf(&numbered, "%s.%u", path, job->config.job_index))
		return fault_errno(&job->fault, "cannot write %s=%s", option, path);
	result = open_output(job, option, numbered.bytes, fd);
	buffer_free(&numbered);
	return result;
}

static int times_failed(struct job *job)
{
	return fault_errno(&job->fault, "cannot write tree_times=%s", job->config.tree.times);
}

int side_file_open(struct job *job)
{
	struct command_progress *command = &job->task.command;
	int times = -1;

	if (open_output(job, "tree_stats", job->side_path.bytes, &job->side_file))
		return -1;
	if (job->workload->opaque &&
	    (open_output(job, "tree_output", job->output_path.bytes, &command->output_file) ||
	     open_numbered(job, "tree_done", job->config.tree.done, &command->done_file)))
		return -1;
	open_numbered(job, "tree_times", job->config.tree.times, &times);
	if (times >= 0 && !(job->times = fdopen(times, "w"))) {
		times_failed(job);
		close(times);
	}
	return job->fault.code ? -1 : 0;
}

void side_file_close(struct job *job)
{
	const int fds[] = { job->side_file, job->task.command.output_file,
			    job->task.command.done_file };

	for (size_t i = 0; i < COUNT_OF(fds); i++)
		if (fds[i] >= 0)
			close(fds[i]);
	if (job->times)
		fclose(job->times);
}

void times_add(struct job *job, uint64_t ns)
{
	if (fwrite(&ns, sizeof(ns), 1, job->times) != 1)
		times_failed(job);
	calls_restart(job->task.calls);
}

/* Leaves the key null where the figures are not known. */
static void add_object(struct json_object *side, const char *key, bool known, const struct job *job,
		       void (*fill)(struct json_object *, const struct job *))
{
	struct json_object *inner;

	if (!known)
		return;
	inner = json_new_object();
	fill(inner, job);
	json_put(side, key, inner);
}

static uint64_t cpu_between(const struct cpu_time *from, const struct cpu_time *to)
{
	return to->user_ns + to->system_ns - from->user_ns - from->system_ns;
}

static void fill_cpu(struct json_object *cpu, const struct job *job)
{
	json_put_number(cpu, "user_ns", job->cpu_at_end.user_ns - job->cpu_at_start.user_ns);
	json_put_number(cpu, "system_ns", job->cpu_at_end.system_ns - job->cpu_at_start.system_ns);
	json_put_number(cpu, "in_work_ns", cpu_between(&job->cpu_at_start, &job->cpu_after_work));
	json_put_measured(cpu, "in_settle_ns", cpu_between(&job->cpu_after_work, &job->cpu_at_end),
			  job->settle_ns > 0);
}

static void fill_entries(struct json_object *entries, const struct job *job)
{
	static const char *const types[ENTRY_TYPES] = { "file",	    "folder", "symlink",
							"hardlink", "fifo",   "node" };

	json_put_number(entries, "total", job->entries);
	for (int type = 0; type < ENTRY_TYPES; type++)
		json_put_number(entries, types[type], job->by_type[type]);
	json_put_number(entries, "skipped", job->task.skipped);
}

static void fill_calls(struct json_object *calls, const struct job *job)
{
	static const char *const kinds[CALL_KINDS] = { EACH_CALL_KIND(CALL_KIND_NAME) };

	for (int i = 0; i < CALL_KINDS; i++) {
		const struct call_total *total = &job->calls.by_kind[i];
		struct json_object *kind = json_new_object();

		json_put_number(kind, "count", total->count);
		json_put_number(kind, "total_ns", total->total_ns);
		json_put_measured(kind, "max_ns", total->max_ns, total->count > 0);
		json_put(calls, kinds[i], kind);
	}
}

static void fill_space(struct json_object *space, const struct job *job)
{
	struct side_note note;
	int64_t reclaim_ns = space_reclaim_ns(&job->space, &note);

	json_put(space, "used_bytes",
		 json_object_new_int64(job->space.used_after - job->space.used_before));
	json_put_measured(space, "reclaim_ns", (uint64_t)reclaim_ns, reclaim_ns >= 0);
	note_put(space, "reclaim", note);
}

static void add_counts(struct json_object *side, const struct job *job)
{
	const bool writes = config_direction(&job->config) == DIRECTION_WRITE;
	const struct task *task = &job->task;

	add_object(side, "entries", true, job, fill_entries);
	json_put_number(side, "bytes", task->bytes);
	json_put_number(side, "written_bytes", writes ? task->bytes - task->bytes_read : 0);
	add_object(side, "calls", true, job, fill_calls);
	json_put(side, "fsync", job->fsyncs.count ? latency_json(&job->fsyncs) : NULL);
	json_put_measured(side, "target_iops", job->config.entries_per_second,
			  job->config.entries_per_second > 0);
	json_put(side, "due_latency",
		 job->due_latency.count ? latency_json(&job->due_latency) : NULL);
	json_put(side, "series", series_json(&job->series));
	json_put(side, "operations", operations_json(&job->operations));
	json_put(side, "setup_warmed_cache", json_object_new_boolean(task->has_warmed_cache));
	json_put_number(side, "passes", job->passes);
	json_put_measured(side, "ramp_ns", job->ramp_ns, job->ramp_ns > 0);
	json_put_measured(side, "marked", task->marked, job->workload->verify);
}

static void fill_lines(struct json_object *lines, const struct job *job)
{
	const struct side_note doubt = lines_doubt(job);

	json_put_number(lines, "count", job->entries);
	json_put_number(lines, "total_ns", job->lines.last_ns);
	json_put(lines, "latency", doubt.reason ? NULL : latency_json(&job->lines.latency));
	note_put(lines, "latency", doubt);
}

static void add_command(struct json_object *side, const struct job *job)
{
	json_put_number(side, "killed_processes", job->task.command.killed);
	note_put(side, "fsync", note_of_fault(&job->sync_calls_note));
	if (!job->sync_calls_note.code) {
		json_put(side, "fsync", latency_json(&job->fsyncs));
		json_put_number(member(side, "fsync"), "busy_ns", job->sync_busy_ns);
	}
	if (!job->task.command.lines)
		return;
	add_object(side, "lines", true, job, fill_lines);
	json_put(side, "series", series_json(&job->series));
}

static const char *error_reason(const struct job *job)
{
	if (!job->fault.code || job->task.failure_reason)
		return job->task.failure_reason;
	if (job->fault.code == ENOTSUP || job->fault.code == ENOSYS)
		return "unsupported";
	return job->fault.code == EINTR ? "interrupted" : "failed";
}

static struct json_object *make_side(const struct job *job)
{
	const bool ok = !job->fault.code, opaque = job->workload->opaque;
	struct json_object *side = side_new(&(struct side){
		.engine = job->workload->name,
		.job = job->config.job_name,
		.host = job->host,
		.tree = job->tree_name.bytes,
		.error = { error_reason(job), job->fault.text },
		.job_index = job->config.job_index,
		.jobs = job->config.jobs,
		.start_ns = job->start_wall_ns,
		.work_ns = ok ? job->work_ns : 0,
		.settle_ns = ok ? job->settle_ns : 0,
		.total_ns = ok ? job->total_ns : 0,
		.settle = job->config.tree.settle,
		.settle_note = job->settling.note,
		.stopped_by = job->stopped_by,
	});

	/* Of a command that was killed, the time of some descendants is lost. */
	add_object(side, "cpu", ok && job->has_cpu && !(opaque && job->stopped_by), job, fill_cpu);
	if (ok)
		(opaque ? add_command : add_counts)(side, job);
	json_put_nonempty(side, "output_tail", job->task.command.last_lines);
	if (ok && job->task.has_probed)
		json_put(side, "not_kept", keep_to_json(job->task.not_kept));
	add_object(side, "space", ok && job->space.settled, job, fill_space);
	if (ok && job->probe)
		probe_report(job->probe, side);
	return side;
}

char *side_file_write(struct job *job)
{
	struct json_object *side;
	char *copy;

	if (job->probe)
		probe_stop(job->probe);
	if (job->sync_calls)
		job->sync_busy_ns = sync_calls_stop(job->sync_calls, &job->sync_calls_note);
	job->sync_calls = NULL;
	if (job->workload->save && job->task.state)
		job->workload->save(&job->task);
	if (job->times && fflush(job->times))
		times_failed(job);
	if (!job->reports)
		return NULL;
	side = make_side(job);
	copy = must(strdup(json_object_to_json_string_ext(side, JSON_C_TO_STRING_NOSLASHESCAPE)));
	json_object_put(side);
	if (job->side_file >= 0 && dprintf(job->side_file, "%s\n", copy) < 0)
		fault_errno(&job->fault, "cannot write tree_stats=%s",
			    job->side_path.size ? job->side_path.bytes : "");
	return copy;
}
