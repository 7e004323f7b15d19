/* Reads an archive's members in order, and misses no sign of a cut-off or corrupt file. */
#ifndef CORE_SOURCES_UNPACK_H
#define CORE_SOURCES_UNPACK_H

#include <archive_entry.h>
#include <stdint.h>

#include "core/sources/source.h"

struct unpack;

/* Until unpack_free(), this thread has the locale that gives names their right bytes. */
struct unpack *unpack_open(const char *path, struct fault *fault);
/* 1 with a member, 0 at a sound end, -1 on failure. */
int unpack_next(struct unpack *unpack, struct archive_entry **member);
/* 1 with the member's next data and its offset in the file, 0 at its end, -1 on failure. */
int unpack_data(struct unpack *unpack, struct chunk *chunk, int64_t *offset);
void unpack_free(struct unpack *unpack);

#endif
