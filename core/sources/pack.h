/* A decoded archive in a file with no name: file data, then the catalog, then a trailer. */
#ifndef CORE_SOURCES_PACK_H
#define CORE_SOURCES_PACK_H

#include "core/sources/catalog.h"

struct pack {
	int fd;
	uint64_t data_size;
	char *window; /* the part that is mapped now */
	uint64_t window_start, window_size;
};

/* A file with no name that is not on the filesystem of `target_folder`. Or -1. */
int scratch_file(const char *target_folder, struct fault *fault);

/* 1 with `path` open if it is a pack, 0 if it is anything else, -1 on failure. */
int pack_open(struct pack *pack, const char *path, struct catalog *catalog, struct fault *fault);
/* Decodes an archive into a new pack. Call pack_close() and catalog_free() whatever the result. */
int pack_build(struct pack *pack, const char *archive, const char *target_folder,
	       struct catalog *catalog, struct fault *fault);
/* The data at `offset`, until the next call. NULL with errno on failure. */
const char *pack_data(struct pack *pack, uint64_t offset, size_t size);
/* Reads back what the page cache has dropped since the pack was made. Returns 0, or -1 with errno.
 */
int pack_warm(struct pack *pack);
void pack_close(struct pack *pack);

#endif
