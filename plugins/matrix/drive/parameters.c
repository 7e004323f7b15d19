#include "plugins/matrix/drive/parameters.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/values.h"

#define MS 1000000ULL
#define MB 1000000ULL

static const struct preset {
	const char *name;
	bool is_flash;
	const char *values;
} presets[] = {
	{ "hdd", false,
	  "rpm=7200,seek=7.4ms,seek_min=0.23ms,seek_max=15ms,overhead=0.3ms,rate=200MB/s,"
	  "link_rate=600MB/s,queue=32,readahead=2M,cache=64M,segments=256,sector=4K" },
	{ "hdd-2001", false,
	  "rpm=7200,seek=8.9ms,seek_min=2ms,seek_max=21ms,overhead=0.3ms,rate=32MB/s,"
	  "link_rate=100MB/s,queue=32,readahead=256K,cache=2M,segments=64,sector=4K" },
	{ "ssd", true,
	  "read_latency=50us,write_latency=65us,rate=470MB/s,write_rate=320MB/s,"
	  "random_write_rate=59.4MB/s,parallel=4,flush_time=1ms,cache=on,sector=4K" },
};

struct unit_name {
	const char *names;
	double factor;
};

/* A decimal number and one of the units. Only 0 needs none. */
static bool parse_with_unit(const char *text, const struct unit_name *units, uint64_t *value)
{
	const int length = (int)strspn(text, "0123456789.");
	const char *name = trim(lower_case(text + length));
	double number;

	if (!parse_decimal(pool_printf("%.*s", length, text), &number) || number > 1e9)
		return false;
	while (units->names && !(*name && is_one_of(name, units->names)))
		units++;
	*value = (uint64_t)llround(number * units->factor);
	return units->names || (!*name && number == 0);
}

static bool parse_time(const char *text, uint64_t *ns)
{
	static const struct unit_name units[] = {
		{ "ns", 1 }, { "us µs", 1e3 }, { "ms", 1e6 }, { "s", 1e9 }, { 0 }
	};

	return parse_with_unit(text, units, ns);
}

static bool parse_rate(const char *text, uint64_t *bytes_per_second)
{
	static const struct unit_name units[] = {
		{ "m mb mb/s", 1e6 }, { "g gb gb/s", 1e9 }, { "mib mib/s", 0x1p20 }, { 0 }
	};

	return parse_with_unit(text, units, bytes_per_second);
}

static bool parse_on_off(const char *text, uint64_t *value)
{
	bool is_on;
	const bool is_valid = parse_switch(text, &is_on);

	*value = is_on;
	return is_valid;
}

/* "on" keeps the size that the drive has. */
static bool parse_size_or_off(const char *text, uint64_t *bytes)
{
	bool is_on;

	if (!parse_switch(text, &is_on))
		return parse_size(text, bytes);
	*bytes = is_on ? *bytes : 0;
	return true;
}

static bool parse_sector(const char *text, uint64_t *bytes)
{
	return parse_size(text, bytes) && !(*bytes & (*bytes - 1));
}

enum medium {
	DISK = 1,
	FLASH = 2
};

struct value_type {
	bool (*parse)(const char *text, uint64_t *value);
	uint64_t least, most;
	const char *wanted;
	const char *json_suffix;
};

