/* Logs beside fio's JSON are read by the job's options, and used if they match its figures. */
#include "results/read/logs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "results/normalize/combine.h"
#include "results/read/log_file.h"

/* A log's sum may be off by this share, since fio's windows are not exact. */
#define TOLERANCE 0.1
/* A log of every I/O has the very latencies of the JSON. */
#define EXACT 0.001

static const char *const log_option_names[LOG_KINDS] = {
	"write_iops_log", "write_bw_log",   "write_lat_log",
	"write_lat_log",  "write_hist_log", "write_lat_log",
};

/* Runs that write to one name overwrite each other, so the log is that of the last. */
struct log_owner {
	double timestamp_ms;
	struct {
		struct series *series;
		const struct observation *repeat;
	} users[2 * (LOG_DIRECTIONS + 1)]; /* each direction, of its host and of all hosts */
	size_t count;
	const char *misfit; /* NULL, or the warning that the log is not used */
};

/* A log, and the entry of fio's list whose job wrote it. */
struct written_log {
	const char *path;
	const struct job_record *record;
};

struct written_logs {
	struct written_log *items;
	size_t count;
};

/* The records of one repeat. */
struct logged_jobs {
	const struct companions *files;
	const struct job_record *const *records;
	size_t count;
	struct observation figures; /* by the JSON */
	struct written_logs logs[LOG_KINDS];
};

bool is_fio_log(const char *path)
{
	struct log_name name;

	return parse_log_name(path, &name);
}

const char *find_companion(const struct companions *files, const char *name)
{
	const char *slash = strrchr(files->json_path, '/'), *last = strrchr(name, '/');
	const char *folder =
		slash ? arena_copy(files->scratch, files->json_path, slash + 1 - files->json_path)
		      : "";
	const char *base = last ? last + 1 : name;
	const char *candidates[] = {
		arena_printf(files->scratch, "%s%s%s", folder, files->stem, base),
		arena_printf(files->scratch, "%s%s%s.gz", folder, files->stem, base),
		arena_printf(files->scratch, "%s%s", folder, strstr(name, "..") ? base : name),
	};

	for (size_t i = 0; i < COUNT_OF(candidates); i++)
		if (has_type(candidates[i], S_IFREG))
			return candidates[i];
	return NULL;
}

static struct log_owner *owner_of(struct reader *reader, const char *path)
{
	struct arena *arena = &reader->data->arena;
	struct stat status = { 0 };
	size_t known = reader->log_index.count, place;
	uint64_t key[2] = { 0 };

	if (!stat(path, &status)) {
		key[0] = status.st_dev;
		key[1] = status.st_ino;
	}
	place = index_add(arena, &reader->log_index, key, sizeof(key));
	if (place == known)
		ARENA_PUSH(arena, reader->log_owners, known,
			   (struct log_owner){ .timestamp_ms = -INFINITY });
	return &reader->log_owners[place];
}

void claim_file(struct reader *reader, const char *path)
{
	owner_of(reader, path);
}

bool is_claimed(const struct reader *reader, const char *path)
{
	struct stat status;

	return !stat(path, &status) &&
	       index_find(&reader->log_index, (uint64_t[]){ status.st_dev, status.st_ino },
			  2 * sizeof(uint64_t)) != INDEX_NONE;
}

void warn_of_unused_logs(struct reader *reader)
{
	for (size_t i = 0; i < reader->log_index.count; i++)
		if (reader->log_owners[i].misfit)
			dataset_warn(reader->data, "%s", reader->log_owners[i].misfit);
}

/* Returns whether the log can be this run's. */
static bool take_ownership(const struct companions *files, struct series *series, const char *path)
{
	struct log_owner *owner = owner_of(files->reader, path);
	double timestamp_ms = fmax(0, files->run->timestamp_ms);

	if (timestamp_ms < owner->timestamp_ms)
		return false;
	if (timestamp_ms > owner->timestamp_ms) {
		for (size_t i = 0; i < owner->count; i++)
			series_drop_timelines(owner->users[i].series, owner->users[i].repeat);
		*owner = (struct log_owner){ .timestamp_ms = timestamp_ms };
	}
	if (series->count && owner->count < COUNT_OF(owner->users)) {
		owner->users[owner->count].series = series;
		owner->users[owner->count++].repeat = series->observations[series->count - 1];
	}
	return true;
}

