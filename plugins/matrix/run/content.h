/* Checksums of what sources and inputs hold. A source's fingerprint covers only names and sizes. */
#ifndef PLUGINS_MATRIX_RUN_CONTENT_H
#define PLUGINS_MATRIX_RUN_CONTENT_H

#include "base/fault.h"
#include "base/words.h"

/* The paths that have been read. Starts as {0}. */
struct checksums {
	struct words paths, checksums;
};

/* Of a decoded archive, or of a folder. NULL if it cannot be read. */
const char *content_of(struct checksums *known, const char *path, bool is_folder);
/*
 * Of a file, or of the names and contents of the files below a folder. Times, owners and result
 * folders do not count. NULL if something cannot be read.
 */
const char *content_of_input(struct checksums *known, const char *path, struct fault *fault);
/* Reads no file. False only if all their sizes and dates are as at an earlier call. */
bool input_may_have_changed(const char *path);

#endif
