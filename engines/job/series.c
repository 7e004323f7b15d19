#include "engines/job/series.h"

#include <sys/param.h>

#include "base/json.h"

/* About a millisecond. Powers of two let a reader merge the series of several jobs. */
#define FIRST_INTERVAL_BITS 20

static void merge(struct series_slot *into, struct series_slot other)
{
	into->count += other.count;
	into->bytes += other.bytes;
	into->total_ns += other.total_ns;
	into->max_ns = MAX(into->max_ns, other.max_ns);
}

static void double_interval(struct interval_series *series)
{
	for (unsigned i = 1; i < series->used; i++) {
		merge(&series->slots[i / 2], series->slots[i]);
		series->slots[i] = (struct series_slot){ 0 };
	}
	series->used = (series->used + 1) / 2;
	series->doublings++;
}

void series_add(struct interval_series *series, uint64_t at_ns, struct series_slot entries)
{
	uint64_t slot = at_ns >> (FIRST_INTERVAL_BITS + series->doublings);

	for (; slot >= SERIES_SLOTS; slot /= 2)
		double_interval(series);
	merge(&series->slots[slot], entries);
	series->used = MAX(series->used, (unsigned)slot + 1);
}

static struct json_object *add_column(struct json_object *object, const char *key)
{
	struct json_object *column = json_new_array();

	json_put(object, key, column);
	return column;
}

struct json_object *series_json(const struct interval_series *series)
{
	struct json_object *object, *count, *bytes, *total, *max;

	if (!series->used)
		return NULL;
	object = json_new_object();
	json_put_number(object, "interval_ns", 1ULL << (FIRST_INTERVAL_BITS + series->doublings));
	count = add_column(object, "count");
	bytes = add_column(object, "bytes");
	total = add_column(object, "total_ns");
	max = add_column(object, "max_ns");
	for (unsigned i = 0; i < series->used; i++) {
		json_append(count, json_object_new_uint64(series->slots[i].count));
		json_append(bytes, json_object_new_uint64(series->slots[i].bytes));
		json_append(total, json_object_new_uint64(series->slots[i].total_ns));
		json_append(max, json_object_new_uint64(series->slots[i].max_ns));
	}
	return object;
}