/* fio does not list an option that a job file gives without "=", so any job may have logs. */
static const char *log_prefix(const struct job_record *record, enum log_kind kind)
{
	const char *prefix = record_option(record, log_option_names[kind]);

	return prefix && *prefix ? prefix : record->job;
}

static bool shares_log(const struct job_record *record)
{
	return record_option(record, "per_job_logs") && !record_has(record, "per_job_logs");
}

static const char *find_log(const struct companions *files, const struct job_record *record,
			    enum log_kind kind, size_t number)
{
	struct arena *scratch = files->scratch;
	const char *host = record->host ? arena_copy(scratch, record->host,
						     strrchr(record->host, ':') - record->host)
					: NULL;
	const char *name =
		arena_printf(scratch, "%s_%s%s.log%s", log_prefix(record, kind), log_infixes[kind],
			     shares_log(record) ? "" : arena_printf(scratch, ".%zu", number),
			     record_has(record, "log_store_compressed") ? ".fz" : "");

	return find_companion(files, join(scratch, name, ".", host));
}

/* A group's job_runtime is the sum over its members, whom fio does not list. */
static size_t members_of(const struct job_record *record)
{
	double by_time = record->runtime_ms > 0 && !record_has(record, "verify")
				 ? fmin(round(record->job_ms / (record->runtime_ms + 1)), MAX_JOBS)
				 : 1;

	return record->grouped ? (size_t)fmax(record_clones(record), by_time) : 1;
}

static bool on_same_host(const struct job_record *one, const struct job_record *other)
{
	return !strcmp(one->host ? one->host : "", other->host ? other->host : "");
}

static bool starts_entry(const struct fio_run *run, const struct job_record *record)
{
	return record == run->records || record->entry != record[-1].entry;
}

/* fio numbers the jobs of each host from 1, with the clones of numjobs and jobs without figures. */
static size_t first_log_number(const struct fio_run *run, const struct job_record *record)
{
	size_t number = 1 + (record->host ? 0 : record->entry);

	for (const struct job_record *earlier = run->records; earlier->entry < record->entry;
	     earlier++)
		if (starts_entry(run, earlier) && on_same_host(earlier, record))
			number += members_of(earlier) - !record->host;
	return number;
}

static void list_logs(struct logged_jobs *jobs, const struct job_record *record, struct index *seen)
{
	const struct companions *files = jobs->files;
	const struct fio_run *run = files->run;
	/* Only after the last group can further members be found by their logs. */
	bool open_ended = record->grouped && record->entry == run->records[run->count - 1].entry;
	size_t number = first_log_number(run, record), end = number + members_of(record);

	for (; number < end; number++) {
		size_t known = seen->count;

		for (enum log_kind kind = 0; kind < LOG_KINDS; kind++) {
			struct written_log log = { find_log(files, record, kind, number), record };

			if (!log.path ||
			    !index_is_new(files->scratch, seen, log.path, strlen(log.path)))
				continue;
			claim_file(files->reader, log.path);
			ARENA_PUSH(files->scratch, jobs->logs[kind].items, jobs->logs[kind].count,
				   log);
		}
		if (seen->count == known)
			return;
		end += open_ended && number + 1 == end && end <= MAX_JOBS;
	}
}

static double number_option(const struct job_record *record, const char *name)
{
	const char *text = record_option(record, name);

	return text ? fmax(0, strtod(text, NULL)) : 0;
}

static struct log_options options_of(const struct job_record *record, enum log_kind kind)
{
	const char *window_value = record_option(record, "log_window_value");
	struct log_options options = {
		.window_ms = number_option(record, kind == LOG_HISTOGRAM ? "log_hist_msec"
									 : "log_avg_msec"),
		.latency_unit_ns = record->latency.unit_ns,
	};

