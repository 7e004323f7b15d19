/* What the block devices under a folder did between two moments. */
#ifndef ENGINES_PROBE_PROBE_H
#define ENGINES_PROBE_PROBE_H

struct json_object;
struct probe;

enum trace_level {
	TRACE_NONE,   /* the kernel's counters only */
	TRACE_WRITES, /* also sync, async and metadata write counts */
	TRACE_SEEKS   /* also every request's sector */
};

/*
 * NULL only when out of memory: what cannot be measured is reported as null, with a note. Holds
 * nothing open on the filesystem, which may be unmounted before probe_stop().
 */
struct probe *probe_new(const char *folder, enum trace_level level);
void probe_start(struct probe *probe);
void probe_stop(struct probe *probe);
/* Adds "device", "requests", "seeks" and their notes to a side file's object. Returns 0 or -1. */
int probe_report(const struct probe *probe, struct json_object *side);
void probe_free(struct probe *probe);

#endif
