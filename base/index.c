#include "base/index.h"

#include <string.h>

struct index_slot {
	const char *key; /* NULL in a free slot */
	uint32_t size, number;
};

/* FNV-1a, with the high half folded into the low bits that choose a slot. */
uint64_t hash_bytes(const void *bytes, size_t size)
{
	const unsigned char *byte = bytes;
	uint64_t hash = 0xcbf29ce484222325;

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ byte[i]) * 0x100000001b3;
	return hash ^ (hash >> 32);
}

static struct index_slot *slot_for(const struct index *index, const void *key, size_t size)
{
	for (size_t i = hash_bytes(key, size);; i++) {
		struct index_slot *slot = &index->slots[i & (index->capacity - 1)];

		if (!slot->key || (slot->size == size && !memcmp(slot->key, key, size)))
			return slot;
	}
}

static void grow(struct arena *arena, struct index *index)
{
	struct index old = *index;

	index->capacity = old.capacity ? 2 * old.capacity : 8;
	index->slots = arena_alloc(arena, index->capacity, sizeof(*index->slots));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slots[i].key)
			*slot_for(index, old.slots[i].key, old.slots[i].size) = old.slots[i];
}

size_t index_add(struct arena *arena, struct index *index, const void *key, size_t size)
{
	struct index_slot *slot;

	if (2 * index->count >= index->capacity)
		grow(arena, index);
	slot = slot_for(index, key, size);
	if (!slot->key)
		*slot = (struct index_slot){ arena_copy(arena, key, size), size, index->count++ };
	return slot->number;
}

size_t index_find(const struct index *index, const void *key, size_t size)
{
	const struct index_slot *slot = index->count ? slot_for(index, key, size) : NULL;

	return slot && slot->key ? slot->number : INDEX_NONE;
}

bool index_is_new(struct arena *arena, struct index *index, const void *key, size_t size)
{
	size_t before = index->count;

	return index_add(arena, index, key, size) == before;
}
