#include "engines/probe/findings.h"

#include <json.h>

#include "engines/probe/fields.h"

static struct json_object *device_json(const struct findings *findings)
{
	struct fields device = { .json = json_object_new_object() };
	struct fields names = { .json = json_object_new_array() };

	for (size_t i = 0; i < findings->volume.count; i++)
		fields_text(&names, NULL, findings->volume.devices[i].name);
	fields_add(&device, "names", fields_finish(&names));
	for (int i = 0; i < COUNTERS; i++)
		fields_number(&device, counter_name(i), findings->counters.value[i],
			      !findings->counters.missing[i]);
	if (findings->counters.missing[COUNT_FLUSHES])
		fields_text(&device, "flushes_note",
			    "only whole disks with a request queue count flushes, since Linux 5.5");
	return fields_finish(&device);
}

static struct json_object *requests_json(const struct findings *findings)
{
	struct fields requests = { .json = json_object_new_object() };

	fields_number(&requests, "sync_writes", findings->writes[WRITES_SYNC], true);
	fields_number(&requests, "async_writes", findings->writes[WRITES_ASYNC], true);
	fields_number(&requests, "metadata_writes", findings->writes[WRITES_METADATA], true);
	/* The kernel does this counting itself, so there is no buffer to overflow. */
	fields_number(&requests, "lost", 0, true);
	return fields_finish(&requests);
}

static struct json_object *points_json(const struct seeks *seeks)
{
	struct fields points = { .json = json_object_new_array() };

	for (size_t i = 0; i < seeks_point_count(seeks); i++) {
		struct fields point = { .json = json_object_new_array_ext(3) };

		fields_number(&point, NULL, seeks->points[i].time_ns / 1000, true);
		fields_number(&point, NULL, seeks->points[i].sector, true);
		fields_number(&point, NULL, seeks->points[i].write, true);
		fields_add(&points, NULL, fields_finish(&point));
	}
	return fields_finish(&points);
}

static struct json_object *seeks_json(const struct findings *findings)
{
	struct fields out = { .json = json_object_new_object() };
	const struct seeks *seeks = &findings->seeks;
	bool any = seeks->nonsequential;

	fields_number(&out, "requests", seeks->requests, true);
	fields_number(&out, "nonsequential", seeks->nonsequential, true);
	fields_number(&out, "backward", seeks->backward, true);
	fields_number(&out, "median_distance_bytes", any ? seeks_median_bytes(seeks) : 0, any);
	fields_number(&out, "mean_distance_bytes", any ? seeks_mean_bytes(seeks) : 0, any);
	fields_number(&out, "lost", findings->seeks_lost, true);
	fields_add(&out, "points", points_json(seeks));
	return fields_finish(&out);
}

int findings_to_json(const struct findings *findings, struct json_object *side)
{
	const struct {
		const char *key, *note_key;
		const struct fault *note;
		struct json_object *(*build)(const struct findings *findings);
	} parts[] = {
		{ "device", "device_note", &findings->device_note, device_json },
		{ "requests", "requests_note", &findings->requests_note, requests_json },
		{ "seeks", "seeks_note", &findings->seeks_note, seeks_json },
	};
	struct fields out = { .json = side };

	for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++) {
		if (parts[i].note->code)
			fields_null(&out, parts[i].key);
		else
			fields_add(&out, parts[i].key, parts[i].build(findings));
		fields_text(&out, parts[i].note_key, parts[i].note->text);
	}
	return out.failed ? -1 : 0;
}
