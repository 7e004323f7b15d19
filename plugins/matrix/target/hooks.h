/* The shell commands of a cell: `setup`, `teardown`, and those that describe a filesystem. */
#ifndef PLUGINS_MATRIX_TARGET_HOOKS_H
#define PLUGINS_MATRIX_TARGET_HOOKS_H

#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/volume.h"

int hook_setup(struct volume *volume, struct fault *fault);
int hook_teardown(struct volume *volume, struct fault *fault);

/* One of the filesystem's commands, ready to run. */
struct command hook_command(const struct volume *volume, const struct hook *hook, const char *label,
			    const char *point, const char *options);
/* The first line that version_command prints. NULL without one, or when it fails. */
const char *hook_version(struct volume *volume, struct fault *fault);

#endif
