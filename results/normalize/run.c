/* From fio's JSON to records. Units are told by key, never by version. */
#include "results/normalize/run.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

#include "base/index.h"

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

const char *record_option(const struct record *record, const char *name)
{
	const char *value = as_string(member(record->options, name));

	return value ? value : as_string(member(record->global_options, name));
}

double record_weight(const struct record *record)
{
	return record->total_ios > 0 ? record->total_ios : record->io_bytes;
}

struct latency {
	struct json_object *figures; /* NULL if it has no samples */
	double to_ns;
};

static struct latency find_latency(struct json_object *side, const char *ns_key, const char *us_key)
{
	struct latency latency = { member(side, ns_key), 1 };
	double samples;

	if (!latency.figures)
		latency = (struct latency){ member(side, us_key), 1000 };
	samples = number_at(latency.figures, "N");
	if (isnan(samples))
		samples =
			fmax(number_at(latency.figures, "max"), number_at(latency.figures, "mean"));
	if (!(samples > 0))
		latency.figures = NULL;
	return latency;
}

static double percentile(struct latency latency, const char *key, const char *old_key)
{
	struct json_object *table = member(latency.figures, "percentile");
	struct json_object *value = member(table, key);

	return as_number(value ? value : member(table, old_key)) * latency.to_ns;
}

static struct json_object *table_in(struct latency latency, const char *key)
{
	struct json_object *table = member(latency.figures, key);

	return json_object_is_type(table, json_type_object) ? table : NULL;
}

static void read_latencies(struct record *record, struct json_object *side)
{
	struct latency total = find_latency(side, "lat_ns", "lat");
	struct latency completion = find_latency(side, "clat_ns", "clat");
	struct latency ranked = member(completion.figures, "percentile") ? completion : total;

	record->lat_mean_ns = number_at(total.figures, "mean") * total.to_ns;
	record->clat_mean_ns = number_at(completion.figures, "mean") * completion.to_ns;
	record->clat_p50_ns = percentile(ranked, "50.000000", "50.00");
	record->clat_p99_ns = percentile(ranked, "99.000000", "99.00");
	record->clat_p999_ns = percentile(ranked, "99.900000", "99.90");
	record->percentiles = table_in(ranked, "percentile");
	record->percentile_unit_ns = ranked.to_ns;
	/* Releases that count in microseconds name their bins by number, not by time. */
	record->bins = ranked.to_ns == 1 ? table_in(ranked, "bins") : NULL;
}

/* Returns the first figure that fio cannot have written, or NULL. */
static const char *bad_figure(struct json_object *side)
{
	static const char *const always[] = { "io_bytes", "iops", "runtime" };
	static const char *const sometimes[] = { "total_ios", "bw", "bw_bytes" };

	for (size_t i = 0; i < COUNT_OF(always); i++) {
		double value = number_at(side, always[i]);

		if (!(value >= 0 && value < 0x1p64))
			return always[i];
	}
	for (size_t i = 0; i < COUNT_OF(sometimes); i++)
		if (member(side, sometimes[i]) && !(number_at(side, sometimes[i]) >= 0))
			return sometimes[i];
	return NULL;
}

