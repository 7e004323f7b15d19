/* Makes a new filesystem old: nearly full, with its free space in scattered pieces. */
#ifndef PLUGINS_MATRIX_PREPARE_AGE_H
#define PLUGINS_MATRIX_PREPARE_AGE_H

#include <stdint.h>

#include "base/fault.h"

#define AGE_FOLDER "fiotree-aged"
#define AGE_MAX_PERCENT 95

struct age_result {
	double percent; /* the fullness reached */
	uint64_t created;
	uint64_t deleted;
};

/*
 * Creates and deletes files in a new AGE_FOLDER below `mount_point` until the filesystem is
 * `percent` full (1 to AGE_MAX_PERCENT), as df's Use% counts it, and syncs it. Takes at most a
 * quarter of the free inodes. One seed gives one sequence of sizes and choices. Quickest on a
 * mount without sync or dirsync. Returns 0, or -1 when that fullness cannot be reached.
 */
int age_filesystem(const char *mount_point, unsigned int percent, uint64_t seed,
		   struct age_result *result, struct fault *fault);

#endif