	if (kind <= LOG_BANDWIDTH && options.window_ms > 0) {
		double own = number_option(record, kind == LOG_IOPS ? "iopsavgtime" : "bwavgtime");

		options.window_ms = own > 0 ? own : options.window_ms;
	}
	if (!record->options && !record->global_options)
		return options;
	options.lacks_windows = !record_has(record, "log_avg_msec");
	window_value = window_value ? window_value : "avg";
	options.window_value = strcmp(window_value, "max") != 0 && strcmp(window_value, "1") != 0
				       ? WINDOW_MEAN
				       : WINDOW_MAX;
	options.max_column = strcmp(window_value, "both") ? MAX_COLUMN_ABSENT : MAX_COLUMN_PRESENT;
	options.starts_at_zero = !record_has(record, "log_unix_epoch") &&
				 !record_has(record, "log_alternate_epoch") &&
				 !record_has(record, "ramp_time");
	return options;
}

static unsigned int direction_bits(const struct job_record *record)
{
	for (size_t i = 0; i < LOG_DIRECTIONS; i++)
		if (!strcmp(record->direction, log_directions[i]))
			return 1U << i;
	return (1U << LOG_DIRECTIONS) - 1;
}

/* A phase of a result folder has all directions of a job in one repeat. */
static unsigned int directions_of(const struct logged_jobs *jobs, const struct job_record *record)
{
	unsigned int bits = 0;

	for (size_t i = 0; i < jobs->count; i++)
		if (jobs->records[i]->entry == record->entry)
			bits |= direction_bits(jobs->records[i]);
	return bits;
}

/*
 * Each job appends its part to a shared log when it ends, so the parts of a group lie together, and
 * those of the last run lie at the end. Sets how many are this group's, and how many follow them.
 */
static void count_parts(const struct fio_run *run, const struct job_record *record,
			enum log_kind kind, size_t *own, size_t *later)
{
	*own = !shares_log(record);
	*later = 0;
	for (size_t i = 0; shares_log(record) && i < run->count; i++) {
		const struct job_record *other = &run->records[i];

		if (starts_entry(run, other) && other->direction && shares_log(other) &&
		    on_same_host(other, record) && other->group >= record->group &&
		    !strcmp(log_prefix(other, kind), log_prefix(record, kind)))
			*(other->group > record->group ? later : own) += members_of(other);
	}
}

/* Means cannot all lie above the mean. A group's JSON may not list a member's log_max_value. */
static bool holds_maxima(const struct log_part *part, const struct job_record *record)
{
	return part->span == SPAN_WINDOW &&
	       part->largest * part->unit_ns >= record->latency.max_ns &&
	       part->smallest * part->unit_ns > record->latency.mean_ns * (1 + TOLERANCE);
}

/* Returns NULL, or the problem of a log. */
static const char *add_up_logs(const struct logged_jobs *jobs, enum log_kind kind,
			       struct log_sum *sum, bool by_options)
{
	const struct written_logs *written = &jobs->logs[kind];
	struct arena *scratch = jobs->files->scratch;
	struct fio_log **logs = arena_alloc(scratch, written->count, sizeof(void *));

	for (size_t i = 0; i < written->count; i++) {
		const struct job_record *record = written->items[i].record;
		struct log_options options = options_of(record, kind);
		struct fio_log *log;
		size_t own, later;

		if (!by_options)
			options = (struct log_options){ .latency_unit_ns = options.latency_unit_ns,
							.window_value = options.window_value };
		log = logs[i] = survey_log(scratch, written->items[i].path, options);
		count_parts(jobs->files->run, record, kind, &own, &later);
		for (size_t back = later + 1; back <= later + own && back <= log->part_count;
		     back++) {
			struct log_part *part = &log->parts[log->part_count - back];

			if (kind == LOG_COMPLETION && holds_maxima(part, record))
				log->options.window_value = WINDOW_MAX;
			assign_log_part(part, directions_of(jobs, record), sum);
		}
	}
	for (size_t i = 0; i < written->count; i++) {
		add_up_log(logs[i]);
		if (logs[i]->problem)
			return logs[i]->problem;
	}
	return NULL;
}

