/* A cell's `setup` and `teardown` commands. */
#ifndef PLUGINS_MATRIX_TARGET_HOOKS_H
#define PLUGINS_MATRIX_TARGET_HOOKS_H

#include "plugins/matrix/target/volume.h"

/* When setup's last line of output names a device, that becomes the volume's only one. */
int hook_setup(struct volume *volume, struct fault *fault);
int hook_teardown(struct volume *volume, struct fault *fault);

#endif
