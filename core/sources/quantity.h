/* Sizes and times as fio reads them, but with nothing left over. */
#ifndef CORE_SOURCES_QUANTITY_H
#define CORE_SOURCES_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

#define LARGEST_FILE (1ULL << 40)

struct range {
	uint64_t least, most;
};

/*
 * Reads 4096, 4k or 1k-64k, and returns what follows; NULL if it is none of these. As in fio, 4k
 * and 4kB are 4 times `kb_base`, and 4KiB is 4 times the other of 1000 and 1024.
 */
const char *range_parse(const char *text, uint64_t kb_base, struct range *range);
/* Seconds, or a number with us, ms, s, m, h or d. */
bool duration_parse(const char *text, uint64_t *ns);

#endif
