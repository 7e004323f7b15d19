/* Logs without fio's JSON. Their prefix names the job, and their lines give its figures. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/read/log_file.h"
#include "results/read/logs.h"
#include "results/read/sweep.h"

/* No ramp is this long, so a later start is on a clock that all jobs share. */
#define SHARED_CLOCK_MS 3600e3
/* Times are whole milliseconds, so a rate over less than this may be off by over 5%. */
#define SHORTEST_MS 20
/* Below this, a start and an end that no line shows may move a rate by over 1%. */
#define SHORT_RUN_MS 5000
/* In KiB/s, more than one job moves. A compressed log holds bytes a second in their place. */
#define IMPLAUSIBLE_RATE 20e6
/* A histogram's error from which on it is pointed out, as a share. */
#define COARSE_BINS 0.02

/* What one of fio's jobs wrote in one run: a part of each kind of log. */
struct log_writer {
	const char *host;
	unsigned long number;
	size_t place; /* among the parts of a file */
	bool shares_file;
	const struct fio_log *logs[LOG_KINDS];
	struct log_part *parts[LOG_KINDS];
};

/* Writers that ran side by side, and so make one repeat. */
struct writer_group {
	struct log_writer *writers;
	size_t count;
	const char *name;
	struct log_sum *sums[LOG_DIRECTIONS][LOG_KINDS];
};

/* The logs of one label, folder and prefix. */
struct lone_job {
	struct reader *reader;
	struct arena *arena;
	const struct lone_log *first;
	const char *name, *stem;
	struct sentences paths;
	struct fio_log **logs;
	size_t log_count;
	struct log_writer *writers;
	size_t writer_count;
	struct index writer_index;
};

static void add_writers(struct lone_job *job, struct fio_log *log)
{
	const struct log_name *name = &log->name;

	for (size_t i = 0; i < log->part_count; i++) {
		struct log_writer fresh = { arena_copy(job->arena, name->host, name->host_length),
					    name->number, .place = i };
		const char *key =
			arena_printf(job->arena, "%lu %zu %s", name->number, i, fresh.host);
		size_t at = index_add(job->arena, &job->writer_index, key, strlen(key));
		struct log_writer *writer;

		if (at == job->writer_count)
			ARENA_PUSH(job->arena, job->writers, job->writer_count, fresh);
		writer = &job->writers[at];
		if (writer->logs[name->kind]) {
			dataset_warn(job->reader->data, "%s is passed over as a copy of %s.",
				     log->path, writer->logs[name->kind]->path);
			continue;
		}
		writer->logs[name->kind] = log;
		writer->parts[name->kind] = &log->parts[i];
		writer->shares_file |= log->part_count > 1;
	}
}

static int by_writer(const void *left, const void *right)
{
	const struct log_writer *a = left, *b = right;

	if (a->number != b->number)
		return a->number < b->number ? -1 : 1;
	if (strcmp(a->host, b->host) != 0)
		return strverscmp(a->host, b->host);
	return (a->place > b->place) - (a->place < b->place);
}

static const struct log_part *any_part(const struct log_writer *writer)
{
	enum log_kind kind = 0;

	while (!writer->parts[kind])
		kind++;
	return writer->parts[kind];
}

static bool share_clock(const struct log_writer *one, const struct log_writer *other)
{
	return !strcmp(one->host, other->host) &&
	       fmin(any_part(one)->origin_ms, any_part(other)->origin_ms) > SHARED_CLOCK_MS;
}

static bool are_close(double one, double other, double factor, double slack)
{
	return fmax(one, other) <= fmin(one, other) * factor + slack;
}

/* Could they be clones of numjobs? Those do the same kind of work at much the same pace. */
static bool are_alike(const struct log_part *a, const struct log_part *b)
{
	if (!a || !b)
		return a == b;
	for (size_t i = 0; i < LOG_DIRECTIONS; i++)
		if ((a->directions[i].lines > 0) != (b->directions[i].lines > 0))
			return false;
	return a->span == b->span &&
	       are_close(a->last_ms - a->origin_ms, b->last_ms - b->origin_ms, 1.25,
			 1.1 * a->window_ms) &&
	       are_close(a->byte_sum / a->lines, b->byte_sum / b->lines, 1.5, 0) &&
	       (a->span == SPAN_IO
			? are_close(a->lines, b->lines, 2, 0)
			: are_close(a->value_sum / a->lines, b->value_sum / b->lines, 2, 0));
}

