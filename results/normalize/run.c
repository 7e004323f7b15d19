/* From fio's JSON to records. Units are told by key, never by version. */
#include "results/normalize/run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "base/text.h"
#include "results/normalize/options.h"

#define SUM_OF_CLIENTS "All clients"

static const char *const directions[] = { "read", "write", "trim", "mixed" };

/* They count a block for each file operation, though they move no data. */
static const char *const file_engines[] = { "filecreate", "filestat", "filedelete",
					    "dircreate",  "dirstat",  "dirdelete" };
static const char *const engines_without_io[] = { "cpuio", "exec" };

static bool is_listed(const char *name, const char *const *names, size_t count)
{
	for (size_t i = 0; name && i < count; i++)
		if (!strcmp(name, names[i]))
			return true;
	return false;
}

/* Some tools drop every field that is 0. */
static double number_or_zero(struct json_object *object, const char *key)
{
	return member(object, key) ? number_at(object, key) : 0;
}

static struct json_object *table_in(struct json_object *figures, const char *key)
{
	struct json_object *table = member(figures, key);

	return json_object_is_type(table, json_type_object) && json_object_object_length(table)
		       ? table
		       : NULL;
}

static struct latency read_latency(struct json_object *side, const char *ns_key, const char *us_key)
{
	struct json_object *figures = member(side, ns_key);
	double unit = figures ? 1 : 1000, count;

	figures = figures ? figures : member(side, us_key);
	count = number_at(figures, "N");
	if (isnan(count) && fmax(number_at(figures, "max"), number_at(figures, "mean")) > 0)
		count = fmax(1, number_at(side, "total_ios") > 0 ? number_at(side, "total_ios")
								 : number_at(side, "io_bytes"));
	if (!(count > 0))
		return (struct latency){ 0, NAN, NAN, .max_ns = NAN };
	return (struct latency){
		count,
		number_at(figures, "mean") * unit,
		number_at(figures, "min") * unit,
		number_at(figures, "max") * unit,
		table_in(figures, "percentile"),
		/* Releases that count in microseconds name their bins by number, not by time. */
		unit == 1 ? table_in(figures, "bins") : NULL,
		unit,
	};
}

double listed_percentile(const struct latency *latency, double percent)
{
	static const int decimals[] = { 6, 2 };
	char key[32];

	for (size_t i = 0; latency->percentiles && i < COUNT_OF(decimals); i++) {
		snprintf(key, sizeof(key), "%.*f", decimals[i], percent);
		if (member(latency->percentiles, key) && strtod(key, NULL) == percent)
			return as_number(member(latency->percentiles, key)) * latency->unit_ns;
	}
	return NAN;
}

static void read_latencies(struct job_record *record, struct json_object *side)
{
	struct latency total = read_latency(side, "lat_ns", "lat");
	struct latency completion = read_latency(side, "clat_ns", "clat");

	record->total_percentiles = total.percentiles && !completion.percentiles;
	record->latency = record->total_percentiles ? total : completion;
	record->lat_mean_ns = total.mean_ns;
	record->lat_p50_ns = listed_percentile(&total, 50);
	record->lat_p99_ns = listed_percentile(&total, 99);
	record->lat_p999_ns = listed_percentile(&total, 99.9);
	record->clat_mean_ns = completion.mean_ns;
	record->clat_p50_ns = listed_percentile(&completion, 50);
	record->clat_p99_ns = listed_percentile(&completion, 99);
	record->clat_p999_ns = listed_percentile(&completion, 99.9);
}

/* Returns the first figure that fio cannot have written, or NULL. */
static const char *bad_figure(struct json_object *side)
{
	static const char *const keys[] = { "io_bytes",	 "iops", "runtime",
					    "total_ios", "bw",	 "bw_bytes" };
	bool moved = number_or_zero(side, "bw") > 0 || number_or_zero(side, "bw_bytes") > 0;

	if (!json_object_is_type(side, json_type_object))
		return "io_bytes";
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		double value = json_object_object_get_ex(side, keys[i], NULL)
				       ? number_at(side, keys[i])
				       : 0;

		if (!(value >= 0 && value < 0x1p64))
			return keys[i];
	}
	/* A figure may be left out only where it could be 0. */
	if (!member(side, "io_bytes") && moved)
		return "io_bytes";
	if (!member(side, "runtime") && (moved || number_or_zero(side, "iops") > 0))
		return "runtime";
	if (!member(side, "iops") && number_or_zero(side, "runtime") > 0 &&
	    (moved || number_or_zero(side, "total_ios") > 0))
		return "iops";
	return NULL;
}

