/* A hash table from bytes to a number, which keeps thousands of inputs linear. */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* Starts as {0}. */
struct index {
	struct index_slot *slots;
	size_t count, capacity;
};

#define INDEX_NONE SIZE_MAX

uint64_t hash_bytes(const void *bytes, size_t size);

/* Keys are numbered from 0 in the order of their first index_add(), which copies them. */
size_t index_add(struct arena *arena, struct index *index, const void *key, size_t size);
size_t index_find(const struct index *index, const void *key, size_t size);
/* Adds the key, and tells whether it was new. */
bool index_is_new(struct arena *arena, struct index *index, const void *key, size_t size);

#endif