static void read_direction(struct record *record, struct json_object *job, struct json_object *side)
{
	double job_ms = number_at(job, "job_runtime"),
	       bytes_per_second = number_at(side, "bw_bytes");
	bool timed;

	record->total_ios = number_at(side, "total_ios");
	record->io_bytes = number_at(side, "io_bytes") * (member(side, "io_kbytes") ? 1 : 1024);
	record->runtime_ms = number_at(side, "runtime");
	/* Under a millisecond, fio prints rates of 0. */
	timed = record->runtime_ms > 0;
	record->iops = timed ? number_at(side, "iops") : NAN;
	if (isnan(bytes_per_second))
		bytes_per_second = number_at(side, "bw") * 1024;
	record->bytes_per_second =
		timed && record->io_bytes > 0 && !record->made_up_bytes ? bytes_per_second : NAN;
	read_latencies(record, side);
	if (isnan(job_ms))
		job_ms = record->runtime_ms;
	record->user_ns = number_at(job, "usr_cpu") * job_ms * 1e4;
	record->system_ns = number_at(job, "sys_cpu") * job_ms * 1e4;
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

static struct record read_job(struct arena *arena, const struct run *run, struct json_object *job)
{
	const char *host = string_at(job, "hostname"), *engine;
	struct record record = {
		.job = string_at(job, "jobname"),
		.group = fmax(0, number_at(job, "groupid")),
		.error = number_at(job, "error"),
		.settle_ns = NAN,
		.first_of_job = true,
		.options = member(job, "job options"),
		.global_options = global_options(run->document, job),
	};

	if (host)
		record.host = arena_printf(arena, "%s:%.0f", host, fmax(0, number_at(job, "port")));
	if (!(fabs(record.error) > 0) && number_at(job, "total_err") > 0)
		record.error = number_at(job, "first_error");
	if (fabs(record.error) > 0)
		record.failure = arena_printf(arena, "fio reported error %.0f", record.error);
	engine = record_option(&record, "ioengine");
	record.made_up_bytes = is_listed(engine, file_engines, COUNT_OF(file_engines));
	record.tree = engine && strstr(engine, "libfiotree-");
	record.command = engine && strstr(engine, "libfiotree-command");
	if (record.tree)
		record.settle_ns = number_at(
			find_latency(member(job, "sync"), "lat_ns", "lat").figures, "max");
	record.settled = !isnan(record.settle_ns);
	return record;
}

static const char *add_job(struct arena *arena, struct run *run, struct json_object *job)
{
	struct record record = read_job(arena, run, job);
	bool has_figures = false;

	if (!record.job)
		return "a job has no jobname";
	for (size_t i = 0; i < COUNT_OF(directions); i++) {
		struct json_object *side = member(job, directions[i]);
		bool only_a_sum = !strcmp(directions[i], "mixed") && !record.first_of_job;

		if (!side || only_a_sum)
			continue;
		has_figures = true;
		if (bad_figure(side))
			return arena_printf(arena, "job %s: %s.%s is missing or not a valid number",
					    record.job, directions[i], bad_figure(side));
		if (!(number_at(side, "total_ios") > 0 || number_at(side, "io_bytes") > 0))
			continue;
		record.direction = directions[i];
		read_direction(&record, job, side);
		ARENA_PUSH(arena, run->records, run->count, record);
		record.first_of_job = false;
	}
	if (!has_figures)
		return arena_printf(arena, "job %s has no read, write or trim figures", record.job);
	if (record.direction || is_listed(record_option(&record, "ioengine"), engines_without_io,
					  COUNT_OF(engines_without_io)))
		return NULL;
	record.failure = record.failure ? record.failure : "the job did no I/O";
	ARENA_PUSH(arena, run->records, run->count, record);
	return NULL;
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
		    (!summed && !index_is_new(arena, &seen, key, strlen(key))))
			return true;
	}
	return false;
}

static bool are_clones(const struct record *a, const struct record *b)
{
	return a->group == b->group && !strcmp(a->job, b->job) &&
	       !strcmp(a->host ? a->host : "", b->host ? b->host : "");
}

/* One job of a numjobs reports the settle step, but it is in the runtime of each. */
static void share_settle_steps(struct run *run)
{
	struct record *end = run->records + run->count;

	for (const struct record *settler = run->records; settler < end; settler++) {
		if (!settler->settled)
			continue;
		for (struct record *record = run->records; record < end; record++)
			if (isnan(record->settle_ns) && are_clones(record, settler))
				record->settle_ns = settler->settle_ns;
	}
}

bool is_fio_document(struct json_object *document)
{
	return member(document, "fio version") ||
	       member(item_at(member(document, "jobs"), 0), "jobname") ||
	       member(document, "client_stats");
}

const char *run_normalize(struct arena *arena, struct run *run)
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
		if (!clients || !is_sum_of_clients(item_at(jobs, i)))
			problem = add_job(arena, run, item_at(jobs, i));
	if (run->count)
		share_settle_steps(run);
	return problem;
}
