#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	BLOCK_SIZE = 8192
};

struct arena_block {
	struct arena_block *next;
	size_t used, size;
	alignas(max_align_t) char bytes[];
};

void *must(void *allocation)
{
	if (!allocation) {
		fputs("fiotree: out of memory\n", stderr);
		exit(2);
	}
	return allocation;
}

static struct arena_block *add_block(struct arena_block **link, size_t size)
{
	struct arena_block *block = must(calloc(1, sizeof(*block) + size));

	block->size = size;
	block->next = *link;
	*link = block;
	return block;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	struct arena_block *block = arena->blocks;
	size_t unit = alignof(max_align_t);

	if (size && count > SIZE_MAX / 2 / size)
		must(NULL);
	size = (count * size + unit - 1) / unit * unit;
	/* A large piece goes behind the block in use, which may still have room. */
	if (size > BLOCK_SIZE / 4)
		block = add_block(block && block->size ? &block->next : &arena->blocks, size);
	else if (!block || !block->size || block->size - block->used < size)
		block = add_block(&arena->blocks, BLOCK_SIZE);
	block->used += size;
	return block->bytes + block->used - size;
}

char *arena_copy(struct arena *arena, const char *text, size_t length)
{
	return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
	char *text, *copy;
	int length = vasprintf(&text, format, arguments);

	if (length < 0)
		must(NULL);
	copy = arena_copy(arena, text, length);
	free(text);
	return copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = arena_vprintf(arena, format, arguments);
	va_end(arguments);
	return text;
}

/* The empty block sends all later allocations to blocks in front of the mark. */
void *arena_mark(struct arena *arena)
{
	return add_block(&arena->blocks, 0);
}

void arena_free(struct arena *arena)
{
	arena_release(arena, NULL);
}

void arena_release(struct arena *arena, void *mark)
{
	while (arena->blocks != mark) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
}

/* The capacity is never stored: it is the next power of two. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
	if (!count)
		return arena_alloc(arena, 2, size);
	if (count & (count - 1))
		return items;
	return memcpy(arena_alloc(arena, 2 * count + 1, size), items, count * size);
}

void say(struct arena *arena, struct sentences *list, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	ARENA_PUSH(arena, list->items, list->count, arena_vprintf(arena, format, arguments));
	va_end(arguments);
}
