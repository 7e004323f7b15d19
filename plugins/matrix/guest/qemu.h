/* Runs qemu until its guest stops, or shows no sign of life. */
#ifndef PLUGINS_MATRIX_GUEST_QEMU_H
#define PLUGINS_MATRIX_GUEST_QEMU_H

#include "plugins/matrix/guest/guest.h"

#define QEMU "qemu-system-x86_64"

/*
 * Shares `control` with the guest, and sets `command->console`. Returns 0 when qemu ended by itself
 * with status 0, as it also does after a panic. The fault's code is ETIMEDOUT for a hang.
 */
int qemu_run(const struct guest *guest, struct guest_command *command, const char *control,
	     struct fault *fault);
/* An attribute in sysfs's queue/ of a device, or of the one that holds an image. */
uint64_t guest_disk_limit(const char *path, const char *name, uint64_t otherwise);

#endif
