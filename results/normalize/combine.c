#include "results/normalize/combine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The sum of what was measured: NAN only if both are. */
static double add_measured(double a, double b)
{
	if (isnan(a) || isnan(b))
		return isnan(a) ? b : a;
	return a + b;
}

static double per(double amount, double base)
{
	return base > 0 ? amount / base : NAN;
}

/* A command that writes no line to $FIOTREE_DONE has one I/O for each time that it runs. */
static bool counts_operations(const struct job_record *record)
{
	return !record->command ||
	       (record->total_ios > record_clones(record) && !record_has(record, "loops") &&
		!record_has(record, "time_based"));
}

/* Old releases do not count I/Os, and under a millisecond no release prints a rate. */
static double ios_behind_rate(const struct job_record *record)
{
	return isnan(record->iops) ? record->total_ios : record->iops * record->runtime_ms / 1000;
}

static void combine_latencies(double *values, const struct job_record *const *records, size_t count)
{
	double ios = 0, total_ns = 0, syncs = 0, sync_ns = 0;

	for (size_t i = 0; i < count; i++) {
		const struct job_record *record = records[i];

		ios += record->latency.count;
		total_ns += record->latency.count * record->clat_mean_ns;
		syncs += record->sync.count;
		sync_ns += record->sync.count > 0 ? record->sync.count * record->sync.mean_ns : 0;
	}
	values[METRIC_LATENCY] = per(total_ns, ios);
	values[METRIC_SYNC_LATENCY] = per(sync_ns, syncs);
	combine_percentiles(values, records, count);
}

static void combine_amounts(double *values, const struct job_record *const *records, size_t count)
{
	values[METRIC_IOS] = values[METRIC_BYTES] = values[METRIC_ENTRIES] = 0;
	for (size_t i = 0; i < count; i++) {
		const struct job_record *record = records[i];
		double ios = counts_operations(record) ? record->total_ios : NAN;

		values[METRIC_IOS] += ios;
		values[METRIC_ENTRIES] += record->tree ? ios : NAN;
		values[METRIC_BYTES] +=
			record->made_up_bytes || record->command ? NAN : record->io_bytes;
	}
}

/* Returns the sum of the jobs' own times. */
static double combine_cpu(double *values, const struct job_record *const *records, size_t count)
{
	double jobs_ns = 0;

	for (size_t i = 0; i < count; i++) {
		const struct job_record *record = records[i];

		/* fio's CPU figures leave out a command's children. */
		if ((i && records[i - 1]->entry == record->entry) || record->command)
			continue;
		values[METRIC_USER] = add_measured(values[METRIC_USER], record->user_ns);
		values[METRIC_SYSTEM] = add_measured(values[METRIC_SYSTEM], record->system_ns);
		jobs_ns += record->job_ms * 1e6;
	}
	return jobs_ns;
}

static double sum_at(const struct job_set *jobs, const char *path)
{
	double sum = NAN;

	for (size_t i = 0; i < jobs->side_count; i++)
		sum = add_measured(sum, number_at(jobs->sides[i], path));
	return sum;
}

const char *side_note(struct json_object *side, enum metric_id id)
{
	const char *const *notes = metrics[id].side.notes, *note = NULL;

	for (size_t i = 0; !note && i < COUNT_OF(metrics[id].side.notes) && notes[i]; i++)
		note = string_at(side, notes[i]);
	return note;
}

static double pool_bins(const struct job_set *jobs, const struct side_figure *figure)
{
	struct arena arena = { 0 };
	struct distribution pooled = { .arena = &arena };
	double percentile;

	for (size_t i = 0; i < jobs->side_count; i++)
		distribution_add_pairs(&pooled, member_at(jobs->sides[i], figure->key));
	percentile = distribution_percentile(&pooled, figure->percentile);
	arena_free(&arena);
	return percentile;
}

