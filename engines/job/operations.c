#include "engines/job/operations.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/json.h"

static unsigned bin_of(uint64_t ns)
{
	unsigned shift = 63 - (unsigned)__builtin_clzll(ns | 1 << BIN_BITS) - BIN_BITS;

	return (unsigned)MIN((shift << BIN_BITS) + (ns >> shift), LATENCY_BINS - 1);
}

static uint64_t middle_of(unsigned bin)
{
	unsigned shift = MAX(bin >> BIN_BITS, 1) - 1;

	return ((uint64_t)(bin - (shift << BIN_BITS)) << shift) + (1ULL << shift) / 2;
}

void latency_add(struct operation_latency *latency, uint64_t ns, uint64_t count)
{
	latency->count += count;
	latency->total_ns += ns * count;
	latency->max_ns = MAX(latency->max_ns, ns);
	latency->bins[bin_of(ns)] += count;
}

static uint64_t percentile(const struct operation_latency *latency, unsigned percent)
{
	uint64_t seen = latency->bins[0];
	unsigned bin = 0;

	while (seen * 100 < latency->count * percent)
		seen += latency->bins[++bin];
	return MIN(middle_of(bin), latency->max_ns);
}

struct json_object *latency_json(const struct operation_latency *latency)
{
	struct json_object *object = json_new_object(), *bins = json_new_array();

	json_put_number(object, "count", latency->count);
	json_put_number(object, "total_ns", latency->total_ns);
	json_put_measured(object, "max_ns", latency->max_ns, latency->count > 0);
	json_put_measured(object, "p50_ns", percentile(latency, 50), latency->count > 0);
	json_put_measured(object, "p99_ns", percentile(latency, 99), latency->count > 0);
	json_put(object, "bins", bins);
	for (unsigned bin = 0; bin < LATENCY_BINS; bin++) {
		struct json_object *pair;

		if (!latency->bins[bin])
			continue;
		pair = json_new_array();
		json_append(pair, json_object_new_uint64(middle_of(bin)));
		json_append(pair, json_object_new_uint64(latency->bins[bin]));
		json_append(bins, pair);
	}
	return object;
}

int latency_describe(const struct operation_latency *latency, const char *name, struct buffer *text)
{
	if (!latency->count)
		return 0;
	return buffer_printf(
		text,
		"  %-8s %9" PRIu64 " times, lat (usec): avg=%.1f, p50=%.1f, p99=%.1f, max=%.1f\n",
		name, latency->count, (double)latency->total_ns / (double)latency->count / 1e3,
		(double)percentile(latency, 50) / 1e3, (double)percentile(latency, 99) / 1e3,
		(double)latency->max_ns / 1e3);
}

void operations_add(struct operations *operations, const char *name, uint64_t latency_ns)
{
	for (int i = 0; i < OPERATION_KINDS; i++) {
		if (operations->names[i] && operations->names[i] != name)
			continue;
		operations->names[i] = name;
		latency_add(&operations->kinds[i], latency_ns, 1);
		return;
	}
}

struct json_object *operations_json(const struct operations *operations)
{
	struct json_object *object = operations->names[0] ? json_new_object() : NULL;

	for (int i = 0; i < OPERATION_KINDS && operations->names[i]; i++)
		json_put(object, operations->names[i], latency_json(&operations->kinds[i]));
	return object;
}

int operations_describe(const struct operations *operations, struct buffer *text)
{
	for (int i = 0; i < OPERATION_KINDS; i++)
		if (latency_describe(&operations->kinds[i], operations->names[i], text))
			return -1;
	return 0;
}
