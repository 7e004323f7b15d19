/* The shapes of generated trees. They use whole numbers only, to be the same on every machine. */
#ifndef CORE_SOURCES_PROFILE_H
#define CORE_SOURCES_PROFILE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"

#define UNSET UINT64_MAX

struct recipe {
	uint64_t entries, seed, size, per_folder, subfolders, depth;
	uint64_t size_spread; /* files have from `size` to `size + size_spread` bytes */
};

/* The place that is to be filled. */
struct slot {
	const struct recipe *recipe;
	uint64_t *random;
	uint64_t serial; /* within the tree, from 0 */
	uint64_t index;	 /* within its folder, from 0 */
	uint64_t depth;	 /* 1 directly below the root */
	unsigned kind;	 /* of its folder */
};

struct profile_entry {
	char name[64];
	mode_t mode;
	uint64_t size;
	uint64_t children; /* of a folder */
	unsigned kind;	   /* of a folder; its meaning is the profile's */
	dev_t device;
	char target[64];    /* of a symlink, or of a hard link in the same folder */
	struct buffer text; /* a file's content, unless that is seeded bytes */
};

struct profile {
	const char *name;
	uint64_t entries;     /* the default */
	const char *settings; /* beside entries, seed and size; or NULL */
	bool counts_files;    /* `entries` leaves out the folders */
	int (*choose)(const struct slot *slot, struct profile_entry *choice);
};

/* Ends with a NULL name. */
extern const struct profile profiles[];

int choose_cproject(const struct slot *slot, struct profile_entry *choice);

#endif
