#include "core/probe/counters.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "core/probe/sysfs.h"

#define MAX_COLUMNS 17

/* The columns of the `stat` attribute, from Documentation/block/stat.rst. */
static const struct {
	const char *name;
	size_t column;
	uint64_t unit;
} layout[COUNTERS] = {
	[COUNT_WRITES] = { "writes", 4, 1 },
	[COUNT_WRITE_BYTES] = { "write_bytes", 6, 512 },
	[COUNT_FLUSHES] = { "flushes", 15, 1 },
	[COUNT_READS] = { "reads", 0, 1 },
	[COUNT_READ_BYTES] = { "read_bytes", 2, 512 },
	[COUNT_DISCARDS] = { "discards", 11, 1 },
};

const char *counter_name(enum counter counter)
{
	return layout[counter].name;
}

static bool is_switched_off(const char *disk_folder)
{
	char path[PATH_MAX], text[8];

	snprintf(path, sizeof(path), "%s/queue/iostats", disk_folder);
	return read_small_file(path, text, sizeof(text)) && !strcmp(text, "0");
}

static int switched_off(const char *name, struct fault *fault)
{
	return fault_set(fault, ENOTSUP, "%s keeps no counters: its queue/iostats is 0", name);
}

static int add_stat(const char *folder, struct device_counters *counters, struct fault *fault)
{
	uint64_t columns[MAX_COLUMNS] = { 0 };
	char path[PATH_MAX], text[512], *at = text;
	size_t count = 0;

	snprintf(path, sizeof(path), "%s/stat", folder);
	if (!read_small_file(path, text, sizeof(text)))
		return fault_errno(fault, "cannot read %s", path);
	while (*at && count < MAX_COLUMNS)
		columns[count++] = strtoull(at, &at, 10);
	for (int i = 0; i < COUNTERS; i++) {
		counters->value[i] += columns[layout[i].column] * layout[i].unit;
		counters->missing[i] |= layout[i].column >= count;
	}
	counters->sources++;
	return 0;
}

static size_t partition_count(dev_t disk)
{
	glob_t partitions;
	size_t count;

	if (!sysfs_partitions(disk, &partitions))
		return 0;
	count = partitions.gl_pathc;
	globfree(&partitions);
	return count;
}

/* Multipath NVMe counts nothing for a partition, and flushes as reads. Its paths count well. */
static int read_paths(const struct member_device *device, const glob_t *paths,
		      struct device_counters *counters, struct fault *fault)
{
	if (device->disk != device->number && partition_count(device->disk) > 1)
		return fault_set(
			fault, ENOTSUP,
			"%s keeps no counters: multipath NVMe counts all partitions together",
			device->name);
	for (size_t i = 0; i < paths->gl_pathc; i++) {
		if (is_switched_off(paths->gl_pathv[i]))
			return switched_off(basename(paths->gl_pathv[i]), fault);
		if (add_stat(paths->gl_pathv[i], counters, fault))
			return -1;
	}
	return 0;
}

static int read_device(const struct member_device *device, struct device_counters *counters,
		       struct fault *fault)
{
	char folder[64];
	glob_t paths;

	*counters = (struct device_counters){ 0 };
	if (sysfs_nvme_paths(device->disk, &paths)) {
		const int result = read_paths(device, &paths, counters, fault);

		globfree(&paths);
		return result;
	}
	snprintf(folder, sizeof(folder), "/sys/dev/block/%u:%u", major(device->disk),
		 minor(device->disk));
	counters->is_switched_off = is_switched_off(folder);
	if (counters->is_switched_off && device->has_request_queue)
		return switched_off(device->name, fault);
	snprintf(folder, sizeof(folder), "/sys/dev/block/%u:%u", major(device->number),
		 minor(device->number));
	/* The column is there, but only a whole disk's request queue ever adds to it. */
	counters->missing[COUNT_FLUSHES] =
		device->disk != device->number || !device->has_request_queue;
	return add_stat(folder, counters, fault);
}

int counters_read(const struct members *members, struct counters *counters, struct fault *fault)
{
	for (size_t i = 0; i < members->count; i++)
		if (read_device(&members->devices[i], &counters->start[i], fault))
			return -1;
	return 0;
}

static int add_growth(const struct member_device *device, const struct device_counters *start,
		      struct counters *counters, struct fault *fault)
{
	struct device_counters now;

	if (read_device(device, &now, fault))
		return -1;
	/* Some drivers obey the switch, and some, such as device-mapper before 6.5, count anyway.
	 */
	if ((start->is_switched_off || now.is_switched_off) &&
	    (start->is_switched_off != now.is_switched_off ||
	     !memcmp(start->value, now.value, sizeof(now.value))))
		return switched_off(device->name, fault);
	/* A mount has at least read its superblock. */
	if (!now.value[COUNT_READ_BYTES] && !now.value[COUNT_WRITE_BYTES])
		return fault_set(fault, ENOTSUP, "%s keeps no counters: they have always been 0",
				 device->name);
	for (int i = 0; i < COUNTERS; i++) {
		if (now.value[i] < start->value[i] || now.sources != start->sources)
			return fault_set(fault, ERANGE, "the counters of %s were reset",
					 device->name);
		counters->value[i] += now.value[i] - start->value[i];
		counters->missing[i] |= now.missing[i];
	}
	return 0;
}

int counters_since(const struct members *members, struct counters *counters, struct fault *fault)
{
	memset(counters->value, 0, sizeof(counters->value));
	memset(counters->missing, 0, sizeof(counters->missing));
	for (size_t i = 0; i < members->count; i++)
		if (add_growth(&members->devices[i], &counters->start[i], counters, fault))
			return -1;
	/* Reads of no bytes are other commands that a driver has counted as reads. */
	counters->missing[COUNT_READS] |=
		counters->value[COUNT_READS] && !counters->value[COUNT_READ_BYTES];
	return 0;
}
