/*
 * Cuts a filesystem off and judges what is left. The order of calls:
 *
 *	run the job with number_ios=N and tree_settle=none
 *	crash_cut_off(), which also unmounts
 *	crash_recover()
 *	mount, crash_count(), unmount
 */
#ifndef PLUGINS_MATRIX_CRASH_CRASH_H
#define PLUGINS_MATRIX_CRASH_CRASH_H

#include <stdbool.h>
#include <stdint.h>

#include "core/verify/verify.h"

struct json_object;

struct crash_volume {
	const char *type;	   /* ext2, ext3, ext4, xfs or btrfs */
	const char *device;	   /* the block device; of several, any one */
	const char *mount_options; /* for the other devices that they name; may be NULL */
	const char *image; /* a path to the file behind a loop device, such as /proc/self/fd/N */
};

/* Start from all zeros. */
struct crash_result {
	bool checked; /* false when the checker is not installed or could not run */
	bool consistent;
	char checker[256]; /* its command, or why it did not run */
	bool unordered;	   /* the filesystem has no journal, so it writes metadata in any order */
	bool counted;
	uint64_t finished; /* = whole + empty + partial + missing */
	uint64_t whole;
	uint64_t empty;
	uint64_t partial;
	uint64_t missing;
	uint64_t fsynced_lost; /* above 0 fails the cell */
	char first_lost[512];  /* the first of those: its path and what became of it */
};

/* NULL when filesystems of this type can be cut off, or else why not. */
const char *crash_unsupported(const char *type);

/*
 * Stops the filesystem at once, without flushing its log, and unmounts it. Refuses unless
 * `mount_point` is the root of a mount of the filesystem on `volume->device`. Returns 0; 1 when it
 * cannot be done on this kernel or device, with the reason in `fault` and the mount untouched;
 * or -1. An ext filesystem with no journal needs Linux 6.5, and `volume->image` or a partition.
 */
int crash_cut_off(const char *mount_point, const struct crash_volume *volume, struct fault *fault);

/*
 * On the unmounted volume: has the kernel replay the log, and runs the checker. An inconsistent
 * ext filesystem is then repaired, so that it can be counted. Returns 0 whatever the verdict, or
 * -1 when the volume is busy or cannot be made mountable.
 */
int crash_recover(const struct crash_volume *volume, struct crash_result *result,
		  struct fault *fault);

/*
 * Sorts the first `expected->limit` entries by what is left of them below `tree`, which may be
 * gone itself. `fsync_policy` is the job's tree_fsync; NULL means none. Returns 0 or -1.
 */
int crash_count(const char *tree, const struct expected_tree *expected, const char *fsync_policy,
		struct crash_result *result, struct fault *fault);

/* The `crash` object of sample.json. NULL when out of memory. */
struct json_object *crash_to_json(const struct crash_result *result, const char *phase);

#endif
