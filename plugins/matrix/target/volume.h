/* The place where one sample runs, from mkfs to the last unmount. */
#ifndef PLUGINS_MATRIX_TARGET_VOLUME_H
#define PLUGINS_MATRIX_TARGET_VOLUME_H

#include "plugins/matrix/target/guard.h"
#include "plugins/matrix/target/loop.h"

/* Beside 0 and -1: this machine cannot make the cell, for the reason in `fault`. */
#define CANNOT_MAKE 1
#define VOLUME_MAX_IMAGES 32

struct volume {
	/* Given by the caller. */
	const struct plan *plan;
	const struct cell *cell;
	struct guard *guard;
	const char *own_name;  /* of the run's folder in a directory or an export */
	const char *directory; /* the cell's, as a job file can hold it */

	const char *folder;   /* where the jobs work */
	struct words devices; /* that the filesystem is on */
	struct words mkfs;
	struct loop loops[VOLUME_MAX_IMAGES];
	size_t loop_count;
	struct words members; /* the images or devices that `setup` was given */
	bool needs_teardown;
	bool has_own_folder;
	bool is_mounted;
	bool is_shared; /* an export that the machine has mounted elsewhere too */
};

/* Makes it new and empty. Call volume_drop() afterwards, whatever this returns. */
int volume_make(struct volume *volume, struct fault *fault);
int volume_drop(struct volume *volume, struct fault *fault);

/* False where an unmount would leave the cache warm, or would empty the filesystem. */
bool volume_can_remount(const struct volume *volume);
/* Does nothing when it is mounted already. */
int volume_mount(struct volume *volume, const char *options, struct fault *fault);
/* Does nothing when it cannot remount. A job may have unmounted it already. */
int volume_unmount(struct volume *volume, struct fault *fault);
/* The options that the kernel needs to find all of its devices, after `options`. */
const char *volume_options(const struct volume *volume, const char *options);

#endif
