/* A tree as a stream of entries, from an archive, a generator or a folder. */
#ifndef CORE_SOURCES_SOURCE_H
#define CORE_SOURCES_SOURCE_H

#include "base/fault.h"
#include "core/tree/entry.h"

enum tree_data {
	DATA_REAL,
	DATA_SYNTHETIC,
	DATA_NONE /* files have size 0 */
};

struct source;

/* `spec` is what tree_source takes: an archive, a pack, or gen:PROFILE[,...]. NULL on failure. */
struct source *source_open(const char *spec, enum tree_data data, const char *target_folder,
			   struct fault *fault);
/* The entries below a folder, at any depth. Follows no symlink and crosses no mount point. */
struct source *source_open_folder(const char *path, enum tree_data data, struct fault *fault);
/* 1 with the next entry, 0 at the end, -1 on failure. */
int source_next(struct source *source, struct entry *entry);

/* Up to `limit` more bytes of the current file. A hole has NULL `bytes`. */
struct chunk {
	const void *bytes;
	size_t size;
};
/* 1 with a chunk, 0 at the file's end, -1 on failure. */
int source_read(struct source *source, size_t limit, struct chunk *chunk);
void source_free(struct source *source);

/*
 * Decodes an archive into a pack: a synced file with no name, off the filesystem of
 * `target_folder` (which may be NULL). Returns its descriptor (close-on-exec), or -1. As
 * tree_source, /proc/PID/fd/N then stands for the archive and opens at once.
 */
int pack_create(const char *archive, const char *target_folder, struct fault *fault);

struct tree_summary {
	uint64_t entries;
	uint64_t by_type[ENTRY_TYPES];
	uint64_t bytes;
	uint64_t bytes_in_4k_blocks;
	char fingerprint[17]; /* of names, types, modes, sizes and link targets */
};

/* Reads no file content. Returns 0 or -1. */
int source_summarize(const char *spec, struct tree_summary *summary, struct fault *fault);

#endif
