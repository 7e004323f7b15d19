/* Loads a filesystem without a mount point, through fsopen(2). */
#ifndef PLUGINS_MATRIX_DRIVE_DETACHED_H
#define PLUGINS_MATRIX_DRIVE_DETACHED_H

#include "base/words.h"

/*
 * Each option is NAME=VALUE or NAME. Returns the descriptor of a mount that is attached nowhere,
 * and that ends with its last user; or -1 with errno.
 */
int mount_detached(const char *type, const struct words *options);

#endif
