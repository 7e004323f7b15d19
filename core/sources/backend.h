/* Sources as the engines see them, and what each kind of source implements. */
#ifndef CORE_SOURCES_BACKEND_H
#define CORE_SOURCES_BACKEND_H

#include "core/os/calls.h"
#include "core/sources/source.h"
#include "core/tree/walk.h"

#define DEFAULT_BLOCK_SIZE (1 << 20)

struct source_options {
	enum tree_data data;
	size_t block_size; /* the largest chunk */
	bool decode_inline;
	bool xattrs;
	const char *target_folder; /* where no temporary file may go */
	enum walk_order order;
	struct calls *calls;
};

struct source_ops {
	/* Finds out whether another entry follows, doing as little as that takes. */
	int (*advance)(struct source *source);
	int (*describe)(struct source *source, struct entry *entry);
	/* Gives 1 to `size` bytes from `source->offset` on, or a hole. Unused for seeded content.
	 */
	int (*read)(struct source *source, size_t size, struct chunk *chunk);
	/* Optional: gets the coming entry's content within reach, outside its latency. */
	int (*stage)(struct source *source);
	/* Optional: closes what it holds open in a folder that it reads. */
	void (*release)(struct source *source);
	void (*free)(struct source *source);
};

/* Each kind embeds this as its first member. */
struct source {
	const struct source_ops *ops;
	struct source_options options;
	struct fault *fault;
	struct entry top; /* the root's own attributes; `implied` if there are none */
	bool advanced;
	uint64_t offset, size; /* within the current file */
	bool seeded;	       /* the current file's content comes from the pool */
	uint64_t content_seed;
	char *pool;
};

struct source_options source_defaults(enum tree_data data);
/* Allocates a source of `size` bytes; the pool is for kinds that have seeded content. */
void *source_new(size_t size, const struct source_ops *ops, const struct source_options *options,
		 bool with_pool, struct fault *fault);
/* Room for one chunk; free() it. */
char *source_new_block(const struct source *source);
/* Seeded content for the current position, for a kind that must place holes itself. */
void source_seeded_chunk(const struct source *source, size_t size, struct chunk *chunk);
enum entry_type entry_type_of(mode_t mode);

/* 1 if an entry follows, 0 at the end, -1 on failure. Ends the current entry. */
int source_more(struct source *source);
/* Returns 1 if that took time, or else 0, or -1. */
int source_stage(struct source *source);
void source_release(struct source *source);

struct source *source_open_with(const char *spec, const struct source_options *options,
				struct fault *fault);
struct source *generator_open(const char *spec, const struct source_options *options,
			      struct fault *fault);
struct source *archive_source_open(const char *path, const struct source_options *options,
				   struct fault *fault);
struct source *folder_source_open(int root, const char *label, const struct source_options *options,
				  struct fault *fault);
/* After its end: gives the folder's entries again. */
int folder_source_rewind(struct source *source);
/* Makes the walk fail if it meets this folder: a copy would never end inside its own source. */
int folder_source_avoid(struct source *source, int folder);

/* Writes the source as a plain tar into a file with no name. Returns its descriptor, or -1. */
int source_to_tar(const char *spec, const struct source_options *options, struct fault *fault);

#endif
