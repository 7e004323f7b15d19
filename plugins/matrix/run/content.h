/* A checksum of what a source's files hold, which its fingerprint leaves out. */
#ifndef PLUGINS_MATRIX_RUN_CONTENT_H
#define PLUGINS_MATRIX_RUN_CONTENT_H

#include "base/words.h"

/* The sources that have been read. Starts as {0}. */
struct checksums {
	struct words paths, checksums;
};

/* Of a decoded archive, or of a folder. NULL if it cannot be read. */
const char *content_of(struct checksums *known, const char *path, bool is_folder);

#endif
