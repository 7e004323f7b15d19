#include "core/side/side.h"

const char *const settle_names[] = { "syncfs", "umount", "none", NULL };

static void put_text(struct json_object *object, const char *key, const char *text)
{
	json_put_nonempty(object, key, text ? text : "");
}

static void put_time(struct json_object *object, const char *key, uint64_t ns)
{
	json_put_measured(object, key, ns, ns > 0);
}

struct json_object *side_new(const struct side *side)
{
	static const char *const unfilled[] = {
		"cpu",		 "entries", "bytes",	"calls",      "space",
		"written_bytes", "fsync",   "series",	"operations", "passes",
		"ramp_ns",	 "marked",  "not_kept", "lines",      "target_iops",
		"due_latency",	 "device",  "requests", "seeks"
	};
	struct json_object *object = json_new_object();

	json_put_number(object, "format", SIDE_FORMAT);
	put_text(object, "engine", side->engine);
	put_text(object, "job", side->job);
	put_text(object, "host", side->host);
	json_put_number(object, "job_index", side->job_index);
	json_put_number(object, "jobs", side->jobs);
	put_text(object, "tree", side->tree);
	put_text(object, "error", side->error.text);
	put_text(object, "error_reason", side->error.reason);
	put_text(object, "stopped_by", side->stopped_by);
	put_time(object, "start_ns", side->start_ns);
	put_time(object, "work_ns", side->work_ns);
	put_text(object, "settle", settle_names[side->settle]);
	put_time(object, "settle_ns", side->settle_ns);
	note_put(object, "settle", side->settle_note);
	put_time(object, "total_ns", side->total_ns);
	for (size_t i = 0; i < COUNT_OF(unfilled); i++)
		json_put(object, unfilled[i], NULL);
	return object;
}
