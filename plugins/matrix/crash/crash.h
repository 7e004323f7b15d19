/*
 * Judges what a crash left on a volume, however it came about: shutdown.h stops a mounted
 * filesystem, and recording.h rebuilds modelled drives at a power cut.
 */
#ifndef PLUGINS_MATRIX_CRASH_CRASH_H
#define PLUGINS_MATRIX_CRASH_CRASH_H

#include <stdbool.h>
#include <stdint.h>

#include "core/verify/verify.h"
#include "core/writer/writer.h"

/* Beside 0 and -1: the filesystem is too damaged to mount or to count; `fault` says how. */
#define UNUSABLE 1

struct json_object;

struct crash_volume {
	const char *type;	   /* ext2, ext3, ext4, xfs or btrfs */
	const char *device;	   /* the block device; of several, any one */
	const char *mount_options; /* with the other devices; may be NULL */
	const char *image; /* a path to the file behind a loop device, such as /proc/self/fd/N */
};

/* What the job had done when it was cut off. */
struct crash_claim {
	const char *tree;	       /* its path once the volume is mounted */
	struct expected_tree expected; /* its `limit` counts the finished entries */
	bool is_nothing_finished;
	/* FSYNC_FILE promises each regular file whole, and FSYNC_DIR the name of every entry. */
	unsigned int fsync;
};

struct entry_counts {
	uint64_t finished; /* = whole + empty + partial + missing */
	uint64_t whole, empty, partial, missing;
};

/* Start from all zeros. */
struct crash_result {
	bool checked; /* false when the checker is not installed or could not run */
	bool consistent;
	char checker[256]; /* its command, or why it did not run */
	bool unordered;	   /* the filesystem has no journal, so it writes metadata in any order */
	bool counted;
	struct entry_counts entries, files, folders;
	uint64_t fsynced;      /* entries that were promised to survive */
	uint64_t fsynced_lost; /* above 0 fails the cell */
	char first_lost[512];  /* the first of those: its path and what became of it */
};

/* NULL when filesystems of this type can be cut off, or else why not. */
const char *crash_unsupported(const char *type);
/* Whether these mount options bring in a device, such as an external log. */
bool crash_options_name_a_device(const char *mount_options);

/*
 * Recovers the unmounted volume, mounts it at TARGET_POINT, counts, and unmounts; all in a child
 * that gets `timeout` seconds. Returns 0 whatever the verdict, UNUSABLE, or -1.
 */
int crash_judge(const struct crash_volume *volume, const struct crash_claim *claim, double timeout,
		struct crash_result *result, struct fault *fault);

/*
 * Its first step: has the kernel replay the log, and runs the checker. An inconsistent ext
 * filesystem is then repaired, so that it can be counted. Returns the same.
 */
int crash_recover(const struct crash_volume *volume, struct crash_result *result,
		  struct fault *fault);
/* Its second: sorts the finished entries by what is left of them. Returns 0 or -1. */
int crash_count(const struct crash_claim *claim, struct crash_result *result, struct fault *fault);

/* Adds one crash to the sum of several, which starts from all zeros. */
void crash_add(struct crash_result *sum, const struct crash_result *result, bool is_first);
/* The `crash` object of sample.json. */
struct json_object *crash_to_json(const struct crash_result *result, const char *phase);

#endif
