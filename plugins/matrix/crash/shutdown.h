/* A crash on any device: the filesystem stops, and all that reached the device survives. */
#ifndef PLUGINS_MATRIX_CRASH_SHUTDOWN_H
#define PLUGINS_MATRIX_CRASH_SHUTDOWN_H

#include "plugins/matrix/crash/crash.h"

/*
 * Stops the filesystem at once, without flushing its log, and unmounts it. Refuses unless
 * `mount_point` is the root of a mount of the filesystem on `volume->device`. Returns 0; 1 when it
 * cannot be done on this kernel or device, with the reason in `fault` and the mount untouched;
 * or -1. An ext filesystem with no journal needs Linux 6.5, and `volume->image` or a partition.
 */
int crash_shut_down(const char *mount_point, const struct crash_volume *volume,
		    struct fault *fault);

#endif
