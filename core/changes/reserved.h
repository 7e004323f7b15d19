/*
 * meta and mix take whatever bears one of the marks in marks.h for their own, and replace or remove
 * it. So the first job to use a mark makes sure that no entry of the source has it, and records in
 * the tree's marker that the mark is reserved from then on. Failures go to the root's fault.
 */
#ifndef CORE_CHANGES_RESERVED_H
#define CORE_CHANGES_RESERVED_H

#include "core/tree/root.h"

enum reservation {
	RESERVE_NOTHING,
	RESERVE_NAMES = 1 << 0,
	RESERVE_XATTR = 1 << 1
};

/* Fails, with the entry's path and before any change, if an entry of the source has the mark. */
int reserved_claim(const struct root *root, enum reservation wanted);
/*
 * For a tree that is about to be filled from the tree `from_name` beside it, whose marks come
 * along; or, with NULL, from a source, which nobody has checked yet.
 */
int reserved_inherit(const struct root *root, const char *from_name);

#endif
