/* One pass over an archive, which checks all of it and fills a catalog. */
#ifndef CORE_SOURCES_SCAN_H
#define CORE_SOURCES_SCAN_H

#include <stdio.h>

#include "core/sources/catalog.h"

/*
 * With `data`, file content goes there and a member's place is its offset. Without, the place is
 * the member's number in the archive, from 1. Call catalog_free() whatever the result.
 */
int scan_archive(const char *path, FILE *data, struct catalog *catalog, struct fault *fault);

#endif
