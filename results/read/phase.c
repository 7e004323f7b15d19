/* One phase of one sample: fio's output, with the side files laid over it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/read/curve.h"
#include "results/read/file.h"
#include "results/read/folder.h"

#define UNNAMED_FILES "sample.json: it does not name a phase's files, or names one elsewhere"

/* NULL unless the name is that of a file in the sample's folder. */
static const char *path_of(const struct stored_phase *phase, const char *name)
{
	return name && *name && !strchr(name, '/')
		       ? arena_printf(phase->scratch, "%s/%s", phase->folder, name)
		       : NULL;
}

static const char *load_side(struct stored_phase *phase, const char *name)
{
	const char *path = path_of(phase, name), *problem;
	struct json_object *side;

	if (!path)
		return UNNAMED_FILES;
	side = load_side_file(phase->reader, phase->scratch, path, &problem);
	if (!side)
		return join(phase->scratch, name, ": ", problem);
	ARENA_PUSH(phase->scratch, phase->sides, phase->side_count, side);
	phase->failure = text_at(phase->scratch, side, "error", phase->failure);
	if (number_at(side, "work_ns") < 0 || number_at(side, "settle_ns") < 0 ||
	    (!phase->failure && member(side, "engine") && isnan(number_at(side, "work_ns"))))
		return join(phase->scratch, name, ": ", "work_ns or settle_ns is not a time");
	return NULL;
}

struct run_keeper {
	struct fio_run *first;
	size_t count;
};

static void keep_run(void *context, const struct fio_run *run)
{
	struct run_keeper *keeper = context;

	if (keeper->count++)
		return;
	*keeper->first = *run;
	json_object_get(run->document);
}

/* fio's output does not say how its groups of jobs started, so the manifest does. */
static void apply_groups(const struct stored_phase *phase)
{
	struct json_object *groups =
		member(member(member(phase->cell, "work"), phase->name), "groups");

	for (size_t i = 0; i < phase->run.count; i++) {
		struct job_record *record = &phase->run.records[i];
		struct json_object *group =
			item_at(groups, (size_t)fmin(record->group, UINT32_MAX));

		if (!group)
			continue;
		record->group_start = flag_at(group, "stonewall") ? GROUP_STONEWALL : GROUP_AT_ONCE;
		record->grouped = flag_at(group, "grouped");
		record->staggered |= record->grouped && flag_at(group, "staggered");
	}
}

static const char *load_output(struct stored_phase *phase)
{
	const char *name = string_at(phase->record, "fio_output");
	struct run_keeper keeper = { .first = &phase->run };
	struct file_contents file;

	phase->output_path = path_of(phase, name);
	if (!phase->output_path)
		return UNNAMED_FILES;
	file = load_file(phase->scratch, phase->output_path);
	if (!file.error)
		for_each_run(phase->scratch, &file, keep_run, &keeper);
	if (keeper.count > 1)
		file.error = "it holds more than one run of fio";
	if (file.error)
		return join(phase->scratch, name, ": ", file.error);
	for (size_t i = 0; !phase->failure && i < phase->run.count; i++)
		phase->failure = phase->run.records[i].failure;
	if (!phase->failure && !phase->run.count)
		phase->failure = "the job did no I/O";
	apply_groups(phase);
	return NULL;
}

const char *phase_load(struct stored_phase *phase)
{
	struct json_object *names = member(phase->record, "side_files");
	const char *problem = json_length(names) ? NULL : UNNAMED_FILES;

	if (phase->failure && !phase->reader->keep_samples)
		return NULL;
	for (size_t i = 0; !phase->failure && !problem && i < json_length(names); i++)
		problem = load_side(phase, as_string(item_at(names, i)));
	if (phase->failure || !problem)
		problem = load_output(phase);
	return phase->failure ? NULL : problem;
}

void phase_free(struct stored_phase *phase)
{
	for (size_t i = 0; i < phase->side_count; i++)
		json_object_put(phase->sides[i]);
	json_object_put(phase->run.document);
}

static void keep_samples(const struct stored_phase *phase, const struct observation *whole)
{
	for (size_t i = 0; i < phase->run.count; i++) {
		struct job_record record = phase->run.records[i];
		struct stored_sample *sample;

		record.failure = phase->failure;
		sample = keep_sample(phase->reader, phase->output_path, &record);
		if (!sample)
			continue;
		sample->from_folder = true;
		sample->point = phase->series->point;
		sample->repeat = number_at(phase->sample, "repeat");
		sample->work_ns = whole->values[METRIC_WORK];
		sample->settle_ns = whole->values[METRIC_SETTLE];
		sample->device_writes = whole->values[METRIC_WRITES];
	}
}

void add_to_round(const struct stored_phase *phase, struct series *series,
		  struct observation *repeat)
{
	static const char *const references[REFERENCE_COUNT] = { "cpu_ns", "memory_ns", "wake_ns",
								 "disk_ns" };
	struct json_object *guest = member(phase->cell, "guest");
	struct dataset *data = phase->reader->data;

