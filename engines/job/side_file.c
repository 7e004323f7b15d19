#include "engines/job/side_file.h"

#include <errno.h>
#include <fcntl.h>
#include <json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIDE_FORMAT 1

struct builder {
	struct json_object *object;
	bool *failed;
};

int side_file_open(struct job *job)
{
	if (!job->side_path.size)
		return 0;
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

static void add(struct builder into, const char *key, bool known, struct json_object *value)
{
	if ((known && !value) || !into.object || json_object_object_add(into.object, key, value))
		*into.failed = true;
}

static void add_number(struct builder into, const char *key, bool known, int64_t number)
{
	add(into, key, known, known ? json_object_new_int64(number) : NULL);
}

static void add_count(struct builder into, const char *key, uint64_t count)
{
	add_number(into, key, true, (int64_t)count);
}

static void add_text(struct builder into, const char *key, const char *text)
{
	add(into, key, text != NULL, text ? json_object_new_string(text) : NULL);
}

/* Adds null instead, and returns false, where the figures are not known. */
static bool add_object(struct builder into, const char *key, bool known, struct builder *inner)
{
	*inner = (struct builder){ known ? json_object_new_object() : NULL, into.failed };
	add(into, key, known, inner->object);
	return known && !*into.failed;
}

static void add_entries(struct builder side, const struct job *job, bool known)
{
	static const char *const types[ENTRY_TYPES] = { "file",	    "folder", "symlink",
							"hardlink", "fifo",   "node" };
	struct builder entries;

	if (!add_object(side, "entries", known, &entries))
		return;
	add_count(entries, "total", job->entries);
	for (int type = 0; type < ENTRY_TYPES; type++)
		add_count(entries, types[type], job->by_type[type]);
}

static void add_calls(struct builder side, const struct job *job, bool known)
{
	static const char *const kinds[CALL_KINDS] = { "mkdir", "create", "write", "attributes",
						       "close", "unlink", "rmdir", "fsync",
						       "link",	"open",	  "read",  "readdir",
						       "stat" };
	struct builder calls, kind;

	if (!add_object(side, "calls", known, &calls))
		return;
	for (int i = 0; i < CALL_KINDS && add_object(calls, kinds[i], true, &kind); i++) {
		const struct call_total *total = &job->calls.by_kind[i];

		add_count(kind, "count", total->count);
		add_count(kind, "total_ns", total->total_ns);
		add_number(kind, "max_ns", total->count > 0, (int64_t)total->max_ns);
	}
}

static void add_space(struct builder side, const struct job *job, bool known)
{
	struct builder space;
	const char *reason;
	int64_t reclaim_ns;

	if (!add_object(side, "space", known && job->space.settled, &space))
		return;
	reclaim_ns = space_reclaim_ns(&job->space, &reason);
	add_number(space, "used_bytes", true, job->space.used_after - job->space.used_before);
	add_number(space, "reclaim_ns", reclaim_ns >= 0, reclaim_ns);
	add_text(space, "reclaim_note", reason);
}

static void add_all(struct builder side, const struct job *job)
{
	static const char *const settles[] = { "syncfs", "umount", "none" };
	bool ok = !job->fault.code, counted = ok && !job->workload->opaque;
	struct builder cpu;

	add_count(side, "format", SIDE_FORMAT);
	add_text(side, "engine", job->workload->name);
	add_text(side, "job", job->config.job_name);
	add_text(side, "host", job->host);
	add_count(side, "job_index", job->config.job_index);
	add_count(side, "jobs", job->config.jobs);
	add_text(side, "tree", job->tree_name.bytes);
	add_text(side, "error", ok ? NULL : job->fault.text);
	add_number(side, "start_ns", job->start_ns > 0, (int64_t)job->start_wall_ns);
	add_number(side, "work_ns", ok, (int64_t)job->work_ns);
	add_text(side, "settle", settles[job->config.tree.settle]);
	add_number(side, "settle_ns", ok && job->settle_ns, (int64_t)job->settle_ns);
	if (add_object(side, "cpu", ok, &cpu)) {
		add_count(cpu, "user_ns", job->user_ns);
		add_count(cpu, "system_ns", job->system_ns);
	}
	add_entries(side, job, counted);
	add_number(side, "bytes", counted, (int64_t)job->task.bytes);
	add_calls(side, job, counted);
	add_space(side, job, ok);
	add_text(side, "device", NULL);
	add_text(side, "requests", NULL);
	add_text(side, "seeks", NULL);
	if (ok && job->probe && !*side.failed && probe_report(job->probe, side.object))
		*side.failed = true;
}

char *side_file_write(struct job *job)
{
	bool failed = false;
	struct builder side = { json_object_new_object(), &failed };
	const char *text = NULL;
	char *copy = NULL;

	if (job->probe)
		probe_stop(job->probe);
	add_all(side, job);
	if (!failed)
		text = json_object_to_json_string_ext(side.object, JSON_C_TO_STRING_NOSLASHESCAPE);
	if (text)
		copy = strdup(text);
	json_object_put(side.object);
	if (!copy || (job->side_file >= 0 && dprintf(job->side_file, "%s\n", copy) < 0))
		fault_errno(&job->fault, "cannot write tree_stats=%s",
			    job->side_path.size ? job->side_path.bytes : "");
	return copy;
}
