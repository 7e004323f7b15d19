#include "engines/job/side_file.h"

#include <errno.h>
#include <fcntl.h>
#include <json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engines/probe/fields.h"

#define SIDE_FORMAT 1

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

static struct fields new_object(void)
{
	return (struct fields){ .json = json_object_new_object() };
}

/* Adds null instead where the figures are not known. */
static void add_object(struct fields *side, const char *key, bool known, const struct job *job,
		       void (*fill)(struct fields *, const struct job *))
{
	struct fields inner;

	if (!known) {
		fields_null(side, key);
		return;
	}
	inner = new_object();
	fill(&inner, job);
	fields_add(side, key, fields_finish(&inner));
}

static void fill_cpu(struct fields *cpu, const struct job *job)
{
	fields_number(cpu, "user_ns", job->user_ns, true);
	fields_number(cpu, "system_ns", job->system_ns, true);
}

static void fill_entries(struct fields *entries, const struct job *job)
{
	static const char *const types[ENTRY_TYPES] = { "file",	    "folder", "symlink",
							"hardlink", "fifo",   "node" };

	fields_number(entries, "total", job->entries, true);
	for (int type = 0; type < ENTRY_TYPES; type++)
		fields_number(entries, types[type], job->by_type[type], true);
}

static void fill_calls(struct fields *calls, const struct job *job)
{
	static const char *const kinds[CALL_KINDS] = { "mkdir", "create", "write", "attributes",
						       "close", "unlink", "rmdir", "fsync",
						       "link",	"open",	  "read",  "readdir",
						       "stat" };

	for (int i = 0; i < CALL_KINDS; i++) {
		const struct call_total *total = &job->calls.by_kind[i];
		struct fields kind = new_object();

		fields_number(&kind, "count", total->count, true);
		fields_number(&kind, "total_ns", total->total_ns, true);
		fields_number(&kind, "max_ns", total->max_ns, total->count > 0);
		fields_add(calls, kinds[i], fields_finish(&kind));
	}
}

static void fill_space(struct fields *space, const struct job *job)
{
	const char *reason;
	int64_t reclaim_ns = space_reclaim_ns(&job->space, &reason);

	fields_add(space, "used_bytes",
		   json_object_new_int64(job->space.used_after - job->space.used_before));
	fields_number(space, "reclaim_ns", (uint64_t)reclaim_ns, reclaim_ns >= 0);
	fields_text(space, "reclaim_note", reason ? reason : "");
}

static void fill_side(struct fields *side, const struct job *job)
{
	static const char *const settles[] = { "syncfs", "umount", "none" };
	bool ok = !job->fault.code, counted = ok && !job->workload->opaque;

	fields_number(side, "format", SIDE_FORMAT, true);
	fields_text(side, "engine", job->workload->name);
	fields_text(side, "job", job->config.job_name);
	fields_text(side, "host", job->host);
	fields_number(side, "job_index", job->config.job_index, true);
	fields_number(side, "jobs", job->config.jobs, true);
	fields_text(side, "tree", job->tree_name.size ? job->tree_name.bytes : "");
	fields_text(side, "error", job->fault.text);
	fields_number(side, "start_ns", job->start_wall_ns, job->start_ns > 0);
	fields_number(side, "work_ns", job->work_ns, ok);
	fields_text(side, "settle", settles[job->config.tree.settle]);
	fields_number(side, "settle_ns", job->settle_ns, ok && job->settle_ns);
	add_object(side, "cpu", ok, job, fill_cpu);
	add_object(side, "entries", counted, job, fill_entries);
	fields_number(side, "bytes", job->task.bytes, counted);
	add_object(side, "calls", counted, job, fill_calls);
	add_object(side, "space", ok && job->space.settled, job, fill_space);
	fields_null(side, "device");
	fields_null(side, "requests");
	fields_null(side, "seeks");
	if (ok && job->probe && !side->failed && probe_report(job->probe, side->json))
		side->failed = true;
}

char *side_file_write(struct job *job)
{
	struct fields side = new_object();
	const char *text = NULL;
	char *copy = NULL;

	if (job->probe)
		probe_stop(job->probe);
	fill_side(&side, job);
	if (!side.failed)
		text = json_object_to_json_string_ext(side.json, JSON_C_TO_STRING_NOSLASHESCAPE);
	if (text)
		copy = strdup(text);
	json_object_put(side.json);
	if (!copy || (job->side_file >= 0 && dprintf(job->side_file, "%s\n", copy) < 0))
		fault_errno(&job->fault, "cannot write tree_stats=%s",
			    job->side_path.size ? job->side_path.bytes : "");
	return copy;
}
