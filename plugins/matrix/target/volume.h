/* A target while one sample uses it, from mkfs to the last unmount. */
#ifndef PLUGINS_MATRIX_TARGET_VOLUME_H
#define PLUGINS_MATRIX_TARGET_VOLUME_H

#include "plugins/matrix/target/guard.h"
#include "plugins/matrix/target/loop.h"

/* Beside 0 and -1: this machine cannot make the cell, for the reason in `fault`. */
#define CANNOT_MAKE 1
#define VOLUME_MAX_IMAGES 32

struct volume {
	/* Given by the caller. */
	const struct target *target;
	struct guard *guard;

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

/* For the kinds of target. */
int volume_mount_at(const struct volume *volume, const char *point, const char *options,
		    bool is_clean_up, struct fault *fault);
int volume_unmount_at(const struct volume *volume, const char *point, struct fault *fault);
bool volume_is_in_memory(const struct volume *volume);
/* A short timeout for phases must not cut the clean-up short. */
double volume_clean_up_timeout(const struct volume *volume);

#endif