static bool is_within(double value, double expected, double share)
{
	return !(fabs(value - expected) > share * expected);
}

static bool latencies_fit(const struct logged_jobs *jobs, enum log_kind kind,
			  const struct log_sum *sum, double slack)
{
	double ios = 0, total_ns = 0, mean_ns = sum->curve.sum / sum->curve.count;

	for (size_t i = 0; i < jobs->count; i++) {
		const struct job_record *record = jobs->records[i];

		ios += record->latency.count;
		total_ns += record->latency.count *
			    (kind == LOG_TOTAL ? record->lat_mean_ns : record->clat_mean_ns);
	}
	/* Old releases count no I/Os. */
	if (isnan(jobs->figures.values[METRIC_IOS]))
		return !sum->latencies.count || is_within(mean_ns, total_ns / ios, TOLERANCE);
	if (kind == LOG_HISTOGRAM)
		return sum->curve.count <= ios && is_within(sum->curve.count, ios, slack);
	return isnan(sum->ios) ||
	       (is_within(sum->ios, ios, TOLERANCE) && is_within(mean_ns, total_ns / ios, EXACT));
}

static bool fits_run(const struct logged_jobs *jobs, enum log_kind kind, const struct log_sum *sum)
{
	const double *values = jobs->figures.values;
	double total_ms = values[METRIC_TOTAL] / 1e6;
	/* fio drops the last window. */
	double slack = TOLERANCE + 2 * sum->window_ms / total_ms;
	double whole = values[kind == LOG_IOPS ? METRIC_IOS : METRIC_BYTES];

	if (!(sum->span_ms > 0) || sum->span_ms > total_ms * (1 + slack))
		return false;
	if (kind > LOG_BANDWIDTH)
		return latencies_fit(jobs, kind, sum, slack);
	/* Nor does it log the I/Os that are still in flight at the end. */
	slack += fmax(0, number_option(jobs->records[0], "iodepth") / values[METRIC_IOS]);
	if (isnan(whole) && kind == LOG_IOPS)
		whole = values[METRIC_IOPS] * total_ms / 1000;
	return !(sum->curve.sum > whole * (1 + slack) ||
		 sum->curve.sum + sum->rounding < whole * (1 - fmin(slack, 0.6)));
}

/* A job that ends within its first window leaves a log without lines. */
static bool is_empty_by_nature(const struct logged_jobs *jobs, enum log_kind kind,
			       const struct log_sum *sum)
{
	double window_ms = options_of(jobs->records[0], kind).window_ms;

	return !(sum->span_ms > 0) &&
	       (jobs->figures.values[METRIC_TOTAL] < 2e6 * window_ms ||
		(kind == LOG_HISTOGRAM && !(window_ms > 0)) ||
		(kind > LOG_BANDWIDTH && !(jobs->records[0]->latency.count > 0)));
}

/*
 * NULL unless the logs add up. The lines themselves get a second chance, since old releases took
 * longer windows than they were asked for, and a group lists the options of one member only.
 */
static struct log_sum *read_kind(const struct logged_jobs *jobs, enum log_kind kind)
{
	const struct companions *files = jobs->files;
	const struct job_record *first = jobs->records[0];
	const char *problem = NULL, *path;

	if (!jobs->logs[kind].count)
		return NULL;
	if (kind <= LOG_BANDWIDTH && record_has(first, "log_avg_msec") &&
	    (record_has(first, "log_compression") || record_has(first, "log_store_compressed")))
		problem = "fio logs no true rates when it both compresses and averages a log";
	for (int attempt = 0; !problem && attempt < 2; attempt++) {
		struct log_sum *sum = new_log_sum(files->scratch, kind);

		problem = add_up_logs(jobs, kind, sum, !attempt);
		if (!problem && fits_run(jobs, kind, sum))
			return sum;
		if (!problem && is_empty_by_nature(jobs, kind, sum))
			return NULL;
	}
	path = jobs->logs[kind].items[0].path;
	owner_of(files->reader, path)->misfit =
		problem ? arena_printf(&files->reader->data->arena, "%s is not drawn: %s.", path,
				       problem)
			: arena_printf(&files->reader->data->arena,
				       "%s is not drawn: it does not add up to the figures in %s.",
				       path, files->json_path);
	return NULL;
}

