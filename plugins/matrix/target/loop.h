/* Block devices on images. Each goes with its last user. */
#ifndef PLUGINS_MATRIX_TARGET_LOOP_H
#define PLUGINS_MATRIX_TARGET_LOOP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/fault.h"
#include "base/words.h"

#define LOOP_SECTOR_BYTES 512

struct loop {
	int fd;
	int image;
	char path[32];
	unsigned int sector_bytes;
	bool is_direct; /* no page cache lies between the device and the storage */
};

/*
 * With sectors of LOOP_SECTOR_BYTES. The image stays the caller's. Returns 0; 1 when this machine
 * has no loop devices; or -1.
 */
int loop_attach(int image, struct loop *loop, struct fault *fault);
/* Gives it the smallest sectors that allow direct I/O, if any do. Call it before any use. */
void loop_fit_sectors_to_host(struct loop *loop);
/* Drops the image from the page cache, which holds it where there is no direct I/O. */
int loop_forget_image(const struct loop *loop, struct fault *fault);
void loop_release(struct loop *loop);
/* Drops what the kernel has cached of any block device. */
int block_device_forget(const char *path, struct fault *fault);
/* Whether the device is one of `names`, or is built on them alone. Names are the kernel's. */
bool block_device_is_built_on(const char *name, const struct words *names);

#endif