static bool did_io(struct json_object *side)
{
	return number_at(side, "total_ios") > 0 || number_at(side, "io_bytes") > 0;
}

/* Old releases count io_bytes in KiB, and have none of these keys. */
static bool counts_in_bytes(struct json_object *side)
{
	return member(side, "io_kbytes") || member(side, "bw_bytes");
}

static void read_direction(struct job_record *record, struct json_object *job,
			   struct json_object *side)
{
	double bytes_per_second = number_at(side, "bw_bytes");
	/* fio always prints "error", so without it the zeros were dropped. */
	double (*cpu_percent)(struct json_object *, const char *) =
		member(job, "error") ? number_at : number_or_zero;
	bool timed;

	record->total_ios = number_at(side, "total_ios");
	record->io_bytes = number_or_zero(side, "io_bytes") * (counts_in_bytes(side) ? 1 : 1024);
	record->runtime_ms = number_or_zero(side, "runtime");
	/* Under a millisecond, fio prints rates of 0. */
	timed = record->runtime_ms > 0;
	record->iops = timed ? number_at(side, "iops") : NAN;
	if (isnan(bytes_per_second))
		bytes_per_second = number_at(side, "bw") * 1024;
	record->bytes_per_second =
		timed && record->io_bytes > 0 && !record->made_up_bytes ? bytes_per_second : NAN;
	read_latencies(record, side);
	record->job_ms = number_at(job, "job_runtime");
	if (isnan(record->job_ms))
		record->job_ms = record->runtime_ms;
	record->user_ns = cpu_percent(job, "usr_cpu") * record->job_ms * 1e4;
	record->system_ns = cpu_percent(job, "sys_cpu") * record->job_ms * 1e4;
}

static bool same_server(struct json_object *a, struct json_object *b)
{
	return json_object_equal(member(a, "hostname"), member(b, "hostname")) &&
	       json_object_equal(member(a, "port"), member(b, "port"));
}

static struct json_object *global_options(struct json_object *document, struct json_object *job)
{
	struct json_object *options = member(document, "global options");

	for (size_t i = 0; i < json_length(options); i++)
		if (same_server(item_at(options, i), job))
			return item_at(options, i);
	return options;
}

static struct job_record read_job(struct arena *arena, const struct fio_run *run,
				  struct json_object *job)
{
	const char *host = string_at(job, "hostname"), *engine;
	struct job_record record = {
		.job = string_at(job, "jobname"),
		.group = fmax(0, number_at(job, "groupid")),
		.error = number_or_zero(job, "error"),
		.start_ms = number_at(job, "job_start"),
		.settle_ns = NAN,
		.unsteady =
			member(job, "steadystate") && !(number_at(job, "steadystate.attained") > 0),
		.options = member(job, "job options"),
		.global_options = global_options(run->document, job),
	};

	if (host)
		record.host = arena_printf(arena, "%s:%.0f", host, fmax(0, number_at(job, "port")));
	if (!(fabs(record.error) > 0) && number_at(job, "total_err") > 0)
		record.error = number_at(job, "first_error");
	if (fabs(record.error) > 0)
		record.failure = arena_printf(arena, "fio reported error %.0f", record.error);
	if (record_has(&record, "stonewall"))
		record.group_start = GROUP_STONEWALL;
	else if (record_has(&record, "new_group"))
		record.group_start = GROUP_AT_ONCE;
	engine = record_option(&record, "ioengine");
	record.made_up_bytes = is_listed(engine, file_engines, COUNT_OF(file_engines));
	record.tree = engine && strstr(engine, "libfiotree-");
	record.command = engine && strstr(engine, "libfiotree-command");
	if (record.tree)
		record.settle_ns = read_latency(member(job, "sync"), "lat_ns", "lat").max_ns;
	record.settled = !isnan(record.settle_ns);
	return record;
}

