/* One phase of one sample: fio's output, with the side files laid over it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/normalize/combine.h"
#include "results/read/curve.h"
#include "results/read/file.h"
#include "results/read/folder.h"
#include "results/read/formats.h"
#include "results/read/side.h"

struct host {
	const char *name;
	struct json_object **sides;
	size_t count;
};

struct stored_phase {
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

static void add_to_host(struct stored_phase *phase, struct json_object *side)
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

static bool load_sides(struct stored_phase *phase)
{
	struct phase_source *source = phase->source;
	struct json_object *names = member(source->phase, "side_files");

	if (!json_length(names))
		return path_of(source, NULL);
	for (size_t i = 0; i < json_length(names); i++) {
		const char *path = path_of(source, as_string(item_at(names, i)));
		struct json_object *side = path ? load_versioned(source->reader, source->scratch,
								 path, NEWEST_SIDE_FORMAT)
						: NULL;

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

static void keep_samples(const struct stored_phase *phase, const struct fio_run *run)
{
	const struct phase_source *source = phase->source;

	for (size_t i = 0; i < run->count; i++) {
		struct job_record record = run->records[i];
		struct stored_sample *sample;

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

static void add_hosts(struct stored_phase *phase, double written)
{
	struct dataset *data = phase->source->reader->data;
	struct observation *parts =
		arena_alloc(phase->source->scratch, phase->host_count, sizeof(*parts));
	struct point point = phase->source->series->point;

	qsort(phase->hosts, phase->host_count, sizeof(*phase->hosts), by_name);
	for (size_t i = 0; i < phase->host_count; i++) {
		parts[i] = observation_empty();
		combine_sides(&parts[i], phase->hosts[i].sides, phase->hosts[i].count, written);
		point.at[AXIS_HOST] = dataset_value(data, AXIS_HOST, phase->hosts[i].name);
		add_to_round(phase->source, dataset_series(data, &point), &parts[i]);
	}
	combine_hosts(&phase->whole, parts, phase->host_count);
}

void add_to_round(const struct phase_source *source, struct series *series,
		  struct observation *repeat)
{
	static const char *const references[REFERENCE_COUNT] = { "cpu_ns", "memory_ns", "wake_ns",
								 "disk_ns" };
	const struct series *whole = source->series;
	struct dataset *data = source->reader->data;

	repeat->run = source->reader->run;
	repeat->round = (uint32_t)fmin(fmax(0, source->repeat), UINT32_MAX);
	for (size_t i = 0; i < REFERENCE_COUNT; i++)
		repeat->reference[i] = number_at(source->reference, references[i]);
	series_add(data, series, repeat);
	if (!series->cache)
		series->cache = text_at(&data->arena, source->phase, "cache", NULL);
	series->control = whole->control;
	series->drive = whole->drive;
	series->guest_kernel = whole->guest_kernel;
	series->emulated = whole->emulated;
}

/* fiotree-run names the logs of the phase 1-NAME as 1-NAME.LOG. */
struct companions phase_companions(const struct phase_source *source, const struct fio_run *run)
{
	const char *name = string_at(source->phase, "fio_output"), *dot = strrchr(name, '.');

	return (struct companions){ source->reader, source->scratch, path_of(source, name),
				    arena_copy(source->scratch, name, dot ? dot + 1 - name : 0),
				    run };
}

static void keep_curves(const struct stored_phase *phase, const struct fio_run *run,
			const struct job_record *const *records, size_t count)
{
	const struct phase_source *source = phase->source;
	struct companions files = phase_companions(source, run);
	const double *values = phase->whole.values;

	keep_side_details(source->reader->data, source->series, phase->sides, phase->side_count);
	if (source->series->timeline_count || !have_like_ios(records, count))
		return;
	read_logs(&files, source->series, records, count);
	mark_settle_step(source->series, values[METRIC_WORK], values[METRIC_SETTLE]);
}

static void measure(struct stored_phase *phase, const struct fio_run *run)
{
	struct phase_source *source = phase->source;
	struct dataset *data = source->reader->data;
	size_t count;
	const struct job_record **records = run_records(source->scratch, run, &count);
	double *values = phase->whole.values;
	/* The device also counts the writes of jobs that fio does not report. */
	double written = run->hidden_jobs ? NAN : payload_written(records, count);
	bool has_span;

	apply_job_file(source, run);
	note_hidden_jobs(source->reader, run);
	phase->whole = combine_records(records, count);
	describe_series(&data->arena, source->series, records, count);
	*(records[0]->tree ? &data->has_tree_jobs : &data->has_other_jobs) = true;
	values[METRIC_WORK] = span_ms(records, count) * 1e6;
	if (phase->host_count > 1)
		add_hosts(phase, written);
	else
		combine_sides(&phase->whole, phase->sides, phase->side_count, written);
	if (!have_like_ios(records, count))
		forget_ios(&phase->whole);
	values[METRIC_DRIVE_TIME] = number_at(source->phase, "drive.busy_ns");
	has_span = !isnan(values[METRIC_WORK]);
	if (!has_span)
		warn_of_unknown_span(data, point_value(data, &source->series->point, AXIS_PHASE));
	if (isnan(written) && !data->unmeasured[METRIC_AMPLIFICATION])
		data->unmeasured[METRIC_AMPLIFICATION] =
			"fio does not report all that was written, as with ramp_time or stats=0";
	if (source->reader->keep_samples)
		return;
	add_phase_jobs(source, run, phase->sides[0], !has_span);
	keep_curves(phase, run, records, count);
}

static void add_run(void *context, const struct fio_run *run)
{
	struct stored_phase *phase = context;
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
static bool read_output(struct stored_phase *phase)
{
	struct phase_source *source = phase->source;
	bool excused = source->failure;
	struct file_contents file;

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

void read_phase(struct phase_source *source)
{
	struct reader *reader = source->reader;
	struct stored_phase phase = { .source = source, .whole = observation_empty() };
	bool known_failure = source->failure;

	if (known_failure && reader->keep_samples)
		read_output(&phase);
	else if (!known_failure && load_sides(&phase) && read_output(&phase) && !source->failure)
		add_to_round(source, source->series, &phase.whole);
	if (source->failure)
		series_fail(reader->data, source->series, source->failure);
	if (source->failure && !known_failure)
		say(&reader->data->arena, &reader->failures, "%s: %s",
		    clean_text(source->scratch, source->folder), source->failure);
	for (size_t i = 0; i < phase.side_count; i++)
		json_object_put(phase.sides[i]);
}
