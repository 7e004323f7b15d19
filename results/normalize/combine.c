#include "results/normalize/combine.h"

#include <math.h>
#include <string.h>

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

static double mean_latency(const struct record *const *records, size_t count)
{
	double weights = 0, weighted = 0;

	for (size_t i = 0; i < count; i++) {
		weights += record_weight(records[i]);
		weighted += record_weight(records[i]) * records[i]->clat_mean_ns;
	}
	return per(weighted, weights);
}

static void combine_sums(double *values, const struct record *const *records, size_t count)
{
	values[METRIC_IOPS] = values[METRIC_BYTES] = values[METRIC_ENTRIES] = 0;
	for (size_t i = 0; i < count; i++) {
		const struct record *record = records[i];
		bool counted = i && !record->first_of_job && records[i - 1] == record - 1;

		values[METRIC_IOPS] += record->command ? NAN : record->iops;
		values[METRIC_BYTES] +=
			record->made_up_bytes || record->command ? NAN : record->io_bytes;
		values[METRIC_ENTRIES] +=
			record->tree && !record->command ? record->total_ios : NAN;
		values[METRIC_BANDWIDTH] =
			add_measured(values[METRIC_BANDWIDTH], record->bytes_per_second);
		/* fio's CPU figures leave out a command's children. */
		if (counted || record->command)
			continue;
		values[METRIC_USER] = add_measured(values[METRIC_USER], record->user_ns);
		values[METRIC_SYSTEM] = add_measured(values[METRIC_SYSTEM], record->system_ns);
	}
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

struct observation combine_records(const struct record *const *records, size_t count)
{
	struct observation sum = observation_empty();
	const struct record *last = records[0];
	double *values = sum.values;

	combine_sums(values, records, count);
	combine_percentiles(values, records, count);
	values[METRIC_LATENCY] = mean_latency(records, count);
	for (size_t i = 1; i < count; i++)
		if (records[i]->runtime_ms > last->runtime_ms)
			last = records[i];
	values[METRIC_TOTAL] = last->runtime_ms > 0 ? last->runtime_ms * 1e6 : NAN;
	if (last->tree) {
		values[METRIC_SETTLE] = last->settle_ns;
		values[METRIC_WORK] = worst(0, values[METRIC_TOTAL] - fmax(0, last->settle_ns));
	}
	derive_tree_rates(values);
	return sum;
}

void describe_series(struct series *series, const struct record *const *records, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *time_based = record_option(records[i], "time_based");

		series->fixed_time |= time_based && strcmp(time_based, "0") != 0;
		series->worst_percentiles |= count > 1 && !records[i]->bins;
		series->made_up_bytes |= records[i]->made_up_bytes;
	}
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
	double work = NAN, settle = NAN;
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
}

/* Bytes that were read, or written over others, take no new space. */
static bool stores_payload(struct json_object *side, const double *values)
{
	const char *engine = string_at(side, "engine");

	return values[METRIC_SPACE_USED] > 0 && !(engine && !strcmp(engine, "read"));
}

void combine_sides(struct observation *observation, struct json_object *const *sides, size_t count)
{
	double *values = observation->values, requests = sum_at(sides, count, "seeks.requests");

	for (size_t id = 0; id < METRIC_COUNT; id++) {
		double sum =
			metrics[id].side_key ? sum_at(sides, count, metrics[id].side_key) : NAN;

		if (!isnan(sum))
			values[id] = sum;
	}
	combine_side_times(values, sides, count);
	derive_tree_rates(values);
	values[METRIC_SEEKS] = per(sum_at(sides, count, "seeks.nonsequential"), requests);
	values[METRIC_BACKWARD_SEEKS] = per(sum_at(sides, count, "seeks.backward"), requests);
	values[METRIC_AMPLIFICATION] = per(values[METRIC_WRITE_BYTES], values[METRIC_BYTES]);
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
	derive_tree_rates(phase->values);
}
