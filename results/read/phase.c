/* One phase of one sample: fio's output, with the side files laid over it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/normalize/combine.h"
#include "results/read/file.h"
#include "results/read/folder.h"

enum {
	MAX_SEEK_POINTS = 2000
};

struct host {
	const char *name;
	struct json_object **sides;
	size_t count;
};

struct phase {
	struct phase_source *source;
	struct json_object **sides;
	size_t side_count;
	struct host *hosts;
	size_t host_count;
	const char *output_path;
	struct observation whole;
	size_t runs;
};

static const char *path_of(const struct phase_source *source, const char *name)
{
	if (name && *name && !strchr(name, '/'))
		return arena_printf(source->scratch, "%s/%s", source->folder, name);
	if (!source->failure)
		read_error(source->reader, source->folder,
			   "sample.json does not name a phase's files, or names one elsewhere");
	return NULL;
}

static void add_to_host(struct phase *phase, struct json_object *side)
{
	struct arena *arena = phase->source->scratch;
	struct host host = { .name = text_at(arena, side, "host", "") };
	size_t i = 0;

	while (i < phase->host_count && strcmp(phase->hosts[i].name, host.name) != 0)
		i++;
	if (i == phase->host_count)
		ARENA_PUSH(arena, phase->hosts, phase->host_count, host);
	ARENA_PUSH(arena, phase->hosts[i].sides, phase->hosts[i].count, side);
}

static bool load_sides(struct phase *phase)
{
	struct phase_source *source = phase->source;
	struct json_object *names = member(source->phase, "side_files");

	if (!json_length(names))
		return path_of(source, NULL);
	for (size_t i = 0; i < json_length(names); i++) {
		const char *path = path_of(source, as_string(item_at(names, i)));
		struct json_object *side =
			path ? load_versioned(source->reader, source->scratch, path) : NULL;

		if (!side)
			return false;
		ARENA_PUSH(source->scratch, phase->sides, phase->side_count, side);
		add_to_host(phase, side);
		source->failure = text_at(source->scratch, side, "error", source->failure);
		if (number_at(side, "work_ns") < 0 || number_at(side, "settle_ns") < 0 ||
		    (!source->failure && member(side, "engine") &&
		     isnan(number_at(side, "work_ns")))) {
			read_error(source->reader, path, "work_ns or settle_ns is not a time");
			return false;
		}
	}
	return true;
}

static void keep_samples(const struct phase *phase, const struct run *run)
{
	const struct phase_source *source = phase->source;

	for (size_t i = 0; i < run->count; i++) {
		struct record record = run->records[i];
		struct sample *sample;

		record.failure = source->failure;
		sample = keep_sample(source->reader, phase->output_path, &record);
		if (!sample)
			continue;
		sample->from_folder = true;
		sample->point = source->series->point;
		sample->repeat = source->repeat;
		sample->work_ns = phase->whole.values[METRIC_WORK];
		sample->settle_ns = phase->whole.values[METRIC_SETTLE];
		sample->device_writes = phase->whole.values[METRIC_WRITES];
	}
}

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct host *)left)->name, ((const struct host *)right)->name);
}

static void add_hosts(struct phase *phase)
{
	struct dataset *data = phase->source->reader->data;
	struct observation *parts =
		arena_alloc(phase->source->scratch, phase->host_count, sizeof(*parts));
	struct point point = phase->source->series->point;

	qsort(phase->hosts, phase->host_count, sizeof(*phase->hosts), by_name);
	for (size_t i = 0; i < phase->host_count; i++) {
		parts[i] = observation_empty();
		combine_sides(&parts[i], phase->hosts[i].sides, phase->hosts[i].count);
		point.at[AXIS_HOST] = dataset_value(data, AXIS_HOST, phase->hosts[i].name);
		series_add(data, dataset_series(data, &point), &parts[i]);
	}
	combine_hosts(&phase->whole, parts, phase->host_count);
}

static void measure(struct phase *phase, const struct run *run)
{
	struct phase_source *source = phase->source;
	struct dataset *data = source->reader->data;
	const struct record **records = arena_alloc(source->scratch, run->count, sizeof(void *));
	double *values = phase->whole.values, span_ms = run_span_ms(run);

	for (size_t i = 0; i < run->count; i++)
		records[i] = &run->records[i];
	phase->whole = combine_records(records, run->count);
	describe_series(source->series, records, run->count);
	*(records[0]->tree ? &data->has_tree_jobs : &data->has_other_jobs) = true;
	/* The rates of jobs that followed one another do not add. */
	if (records[0]->group != records[run->count - 1]->group) {
		values[METRIC_IOPS] = 0;
		for (size_t i = 0; i < run->count; i++)
			values[METRIC_IOPS] += records[i]->iops * records[i]->runtime_ms / span_ms;
		values[METRIC_BANDWIDTH] = values[METRIC_BYTES] * 1000 / span_ms;
	}
	values[METRIC_WORK] = span_ms * 1e6;
	if (phase->host_count > 1)
		add_hosts(phase);
	else
		combine_sides(&phase->whole, phase->sides, phase->side_count);
}