#define WHOLE(least, most)                                     \
	(&(const struct value_type){ parse_whole, least, most, \
				     "a number from " #least " to " #most, "" })

static const struct value_type
	a_time = { parse_time, 0, 1000 * MS, "a time of at most 1s, such as 8.5ms or 80us", "_ns" },
	a_rate = { parse_rate, MB, 100000 * MB, "a rate from 1MB/s to 100GB/s", "_bytes_per_s" },
	a_buffer = { parse_size_or_off, 0, 1ULL << 32, "off, or a size of at most 4G", "_bytes" },
	a_capacity = { parse_size, 0, 1ULL << 50, "a size of at most 1024T", "_bytes" },
	a_sector = { parse_sector, 512, 65536, "a power of two from 512 to 64K", "_bytes" },
	a_switch = { parse_on_off, 0, 1, "on or off", "" };

#define FIELD(name) #name, offsetof(struct drive_parameters, name)

static const struct drive_key {
	const char *name;
	size_t offset;
	unsigned int media;
	const struct value_type *type;
} keys[] = {
	{ FIELD(rpm), DISK, WHOLE(1000, 100000) },
	{ FIELD(seek), DISK, &a_time },
	{ FIELD(seek_min), DISK, &a_time },
	{ FIELD(seek_max), DISK, &a_time },
	{ FIELD(overhead), DISK, &a_time },
	{ FIELD(read_latency), FLASH, &a_time },
	{ FIELD(write_latency), FLASH, &a_time },
	{ FIELD(flush_time), FLASH, &a_time },
	{ FIELD(rate), DISK | FLASH, &a_rate },
	{ FIELD(write_rate), FLASH, &a_rate },
	{ FIELD(random_write_rate), FLASH, &a_rate },
	{ FIELD(link_rate), DISK, &a_rate },
	{ FIELD(parallel), FLASH, WHOLE(1, 256) },
	{ FIELD(queue), DISK, WHOLE(1, 256) },
	{ FIELD(readahead), DISK, &a_buffer },
	{ FIELD(cache), DISK, &a_buffer },
	{ FIELD(cache), FLASH, &a_switch },
	{ FIELD(segments), DISK, WHOLE(1, 1024) },
	{ FIELD(capacity), DISK, &a_capacity },
	{ FIELD(sector), DISK | FLASH, &a_sector },
	{ FIELD(ignore_flushes), DISK | FLASH, &a_switch },
};
_Static_assert(DRIVE_MAX_SEGMENTS == 1024 && DRIVE_MAX_PARALLEL == 256, "the limits in keys[]");

static bool applies(const struct drive_key *key, const struct drive_parameters *parameters)
{
	return key->media & (parameters->is_flash ? FLASH : DISK);
}

static int set_value(struct drive_parameters *parameters, const struct drive_key *key,
		     const char *text, struct fault *fault)
{
	uint64_t *value = (uint64_t *)((char *)parameters + key->offset);

	if (key->type->parse(text, value) && *value >= key->type->least &&
	    *value <= key->type->most)
		return 0;
	return fault_set(fault, EINVAL, "the drive's %s must be %s, not '%.100s'", key->name,
			 key->type->wanted, text);
}

static int set(struct drive_parameters *parameters, const char *pair, struct fault *fault)
{
	const int length = (int)strcspn(pair, "=");
	const char *name = trim(lower_case(pool_printf("%.*s", length, pair)));
	const char *text = trim(pool_printf("%s", pair + length + (pair[length] == '=')));
	struct words known = { 0 };

	for (const struct drive_key *key = keys; key < keys + COUNT_OF(keys); key++) {
		if (!applies(key, parameters))
			continue;
		if (!strcmp(key->name, name))
			return set_value(parameters, key, text, fault);
		words_add(&known, key->name);
	}
	return fault_set(fault, EINVAL, "the drive %s has no parameter '%.100s'; it has %s",
			 parameters->name, name, words_join(&known, ", "));
}

static int set_all(struct drive_parameters *parameters, const struct words *pairs, size_t first,
		   struct fault *fault)
{
	for (size_t i = first; i < pairs->count; i++)
		if (set(parameters, pairs->item[i], fault))
			return -1;
	return 0;
}

/* A new average seek takes the shortest and longest with it, unless they were changed too. */
static int fit_seeks(struct drive_parameters *drive, const struct drive_parameters *preset,
		     const struct words *pairs, struct fault *fault)
{
	const char *given = lower_case(words_join(pairs, ","));

	if (!preset->seek)
		return 0;
	if (!strstr(given, "seek_min"))
		drive->seek_min = preset->seek_min * drive->seek / preset->seek;
	if (!strstr(given, "seek_max"))
		drive->seek_max = preset->seek_max * drive->seek / preset->seek;
	if ((drive->seek_min < drive->seek && drive->seek < drive->seek_max) ||
	    (drive->seek_min == drive->seek && drive->seek == drive->seek_max))
		return 0;
	return fault_set(
		fault, EINVAL,
		"the drive's seek (%g ms) must lie between seek_min (%g ms) and seek_max (%g ms)",
		(double)drive->seek / MS, (double)drive->seek_min / MS,
		(double)drive->seek_max / MS);
}

int drive_parse(const char *text, struct drive_parameters *parameters, struct fault *fault)
{
	const struct words pairs = words_split(text, ",");
	const char *name = trim(lower_case(pairs.count ? pairs.item[0] : ""));

	for (const struct preset *row = presets; row < presets + COUNT_OF(presets); row++) {
		struct drive_parameters preset = { .name = row->name, .is_flash = row->is_flash };
		const struct words values = words_split(row->values, ",");

		if (strcmp(row->name, name) != 0)
			continue;
		if (set_all(&preset, &values, 0, fault))
			return -1;
		*parameters = preset;
		if (set_all(parameters, &pairs, 1, fault))
			return -1;
		return fit_seeks(parameters, &preset, &pairs, fault);
	}
	return fault_set(
		fault, EINVAL,
		"there is no drive '%.100s': give hdd, hdd-2001 or ssd, then any parameters after commas",
		name);
}

struct json_object *drive_to_json(const struct drive_parameters *parameters)
{
	struct json_object *out = json_new_object();

	json_put_text(out, "name", parameters->name);
	for (const struct drive_key *key = keys; key < keys + COUNT_OF(keys); key++) {
		const uint64_t value = *(const uint64_t *)((const char *)parameters + key->offset);
		const char *name = pool_printf("%s%s", key->name, key->type->json_suffix);

		if (!applies(key, parameters))
			continue;
		if (key->type == &a_switch)
			json_put(out, name, must(json_object_new_boolean(value != 0)));
		else
			json_put_number(out, name, value);
	}
	return out;
}
