#include "core/probe/probe.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "base/arena.h"
#include "base/clock.h"
#include "core/probe/findings.h"
#include "core/probe/recorder.h"

/*
 * The letters of `rwbs`: F (flush first), then W, R, D (discard), ZA (zone append) or N (other,
 * such as a write of zeros, which the kernel's counters take for a write), then flags such as
 * S (sync) and M (meta). Older kernels show a zone append as N.
 */
#define IS_WRITE "(rwbs ~ \"*W*\" || rwbs ~ \"*ZA*\" || rwbs ~ \"N*\")"
#define IS_READ_OR_WRITE IS_WRITE " || rwbs ~ \"R*\""

static const char *const write_conditions[WRITE_KINDS] = {
	[WRITES_SYNC] = IS_WRITE " && rwbs ~ \"*S*\"",
	[WRITES_ASYNC] = IS_WRITE " && !(rwbs ~ \"*S*\")",
	[WRITES_METADATA] = IS_WRITE " && rwbs ~ \"*M*\"",
};

struct probe {
	struct findings found;
	struct tracepoint tracepoint;
	size_t dev_at, sector_at, sectors_at, flags_at; /* in its records */
	uint64_t start_ns;
	struct event_set write_events[WRITE_KINDS];
	struct event_set seek_events;
	struct recorder *recorder;
	bool running;
	bool counts_commits;
	bool measured;
};

static void pass_on(const struct fault *cause, struct fault *note)
{
	if (!note->code)
		*note = *cause;
}

/* A device number as the records hold it. */
static uint32_t kernel_device_number(dev_t device)
{
	return major(device) << 20 | minor(device);
}

/* Records name the whole disk, so a partition is a range of its sectors. */
static char *build_filter(const struct members *members, const char *condition)
{
	char *filter = NULL;
	size_t size;
	FILE *out = open_memstream(&filter, &size);

	if (!out)
		return NULL;
	for (size_t i = 0; i < members->count; i++) {
		const struct member_device *device = &members->devices[i];

		fprintf(out, "%s(dev == %" PRIu32, i ? " || " : "(",
			kernel_device_number(device->disk));
		if (device->disk != device->number)
			fprintf(out, " && sector >= %" PRIu64 " && sector < %" PRIu64,
				device->first_sector, device->first_sector + device->sectors);
		fputc(')', out);
	}
	fprintf(out, ") && nr_sector > 0 && (%s)", condition);
	if (!fclose(out))
		return filter;
	free(filter);
	return NULL;
}

/* Selects the requests to the filesystem that move at least one sector and meet `condition`. */
static int open_events(struct probe *probe, struct event_set *set, const char *condition,
		       enum event_mode mode, struct fault *fault)
{
	char *filter = must(build_filter(&probe->found.members, condition));
	const int result = events_open(set, &probe->tracepoint, filter, mode, fault);

	free(filter);
	return result;
}

static int find_tracepoint(struct probe *probe, struct fault *fault)
{
	if (tracepoint_find(&probe->tracepoint, "block/block_rq_issue", fault))
		return -1;
	probe->dev_at = tracepoint_field(&probe->tracepoint, " dev;", sizeof(uint32_t));
	probe->sector_at = tracepoint_field(&probe->tracepoint, " sector;", sizeof(uint64_t));
	probe->sectors_at = tracepoint_field(&probe->tracepoint, " nr_sector;", sizeof(uint32_t));
	probe->flags_at = tracepoint_field(&probe->tracepoint, " rwbs[", 2);
	if (!probe->dev_at || !probe->sector_at || !probe->sectors_at || !probe->flags_at)
		return fault_set(fault, ENOTSUP, "the block tracepoint has an unknown layout");
	return 0;
}

static void take_request(void *context, const struct trace_record *record)
{
	struct probe *probe = context;
	const struct members *members = &probe->found.members;
	struct traced_request request = { .time_ns = record->time_ns - probe->start_ns,
					  .write = record->fields[probe->flags_at] != 'R' };
	uint64_t sector;
	uint32_t disk;

	memcpy(&disk, record->fields + probe->dev_at, sizeof(disk));
	memcpy(&sector, record->fields + probe->sector_at, sizeof(sector));
	memcpy(&request.sectors, record->fields + probe->sectors_at, sizeof(request.sectors));
	for (; request.device < members->count; request.device++) {
		const struct member_device *device = &members->devices[request.device];

		if (disk == kernel_device_number(device->disk) &&
		    sector - device->first_sector < device->sectors) {
			request.sector += sector - device->first_sector;
			seeks_add(&probe->found.seeks, &request);
			return;
		}
		request.sector += device->sectors;
	}
}

