/* Compares the mount options that were asked for with those that the kernel shows. */
#ifndef PLUGINS_MATRIX_TARGET_MOUNT_OPTIONS_H
#define PLUGINS_MATRIX_TARGET_MOUNT_OPTIONS_H

#include "base/words.h"

/* A sentence for each option that is not in effect. None holds a secret. */
struct words mount_option_warnings(const char *type, const char *requested, const char *effective);

#endif
