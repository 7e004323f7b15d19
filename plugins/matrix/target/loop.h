/* Block devices on images. Each goes with its last user. */
#ifndef PLUGINS_MATRIX_TARGET_LOOP_H
#define PLUGINS_MATRIX_TARGET_LOOP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/fault.h"
#include "base/words.h"

struct loop {
	int fd;
	int image;
	char path[32];
	bool is_direct; /* no page cache lies between the device and the storage */
};

/* The image stays the caller's. 0; 1 when this machine has no loop devices; or -1. */
int loop_attach(int image, struct loop *loop, struct fault *fault);
void loop_release(struct loop *loop);
/* Drops what the kernel has cached of any block device. */
int block_device_forget(const char *path, struct fault *fault);
/* Whether the device is one of `names`, or is built on them alone. Names are the kernel's. */
bool block_device_is_built_on(const char *name, const struct words *names);

#endif