static int open_write_events(struct probe *probe, struct fault *fault)
{
	const struct members *members = &probe->found.members;

	for (size_t i = 0; i < members->count; i++)
		if (!members->devices[i].has_request_queue)
			return fault_set(fault, ENOTSUP, "%s has no request queue to trace",
					 members->devices[i].name);
	if (find_tracepoint(probe, fault))
		return -1;
	for (int kind = 0; kind < WRITE_KINDS; kind++)
		if (open_events(probe, &probe->write_events[kind], write_conditions[kind],
				EVENTS_COUNT, fault))
			return -1;
	return 0;
}

static struct probe *probe_open(const char *folder, char *devices, enum trace_level level)
{
	struct probe *probe = calloc(1, sizeof(*probe));
	struct findings *found;

	if (!probe)
		return NULL;
	found = &probe->found;
	if (level < TRACE_WRITES)
		fault_set(&found->requests_note, ECANCELED, "not traced: set tree_trace=writes");
	if (level < TRACE_SEEKS)
		fault_set(&found->seeks_note, ECANCELED, "not traced: set tree_trace=seeks");
	if (folder ? members_find(folder, &found->members, &found->device_note)
		   : members_add_paths(&found->members, devices, &found->device_note))
		pass_on(&found->device_note, &found->requests_note);
	if (found->requests_note.code || open_write_events(probe, &found->requests_note))
		pass_on(&found->requests_note, &found->seeks_note);
	if (!found->seeks_note.code)
		open_events(probe, &probe->seek_events, IS_READ_OR_WRITE, EVENTS_RECORD,
			    &found->seeks_note);
	return probe;
}

struct probe *probe_new(const char *folder, enum trace_level level)
{
	return probe_open(folder, NULL, level);
}

struct probe *probe_of_devices(char *devices, enum trace_level level)
{
	return probe_open(NULL, devices, level);
}

void probe_start(struct probe *probe)
{
	struct findings *found = &probe->found;

	probe_stop(probe);
	probe->running = true;
	probe->measured = false;
	if (!found->seeks_note.code) {
		memset(&found->seeks, 0, sizeof(found->seeks));
		probe->start_ns = now_ns();
		probe->recorder = recorder_start(&probe->seek_events, take_request, probe,
						 &found->seeks_note);
	}
	probe->counts_commits = true;
	commits_read(&found->members, &found->commits);
	if (!found->device_note.code)
		counters_read(&found->members, &found->counters, &found->device_note);
	for (int kind = 0; kind < WRITE_KINDS && !found->requests_note.code; kind++)
		events_start(&probe->write_events[kind], &found->requests_note);
	if (probe->recorder)
		events_start(&probe->seek_events, &found->seeks_note);
}

void probe_before_unmount(struct probe *probe)
{
	if (!probe || !probe->counts_commits)
		return;
	probe->counts_commits = false;
	commits_since(&probe->found.members, &probe->found.commits, &probe->found.filesystem_note);
}

void probe_stop(struct probe *probe)
{
	struct findings *found = &probe->found;
	uint64_t issued = 0;

	if (!probe->running)
		return;
	if (probe->recorder)
		events_stop(&probe->seek_events, &issued, &found->seeks_note);
	for (int kind = 0; kind < WRITE_KINDS && !found->requests_note.code; kind++)
		events_stop(&probe->write_events[kind], &found->writes[kind],
			    &found->requests_note);
	if (!found->device_note.code)
		counters_since(&found->members, &found->counters, &found->device_note);
	probe_before_unmount(probe);
	recorder_finish(probe->recorder);
	probe->recorder = NULL;
	seeks_finish(&found->seeks);
	/* An event's own count goes on while its ring is full. */
	found->seeks_lost = issued - found->seeks.requests;
	probe->running = false;
	probe->measured = true;
}

void probe_report(const struct probe *probe, struct json_object *side)
{
	struct findings *nothing;

	if (probe->measured) {
		findings_to_json(&probe->found, side);
		return;
	}
	nothing = must(calloc(1, sizeof(*nothing)));
	fault_set(&nothing->device_note, ENODATA, "the job ended before it was measured");
	nothing->filesystem_note = nothing->requests_note = nothing->seeks_note =
		nothing->device_note;
	findings_to_json(nothing, side);
	free(nothing);
}

void probe_free(struct probe *probe)
{
	if (!probe)
		return;
	probe_stop(probe);
	for (int kind = 0; kind < WRITE_KINDS; kind++)
		events_close(&probe->write_events[kind]);
	events_close(&probe->seek_events);
	free(probe);
}