static void add_run(void *context, const struct run *run)
{
	struct phase *phase = context;
	struct phase_source *source = phase->source;

	if (phase->runs++)
		return;
	for (size_t i = 0; !source->failure && i < run->count; i++)
		source->failure = run->records[i].failure;
	if (!source->failure && !run->count)
		source->failure = "the job did no I/O";
	if (!source->failure) {
		note_if_copy(source->reader, phase->output_path, run->hash);
		measure(phase, run);
	}
	keep_samples(phase, run);
}

/* What a failed sample left behind may be in any state. */
static bool read_output(struct phase *phase)
{
	struct phase_source *source = phase->source;
	bool excused = source->failure;
	struct contents file;

	phase->output_path = path_of(source, string_at(source->phase, "fio_output"));
	if (!phase->output_path)
		return false;
	file = load_file(source->scratch, phase->output_path);
	if (!file.error)
		for_each_run(source->scratch, &file, add_run, phase);
	if (phase->runs > 1)
		file.error = "it holds more than one run of fio";
	if (file.error && !excused)
		read_error(source->reader, phase->output_path, "%s", file.error);
	source->reader->input->file_count++;
	return !file.error;
}

static void keep_seek_points(struct arena *arena, struct series *series, struct json_object *points)
{
	size_t count =
		json_length(points) < MAX_SEEK_POINTS ? json_length(points) : MAX_SEEK_POINTS;

	if (series->seek_point_count || !count)
		return;
	series->seek_points = arena_alloc(arena, count, sizeof(*series->seek_points));
	for (size_t i = 0; i < count; i++) {
		struct json_object *item = item_at(points, i);
		struct seek_point point = { as_number(item_at(item, 0)),
					    as_number(item_at(item, 1)),
					    as_number(item_at(item, 2)) == 1 };

		if (point.microseconds >= 0 && point.sector >= 0)
			series->seek_points[series->seek_point_count++] = point;
	}
}

static void keep_notes(struct dataset *data, struct json_object *side)
{
	static const struct {
		const char *key;
		enum metric_id first, last;
	} notes[] = {
		{ "device_note", METRIC_WRITES, METRIC_AMPLIFICATION },
		{ "requests_note", METRIC_SYNC_WRITES, METRIC_METADATA_WRITES },
		{ "seeks_note", METRIC_SEEKS, METRIC_MEAN_SEEK_DISTANCE },
		{ "space.reclaim_note", METRIC_RECLAIM, METRIC_RECLAIM },
		{ "space_note", METRIC_RECLAIM, METRIC_SPACE_PER_BYTE },
	};

	for (size_t i = 0; i < COUNT_OF(notes); i++)
		for (enum metric_id id = notes[i].first; id <= notes[i].last; id++)
			if (!data->unmeasured[id])
				data->unmeasured[id] =
					text_at(&data->arena, side, notes[i].key, NULL);
	if (number_at(side, "requests.lost") > 0 || number_at(side, "seeks.lost") > 0)
		dataset_warn(data, "The block trace lost events, so some of the counts of sync, "
				   "async and metadata writes and of seeks are too low.");
}

static void add_repeat(struct phase *phase)
{
	static const char *const references[REFERENCE_COUNT] = { "cpu_ns", "memory_ns", "wake_ns",
								 "disk_ns" };
	struct phase_source *source = phase->source;
	struct dataset *data = source->reader->data;
	struct series *series = source->series;

	phase->whole.run = source->reader->run;
	phase->whole.round = (uint32_t)fmin(fmax(0, source->repeat), UINT32_MAX);
	for (size_t i = 0; i < REFERENCE_COUNT; i++)
		phase->whole.reference[i] = number_at(source->reference, references[i]);
	series_add(data, series, &phase->whole);
	if (!series->cache)
		series->cache = text_at(&data->arena, source->phase, "cache", NULL);
	for (size_t i = 0; i < phase->side_count; i++) {
		keep_notes(data, phase->sides[i]);
		keep_seek_points(&data->arena, series, member_at(phase->sides[i], "seeks.points"));
	}
}

void read_phase(struct phase_source *source)
{
	struct reader *reader = source->reader;
	struct phase phase = { .source = source, .whole = observation_empty() };
	bool known_failure = source->failure;

	if (known_failure && reader->keep_samples)
		read_output(&phase);
	else if (!known_failure && load_sides(&phase) && read_output(&phase) && !source->failure)
		add_repeat(&phase);
	if (source->failure)
		series_fail(reader->data, source->series, source->failure);
	if (source->failure && !known_failure)
		say(&reader->data->arena, &reader->failures, "%s: %s",
		    clean_text(source->scratch, source->folder), source->failure);
	for (size_t i = 0; i < phase.side_count; i++)
		json_object_put(phase.sides[i]);
}
