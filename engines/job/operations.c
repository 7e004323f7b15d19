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

void operations_add(struct operations *operations, const char *name, uint64_t latency_ns)
{
	for (int i = 0; i < OPERATION_KINDS; i++) {
		struct operation_latency *kind = &operations->kinds[i];

		if (kind->name && kind->name != name)
			continue;
		kind->name = name;
		kind->count++;
		kind->total_ns += latency_ns;
		kind->max_ns = MAX(kind->max_ns, latency_ns);
		kind->bins[bin_of(latency_ns)]++;
		return;
	}
}

static uint64_t percentile(const struct operation_latency *kind, unsigned percent)
{
	uint64_t seen = kind->bins[0];
	unsigned bin = 0;

	while (seen * 100 < kind->count * percent)
		seen += kind->bins[++bin];
	return MIN(middle_of(bin), kind->max_ns);
}

static struct json_object *kind_json(const struct operation_latency *kind)
{
	struct json_object *object = json_new_object(), *bins = json_new_array();

	json_put_number(object, "count", kind->count);
	json_put_number(object, "total_ns", kind->total_ns);
	json_put_number(object, "max_ns", kind->max_ns);
	json_put_number(object, "p50_ns", percentile(kind, 50));
	json_put_number(object, "p99_ns", percentile(kind, 99));
	json_put(object, "bins", bins);
	for (unsigned bin = 0; bin < LATENCY_BINS; bin++) {
		struct json_object *pair;

		if (!kind->bins[bin])
			continue;
		pair = json_new_array();
		json_append(pair, json_object_new_uint64(middle_of(bin)));
		json_append(pair, json_object_new_uint64(kind->bins[bin]));
		json_append(bins, pair);
	}
	return object;
}

struct json_object *operations_json(const struct operations *operations)
{
	struct json_object *object = operations->kinds[0].name ? json_new_object() : NULL;

	for (int i = 0; i < OPERATION_KINDS && operations->kinds[i].name; i++)
		json_put(object, operations->kinds[i].name, kind_json(&operations->kinds[i]));
	return object;
}

int operations_describe(const struct operations *operations, struct buffer *text)
{
	for (int i = 0; i < OPERATION_KINDS && operations->kinds[i].name; i++) {
		const struct operation_latency *kind = &operations->kinds[i];

		if (buffer_printf(text,
				  "  %-8s %9" PRIu64
				  " times, lat (usec): avg=%.1f, p50=%.1f, p99=%.1f, max=%.1f\n",
				  kind->name, kind->count,
				  (double)kind->total_ns / (double)kind->count / 1e3,
				  (double)percentile(kind, 50) / 1e3,
				  (double)percentile(kind, 99) / 1e3, (double)kind->max_ns / 1e3))
			return -1;
	}
	return 0;
}