/* A job that only writes does its reads afterwards, to verify. */
static double verify_offset_ms(const struct job_record *record, struct json_object *job)
{
	const char *rw = record_option(record, "rw");

	if (strcmp(record->direction, "read") != 0 || !rw ||
	    !(starts_with(rw, "write") || starts_with(rw, "randwrite")) ||
	    !record_has(record, "verify") || record_has(record, "verify_backlog"))
		return 0;
	return fmax(0, number_at(job, "write.runtime"));
}

static const char *add_job(struct arena *arena, struct fio_run *run, struct json_object *job,
			   size_t entry)
{
	struct job_record record = read_job(arena, run, job);
	const char *engine = record_option(&record, "ioengine");
	bool has_figures = !member(job, "error");

	if (!record.job)
		return "a job has no jobname";
	record.entry = entry;
	for (size_t i = 0; i < COUNT_OF(directions); i++) {
		struct json_object *side = member(job, directions[i]);
		bool mixed = !strcmp(directions[i], "mixed");

		if (!side)
			continue;
		has_figures = true;
		if (bad_figure(side))
			return arena_printf(arena, "job %s: %s.%s is missing or not a valid number",
					    record.job, directions[i], bad_figure(side));
		if (!did_io(side))
			continue;
		record.is_sum = mixed && record.direction;
		record.direction = directions[i];
		read_direction(&record, job, side);
		record.offset_ms = verify_offset_ms(&record, job);
		/* The one sync of a tree job is its settle step. */
		record.sync =
			read_latency(!record.tree && (mixed || !strcmp(directions[i], "write"))
					     ? member(job, "sync")
					     : NULL,
				     "lat_ns", "lat");
		ARENA_PUSH(arena, run->records, run->count, record);
	}
	if (!has_figures)
		return arena_printf(arena, "job %s has no read, write or trim figures", record.job);
	if (record.direction || is_listed(engine, engines_without_io, COUNT_OF(engines_without_io)))
		return NULL;
	record.failure = record.failure ? record.failure : "the job did no I/O";
	ARENA_PUSH(arena, run->records, run->count, record);
	return NULL;
}

/* fio leaves an entry without a name or a group in place of a job with stats=0. */
static bool is_hidden(struct json_object *job)
{
	return number_at(job, "groupid") == UINT32_MAX || number_at(job, "groupid") == -1;
}

static bool is_sum_of_clients(struct json_object *job)
{
	const char *name = string_at(job, "jobname");

	return name && !strcmp(name, SUM_OF_CLIENTS);
}

/* fio adds its sum once it has one result for each job, and none if there is only one job. */
static bool holds_snapshots(struct arena *arena, struct json_object *clients)
{
	size_t count = json_length(clients);
	bool summed = is_sum_of_clients(item_at(clients, count - 1));
	struct index seen = { 0 };

	for (size_t i = 0; i + summed < count; i++) {
		struct json_object *job = item_at(clients, i);
		const char *key =
			arena_printf(arena, "%s %s %g %g", text_at(arena, job, "jobname", ""),
				     text_at(arena, job, "hostname", ""), number_at(job, "port"),
				     number_at(job, "groupid"));

		if (is_sum_of_clients(job) ||
		    (!summed && !is_hidden(job) && !index_is_new(arena, &seen, key, strlen(key))))
			return true;
	}
	return false;
}

static bool are_clones(const struct job_record *a, const struct job_record *b)
{
	return a->group == b->group && !strcmp(a->job, b->job) &&
	       !strcmp(a->host ? a->host : "", b->host ? b->host : "");
}

/* One job of a numjobs reports the settle step, but it is in the runtime of each. */
static void share_settle_steps(struct fio_run *run)
{
	struct job_record *end = run->records + run->count;

	for (const struct job_record *settler = run->records; settler < end; settler++) {
		if (!settler->settled)
			continue;
		for (struct job_record *record = run->records; record < end; record++)
			if (isnan(record->settle_ns) && are_clones(record, settler))
				record->settle_ns = settler->settle_ns;
	}
}

