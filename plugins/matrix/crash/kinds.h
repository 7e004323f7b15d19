/* The filesystems that can be cut off, and how each is checked. */
#ifndef PLUGINS_MATRIX_CRASH_KINDS_H
#define PLUGINS_MATRIX_CRASH_KINDS_H

#include <stdint.h>

#include "base/fault.h"

struct crash_kind {
	const char *type;
	uint32_t magic;
	int damage_status;  /* the bits of the checker's exit status that mean damage */
	const char *check;  /* a command that changes nothing */
	const char *repair; /* where repair is the usual way back from a crash; or NULL */
	uint32_t superblock_offset, superblock_size;
};

/* NULL, with the reason in `fault`, for any other type. */
const struct crash_kind *crash_kind(const char *type, struct fault *fault);

#endif
