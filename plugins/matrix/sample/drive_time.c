#include "plugins/matrix/sample/drive_time.h"

#include <sys/param.h>

#include "base/clock.h"
#include "plugins/matrix/target/modelled.h"

/* The warning below names this share. */
#define ROUND_TRIPS_ONE_IN 5

static size_t drive_count(const struct sample *sample)
{
	return sample->volume.drives ? sample->volume.loop_count : 0;
}

void drives_before_job(struct sample *sample, const struct attempt *attempt)
{
	for (size_t i = 0; i < drive_count(sample); i++)
		if (attempt->step->phase->timed || attempt->times_file)
			drive_start_clock(&sample->volume.drives->item[i].drive);
}

void drives_after_job(struct sample *sample)
{
	for (size_t i = 0; i < drive_count(sample); i++)
		drive_stop_clock(&sample->volume.drives->item[i].drive);
}

struct time_span {
	uint64_t start_ns; /* as now_ns() has it */
	uint64_t length_ns;
};

/* From the first job's start to the last one's end. What a job prepares comes before it. */
static bool find_span(const struct sample *sample, const struct attempt *attempt,
		      struct time_span *span)
{
	const uint64_t now = now_ns(), wall_now = clock_ns(CLOCK_REALTIME);
	uint64_t start_ns = UINT64_MAX, end_ns = 0;

	for (size_t i = 0; i < attempt->side_files.count; i++) {
		struct fault ignored = { 0 };
		struct json_object *side = file_read_json(
			path_from(sample->files, attempt->side_files.item[i]), &ignored);
		const uint64_t from = (uint64_t)integer_at(side, "start_ns");
		const uint64_t length = (uint64_t)integer_at(side, "total_ns");
		const uint64_t to = length ? from + length : wall_now;

		start_ns = from < start_ns ? from : start_ns;
		end_ns = to > end_ns ? to : end_ns;
		json_object_put(side);
	}
	*span = (struct time_span){ now - (wall_now - start_ns), end_ns - start_ns };
	return start_ns && start_ns <= wall_now;
}

uint64_t job_start_ns(const struct sample *sample, const struct attempt *attempt)
{
	struct time_span span;

	return find_span(sample, attempt, &span) ? span.start_ns : 0;
}

struct json_object *drives_describe_job(struct sample *sample, const struct attempt *attempt)
{
	struct drive_time most = { 0 }, time;
	struct json_object *out, *each;
	struct time_span span;
	bool is_known = true;

	if (!drive_count(sample) || !attempt->step->phase->timed ||
	    !find_span(sample, attempt, &span))
		return NULL;
	out = json_new_object();
	each = json_new_array();
	for (size_t i = 0; i < drive_count(sample) && is_known; i++) {
		is_known = drive_time_since(&sample->volume.drives->item[i].drive, span.start_ns,
					    &time);
		json_append(each, json_from_number((double)time.busy_ns));
		most.busy_ns = MAX(most.busy_ns, time.busy_ns);
		most.round_trips_ns = MAX(most.round_trips_ns, time.round_trips_ns);
	}
	json_put_measured(out, "busy_ns", most.busy_ns, is_known);
	json_put(out, "each_busy_ns", each);
	json_put_measured(out, "round_trip_ns", most.round_trips_ns, is_known);
	if (!is_known) {
		json_put(out, "each_busy_ns", NULL);
		sample_warn(
			sample,
			pool_printf(
				"%s has no drive-time: too many requests came before its clock started",
				attempt->step->phase->name));
	} else if (!sample->spec->compares_drive_time &&
		   most.round_trips_ns > span.length_ns / ROUND_TRIPS_ONE_IN) {
		sample_warn(
			sample,
			pool_printf(
				"over a fifth of the time of %s is the round trip to the modelled drive, which a real one would not have: compare --metric drive-time",
				attempt->step->phase->name));
	}
	return out;
}
