/* The block devices that one filesystem writes to. */
#ifndef CORE_PROBE_MEMBERS_H
#define CORE_PROBE_MEMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/fault.h"

#define VOLUME_MAX_DEVICES 64

struct member_device {
	char name[64];
	dev_t number;
	dev_t disk;	       /* of a partition, its disk; otherwise `number` */
	uint64_t first_sector; /* on the disk */
	uint64_t sectors;
	bool has_request_queue; /* md and most of device-mapper have none */
};

struct members {
	char kernel_name[64];  /* of the filesystem, below /sys/fs/TYPE */
	char journal_name[80]; /* below /proc/fs/jbd2; empty without such a journal */
	size_t count;
	struct member_device devices[VOLUME_MAX_DEVICES];
};

/* Of the filesystem that holds `folder`, external logs included. Returns 0 or -1. */
int members_find(const char *folder, struct members *members, struct fault *fault);
/* Takes devices, or one folder, with spaces between them. */
int members_add_paths(struct members *members, char *paths, struct fault *fault);
int members_find_at(int folder, struct members *members, struct fault *fault);

#endif
