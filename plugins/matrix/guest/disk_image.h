/* From a user's disk image to a system that is known, and a bundle that runs on it. */
#ifndef PLUGINS_MATRIX_GUEST_DISK_IMAGE_H
#define PLUGINS_MATRIX_GUEST_DISK_IMAGE_H

#include "plugins/matrix/guest/guest.h"
#include "plugins/matrix/guest/kernel.h"

/* Reads only its first bytes. */
int disk_image_check(const char *path, struct fault *fault);
struct kernel *disk_image_prepare(const char *path, struct fault *fault);
/* Boots it once, and fills in what only the system itself can tell. */
int disk_image_boot(const struct guest *guest, bool is_emulated, struct fault *fault);
/* Does that unless it is done, and adds the bundle's fio to the guest's files. */
int disk_image_equip(struct guest *guest, struct fault *fault);

#endif