static bool is_listed_earlier(const struct fio_run *run, const char *name,
			      const struct job_record *record)
{
	for (const struct job_record *other = run->records; other->entry < record->entry; other++)
		if (!strcmp(other->job, name))
			return true;
	return false;
}

/* An entry's job_runtime is the sum over its members. A verify adds its reads to it too. */
static bool has_more_members(const struct job_record *record, double members)
{
	return !record_has(record, "verify") &&
	       record->job_ms > (members + 0.3) * (record->runtime_ms + 1) &&
	       record->runtime_ms > 0;
}

static bool has_listed_clones(const struct fio_run *run, const struct job_record *record)
{
	const struct job_record *before = record, *after = record,
				*last = run->records + run->count - 1;

	while (before > run->records && before->entry == record->entry)
		before--;
	while (after < last && after->entry == record->entry)
		after++;
	return (before->entry != record->entry && are_clones(before, record)) ||
	       (after->entry != record->entry && are_clones(after, record));
}

/*
 * fio does not list an option that a job file gives without "=", as group_reporting usually is.
 * A group has the options of its last member, and the longest runtime, whenever each one started.
 */
static void find_members(const struct fio_run *run, struct job_record *record)
{
	const char *waits_for = record_option(record, "wait_for");
	double clones = record_clones(record);

	record->grouped =
		record_has(record, "group_reporting") ||
		((clones > 1 || has_more_members(record, 1)) && !has_listed_clones(run, record));
	if (waits_for && !run->hidden_jobs && !is_listed_earlier(run, waits_for, record))
		record->staggered = true;
	else if (isnan(record_time_ms(record, "startdelay")))
		record->staggered = record->grouped && has_more_members(record, 1);
	else if (member(record->options, "startdelay") && record_has(record, "startdelay"))
		record->staggered = record->grouped && has_more_members(record, clones);
}

bool is_fio_document(struct json_object *document)
{
	return member(item_at(member(document, "jobs"), 0), "jobname") ||
	       member(document, "client_stats") ||
	       (member(document, "fio version") &&
		json_object_is_type(member(document, "jobs"), json_type_array));
}

const char *run_normalize(struct arena *arena, struct fio_run *run)
{
	struct json_object *clients = member(run->document, "client_stats");
	struct json_object *jobs = clients ? clients : member(run->document, "jobs");
	const char *problem = NULL;

	run->version = string_at(run->document, "fio version");
	run->timestamp_ms = number_at(run->document, "timestamp_ms");
	if (isnan(run->timestamp_ms))
		run->timestamp_ms = number_at(run->document, "timestamp") * 1000;
	run->elapsed_s = number_at(item_at(jobs, 0), "elapsed");
	if (!json_length(jobs))
		return "fio's output lists no jobs";
	if (holds_snapshots(arena, clients))
		return "client_stats mixes --status-interval snapshots with the final figures, and "
		       "\"" SUM_OF_CLIENTS "\" sums the wrong ones; run fio without that option";
	for (size_t i = 0; !problem && i < json_length(jobs); i++)
		if (is_hidden(item_at(jobs, i)))
			run->hidden_jobs++;
		else if (!clients || !is_sum_of_clients(item_at(jobs, i)))
			problem = add_job(arena, run, item_at(jobs, i), i);
	if (run->hidden_jobs == json_length(jobs))
		return "every job has stats=0, so fio printed no figures";
	for (size_t i = 0; i < run->count; i++)
		find_members(run, &run->records[i]);
	if (run->count)
		share_settle_steps(run);
	return problem;
}

bool run_did_io(const struct fio_run *run)
{
	for (size_t i = 0; i < run->count; i++)
		if (run->records[i].direction)
			return true;
	return false;
}

const struct job_record **run_records(struct arena *arena, const struct fio_run *run, size_t *count)
{
	const struct job_record **records = arena_alloc(arena, run->count, sizeof(void *));

	*count = 0;
	for (size_t i = 0; i < run->count; i++)
		if (run->records[i].direction && !run->records[i].is_sum)
			records[(*count)++] = &run->records[i];
	return records;
}