/* NAN if no job has the figure, or if one says that it lacks its part. */
static double combine_sides(const struct job_set *jobs, enum metric_id id)
{
	const struct side_figure *figure = &metrics[id].side;
	double sum = 0, weighted = 0, bases = 0, largest = NAN;
	size_t count = 0;

	for (size_t i = 0; i < jobs->side_count; i++) {
		struct json_object *side = jobs->sides[i];
		double value = number_at(side, figure->key);
		double base = figure->base ? number_at(side, figure->base) : NAN;

		if (isnan(value) && figure->command_key)
			value = number_at(side, figure->command_key);
		if (isnan(value) && side_note(side, id))
			return NAN;
		if (isnan(value))
			continue;
		count++;
		sum += value;
		weighted += value * base;
		bases += base;
		largest = fmax(largest, value);
	}
	switch (figure->over_jobs) {
	case JOBS_SUM:
		return count ? sum : NAN;
	case JOBS_MAX:
		return largest;
	case JOBS_RATIO:
		return per(sum, bases);
	case JOBS_MEAN:
		return count == 1 ? sum : per(weighted, bases);
	case JOBS_POOL:
		return pool_bins(jobs, figure);
	default:
		return count == 1 ? sum : NAN;
	}
}

/* The job of another engine has a settle step by the runner, which fio's time leaves out. */
static double settle_step_ns(const struct job_set *jobs, double measured)
{
	for (size_t i = 0; i < jobs->side_count; i++) {
		const char *step = string_at(jobs->sides[i], "settle");

		if (step && strcmp(step, "none") != 0)
			return measured;
	}
	return fmax(0, measured);
}

/* In fio's figures, a tree job's time includes its settle step. */
static void split_off_settle_step(double *values, const struct job_set *jobs)
{
	const struct job_record *last = jobs->records[0];

	for (size_t i = 1; i < jobs->count; i++)
		if (jobs->records[i]->runtime_ms > last->runtime_ms)
			last = jobs->records[i];
	if (!last->tree)
		return;
	values[METRIC_SETTLE] = last->settle_ns;
	values[METRIC_WORK] = values[METRIC_TOTAL] - fmax(0, last->settle_ns);
	if (values[METRIC_WORK] < 0)
		values[METRIC_WORK] = 0;
}

/* With several jobs, the time on the CPU is that of the average one. */
static void derive_times(double *values, const struct job_set *jobs, double span_ns, double jobs_ns)
{
	bool by_engines = !isnan(values[METRIC_WORK]);
	double share;

	if (jobs->side_count) {
		values[METRIC_WORK] = by_engines ? values[METRIC_WORK] : span_ns;
		values[METRIC_TOTAL] =
			values[METRIC_WORK] + settle_step_ns(jobs, values[METRIC_SETTLE]);
	} else if (jobs->count) {
		values[METRIC_TOTAL] = span_ns > 0 ? span_ns : NAN;
		split_off_settle_step(values, jobs);
	}
	if (by_engines) {
		span_ns = values[METRIC_TOTAL];
		jobs_ns = sum_at(jobs, "work_ns") + fmax(0, values[METRIC_SETTLE]);
	}
	share = per(values[METRIC_USER] + values[METRIC_SYSTEM], jobs_ns);
	values[METRIC_ON_CPU] = span_ns > 0 ? (share > 1 ? 1 : share) * span_ns : NAN;
	values[METRIC_WAITING] = values[METRIC_TOTAL] - values[METRIC_ON_CPU];
}

