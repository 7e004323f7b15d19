/* What a guest needs until it sees the host's files: busybox, init.sh and a few modules. */
#ifndef PLUGINS_MATRIX_GUEST_INITRAMFS_H
#define PLUGINS_MATRIX_GUEST_INITRAMFS_H

#include "plugins/matrix/guest/kernel.h"

/* Writes the file `kernel->initramfs`. */
int initramfs_write(const struct kernel *kernel, struct fault *fault);

#endif