static double surely_running_ms(const struct log_part *part)
{
	return part->span == SPAN_IO ? part->first_ms : part->origin_ms;
}

static bool ran_together(const struct log_writer *one, const struct log_writer *other)
{
	const struct log_part *a = any_part(one), *b = any_part(other);
	bool has_rates = one->parts[LOG_IOPS] || one->parts[LOG_BANDWIDTH];

	if (share_clock(one, other))
		return fmax(surely_running_ms(a), surely_running_ms(b)) <
		       fmin(a->last_ms, b->last_ms);
	if (one->shares_file || other->shares_file)
		return false;
	for (enum log_kind kind = 0; kind <= (has_rates ? LOG_BANDWIDTH : LOG_HISTOGRAM); kind++)
		if (!are_alike(one->parts[kind], other->parts[kind]))
			return false;
	return true;
}

static const char *writer_name(const struct lone_job *job, const struct log_writer *writer)
{
	struct arena *arena = job->arena;
	bool many_hosts = strcmp(job->writers->host, job->writers[job->writer_count - 1].host) != 0;
	const char *name = writer->number ? arena_printf(arena, "%lu", writer->number) : "";

	if (writer->shares_file)
		name = join(arena, name, " ", arena_printf(arena, "part %zu", writer->place + 1));
	return join(arena, name, " on ", many_hosts ? writer->host : NULL);
}

/* "x" if the group is all of the job's logs; or else "x (2)", "x (part 2)" or "x (1 to 4)". */
static const char *group_name(const struct lone_job *job, const struct writer_group *group)
{
	const char *first = writer_name(job, group->writers);
	const char *last = writer_name(job, &group->writers[group->count - 1]);

	if (group->count == job->writer_count || !*last)
		return job->name;
	return arena_printf(job->arena, "%s (%s)", job->name,
			    group->count > 1 ? join(job->arena, first, " to ", last) : first);
}

/* Latency comes from the first of these that has single I/Os or bins, or else any lines. */
static enum log_kind latency_kind(const struct log_writer *writer)
{
	static const enum log_kind kinds[] = { LOG_COMPLETION, LOG_HISTOGRAM, LOG_TOTAL };

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (writer->parts[kinds[i]] && !writer->parts[kinds[i]]->doubt)
			return kinds[i];
	return writer->parts[LOG_COMPLETION] ? LOG_COMPLETION : LOG_TOTAL;
}

/* Rate times latency is the number of I/Os in flight, which microseconds would make over 500. */
static void find_unit_by_rate(struct log_part *latency, const struct log_part *iops)
{
	double per_second;

	if (!latency || !isnan(latency->unit_ns) || !iops || iops->doubt || iops->span == SPAN_IO)
		return;
	per_second = iops->value_sum * iops->window_ms / (iops->last_ms - iops->origin_ms);
	if (per_second * latency->value_sum / latency->lines > 500e6)
		latency->unit_ns = 1;
}

static void assign_writer(struct lone_job *job, struct writer_group *group,
			  struct log_writer *writer)
{
	const struct log_part *iops = writer->parts[LOG_IOPS];
	struct log_part *bandwidth = writer->parts[LOG_BANDWIDTH];

	/* The log of IOPS shows a compression more surely. */
	if (iops && bandwidth && iops->doubt == log_averages_single_ios)
		bandwidth->doubt = iops->doubt;
	if (!iops && bandwidth && bandwidth->span == SPAN_WINDOW &&
	    bandwidth->value_sum / bandwidth->lines > IMPLAUSIBLE_RATE)
		bandwidth->doubt = log_averages_single_ios;
	find_unit_by_rate(writer->parts[LOG_COMPLETION], iops);
	find_unit_by_rate(writer->parts[LOG_TOTAL], iops);
	for (enum log_kind kind = 0; kind < LOG_SUBMISSION; kind++)
		for (size_t i = 0; writer->parts[kind] && i < LOG_DIRECTIONS; i++) {
			struct log_sum **sum = &group->sums[i][kind];

			if (writer->parts[kind]->directions[i].lines == 0)
				continue;
			if (!*sum)
				*sum = new_log_sum(job->arena, kind);
			assign_log_part(writer->parts[kind], 1U << i, *sum);
		}
}

