/* What all kinds of source share: looking ahead, cutting content into chunks, seeded content. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "base/random.h"
#include "core/sources/backend.h"

/* A prime, so that no two blocks of a file are alike within 4 GiB. */
#define POOL_PERIOD 1048583
#define PAGE_ALIGN 4096

struct source_options source_defaults(enum tree_data data)
{
	return (struct source_options){ .data = data, .block_size = DEFAULT_BLOCK_SIZE };
}

/* The period is followed by its own beginning, so any chunk is contiguous. */
static char *make_pool(size_t block_size)
{
	char *pool = malloc(POOL_PERIOD + block_size);
	uint64_t state = 0, bits = 0;

	if (!pool)
		return NULL;
	for (size_t i = 0; i < POOL_PERIOD; i++, bits >>= 8) {
		if (i % 8 == 0)
			bits = random_next(&state);
		pool[i] = (char)bits;
	}
	for (size_t done = 0; done < block_size; done += POOL_PERIOD)
		memcpy(pool + POOL_PERIOD + done, pool, MIN(POOL_PERIOD, block_size - done));
	return pool;
}

void *source_new(size_t size, const struct source_ops *ops, const struct source_options *options,
		 bool with_pool, struct fault *fault)
{
	struct source *source = calloc(1, size);
	char *pool = with_pool ? make_pool(options->block_size) : NULL;

	if (!source || (with_pool && !pool)) {
		fault_errno(fault, "cannot open the source");
		free(source);
		free(pool);
		return NULL;
	}
	*source = (struct source){ .ops = ops, .options = *options, .fault = fault, .pool = pool };
	source->top = (struct entry){ .type = ENTRY_FOLDER, .path = "", .implied = true };
	return source;
}

/* Some CPUs copy three times slower to just past a page's start, which is where malloc() points. */
char *source_new_block(const struct source *source)
{
	const size_t size = roundup(source->options.block_size, PAGE_ALIGN);
	char *block = aligned_alloc(PAGE_ALIGN, size);

	/* Its page faults belong off the clock. */
	return block ? memset(block, 1, MIN(size, DEFAULT_BLOCK_SIZE)) : NULL;
}

void source_release(struct source *source)
{
	if (source->ops->release)
		source->ops->release(source);
}

void source_free(struct source *source)
{
	if (!source)
		return;
	source_release(source);
	source->ops->free(source);
	free(source->pool);
	free(source);
}

struct source *source_open_with(const char *spec, const struct source_options *options,
				struct fault *fault)
{
	if (!strncmp(spec, "gen:", 4))
		return generator_open(spec, options, fault);
	return archive_source_open(spec, options, fault);
}

struct source *source_open(const char *spec, enum tree_data data, const char *target_folder,
			   struct fault *fault)
{
	struct source_options options = source_defaults(data);

	options.target_folder = target_folder;
	return source_open_with(spec, &options, fault);
}

enum entry_type entry_type_of(mode_t mode)
{
	switch (mode & S_IFMT) {
	case S_IFREG:
		return ENTRY_FILE;
	case S_IFDIR:
		return ENTRY_FOLDER;
	case S_IFLNK:
		return ENTRY_SYMLINK;
	case S_IFIFO:
		return ENTRY_FIFO;
	default:
		return ENTRY_NODE;
	}
}

int source_more(struct source *source)
{
	int more = source->advanced ? 1 : source->ops->advance(source);

	source->advanced = more > 0;
	return more;
}

int source_stage(struct source *source)
{
	return source->advanced && source->ops->stage ? source->ops->stage(source) : 0;
}

int source_next(struct source *source, struct entry *entry)
{
	int more = source_more(source);

	if (more <= 0)
		return more;
	source->advanced = false;
	if (source->ops->describe(source, entry))
		return -1;
	if (entry->type != ENTRY_FILE || source->options.data == DATA_NONE)
		entry->size = 0;
	source->size = entry->size;
	source->offset = 0;
	return 1;
}

void source_seeded_chunk(const struct source *source, size_t size, struct chunk *chunk)
{
	chunk->bytes =
		source->pool + (source->content_seed % POOL_PERIOD + source->offset) % POOL_PERIOD;
	chunk->size = size;
}

int source_read(struct source *source, size_t limit, struct chunk *chunk)
{
	size_t size = MIN(MIN(limit, source->options.block_size), source->size - source->offset);

	if (!size)
		return 0;
	if (source->seeded)
		source_seeded_chunk(source, size, chunk);
	else if (source->ops->read(source, size, chunk))
		return -1;
	source->offset += chunk->size;
	return 1;
}
