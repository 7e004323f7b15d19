#include "core/probe/counters.h"

#include <errno.h>
#include <stdlib.h>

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

static int add_device(const struct member_device *device, struct counters *counters,
		      struct fault *fault)
{
	uint64_t columns[MAX_COLUMNS] = { 0 }, accounting;
	char text[512], *at = text;
	size_t count = 0;

	if (!sysfs_text(device->number, "stat", text, sizeof(text)))
		return fault_errno(fault, "cannot read the counters of %s", device->name);
	if (sysfs_number(device->disk, "queue/iostats", &accounting) && !accounting)
		return fault_set(fault, ENOTSUP, "%s keeps no counters: its queue/iostats is 0",
				 device->name);
	while (*at && count < MAX_COLUMNS)
		columns[count++] = strtoull(at, &at, 10);
	for (int i = 0; i < COUNTERS; i++) {
		counters->value[i] += columns[layout[i].column] * layout[i].unit;
		counters->missing[i] |= layout[i].column >= count;
	}
	/* The column is there, but only a whole disk's request queue ever adds to it. */
	if (device->disk != device->number || !device->has_request_queue)
		counters->missing[COUNT_FLUSHES] = true;
	return 0;
}

int counters_read(const struct members *members, struct counters *counters, struct fault *fault)
{
	*counters = (struct counters){ 0 };
	for (size_t i = 0; i < members->count; i++)
		if (add_device(&members->devices[i], counters, fault))
			return -1;
	return 0;
}

int counters_since(const struct members *members, struct counters *counters, struct fault *fault)
{
	struct counters now;

	if (counters_read(members, &now, fault))
		return -1;
	for (int i = 0; i < COUNTERS; i++) {
		if (now.value[i] < counters->value[i])
			return fault_set(fault, ERANGE, "the counters of %s were reset",
					 members->devices[0].name);
		counters->value[i] = now.value[i] - counters->value[i];
	}
	return 0;
}
