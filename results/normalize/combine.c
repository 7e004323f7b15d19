#include "results/normalize/combine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/normalize/options.h"
#include "results/normalize/percentiles.h"

double add_measured(double a, double b)
{
	if (isnan(a) || isnan(b))
		return isnan(a) ? b : a;
	return a + b;
}

static double per(double amount, double base)
{
	return base > 0 ? amount / base : NAN;
}

/* Unlike fmax(), unknown if either is. */
static double worst(double a, double b)
{
	return isnan(a) || isnan(b) ? NAN : fmax(a, b);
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

		values[METRIC_IOS] += record->command ? NAN : record->total_ios;
		values[METRIC_BYTES] +=
			record->made_up_bytes || record->command ? NAN : record->io_bytes;
		values[METRIC_ENTRIES] +=
			record->tree && !record->command ? record->total_ios : NAN;
	}
}

/* As group_reporting has it: all that was done, over the time that all of it took. */
static void combine_rates(double *values, const struct job_record *const *records, size_t count)
{
	double ios = 0;

	if (count == 1 && !records[0]->staggered) {
		values[METRIC_IOPS] = records[0]->command ? NAN : records[0]->iops;
		values[METRIC_BANDWIDTH] = records[0]->bytes_per_second;
		return;
	}
	for (size_t i = 0; i < count; i++)
		ios += records[i]->command ? NAN : ios_behind_rate(records[i]);
	values[METRIC_IOPS] = per(ios * 1e9, values[METRIC_TOTAL]);
	if (values[METRIC_BYTES] > 0)
		values[METRIC_BANDWIDTH] = per(values[METRIC_BYTES] * 1e9, values[METRIC_TOTAL]);
}

/* With several jobs, this is the split of the average one. `jobs_ns` is the sum of their times. */
static void split_time(double *values, double jobs_ns)
{
	double share = per(values[METRIC_USER] + values[METRIC_SYSTEM], jobs_ns);

	values[METRIC_ON_CPU] = (share > 1 ? 1 : share) * values[METRIC_TOTAL];
	values[METRIC_WAITING] = values[METRIC_TOTAL] - values[METRIC_ON_CPU];
}

static void combine_cpu(double *values, const struct job_record *const *records, size_t count)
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
	split_time(values, jobs_ns);
}

/* Tree jobs end at different times, so the sum of their rates would flatter them. */
static void derive_tree_rates(double *values)
{
	if (isnan(values[METRIC_ENTRIES]))
		return;
	values[METRIC_ENTRY_RATE] = per(values[METRIC_ENTRIES] * 1e9, values[METRIC_TOTAL]);
	values[METRIC_IOPS] = values[METRIC_ENTRY_RATE];
	values[METRIC_BANDWIDTH] = values[METRIC_BYTES] > 0
					   ? per(values[METRIC_BYTES] * 1e9, values[METRIC_TOTAL])
					   : NAN;
}

struct observation combine_records(const struct job_record *const *records, size_t count)
{
	struct observation sum = observation_empty();
	const struct job_record *last = records[0];
	double *values = sum.values, span = span_ms(records, count);

