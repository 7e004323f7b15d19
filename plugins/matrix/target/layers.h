/* What a volume's keeper does: mount, settle and unmount the filesystem, and the one below it. */
#ifndef PLUGINS_MATRIX_TARGET_LAYERS_H
#define PLUGINS_MATRIX_TARGET_LAYERS_H

#include "plugins/matrix/target/volume.h"

struct layers {
	const struct volume *volume;
	const char *point; /* NULL for a directory, which is mounted already */
	const char *options;
	/* The keeper fills these in. */
	bool is_fuse, is_mounted;
};

/* Each is a keeper_handler for a `struct layers`. The second runs mkfs_command. */
int layers_serve(void *context, struct keeper_message *message);
int layers_make(void *context, struct keeper_message *message);

/* Calls `function` while only the filesystem below, if there is one, is mounted. */
int layers_below(const struct volume *volume, int (*function)(void *context, struct fault *fault),
		 void *context, struct fault *fault);
/* Runs mkfs_command on a volume, in this process. */
int layers_run_mkfs(void *context, struct fault *fault);

#endif
