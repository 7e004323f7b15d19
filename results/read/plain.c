/* Plain fio output: each job and direction is a series, and each run one of its repeats. */
#include <math.h>
#include <string.h>

#include "results/normalize/combine.h"
#include "results/read/file.h"
#include "results/read/logs.h"
#include "results/read/sweep.h"

struct plain_file {
	struct reader *reader;
	struct arena *scratch;
	const char *path, *subfolder;
	const struct fio_run *run;
};

/* The records of a job that make one repeat: those of one direction, on one host or all. */
struct batch {
	uint32_t direction, host;
	const struct job_record **records;
	size_t count;
};

struct batches {
	struct index index;
	struct batch *items;
	size_t count;
};

static void add_to_batch(struct arena *arena, struct batches *batches, struct batch batch,
			 const struct job_record *record)
{
	uint32_t key[] = { batch.direction, batch.host };
	size_t place = index_add(arena, &batches->index, key, sizeof(key));

	if (place == batches->count)
		ARENA_PUSH(arena, batches->items, batches->count, batch);
	ARENA_PUSH(arena, batches->items[place].records, batches->items[place].count, record);
}

static bool has_many_hosts(const struct fio_job *job)
{
	for (size_t i = 1; i < job->count; i++)
		if (job->records[0]->host && job->records[i]->host &&
		    strcmp(job->records[0]->host, job->records[i]->host) != 0)
			return true;
	return false;
}

static struct batches sort_records(const struct plain_file *source, const struct fio_job *job)
{
	struct dataset *data = source->reader->data;
	bool many_hosts = has_many_hosts(job);
	struct batches batches = { 0 };

	for (size_t i = 0; i < job->count; i++) {
		const struct job_record *record = job->records[i];
		struct batch batch = { .direction = dataset_value(data, AXIS_DIRECTION,
								  record->direction) };

		add_to_batch(source->scratch, &batches, batch, record);
		if (!many_hosts || !record->host)
			continue;
		batch.host = dataset_value(data, AXIS_HOST, record->host);
		add_to_batch(source->scratch, &batches, batch, record);
	}
	return batches;
}

static void add_repeat(const struct plain_file *source, struct series *series,
		       const struct batch *batch)
{
	struct reader *reader = source->reader;
	struct observation repeat = combine_records(batch->records, batch->count);
	struct companions files = { reader, source->scratch, source->path, "", source->run };
	bool had_bounds = series->worst_percentiles;

	repeat.run = reader->run;
	series_add(reader->data, series, &repeat);
	describe_series(&reader->data->arena, series, batch->records, batch->count);
	if (isnan(span_ms(batch->records, batch->count)))
		warn_of_unknown_span(reader->data, batch->records[0]->job);
	if (reader->keep_samples || !strcmp(source->path, "-"))
		return;
	read_side_shapes(&files, series, batch->records[0]);
	if (add_logs(&files, series, batch->records, batch->count))
		series->worst_percentiles = had_bounds;
}

/* The record gets what the table would take from its logs. */
static void complete_sample(const struct plain_file *source, struct job_record *kept,
			    const struct job_record *record)
{
	struct reader *reader = source->reader;
	struct companions files = { reader, source->scratch, source->path, "", source->run };
	struct observation from_logs = read_logs(&files, &(struct series){ 0 }, &record, 1);

	if (record->total_percentiles)
		return;
	if (isnan(kept->clat_p50_ns))
		kept->clat_p50_ns = from_logs.values[METRIC_P50];
	if (isnan(kept->clat_p99_ns))
		kept->clat_p99_ns = from_logs.values[METRIC_P99];
	if (isnan(kept->clat_p999_ns))
		kept->clat_p999_ns = from_logs.values[METRIC_P999];
}

void warn_of_unsteady_jobs(struct reader *reader, const struct fio_run *run)
{
	for (size_t i = 0; i < run->count; i++)
		if (run->records[i].unsteady)
			dataset_warn(reader->data,
				     "%s: job %s did not reach the steady state that it asked for "
				     "(steadystate), so its figures may still have been changing.",
				     reader->input->label, run->records[i].job);
}

static void add_job(const struct plain_file *source, struct setup_job *into,
		    const struct fio_job *job)
{
	struct reader *reader = source->reader;
	struct dataset *data = reader->data;
	struct batches batches = sort_records(source, job);
	const char *failure = NULL;

	if (job->failure) {
		failure = arena_printf(source->scratch, "%s in %s", job->failure, source->path);
		say(&data->arena, &reader->failures, "%s: job %s: %s",
		    clean_text(source->scratch, source->path),
		    clean_text(source->scratch, job->name), job->failure);
	}
	if (failure && !batches.count)
		series_fail(data, setup_series(data, into, 0, 0), failure);
	for (const struct batch *batch = batches.items; batch < batches.items + batches.count;
	     batch++) {
		struct series *series = setup_series(data, into, batch->direction, batch->host);

		*(batch->records[0]->tree ? &data->has_tree_jobs : &data->has_other_jobs) = true;
		if (failure)
			series_fail(data, series, failure);
		else
			add_repeat(source, series, batch);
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

static void add_run(void *context, const struct fio_run *run)
{
	struct plain_file *source = context;
	struct reader *reader = source->reader;
	struct arena *arena = &reader->data->arena;
	struct fio_jobs jobs = group_jobs(source->scratch, run, &reader->option_axes);
	struct setup *setup = find_setup(
		reader, &jobs,
		join(source->scratch, source->subfolder ? source->subfolder : "", "/", run->path));

	source->run = run;
	check_version(reader, run->version);
	note_if_copy(reader, source->path, run->hash);
	note_date(reader, run->timestamp_ms / 1000 - fmax(0, run->elapsed_s - 1));
	note_hidden_jobs(reader, run);
	warn_of_unsteady_jobs(reader, run);
	if (!run_did_io(run) && !reader->idle_file)
		reader->idle_file = arena_printf(arena, "%s: no job did any I/O (error %.0f)",
						 clean_text(arena, source->path),
						 run->count ? fmax(0, run->records[0].error) : 0);
	for (size_t i = 0; i < jobs.count; i++)
		add_job(source, &setup->jobs[i], &jobs.items[i]);
	for (size_t i = 0; i < run->count; i++) {
		const struct job_record *record = &run->records[i];
		struct stored_sample *sample = keep_sample(reader, source->path, record);

		if (sample && strcmp(source->path, "-") != 0)
			complete_sample(source, &sample->record, record);
		if (sample && record->tree) {
			sample->settle_ns = record->settle_ns;
			sample->work_ns = combine_records(&record, 1).values[METRIC_WORK];
		}
	}
}

bool read_fio_file(struct reader *reader, const char *path, const char *subfolder)
{
	struct arena scratch = { 0 };
	struct plain_file source = { reader, &scratch, path, .subfolder = subfolder };
	struct file_contents file;
	bool passed_over;

	if (!first_visit(reader, path))
		return true;
	file = load_file(&scratch, path);
	if (!file.error)
		for_each_run(&scratch, &file, add_run, &source);
	/* A *.json that is empty, or holds only fio's complaint, is a run that went wrong. */
	passed_over = subfolder && file.foreign && (!is_json_name(path) || file.other_json);
	if (file.error && !passed_over)
		read_error(reader, path, "%s", file.error);
	reader->input->file_count += !passed_over;
	arena_free(&scratch);
	return !passed_over;
}
