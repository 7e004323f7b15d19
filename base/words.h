/* Lists of strings, and small string helpers. Memory comes from the pool. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include <stdbool.h>

#include "base/pool.h"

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
/* Joins words that were split at a space next to one of `marks`: `a = x, y` gives `a=x,y`. */
struct words words_rejoin(const struct words *words, const char *marks);

/* The text as one word for a shell; in quotes only if it needs them. */
const char *shell_word(const char *text);

bool starts_with(const char *text, const char *prefix);
/* Whether `word` is one of the blank-separated words of `list`. */
bool is_one_of(const char *word, const char *list);
char *lower_case(const char *text);
/* Cuts the blanks off both ends, in place. */
char *trim(char *text);

#endif
