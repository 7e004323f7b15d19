/* Gives an entry its times, owner, extended attributes and mode, in the order tar does. */
#ifndef CORE_TREE_ATTRIBUTES_H
#define CORE_TREE_ATTRIBUTES_H

#include "core/tree/entry.h"
#include "core/tree/folders.h"

enum keep {
	KEEP_MODE = 1,
	KEEP_TIMES = 2,
	KEEP_OWNER = 4,
	KEEP_XATTR = 8,
	/* Kinds of entry, which not every target has. */
	KEEP_SYMLINK = 16,
	KEEP_HARDLINK = 32,
	KEEP_FIFO = 64,
	KEEP_NODE = 128
};
#define KEEP_KINDS (KEEP_SYMLINK | KEEP_HARDLINK | KEEP_FIFO | KEEP_NODE)

/* In the order of the bits; ends with NULL. */
extern const char *const keep_names[];
/* The bit of that name, or 0. */
unsigned keep_named(const char *word, size_t length);

/* Parses tree_preserve. */
int keep_parse(const char *list, unsigned *keep, struct fault *fault);

/*
 * Acts on `fd`; or, if that is -1, on `name` in the current folder. With a NULL `name`, messages
 * speak of the current folder.
 */
int attributes_apply(const struct folders *folders, int fd, const char *name,
		     const struct entry *entry, unsigned keep);

#endif
