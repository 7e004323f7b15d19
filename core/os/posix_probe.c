/* Takes the place of core/probe/, which reads what only Linux has: every count is null. */
#include <errno.h>

#include "base/json.h"
#include "base/note.h"
#include "core/probe/probe.h"
#include "core/probe/sync_calls.h"

#define UNUSED __attribute__((unused))

struct probe {
	const char *note;
};

struct probe *probe_new(UNUSED const char *folder, UNUSED enum trace_level level)
{
	static struct probe probe = { "this build has no counters: they need Linux" };

	return &probe;
}

void probe_start(UNUSED struct probe *probe)
{
}

void probe_before_unmount(UNUSED struct probe *probe)
{
}

void probe_stop(UNUSED struct probe *probe)
{
}

void probe_report(const struct probe *probe, struct json_object *side)
{
	static const char *const parts[] = { "device", "filesystem", "requests", "seeks" };

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		json_put(side, parts[i], NULL);
		note_put(side, parts[i], (struct side_note){ "unsupported", probe->note });
	}
}

void probe_free(UNUSED struct probe *probe)
{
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
