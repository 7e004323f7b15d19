/* The texts that a result folder keeps: its matrix file and fio's job files. */
#ifndef RESULTS_READ_INI_H
#define RESULTS_READ_INI_H

#include "base/arena.h"

/* A section's header has no key. */
struct ini_line {
	const char *section; /* with single spaces between its words */
	const char *key;     /* in lower case */
	const char *value;   /* "" if there is none */
};

struct ini {
	struct ini_line *lines;
	size_t count;
};

/* These files have been run, so nothing is checked. `text` may be NULL. */
struct ini ini_parse(struct arena *arena, const char *text);

#endif