/* Each job's log counts from its own start, so only jobs that started together make one curve. */
static bool started_together(const struct logged_jobs *jobs)
{
	double longest_ms = 0;

	for (size_t i = 0; i < jobs->count; i++)
		longest_ms = fmax(longest_ms, jobs->records[i]->runtime_ms);
	return jobs->figures.values[METRIC_TOTAL] <= longest_ms * 1e6 * (1 + TOLERANCE);
}

/* The JSON's percentiles are those of completion, unless lat_percentiles made them the total's. */
static struct log_sum *read_latencies(const struct logged_jobs *jobs, struct log_sum **lines)
{
	const struct job_record *first = jobs->records[0];
	bool of_total = first->total_percentiles || !jobs->logs[LOG_COMPLETION].count;
	struct log_sum *bins;

	*lines = read_kind(jobs, of_total ? LOG_TOTAL : LOG_COMPLETION);
	if (*lines && (*lines)->latencies.count && of_total == first->total_percentiles)
		return *lines;
	bins = first->total_percentiles ? NULL : read_kind(jobs, LOG_HISTOGRAM);
	if (!*lines)
		*lines = bins;
	/* A histogram lacks the last window, and its bins may be coarse. */
	if (bins && bins->bin_error < 0.02 &&
	    is_within(bins->curve.sum / bins->curve.count, jobs->figures.values[METRIC_LATENCY],
		      TOLERANCE / 2))
		return bins;
	return NULL;
}

struct observation read_logs(const struct companions *files, struct series *series,
			     const struct job_record *const *records, size_t count)
{
	struct arena *arena = &files->reader->data->arena;
	struct logged_jobs jobs = { files, records, .count = count };
	struct observation found = observation_empty();
	struct log_sum *curves[3] = { 0 }, *latencies;
	struct index seen = { 0 };
	bool owned = true;

	for (size_t i = 0; i < count; i++)
		list_logs(&jobs, records[i], &seen);
	for (enum log_kind kind = 0; kind < LOG_KINDS; kind++)
		for (size_t i = 0; i < jobs.logs[kind].count; i++)
			owned &= take_ownership(files, series, jobs.logs[kind].items[i].path);
	if (!seen.count || !owned)
		return found;
	jobs.figures = combine_records(records, count);
	latencies = read_latencies(&jobs, &curves[2]);
	if (latencies && have_like_ios(records, count)) {
		take_log_latencies(latencies, found.values);
		found.values[METRIC_IOS] = latencies->ios;
		if (!records[0]->latency.bins)
			keep_log_histogram(arena, series, latencies);
	}
	if (files->reader->keep_samples || !started_together(&jobs))
		return found;
	curves[0] = read_kind(&jobs, LOG_IOPS);
	curves[1] = records[0]->made_up_bytes ? NULL : read_kind(&jobs, LOG_BANDWIDTH);
	for (size_t i = 0; i < COUNT_OF(curves); i++)
		if (curves[i])
			curve_keep(arena, series, &curves[i]->curve);
	mark_settle_step(series, jobs.figures.values[METRIC_WORK],
			 jobs.figures.values[METRIC_SETTLE]);
	return found;
}

bool add_logs(const struct companions *files, struct series *series,
	      const struct job_record *const *records, size_t count)
{
	const struct observation logged = read_logs(files, series, records, count);
	double *values = series->observations[series->count - 1]->values;
	bool replaces = count > 1 && !records[0]->latency.bins && !isnan(logged.values[METRIC_IOS]);

	for (enum metric_id id = 0; id < METRIC_SLOTS; id++)
		if (metrics[id].percentile > 0 && !isnan(logged.values[id]) &&
		    (replaces || isnan(values[id])))
			values[id] = logged.values[id];
	return replaces;
}
