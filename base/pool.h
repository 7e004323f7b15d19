/* One arena for the whole process. Not thread-safe, so the engines do not use it. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/arena.h"

/* Zeroed memory. */
void *pool_alloc(size_t size) __attribute__((returns_nonnull));
char *pool_printf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/* Makes room for one more item and a zeroed one after it, in an array that began as NULL. */
void *pool_grow(void *array, size_t count, size_t item_size) __attribute__((returns_nonnull));
/* pool_release() frees everything that was allocated since its pool_mark(). */
void *pool_mark(void);
void pool_release(void *mark);

#endif