/* On a shared clock, the time of all writers counts from the start of the first. */
static void align_origins(struct writer_group *group)
{
	for (enum log_kind kind = 0; kind < LOG_KINDS; kind++) {
		double origin_ms = INFINITY;

		for (size_t i = 0; i < group->count; i++)
			if (!share_clock(group->writers, &group->writers[i]))
				return;
			else if (group->writers[i].parts[kind])
				origin_ms =
					fmin(origin_ms, group->writers[i].parts[kind]->origin_ms);
		for (size_t i = 0; i < group->count; i++)
			if (group->writers[i].parts[kind])
				group->writers[i].parts[kind]->origin_ms = origin_ms;
	}
}

static void warn_of_assumptions(const struct lone_job *job, const struct writer_group *group)
{
	const struct log_part *part = any_part(group->writers);
	struct dataset *data = job->reader->data;

	if (group->count > 1 && !share_clock(group->writers, &group->writers[group->count - 1]))
		dataset_warn(
			data,
			"%s is the sum of %zu logs, taken as simultaneous, as with numjobs. If "
			"their jobs ran one after the other (stonewall), its rates are %zu times "
			"too high: only fio's JSON can tell.",
			group->name, group->count, group->count);
	if (group->count < job->writer_count)
		dataset_warn(
			data,
			"The logs %s_* hold %zu jobs or runs. Those that may not have run side "
			"by side are shown apart.",
			job->stem, job->writer_count);
	if (part->origin_ms > 0 && part->origin_ms <= SHARED_CLOCK_MS)
		dataset_warn(data,
			     "The logs %s_* start at %s. The time before is taken as a ramp or "
			     "another clock's origin, and not as a stall.",
			     job->stem, format_value(part->first_ms * 1e6, UNIT_NS).text);
	if (part->origin_ms > SHARED_CLOCK_MS && part->span == SPAN_IO &&
	    part->last_ms - part->origin_ms < SHORT_RUN_MS)
		dataset_warn(data,
			     "The logs %s_* do not show when their job began and ended, so rates "
			     "are those from its first I/O to its last. fio's own may be lower.",
			     job->stem);
}

/* Says why a log gives no figure, both as a warning and to whoever asks for that metric. */
static void explain_doubt(const struct lone_job *job, enum log_kind kind, enum metric_id metric,
			  const char *doubt)
{
	struct dataset *data = job->reader->data;
	const char *reason =
		clean_text(&data->arena, arena_printf(job->arena, "the log %s_%s %s", job->stem,
						      log_infixes[kind], doubt));
	bool is_latency = metric == METRIC_LATENCY;

	dataset_warn(data, "No figure for %s: %s. fio's JSON output would give it.",
		     metrics[metric].title, reason);
	for (enum metric_id id = 0; id < METRIC_SLOTS; id++)
		if (id == metric ||
		    (is_latency && metrics[id].percentile > 0 && !metrics[id].of_sync))
			data->unmeasured[id] = reason;
}

/* Any log of single I/Os gives their number, their bytes and both rates. */
static void count_ios(const struct log_sum *sum, double *values)
{
	values[METRIC_IOS] = sum->ios;
	values[METRIC_BYTES] = sum->bytes;
	if (sum->doubt || sum->time_doubt)
		return;
	values[METRIC_TOTAL] = sum->span_ms * 1e6;
	values[METRIC_IOPS] = sum->ios * 1000 / sum->span_ms;
	values[METRIC_BANDWIDTH] = sum->bytes > 0 ? sum->bytes * 1000 / sum->span_ms : NAN;
}

