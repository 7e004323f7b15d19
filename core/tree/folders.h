/*
 * A position in a tree, as a chain of open folders. It moves one component at a time, so no
 * path is too long, no symlink is followed and no mount point is crossed. It holds only a few
 * descriptors at any depth.
 */
#ifndef CORE_TREE_FOLDERS_H
#define CORE_TREE_FOLDERS_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "base/fault.h"
#include "core/os/calls.h"

struct folders {
	struct buffer path; /* of the current folder; empty at the root */
	struct buffer levels;
	size_t depth;
	char *label; /* the root, as messages name it */
	struct fault *fault;
	struct calls *calls;
	bool make_accessible; /* give ourselves permission where a folder denies it */
	/* Optional; for folders_go(). */
	int (*after_enter)(void *context);
	int (*before_leave)(void *context);
	void *context;
};

/* Works on its own copy of `root`. Call folders_free() whatever the result. */
int folders_init(struct folders *folders, int root, const char *label, struct fault *fault);
void folders_free(struct folders *folders);

int folders_fd(const struct folders *folders);
int folders_enter(struct folders *folders, const char *name, size_t length);
int folders_leave(struct folders *folders);
/* Keeps the current folder open while it is in the chain, for the sake of its read offset. */
void folders_pin(struct folders *folders);

/* Moves to a folder by its path from the root. Returns its descriptor (borrowed), or -1. */
int folders_go(struct folders *folders, const char *path, size_t length);
/* Moves to the folder that holds `path`, and points `name` at the last component. */
int folders_go_to_parent(struct folders *folders, const char *path, size_t length,
			 const char **name);

/* Records errno as "cannot ACTION LABEL/PATH/NAME"; `name` may be NULL. Returns -1. */
int folders_fail(const struct folders *folders, const char *action, const char *name);

#endif
