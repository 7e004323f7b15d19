#include "engines/job/side_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const char *one, const char *other)
{
	struct stat a, b;

	return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int open_output(struct job *job, const char *option, const char *path)
{
	const char *source = job->config.tree.source;
	int fd;

	if (source && is_same_file(source, path))
		return fault_set(&job->fault, EINVAL, "%s=%s would overwrite tree_source", option,
				 path);
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	return fd < 0 ? fault_errno(&job->fault, "cannot write %s=%s", option, path) : fd;
}

static int times_failed(struct job *job)
{
	return fault_errno(&job->fault, "cannot write tree_times=%s", job->config.tree.times);
}

int side_file_open(struct job *job)
{
	int fd;

	if (job->side_path.size &&
	    (job->side_file = open_output(job, "tree_stats", job->side_path.bytes)) < 0)
		return -1;
	if (!job->config.tree.times || job->config.job_index)
		return 0;
	fd = open_output(job, "tree_times", job->config.tree.times);
	if (fd >= 0 && !(job->times = fdopen(fd, "w"))) {
		times_failed(job);
		close(fd);
	}
	return job->times ? 0 : -1;
}

static int check_place(struct job *job, const char *option, const char *path, int fd)
{
	struct stat file, directory;

	if (fstat(fd, &file) || fstat(job->task.directory, &directory))
		return fault_errno(&job->fault, "cannot stat %s", path);
	if (file.st_dev == directory.st_dev)
		return fault_set(&job->fault, EINVAL,
				 "%s=%s is on the filesystem that tree_settle unmounts", option,
				 path);
	return 0;
}

int side_file_check_place(struct job *job)
{
	if (job->config.tree.settle != SETTLE_UMOUNT)
		return 0;
	if (job->side_file >= 0 &&
	    check_place(job, "tree_stats", job->side_path.bytes, job->side_file))
		return -1;
	return job->times
		       ? check_place(job, "tree_times", job->config.tree.times, fileno(job->times))
		       : 0;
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
	const char *reason;
	int64_t reclaim_ns = space_reclaim_ns(&job->space, &reason);

	json_put(space, "used_bytes",
		 json_object_new_int64(job->space.used_after - job->space.used_before));
	json_put_measured(space, "reclaim_ns", (uint64_t)reclaim_ns, reclaim_ns >= 0);
	json_put_nonempty(space, "reclaim_note", reason ? reason : "");
}

static void add_counts(struct json_object *side, const struct job *job)
{
	const bool writes = config_direction(&job->config) == DIRECTION_WRITE;
	const struct task *task = &job->task;
	struct json_object *fsyncs = operations_json(&job->fsyncs);

	add_object(side, "entries", true, job, fill_entries);
	json_put_number(side, "bytes", task->bytes);
	json_put_number(side, "written_bytes", writes ? task->bytes - task->bytes_read : 0);
	add_object(side, "calls", true, job, fill_calls);
	json_put(side, "fsync", json_object_get(member(fsyncs, "fsync")));
	json_object_put(fsyncs);
	json_put(side, "series", series_json(&job->series));
	json_put(side, "operations", operations_json(&job->operations));
	json_put_number(side, "passes", job->passes);
	json_put_measured(side, "ramp_ns", job->ramp_ns, job->ramp_ns > 0);
	json_put_measured(side, "marked", task->marked, job->workload->verify);
}

static struct json_object *make_side(const struct job *job)
{
	const bool ok = !job->fault.code, opaque = job->workload->opaque;
	struct json_object *side = side_new(&(struct side){
		.engine = job->workload->name,
		.job = job->config.job_name,
		.host = job->host,
		.tree = job->tree_name.bytes,
		.error = job->fault.text,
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
	if (ok && !opaque)
		add_counts(side, job);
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