	values[METRIC_TOTAL] = span > 0 ? span * 1e6 : NAN;
	combine_amounts(values, records, count);
	combine_rates(values, records, count);
	combine_latencies(values, records, count);
	combine_cpu(values, records, count);
	for (size_t i = 1; i < count; i++)
		if (records[i]->runtime_ms > last->runtime_ms)
			last = records[i];
	if (last->tree) {
		values[METRIC_SETTLE] = last->settle_ns;
		values[METRIC_WORK] = worst(0, values[METRIC_TOTAL] - fmax(0, last->settle_ns));
	}
	derive_tree_rates(values);
	return sum;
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

void describe_series(struct arena *arena, struct series *series,
		     const struct job_record *const *records, size_t count)
{
	bool like_ios = have_like_ios(records, count);

	for (size_t i = 0; i < count; i++) {
		const struct job_record *record = records[i];
		const char *settle = record_option(record, "tree_settle");

		series->fixed_time |= ran_out_of_time(record);
		series->worst_percentiles |= count > 1 && !record->latency.bins;
		series->total_percentiles |= record->total_percentiles;
		series->made_up_bytes |= record->made_up_bytes;
		series->sum_of_directions |= record->is_sum;
		if (record->settled)
			series->settle = settle && !strcmp(settle, "umount") ? "umount" : "syncfs";
		if (record->latency.bins && like_ios)
			add_to_histogram(arena, series, record->latency.bins);
	}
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

void forget_ios(struct observation *observation)
{
	static const enum metric_id counted[] = { METRIC_IOPS,	    METRIC_ENTRY_RATE,
						  METRIC_BANDWIDTH, METRIC_LATENCY,
						  METRIC_IOS,	    METRIC_ENTRIES };

	for (size_t i = 0; i < COUNT_OF(counted); i++)
		observation->values[counted[i]] = NAN;
	for (enum metric_id id = 0; id < METRIC_SLOTS; id++)
		if (metrics[id].percentile > 0 && !metrics[id].of_sync)
			observation->values[id] = NAN;
}

double payload_written(const struct job_record *const *records, size_t count)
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

static double sum_at(struct json_object *const *sides, size_t count, const char *path)
{
	double sum = NAN;

	for (size_t i = 0; i < count; i++)
		sum = add_measured(sum, number_at(sides[i], path));
	return sum;
}

static void combine_side_times(double *values, struct json_object *const *sides, size_t count)
{
	double work = NAN, settle = NAN, on_cpu = values[METRIC_ON_CPU];
	bool settles = false;

	for (size_t i = 0; i < count; i++) {
		const char *step = string_at(sides[i], "settle");

		work = fmax(work, number_at(sides[i], "work_ns"));
		settle = fmax(settle, number_at(sides[i], "settle_ns"));
		settles |= step && strcmp(step, "none") != 0;
	}
	if (!isnan(work))
		values[METRIC_WORK] = work;
	values[METRIC_SETTLE] = settle;
	values[METRIC_TOTAL] = values[METRIC_WORK] + (settles ? settle : fmax(0, settle));
	if (isnan(work)) {
		values[METRIC_WAITING] = values[METRIC_TOTAL] - on_cpu;
		return;
	}
	split_time(values, sum_at(sides, count, "work_ns") + fmax(0, settle));
}

/* The engines count their fsyncs themselves, since fio sees only the settle step. */
static void combine_side_syncs(double *values, struct json_object *const *sides, size_t count)
{
	double mean = per(sum_at(sides, count, "calls.fsync.total_ns"),
			  sum_at(sides, count, "calls.fsync.count"));
	struct arena arena = { 0 };
	struct distribution syncs = { .arena = &arena };

	if (!isnan(mean))
		values[METRIC_SYNC_LATENCY] = mean;
	for (size_t i = 0; i < count; i++)
		distribution_add_pairs(&syncs, member_at(sides[i], "fsync.bins"));
	for (enum metric_id id = 0; syncs.count && id < METRIC_SLOTS; id++)
		if (metrics[id].percentile > 0 && metrics[id].of_sync)
			values[id] = distribution_percentile(&syncs, metrics[id].percentile);
	arena_free(&arena);
}

/* Bytes that were read, or written over others, take no new space. */
static bool stores_payload(struct json_object *side, const double *values)
{
	const char *engine = string_at(side, "engine");

	return values[METRIC_SPACE_USED] > 0 && !(engine && !strcmp(engine, "read"));
}

void combine_sides(struct observation *observation, struct json_object *const *sides, size_t count,
		   double written)
{
	double *values = observation->values, requests = sum_at(sides, count, "seeks.requests");

	for (size_t id = 0; id < METRIC_COUNT; id++) {
		double sum =
			metrics[id].side_key ? sum_at(sides, count, metrics[id].side_key) : NAN;

		if (!isnan(sum))
			values[id] = sum;
	}
	combine_side_times(values, sides, count);
	combine_side_syncs(values, sides, count);
	derive_tree_rates(values);
	values[METRIC_SEEKS] = per(sum_at(sides, count, "seeks.nonsequential"), requests);
	values[METRIC_BACKWARD_SEEKS] = per(sum_at(sides, count, "seeks.backward"), requests);
	if (!isnan(sum_at(sides, count, "written_bytes")))
		written = sum_at(sides, count, "written_bytes");
	else if (written != 0 && !isnan(sum_at(sides, count, "bytes")))
		written = values[METRIC_BYTES];
	values[METRIC_AMPLIFICATION] = per(values[METRIC_WRITE_BYTES], written);
	values[METRIC_SPACE_PER_BYTE] =
		count && stores_payload(sides[0], values)
			? per(values[METRIC_SPACE_USED], values[METRIC_BYTES])
			: NAN;
}

/* Hosts share the filesystem, and may share a device, so those figures would count twice. */
static bool adds_over_hosts(enum metric_id id)
{
	return id == METRIC_USER || id == METRIC_SYSTEM || id == METRIC_ENTRIES ||
	       id == METRIC_BYTES || (id >= METRIC_FIRST_CALL && id <= METRIC_LAST_CALL);
}

void combine_hosts(struct observation *phase, const struct observation *hosts, size_t count)
{
	const struct observation *slowest = hosts;

	for (size_t i = 1; i < count; i++)
		if (isnan(hosts[i].values[METRIC_TOTAL]) ||
		    hosts[i].values[METRIC_TOTAL] > slowest->values[METRIC_TOTAL])
			slowest = &hosts[i];
	for (enum metric_id id = METRIC_TOTAL; id <= METRIC_SETTLE; id++)
		phase->values[id] = slowest->values[id];
	for (enum metric_id id = 0; id < METRIC_COUNT; id++) {
		double sum = 0;

		for (size_t i = 0; i < count; i++)
			sum += hosts[i].values[id];
		if (adds_over_hosts(id) && !isnan(sum))
			phase->values[id] = sum;
	}
	phase->values[METRIC_ON_CPU] = slowest->values[METRIC_ON_CPU];
	phase->values[METRIC_WAITING] = slowest->values[METRIC_WAITING];
	derive_tree_rates(phase->values);
}
