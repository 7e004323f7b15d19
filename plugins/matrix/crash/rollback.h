/*
 * An ext filesystem with no journal keeps its metadata in the device's page cache, and the unmount
 * writes that out even after a shutdown. No power cut would. So what the medium holds below those
 * pages is saved before the unmount, and put back after it.
 */
#ifndef PLUGINS_MATRIX_CRASH_ROLLBACK_H
#define PLUGINS_MATRIX_CRASH_ROLLBACK_H

#include <stdio.h>

#include "plugins/matrix/device/device.h"

struct rollback {
	const char *path;
	int device; /* as the filesystem sees it, through the page cache */
	int medium; /* the same bytes, reached around that cache */
	off_t medium_offset;
	FILE *saved; /* records of an offset and a page */
};

/* Returns 0; 1 when there is no way around the device's cache; or -1. Close it in any case. */
int rollback_open(struct rollback *rollback, const struct block_device *device, const char *image,
		  struct fault *fault);
/* Each returns 0 or -1. */
int rollback_save(struct rollback *rollback, struct fault *fault);
int rollback_restore(struct rollback *rollback, struct fault *fault);
void rollback_close(struct rollback *rollback);

#endif
