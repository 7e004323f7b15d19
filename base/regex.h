#ifndef BASE_REGEX_H
#define BASE_REGEX_H

#include <regex.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

/* The pattern is a valid extended regular expression. `flags` are further ones for regcomp(). */
static inline bool matches_regex(const char *pattern, const char *text, int flags)
{
	regex_t compiled;
	bool matches;

	if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | flags))
		must(NULL);
	matches = !regexec(&compiled, text, 0, NULL, 0);
	regfree(&compiled);
	return matches;
}

#endif
