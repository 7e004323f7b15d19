/* The block devices that one filesystem writes to. */
#ifndef ENGINES_PROBE_VOLUME_H
#define ENGINES_PROBE_VOLUME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "engines/base/fault.h"

#define VOLUME_MAX_DEVICES 64

struct volume_device {
	char name[64];
	dev_t number;
	dev_t disk;	       /* of a partition, its disk; otherwise `number` */
	uint64_t first_sector; /* on the disk */
	uint64_t sectors;
	bool has_request_queue; /* md and most of device-mapper have none */
};

struct volume {
	size_t count;
	struct volume_device devices[VOLUME_MAX_DEVICES];
};

/* Of the filesystem that holds `folder`, external logs included. Returns 0 or -1. */
int volume_find(const char *folder, struct volume *volume, struct fault *fault);
int volume_find_at(int folder, struct volume *volume, struct fault *fault);

#endif
