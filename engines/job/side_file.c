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

int side_file_open(struct job *job)
{
	const char *source = job->config.tree.source;

	if (!job->side_path.size)
		return 0;
	if (source && is_same_file(source, job->side_path.bytes))
		return fault_set(&job->fault, EINVAL, "tree_stats=%s would overwrite tree_source",
				 job->side_path.bytes);
	job->side_file = open(job->side_path.bytes, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (job->side_file < 0)
		return fault_errno(&job->fault, "cannot write tree_stats=%s", job->side_path.bytes);
	return 0;
}

int side_file_check_place(struct job *job)
{
	struct stat file, directory;

	if (job->side_file < 0 || job->config.tree.settle != SETTLE_UMOUNT)
		return 0;
	if (fstat(job->side_file, &file) || fstat(job->task.directory, &directory))
		return fault_errno(&job->fault, "cannot stat %s", job->side_path.bytes);
	if (file.st_dev == directory.st_dev)
		return fault_set(&job->fault, EINVAL,
				 "tree_stats=%s is on the filesystem that tree_settle unmounts",
				 job->side_path.bytes);
	return 0;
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

static void fill_cpu(struct json_object *cpu, const struct job *job)
{
	json_put_number(cpu, "user_ns", job->user_ns);
	json_put_number(cpu, "system_ns", job->system_ns);
}

static void fill_entries(struct json_object *entries, const struct job *job)
{
	static const char *const types[ENTRY_TYPES] = { "file",	    "folder", "symlink",
							"hardlink", "fifo",   "node" };

	json_put_number(entries, "total", job->entries);
	for (int type = 0; type < ENTRY_TYPES; type++)
		json_put_number(entries, types[type], job->by_type[type]);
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

static struct json_object *make_side(const struct job *job)
{
	const bool ok = !job->fault.code, counted = ok && !job->workload->opaque;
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
	});

	add_object(side, "cpu", ok, job, fill_cpu);
	add_object(side, "entries", counted, job, fill_entries);
	json_put_measured(side, "bytes", job->task.bytes, counted);
	add_object(side, "calls", counted, job, fill_calls);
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
	side = make_side(job);
	copy = must(strdup(json_object_to_json_string_ext(side, JSON_C_TO_STRING_NOSLASHESCAPE)));
	json_object_put(side);
	if (job->side_file >= 0 && dprintf(job->side_file, "%s\n", copy) < 0)
		fault_errno(&job->fault, "cannot write tree_stats=%s",
			    job->side_path.size ? job->side_path.bytes : "");
	return copy;
}
