/* Plain fio output: each job and direction is a series, and each run one of its repeats. */
#include <math.h>
#include <string.h>

#include "results/normalize/combine.h"
#include "results/read/file.h"
#include "results/read/read.h"

/* Runs that differ in one of these did different work. */
static const char *const load_options[] = {
	"ioengine",	  "rw",		 "readwrite",  "bs",	     "blocksize",   "bssplit",
	"bsrange",	  "iodepth",	 "numjobs",    "direct",     "buffered",    "size",
	"io_size",	  "number_ios",	 "nrfiles",    "filesize",   "runtime",	    "rate",
	"rate_iops",	  "rwmixread",	 "rwmixwrite", "sync",	     "fsync",	    "fdatasync",
	"end_fsync",	  "tree_source", "tree_data",  "tree_fsync", "tree_settle", "tree_files",
	"tree_file_size",
};

/* Its directions are known only from its other repeats, so it waits until all are read. */
struct idle_job {
	struct point point;
	const char *reason;
};

struct source {
	struct reader *reader;
	struct arena *scratch;
	const char *path;
};

/* The records of one run that fall on one point. */
struct batch {
	struct point point;
	const struct record **records;
	size_t count;
	size_t job;
};

/* The jobs of one name in one group: the clones of numjobs, on every host. */
struct job {
	const char *name, *failure, *host;
	bool many_hosts, did_io;
};

struct sorting {
	struct index job_index, names, batch_index;
	struct job *jobs;
	struct batch *batches;
	size_t job_count, batch_count;
};

/* A name that comes again after a stonewall is another job, and no clone or repeat. */
static size_t job_of(struct arena *arena, struct sorting *sorting, const struct record *record)
{
	const char *key = arena_printf(arena, "%.0f %s", record->group, record->job);
	size_t place = index_add(arena, &sorting->job_index, key, strlen(key));
	struct job job = { .name = *record->job ? record->job : "(unnamed)", .host = record->host };

	if (place < sorting->job_count)
		return place;
	while (!index_is_new(arena, &sorting->names, job.name, strlen(job.name)))
		job.name = arena_printf(arena, "%s (group %.0f)", job.name, record->group);
	ARENA_PUSH(arena, sorting->jobs, sorting->job_count, job);
	return place;
}

static struct point point_of(struct reader *reader, const struct record *record, const char *name)
{
	struct dataset *data = reader->data;
	struct point point = { .at[AXIS_LABEL] = reader->label };

	point.at[AXIS_PHASE] = dataset_value(data, AXIS_PHASE, name);
	if (record->direction)
		point.at[AXIS_DIRECTION] = dataset_value(data, AXIS_DIRECTION, record->direction);
	for (size_t i = 0; i < reader->option_axes.count; i++) {
		const char *option = reader->option_axes.items[i];
		const char *value = record_option(record, option);
		int axis = value ? dataset_add_axis(data, option) : -1;

		if (axis >= 0)
			point.at[axis] = dataset_value(data, axis, *value ? value : "1");
	}
	return point;
}

static void add_to_batch(struct arena *arena, struct sorting *sorting, struct batch batch,
			 const struct record *record)
{
	size_t place = index_add(arena, &sorting->batch_index, &batch.point, sizeof(batch.point));
	struct batch *into;

	if (place == sorting->batch_count)
		ARENA_PUSH(arena, sorting->batches, sorting->batch_count, batch);
	into = &sorting->batches[place];
	ARENA_PUSH(arena, into->records, into->count, record);
}

static struct sorting sort_records(const struct source *source, const struct run *run)
{
	size_t *jobs = arena_alloc(source->scratch, run->count, sizeof(*jobs));
	struct sorting sorting = { 0 };

	for (size_t i = 0; i < run->count; i++) {
		const struct record *record = &run->records[i];
		struct job *job;

		jobs[i] = job_of(source->scratch, &sorting, record);
		job = &sorting.jobs[jobs[i]];
		job->failure = job->failure ? job->failure : record->failure;
		job->many_hosts |=
			job->host && record->host && strcmp(job->host, record->host) != 0;
		job->did_io |= record->direction != NULL;
	}
	for (size_t i = 0; i < run->count; i++) {
		const struct record *record = &run->records[i];
		const struct job *job = &sorting.jobs[jobs[i]];
		struct batch batch = { point_of(source->reader, record, job->name),
				       .job = jobs[i] };

		if (!record->direction && job->did_io)
			continue;
		add_to_batch(source->scratch, &sorting, batch, record);
		if (!job->many_hosts || !record->direction || !record->host)
			continue;
		batch.point.at[AXIS_HOST] =
			dataset_value(source->reader->data, AXIS_HOST, record->host);
		add_to_batch(source->scratch, &sorting, batch, record);
	}
	return sorting;
}

