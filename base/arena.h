/* Memory that is freed all at once. Running out of it ends the program with status 2. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#define FORMAT_AT(at) __attribute__((format(printf, at, (at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Starts as {0}. */
struct arena {
	struct arena_block *blocks;
};

/* Returns its argument, unless that is NULL. */
void *must(void *allocation) __attribute__((returns_nonnull));

/* Zeroed, and never NULL. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_copy(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) FORMAT_AT(2);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
	__attribute__((format(printf, 2, 0)));
void arena_free(struct arena *arena);
/* arena_release() frees everything that was allocated since its arena_mark(). */
void *arena_mark(struct arena *arena);
void arena_release(struct arena *arena, void *mark);

/* Makes room for one more item and a zeroed one after it, in an array that only grows this way. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
	__attribute__((returns_nonnull));
#define ARENA_PUSH(arena, items, count, item)                                            \
	do {                                                                             \
		(items) = arena_grow(arena, items, count, sizeof(__typeof__(*(items)))); \
		(items)[count] = (item);                                                 \
		(count)++;                                                               \
	} while (0)

/* Plain sentences for a reader. They may quote users' names, so each format escapes them. */
struct sentences {
	const char **items;
	size_t count;
};

void say(struct arena *arena, struct sentences *list, const char *format, ...) FORMAT_AT(3);

#endif