static void take_figures(const struct lone_job *job, enum log_kind kind, struct log_sum *sum,
			 double *values)
{
	if (sum->span_ms < SHORTEST_MS)
		sum->time_doubt = "covers too few milliseconds for a rate";
	if (kind <= LOG_BANDWIDTH && !sum->doubt)
		sum->doubt = sum->time_doubt;
	if (!isnan(sum->ios))
		count_ios(sum, values);
	if (!isnan(sum->ios) && !sum->doubt && sum->time_doubt)
		explain_doubt(job, kind, METRIC_IOPS, sum->time_doubt);
	if (sum->doubt)
		explain_doubt(job, kind, sum->curve.metric, sum->doubt);
	else if (sum->curve.metric == METRIC_LATENCY)
		take_log_latencies(sum, values);
	else if (sum->amount > 0 && sum->span_ms > 0)
		values[sum->curve.metric] = sum->amount * 1000 / sum->span_ms;
	if (sum->bin_error > COARSE_BINS)
		dataset_warn(
			job->reader->data,
			"The latencies of %s may be off by %s, since its histogram log has wide "
			"bins (log_hist_coarseness).",
			job->stem, format_share(sum->bin_error).text);
}

static void keep_record(const struct lone_job *job, const struct writer_group *group,
			size_t direction, const double *values)
{
	enum log_kind kind = latency_kind(group->writers);
	const struct log_sum *total = group->sums[direction][LOG_TOTAL];
	bool of_completion = kind != LOG_TOTAL;
	struct job_record record = {
		group->name,
		log_directions[direction],
		.total_ios = values[METRIC_IOS],
		.io_bytes = values[METRIC_BYTES],
		.iops = values[METRIC_IOPS],
		.bytes_per_second = values[METRIC_BANDWIDTH],
		.lat_mean_ns = total && !total->doubt ? total->curve.sum / total->curve.count : NAN,
		.clat_mean_ns = of_completion ? values[METRIC_LATENCY] : NAN,
		.clat_p50_ns = of_completion ? values[METRIC_P50] : NAN,
		.clat_p99_ns = of_completion ? values[METRIC_P99] : NAN,
		.clat_p999_ns = of_completion ? values[METRIC_P999] : NAN,
		.runtime_ms = values[METRIC_TOTAL] / 1e6,
		.error = NAN,
	};

	for (kind = 0; !group->writers->logs[kind];)
		kind++;
	keep_sample(job->reader, group->writers->logs[kind]->path, &record);
}

static void add_repeat(const struct lone_job *job, const struct writer_group *group,
		       size_t direction)
{
	const enum log_kind kinds[] = { latency_kind(group->writers), LOG_BANDWIDTH, LOG_IOPS };
	struct log_sum *const *sums = group->sums[direction];
	struct fio_jobs jobs = { &(struct fio_job){ .name = group->name }, 1 };
	struct observation repeat = observation_empty();
	struct dataset *data = job->reader->data;
	struct series *series;

	if (!sums[kinds[0]] && !sums[kinds[1]] && !sums[kinds[2]])
		return;
	series = setup_series(data, find_setup(job->reader, &jobs, job->first->subfolder)->jobs,
			      dataset_value(data, AXIS_DIRECTION, log_directions[direction]), 0);
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (sums[kinds[i]])
			take_figures(job, kinds[i], sums[kinds[i]], repeat.values);
	repeat.run = job->first->run;
	series_add(data, series, &repeat);
	for (size_t i = COUNT_OF(kinds); i--;)
		/* Windows of latency give no figure, but still a curve. */
		if (sums[kinds[i]] && (!i || !sums[kinds[i]]->doubt))
			curve_keep(&data->arena, series, &sums[kinds[i]]->curve);
	if (sums[kinds[0]] && !sums[kinds[0]]->doubt) {
		keep_log_histogram(&data->arena, series, sums[kinds[0]]);
		series->total_percentiles |= kinds[0] == LOG_TOTAL;
	}
	keep_record(job, group, direction, repeat.values);
	data->has_other_jobs = true;
}

/* Returns whether all of them could be read. */
static bool check_logs(const struct lone_job *job)
{
	size_t errors = job->reader->errors.count;

	for (size_t i = 0; i < job->log_count; i++)
		if (job->logs[i]->problem)
			read_error(job->reader, job->logs[i]->path, "%s", job->logs[i]->problem);
	return job->reader->errors.count == errors;
}

