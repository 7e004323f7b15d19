/* Takes the place of core/probe/, which reads what only Linux has. FreeBSD counts writes by kind.
 */
#include <errno.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/note.h"
#include "core/os/portable.h"
#include "core/probe/probe.h"
#include "core/probe/sync_calls.h"

struct probe {
	const char *folder;
	bool is_running, has_counts;
	uint64_t sync_writes, async_writes; /* the totals at the start, and later their growth */
};

struct probe *probe_new(const char *folder, UNUSED enum trace_level level)
{
	struct probe *probe = calloc(1, sizeof(*probe));

	if (probe)
		probe->folder = folder;
	return probe;
}

void probe_start(struct probe *probe)
{
	probe->has_counts = false;
	probe->is_running = !count_writes(probe->folder, &probe->sync_writes, &probe->async_writes);
}

void probe_stop(struct probe *probe)
{
	uint64_t sync_writes = 0, async_writes = 0;

	if (!probe->is_running)
		return;
	probe->is_running = false;
	probe->has_counts = !count_writes(probe->folder, &sync_writes, &async_writes);
	probe->sync_writes = sync_writes - probe->sync_writes;
	probe->async_writes = async_writes - probe->async_writes;
}

void probe_before_unmount(struct probe *probe)
{
	if (probe)
		probe_stop(probe);
}

void probe_report(const struct probe *probe, struct json_object *side)
{
	static const char *const parts[] = { "device", "filesystem", "requests", "seeks" };
	struct json_object *requests;

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		json_put(side, parts[i], NULL);
		note_put(side, parts[i],
			 (struct side_note){ "unsupported", "this system does not count them" });
	}
	if (!probe->has_counts)
		return;
	requests = json_new_object();
	json_put_number(requests, "sync_writes", probe->sync_writes);
	json_put_number(requests, "async_writes", probe->async_writes);
	json_put(requests, "metadata_writes", NULL);
	json_put_number(requests, "lost", 0);
	json_put(side, "requests", requests);
	note_put(side, "requests", (struct side_note){ 0 });
}

void probe_free(struct probe *probe)
{
	free(probe);
}

struct sync_calls *sync_calls_start(UNUSED sync_call_fn *book, UNUSED void *context,
				    struct fault *note)
{
	fault_set(note, ENOTSUP, "tracing a command's calls needs Linux");
	return NULL;
}

uint64_t sync_calls_stop(UNUSED struct sync_calls *calls, UNUSED struct fault *note)
{
	return 0;
}