/* All that was done, over the time that all of it took: a sum of rates would flatter the jobs. */
static void derive_rates(double *values, const struct job_set *jobs, double span_ns)
{
	double ios = jobs->count ? 0 : NAN;

	if (!isnan(values[METRIC_ENTRIES])) {
		span_ns = values[METRIC_TOTAL];
		ios = values[METRIC_ENTRIES];
		values[METRIC_ENTRY_RATE] = per(ios * 1e9, span_ns);
	} else if (jobs->count == 1 && !jobs->records[0]->staggered) {
		values[METRIC_IOPS] = jobs->records[0]->command ? NAN : jobs->records[0]->iops;
		values[METRIC_BANDWIDTH] = jobs->records[0]->bytes_per_second;
		return;
	} else {
		for (size_t i = 0; i < jobs->count; i++)
			ios += jobs->records[i]->command ? NAN : ios_behind_rate(jobs->records[i]);
	}
	values[METRIC_IOPS] = per(ios * 1e9, span_ns);
	if (values[METRIC_BYTES] > 0)
		values[METRIC_BANDWIDTH] = per(values[METRIC_BYTES] * 1e9, span_ns);
}

/* What the jobs wrote while the device's counters ran; NAN if fio cannot tell. */
static double payload_written(const struct job_record *const *records, size_t count)
{
	double written = 0;

	for (size_t i = 0; i < count; i++) {
		const struct job_record *record = records[i];

		/* fio drops the bytes of a ramp, but the device counts them. */
		if (record_has(record, "ramp_time") || record->made_up_bytes || record->command ||
		    !strcmp(record->direction, "mixed"))
			return NAN;
		if (!strcmp(record->direction, "write"))
			written += record->io_bytes;
	}
	return written;
}

static void derive_overheads(double *values, const struct job_set *jobs)
{
	const char *engine = string_at(jobs->sides[0], "engine");
	double written = sum_at(jobs, "written_bytes");

	if (isnan(written) && !jobs->has_hidden_jobs)
		written = payload_written(jobs->records, jobs->count);
	values[METRIC_AMPLIFICATION] = per(values[METRIC_WRITE_BYTES], written);
	/* Bytes that were read, or written over others, take no new space. */
	if (values[METRIC_SPACE_USED] > 0 && !(engine && !strcmp(engine, "read")))
		values[METRIC_SPACE_PER_BYTE] =
			per(values[METRIC_SPACE_USED], values[METRIC_BYTES]);
}

/* fio counts the whole of a command that wrote no line as one I/O. */
static bool is_silent_command(const struct job_set *jobs)
{
	return jobs->count && !counts_operations(jobs->records[0]) &&
	       isnan(sum_at(jobs, "lines.count"));
}

struct observation combine_jobs(const struct job_set *jobs)
{
	struct observation sum = observation_empty();
	double *values = sum.values, span_ns = NAN, jobs_ns = NAN;

	if (jobs->count) {
		span_ns = span_ms(jobs->records, jobs->count) * 1e6;
		combine_amounts(values, jobs->records, jobs->count);
		combine_latencies(values, jobs->records, jobs->count);
		jobs_ns = combine_cpu(values, jobs->records, jobs->count);
	}
	for (enum metric_id id = 0; jobs->side_count && id < METRIC_SLOTS; id++) {
		enum over_hosts rule =
			jobs->slowest_host ? metrics[id].side.over_hosts : HOSTS_AS_JOBS;
		double value = metrics[id].side.key ? combine_sides(jobs, id) : NAN;

		if (rule == HOSTS_SLOWEST)
			values[id] = jobs->slowest_host->values[id];
		else if (rule == HOSTS_AS_JOBS && !isnan(value))
			values[id] = value;
	}
	if (!jobs->slowest_host)
		derive_times(values, jobs, span_ns, jobs_ns);
	derive_rates(values, jobs, span_ns);
	if (jobs->side_count)
		derive_overheads(values, jobs);
	if (is_silent_command(jobs) ||
	    (jobs->side_count && !have_like_ios(jobs->records, jobs->count)))
		for (enum metric_id id = 0; id < METRIC_SLOTS; id++)
			values[id] = metrics[id].traits & METRIC_OF_IOS ? NAN : values[id];
	return sum;
}