/* --bandwidth-log writes a log of zeros for a direction without I/O. */
static bool has_figures(const struct fio_log *log)
{
	bool only_zeros =
		log->part_count == 1 && log->parts->span == SPAN_GAP && log->parts->largest == 0;

	return log->name.kind != LOG_SUBMISSION && !only_zeros;
}

static bool survey_logs(struct lone_job *job)
{
	struct reader *reader = job->reader;

	for (size_t i = 0; i < job->paths.count; i++) {
		struct fio_log *log;

		if (!first_visit(reader, job->paths.items[i]))
			continue;
		log = survey_log(job->arena, job->paths.items[i], (struct log_options){ 0 });
		ARENA_PUSH(job->arena, job->logs, job->log_count, log);
		if (has_figures(log))
			add_writers(job, log);
	}
	if (!check_logs(job))
		return false;
	if (job->writer_count > MAX_JOBS) {
		read_error(reader, job->first->path, "more than %d jobs or runs under one prefix",
			   MAX_JOBS);
		return false;
	}
	if (!job->writer_count && !reader->idle_file)
		reader->idle_file = clean_text(
			&reader->data->arena,
			arena_printf(job->arena,
				     "%s: the log shows no I/O, or only submission latency",
				     job->first->path));
	if (!job->writer_count)
		dataset_warn(reader->data, "The logs %s_* show no I/O, or only submission latency.",
			     job->stem);
	return job->writer_count;
}

static void read_job(struct lone_job *job)
{
	struct writer_group *groups = NULL;
	size_t count = 0;

	if (!survey_logs(job))
		return;
	qsort(job->writers, job->writer_count, sizeof(*job->writers), by_writer);
	for (struct log_writer *next = job->writers; next < job->writers + job->writer_count;
	     next++) {
		if (!count || !ran_together(groups[count - 1].writers, next))
			ARENA_PUSH(job->arena, groups, count,
				   (struct writer_group){ .writers = next });
		groups[count - 1].count++;
	}
	for (struct writer_group *group = groups; group < groups + count; group++) {
		group->name = group_name(job, group);
		warn_of_assumptions(job, group);
		align_origins(group);
		for (size_t i = 0; i < group->count; i++)
			assign_writer(job, group, &group->writers[i]);
	}
	for (size_t i = 0; i < job->log_count; i++)
		if (has_figures(job->logs[i]))
			add_up_log(job->logs[i]);
	if (!check_logs(job))
		return;
	for (size_t i = 0; i < count; i++)
		for (size_t direction = 0; direction < LOG_DIRECTIONS; direction++)
			add_repeat(job, &groups[i], direction);
}

/* Each log that is named by itself would otherwise be a label of its own. */
static const char *label_of(const struct input *input)
{
	return input->given_label || !is_fio_log(input->path) ? input->label : "logs";
}

void read_lone_logs(struct reader *reader, const struct lone_log *logs, size_t count)
{
	struct arena scratch = { 0 };
	struct lone_job *jobs = arena_alloc(&scratch, count, sizeof(*jobs));
	struct dataset *data = reader->data;
	struct index keys = { 0 };

	for (const struct lone_log *log = logs; log < logs + count; log++) {
		const char *stem, *key;
		struct log_name name;
		struct lone_job *job;

		parse_log_name(log->path, &name);
		stem = arena_copy(&scratch, log->path,
				  name.prefix + name.prefix_length - log->path);
		key = arena_printf(&scratch, "%s %s", label_of(data->inputs[log->run]), stem);
		job = &jobs[index_add(&scratch, &keys, key, strlen(key))];
		if (!job->first)
			*job = (struct lone_job){ reader, .first = log, .stem = stem,
						  .name = name.prefix_length
								  ? stem + (name.prefix - log->path)
								  : "log" };
		say(&scratch, &job->paths, "%s", log->path);
		data->inputs[log->run]->file_count++;
	}
	for (struct lone_job *job = jobs; job < jobs + keys.count; job++) {
		struct arena arena = { 0 };

		job->arena = &arena;
		reader->label =
			dataset_value(data, AXIS_LABEL, label_of(data->inputs[job->first->run]));
		read_job(job);
		arena_free(&arena);
	}
	arena_free(&scratch);
}