	repeat->run = phase->reader->run;
	repeat->round = (uint32_t)fmin(fmax(0, number_at(phase->sample, "repeat")), UINT32_MAX);
	repeat->place = phase->place;
	for (size_t i = 0; i < REFERENCE_COUNT; i++)
		repeat->reference[i] = number_at(member(phase->sample, "reference"), references[i]);
	series_add(data, series, repeat);
	series->control = phase->series->control;
	guest = member(phase->sample, "guest") ? member(phase->sample, "guest") : guest;
	series->emulated |= flag_at(guest, "emulated");
	if (series->count > 1)
		return;
	series->cache = text_at(&data->arena, phase->record, "cache", NULL);
	series->drive = text_at(&data->arena, phase->cell, "drive", NULL);
	series->guest_kernel = text_at(&data->arena, guest, "kernel", NULL);
}

static const char *host_of(struct json_object *side)
{
	return string_at(side, "host") ? string_at(side, "host") : "";
}

static int by_host(const void *left, const void *right)
{
	return strcmp(host_of(*(struct json_object *const *)left),
		      host_of(*(struct json_object *const *)right));
}

/* With several hosts, gives each a series, and returns the repeat of the slowest. Else NULL. */
static const struct observation *add_hosts(const struct stored_phase *phase)
{
	struct json_object **sides = phase->sides, **end = sides + phase->side_count;
	struct dataset *data = phase->reader->data;
	const struct observation *slowest = NULL;
	struct point point = phase->series->point;

	qsort(sides, phase->side_count, sizeof(void *), by_host);
	if (!by_host(sides, end - 1))
		return NULL;
	while (sides < end) {
		struct observation *host = arena_alloc(phase->scratch, 1, sizeof(*host));
		struct job_set jobs = { .sides = sides };

		point.at[AXIS_HOST] = dataset_value(data, AXIS_HOST, host_of(*sides));
		for (; sides < end && !by_host(sides, jobs.sides); sides++)
			jobs.side_count++;
		*host = combine_jobs(&jobs);
		add_to_round(phase, dataset_series(data, &point), host);
		if (!slowest || isnan(host->values[METRIC_TOTAL]) ||
		    host->values[METRIC_TOTAL] > slowest->values[METRIC_TOTAL])
			slowest = host;
	}
	return slowest;
}

/* fiotree-run names the logs of the phase 1-NAME as 1-NAME.LOG. */
struct companions phase_companions(const struct stored_phase *phase)
{
	const char *name = string_at(phase->record, "fio_output"), *dot = strrchr(name, '.');

	return (struct companions){ phase->reader, phase->scratch, phase->output_path,
				    arena_copy(phase->scratch, name, dot ? dot + 1 - name : 0),
				    &phase->run };
}

static void keep_curves(const struct stored_phase *phase, const struct job_set *jobs)
{
	struct series *series = phase->series;
	struct companions files = phase_companions(phase);
	double *values = series->observations[series->count - 1]->values;

	keep_side_details(phase->reader->data, series, phase->sides, phase->side_count);
	if (series_last_timeline(series, METRIC_IOPS) || !have_like_ios(jobs->records, jobs->count))
		return;
	add_logs(&files, series, jobs->records, jobs->count);
	mark_settle_step(series, values[METRIC_WORK], values[METRIC_SETTLE]);
}

static struct observation measure(const struct stored_phase *phase)
{
	struct reader *reader = phase->reader;
	struct dataset *data = reader->data;
	struct job_set jobs = { .sides = phase->sides,
				.side_count = phase->side_count,
				.has_hidden_jobs = phase->run.hidden_jobs,
				.slowest_host = add_hosts(phase) };
	struct observation whole;
	bool has_span;

	jobs.records = run_records(phase->scratch, &phase->run, &jobs.count);
	whole = combine_jobs(&jobs);
	whole.values[METRIC_DRIVE_TIME] = number_at(phase->record, "drive.busy_ns");
	whole.values[METRIC_DAEMON_CPU] = number_at(phase->record, "daemon_cpu_ns");
	add_to_round(phase, phase->series, &whole);
	describe_series(&data->arena, phase->series, jobs.records, jobs.count);
	note_if_copy(reader, phase->output_path, phase->run.hash);
	note_hidden_jobs(reader, &phase->run);
	warn_of_unsteady_jobs(reader, &phase->run);
	*(phase->run.records[0].tree ? &data->has_tree_jobs : &data->has_other_jobs) = true;
	has_span = !isnan(whole.values[METRIC_WORK]);
	if (!has_span)
		warn_of_unknown_span(data, point_value(data, &phase->series->point, AXIS_PHASE));
	if (isnan(whole.values[METRIC_AMPLIFICATION]) && whole.values[METRIC_WRITE_BYTES] >= 0)
		data->unmeasured[METRIC_AMPLIFICATION] =
			"no payload was written, or fio does not report all of it, as with a "
			"command, ramp_time or stats=0";
	if (!reader->keep_samples) {
		add_phase_jobs(phase, !has_span);
		keep_curves(phase, &jobs);
	}
	return whole;
}

void phase_add(struct stored_phase *phase)
{
	struct observation whole = phase->failure ? observation_empty() : measure(phase);

	if (phase->failure)
		series_fail(phase->reader->data, phase->series, phase->failure);
	phase->reader->input->file_count += phase->run.document != NULL;
	keep_samples(phase, &whole);
}
