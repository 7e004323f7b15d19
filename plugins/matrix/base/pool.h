/* Texts and lists that nobody frees one by one. Running out of memory ends the program. */
#ifndef PLUGINS_MATRIX_BASE_POOL_H
#define PLUGINS_MATRIX_BASE_POOL_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns `pointer`, which an allocation gave. */
void *or_die(void *pointer) __attribute__((returns_nonnull));
/* Zeroed memory. */
void *pool_alloc(size_t size) __attribute__((returns_nonnull));
char *pool_printf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/* Makes room for one more item and a zeroed one after it, in an array that began as NULL. */
void *pool_grow(void *array, size_t count, size_t item_size) __attribute__((returns_nonnull));
/* pool_release() frees everything that was allocated since its pool_mark(). */
void *pool_mark(void);
void pool_release(void *mark);

/* `item` ends with NULL once there is one. The texts are borrowed. */
struct words {
	const char **item;
	size_t count;
};

void words_add(struct words *words, const char *word);
void words_add_all(struct words *words, const struct words *more);
bool words_have(const struct words *words, const char *word);
/* The value of the last NAME=VALUE or NAME among them, or `otherwise`. */
const char *options_find(const struct words *options, const char *name, const char *otherwise);
char *words_join(const struct words *words, const char *separator);
/* The non-empty pieces between any of the separators. */
struct words words_split(const char *text, const char *separators);
/* Splits at blanks, honouring quotes and nothing else of a shell. False when a quote is open. */
bool words_split_quoted(const char *text, struct words *words);
/* Joins again what blanks beside one of `marks` have parted: `a = x, y` is `a=x,y`. */
struct words words_tighten(const struct words *words, const char *marks);

bool starts_with(const char *text, const char *prefix);
/* Whether `word` is one of the blank-separated words of `list`. */
bool is_one_of(const char *word, const char *list);
char *lower_case(const char *text);
/* Cuts the blanks off both ends, in place. */
char *trim(char *text);

#endif
