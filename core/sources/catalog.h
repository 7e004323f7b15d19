/*
 * The tree that an archive describes. Building it is where unsafe names are refused, missing
 * parents are supplied, and of repeated members the last one wins.
 */
#ifndef CORE_SOURCES_CATALOG_H
#define CORE_SOURCES_CATALOG_H

#include "base/buffer.h"
#include "core/sources/source.h"

/* Member 0 is the root. Kept small: an archive's whole catalog is in memory. */
struct member {
	uint32_t parent;
	uint32_t name;	     /* offset in `strings` */
	uint32_t first_name; /* for a hard link, the member that it links to */
	uint32_t extra;	     /* offset in `strings` of target, attributes and extents; 0 for none */
	uint32_t mode, uid, gid, mtime_ns;
	int64_t mtime;
	uint64_t size;	  /* or a node's device number */
	uint64_t content; /* where the data is: an offset in a pack, or a place in the archive */
	uint8_t type;
	bool implied, replaced;
};

/* A run of data in a sparse file. */
struct data_extent {
	uint64_t offset, size;
};

struct content {
	uint64_t place;
	const char *extents; /* unaligned; NULL unless the file is sparse */
	uint32_t extent_count;
};

struct catalog {
	struct buffer members, strings;
	uint32_t *slots; /* hash table over parent and name, while building */
	size_t slot_count;
	const char *archive;
	struct fault *fault;
};

int catalog_init(struct catalog *catalog, const char *archive, struct fault *fault);
/* Takes paths as the archive has them. A hard link with a size brings its file's data. */
int catalog_add(struct catalog *catalog, const struct entry *entry, const struct content *content);
int catalog_finish(struct catalog *catalog);
void catalog_free(struct catalog *catalog);

size_t catalog_count(const struct catalog *catalog);
struct member *catalog_member(const struct catalog *catalog, size_t index);
/* `path` and `target` hold the entry's texts. Returns 0, or -1 with errno. */
int catalog_describe(const struct catalog *catalog, size_t index, struct entry *entry,
		     struct content *content, struct buffer *path, struct buffer *target);

#endif