struct observation combine_records(const struct job_record *const *records, size_t count)
{
	return combine_jobs(&(struct job_set){ records, .count = count });
}

bool have_like_ios(const struct job_record *const *records, size_t count)
{
	static const char *const names[] = { "bs", "bsrange", "bssplit", "tree_op", "tree_mix" };
	struct arena arena = { 0 };
	bool like = true;

	for (size_t i = 1; like && i < count; i++) {
		const struct job_record *a = records[0], *b = records[i];

		like = a->tree == b->tree && a->made_up_bytes == b->made_up_bytes &&
		       (!(a->tree || a->made_up_bytes) || same_option(&arena, a, b, "ioengine"));
		for (size_t j = 0; like && j < COUNT_OF(names); j++)
			like = same_option(&arena, a, b, names[j]);
	}
	arena_free(&arena);
	return like;
}

static bool ran_out_of_time(const struct job_record *record)
{
	double limit_ms = record_time_ms(record, "runtime");

	return record_has(record, "time_based") ||
	       (limit_ms > 0 &&
		record->runtime_ms - fmax(0, record->settle_ns / 1e6) >= limit_ms - 1);
}

static void add_to_histogram(struct arena *arena, struct series *series, struct json_object *bins)
{
	if (!series->histogram)
		series->histogram = arena_alloc(arena, 1, sizeof(*series->histogram));
	json_object_object_foreach(bins, ns, ios)
		if (as_number(ios) > 0)
			histogram_add(series->histogram, strtod(ns, NULL), as_number(ios));
}

/* fio's rate_iops is "ALL" or "READ,WRITE,TRIM", where the last value stands for the rest. */
static double rate_limit(struct arena *arena, const struct job_record *record)
{
	const char *list = record_option(record, "rate_iops");
	int skipped = !strcmp(record->direction, "write") + 2 * !strcmp(record->direction, "trim");

	if (!list || record->command || !strcmp(record->direction, "mixed"))
		return NAN;
	while (skipped-- && strchr(list, ','))
		list = strchr(list, ',') + 1;
	if (!*list || *list == ',')
		return NAN;
	return make_setting(arena, "rate_iops", arena_copy(arena, list, strcspn(list, ","))).number;
}

/* 0 unless all jobs ran side by side, each at a known limit. */
static double target_iops(const struct job_record *const *records, size_t count)
{
	struct arena arena = { 0 };
	double sum = 0;

	for (size_t i = 0; i < count; i++) {
		const struct job_record *record = records[i];
		double jobs = record->grouped ? record_clones(record) : 1;
		double limit = rate_limit(&arena, record);
		/* A group has the options of one section, though it may have others. */
		bool has_others = record->job_ms > (jobs + 0.5) * record->runtime_ms;
		bool follows = i && record->group != records[0]->group &&
			       record->group_start != GROUP_AT_ONCE;

		sum += limit > 0 && !has_others && !follows ? limit * jobs : NAN;
	}
	arena_free(&arena);
	return isnan(sum) ? 0 : sum;
}

void describe_series(struct arena *arena, struct series *series,
		     const struct job_record *const *records, size_t count)
{
	bool like_ios = have_like_ios(records, count);

	series->target_iops = target_iops(records, count);
	for (size_t i = 0; i < count; i++) {
		const struct job_record *record = records[i];
		const char *settle = record_option(record, "tree_settle");

		series->fixed_time |= ran_out_of_time(record);
		series->worst_percentiles |= count > 1 && !record->latency.bins;
		series->total_percentiles |= record->total_percentiles;
		series->is_command |= record->command;
		series->made_up_bytes |= record->made_up_bytes;
		series->sum_of_directions |= record->is_sum;
		if (record->settled)
			series->settle = settle && !strcmp(settle, "umount") ? "umount" : "syncfs";
		if (record->latency.bins && like_ios && counts_operations(record))
			add_to_histogram(arena, series, record->latency.bins);
	}
}