static void check_options(const struct source *source, struct series *series,
			  const struct record *record)
{
	struct dataset *data = source->reader->data;
	const char *options = "", *difference;

	for (size_t i = 0; i < COUNT_OF(load_options); i++) {
		const char *value = record_option(record, load_options[i]);

		if (value)
			options = arena_printf(source->scratch, "%s%s%s=%s", options,
					       *options ? " " : "", load_options[i], value);
	}
	/* Old releases list no options. */
	if (!*options)
		return;
	options = clean_text(source->scratch, options);
	if (!series->options)
		series->options = arena_copy(&data->arena, options, strlen(options));
	difference = options_difference(source->scratch, series->options, options);
	if (difference)
		dataset_warn(data,
			     "The repeats of %s in %s differ in their options (%s). To keep them "
			     "apart, name the option in --rows.",
			     point_value(data, &series->point, AXIS_PHASE),
			     point_value(data, &series->point, AXIS_LABEL), difference);
}

static void add_batch(const struct source *source, const struct batch *batch, const struct job *job)
{
	struct reader *reader = source->reader;
	struct dataset *data = reader->data;
	const char *failure = NULL;
	struct series *series;

	if (job->failure)
		failure = arena_printf(&data->arena, "%s in %s", job->failure, source->path);
	if (!job->did_io) {
		ARENA_PUSH(&data->arena, reader->idle_jobs, reader->idle_job_count,
			   ((struct idle_job){ batch->point, failure }));
		return;
	}
	series = dataset_series(data, &batch->point);
	*(batch->records[0]->tree ? &data->has_tree_jobs : &data->has_other_jobs) = true;
	if (failure) {
		series_fail(data, series, failure);
	} else {
		struct observation observation = combine_records(batch->records, batch->count);

		series_add(data, series, &observation);
		describe_series(series, batch->records, batch->count);
		check_options(source, series, batch->records[0]);
	}
}

static void check_version(struct reader *reader, const char *version)
{
	struct input *input = reader->input;

	if (version && !input->fio_version)
		input->fio_version = clean_text(&reader->data->arena, version);
	else if (version && strcmp(version, input->fio_version) != 0)
		dataset_warn(reader->data, "The files of %s differ in fio: %s against %s.",
			     input->label, input->fio_version, version);
}

static void add_run(void *context, const struct run *run)
{
	const struct source *source = context;
	struct reader *reader = source->reader;
	struct arena *arena = &reader->data->arena;
	struct sorting sorting = sort_records(source, run);

	check_version(reader, run->version);
	note_if_copy(reader, source->path, run->hash);
	if (!run_did_io(run) && !reader->idle_file)
		reader->idle_file = arena_printf(arena, "%s: no job did any I/O (error %.0f)",
						 clean_text(arena, source->path),
						 run->count ? fmax(0, run->records[0].error) : 0);
	for (size_t i = 0; i < sorting.batch_count; i++)
		add_batch(source, &sorting.batches[i], &sorting.jobs[sorting.batches[i].job]);
	for (size_t i = 0; i < sorting.job_count; i++)
		if (sorting.jobs[i].failure)
			say(arena, &reader->failures, "%s: job %s: %s",
			    clean_text(arena, source->path),
			    clean_text(arena, sorting.jobs[i].name), sorting.jobs[i].failure);
	for (size_t i = 0; i < run->count; i++) {
		const struct record *record = &run->records[i];
		struct sample *sample = keep_sample(reader, source->path, record);

		if (sample && record->tree) {
			sample->settle_ns = record->settle_ns;
			sample->work_ns = combine_records(&record, 1).values[METRIC_WORK];
		}
	}
}

/* A side file beside the results may have any name. */
static bool is_side_file(const struct contents *file)
{
	return file->foreign && strstr(file->text, "\"work_ns\"");
}

bool read_fio_file(struct reader *reader, const char *path, bool optional)
{
	bool in_folder = strcmp(path, reader->input->path) != 0;
	struct arena scratch = { 0 };
	struct source source = { reader, &scratch, path };
	struct contents file;
	bool passed_over;

	if (!first_visit(reader, path))
		return true;
	file = load_file(&scratch, path);
	if (!file.error)
		for_each_run(&scratch, &file, add_run, &source);
	passed_over = (optional && file.foreign) || (in_folder && is_side_file(&file));
	if (file.error && !passed_over)
		read_error(reader, path, "%s", file.error);
	reader->input->file_count += !passed_over;
	arena_free(&scratch);
	return !passed_over;
}

void fail_idle_jobs(struct reader *reader)
{
	struct dataset *data = reader->data;

	for (size_t i = 0; i < reader->idle_job_count; i++) {
		const struct idle_job *job = &reader->idle_jobs[i];
		struct point point = job->point;
		bool found = false;

		while (++point.at[AXIS_DIRECTION] < data->axes[AXIS_DIRECTION].value_count) {
			struct series *series = dataset_find_series(data, &point);

			if (series)
				series_fail(data, series, job->reason);
			found |= series != NULL;
		}
		if (!found)
			series_fail(data, dataset_series(data, &job->point), job->reason);
	}
}
