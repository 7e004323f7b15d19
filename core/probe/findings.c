#include "core/probe/findings.h"

#include <json.h>
#include <math.h>

#include "base/json.h"
#include "base/note.h"

static struct json_object *device_json(const struct findings *findings)
{
	struct json_object *device = json_new_object();
	struct json_object *names = json_new_array();

	for (size_t i = 0; i < findings->members.count; i++)
		json_append(names, json_from_text(findings->members.devices[i].name));
	json_put(device, "names", names);
	for (int i = 0; i < COUNTERS; i++)
		json_put_measured(device, counter_name(i), findings->counters.value[i],
				  !findings->counters.missing[i]);
	if (findings->counters.missing[COUNT_FLUSHES])
		note_put(
			device, "flushes",
			(struct side_note){
				"unsupported",
				"only whole disks with a request queue count flushes, since Linux 5.5" });
	return device;
}

static struct json_object *filesystem_json(const struct findings *findings)
{
	struct json_object *filesystem = json_new_object();

	for (int kind = 0; kind < COMMIT_KINDS; kind++)
		json_put_measured(filesystem, commit_kind_name(kind), findings->commits.value[kind],
				  findings->commits.known[kind]);
	return filesystem;
}

static struct json_object *requests_json(const struct findings *findings)
{
	struct json_object *requests = json_new_object();

	json_put_number(requests, "sync_writes", findings->writes[WRITES_SYNC]);
	json_put_number(requests, "async_writes", findings->writes[WRITES_ASYNC]);
	json_put_number(requests, "metadata_writes", findings->writes[WRITES_METADATA]);
	/* The kernel does this counting itself, so there is no buffer to overflow. */
	json_put_number(requests, "lost", 0);
	return requests;
}

static struct json_object *points_json(const struct seeks *seeks)
{
	struct json_object *points = json_new_array();

	for (size_t i = 0; i < seeks_point_count(seeks); i++) {
		struct json_object *point = json_new_array();

		json_append(point,
			    json_from_number(floor((double)seeks->points[i].time_ns / 1000)));
		json_append(point, json_from_number((double)seeks->points[i].sector));
		json_append(point, json_from_number(seeks->points[i].write));
		json_append(points, point);
	}
	return points;
}

static struct json_object *seeks_json(const struct findings *findings)
{
	struct json_object *out = json_new_object();
	const struct seeks *seeks = &findings->seeks;
	bool any = seeks->nonsequential;

	json_put_number(out, "requests", seeks->requests);
	json_put_number(out, "nonsequential", seeks->nonsequential);
	json_put_number(out, "backward", seeks->backward);
	json_put_measured(out, "median_distance_bytes", any ? seeks_median_bytes(seeks) : 0, any);
	json_put_measured(out, "mean_distance_bytes", any ? seeks_mean_bytes(seeks) : 0, any);
	json_put_number(out, "lost", findings->seeks_lost);
	json_put(out, "points", points_json(seeks));
	return out;
}

void findings_to_json(const struct findings *findings, struct json_object *side)
{
	const struct {
		const char *key;
		const struct fault *note;
		struct json_object *(*build)(const struct findings *findings);
	} parts[] = {
		{ "device", &findings->device_note, device_json },
		{ "filesystem", &findings->filesystem_note, filesystem_json },
		{ "requests", &findings->requests_note, requests_json },
		{ "seeks", &findings->seeks_note, seeks_json },
	};

	for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++) {
		if (parts[i].note->code)
			json_put(side, parts[i].key, NULL);
		else
			json_put(side, parts[i].key, parts[i].build(findings));
		note_put(side, parts[i].key, note_of_fault(parts[i].note));
	}
}
