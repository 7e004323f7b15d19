/* What the block devices under a folder did between two moments. */
#ifndef CORE_PROBE_PROBE_H
#define CORE_PROBE_PROBE_H

struct json_object;
struct probe;

enum trace_level {
	TRACE_NONE,   /* the kernel's counters only */
	TRACE_WRITES, /* also sync, async and metadata write counts */
	TRACE_SEEKS   /* also every request's sector */
};

/*
 * NULL only when out of memory: what cannot be measured is reported as null, with a note. Holds
 * nothing open on the filesystem, which may be unmounted before probe_stop(). Borrows `folder`.
 */
struct probe *probe_new(const char *folder, enum trace_level level);
/* The same for devices that another system has mounted. Takes their paths, with spaces between. */
struct probe *probe_of_devices(char *devices, enum trace_level level);
/* Call these two in one process. A further start counts from zero again. */
void probe_start(struct probe *probe);
void probe_stop(struct probe *probe);
/* Between those two, if an unmount comes first: it removes the commit counts. Accepts NULL. */
void probe_before_unmount(struct probe *probe);
/* Adds "device", "filesystem", "requests", "seeks" and their notes to a side file's object. */
void probe_report(const struct probe *probe, struct json_object *side);
/*
 * Freeing the machine's last tracing probe waits about 60 ms for the kernel, and freeing any other
 * does not. So a program that runs many jobs keeps one probe, never started, until it ends.
 */
void probe_free(struct probe *probe);

#endif
