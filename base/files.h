/* Whole files, as pool texts or as JSON. Failures return NULL or -1, with the reason in `fault`. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <stdint.h>

#include "base/fault.h"
#include "base/json.h"
#include "base/words.h"

/* Refuses a file of more than `limit` bytes, or one that holds NUL bytes. */
char *file_read(const char *path, size_t limit, struct fault *fault);
/* The start of a small file, without surrounding white space; empty on failure. */
bool read_small_file(const char *path, char *text, size_t size);
/* The same in the pool, for at most 16 KiB. */
char *file_peek(const char *path);
int file_write(const char *path, const char *text, struct fault *fault);
int file_write_json(const char *path, struct json_object *root, struct fault *fault);
struct json_object *file_read_json(const char *path, struct fault *fault);
/*
 * For a folder that another user may have made. file_create() opens a new file for writing, in
 * place of a file or a link of that name; a terminal, a FIFO, /dev/null or /dev/stdout is only
 * opened. folder_make_private() opens a new folder that only this user can write to, so that paths
 * below its path_of_descriptor() are safe. Both return a descriptor, or -1 with errno, and use no
 * pool.
 */
int file_create(const char *path);
int folder_make_private(int parent, const char *name);
/* fsync of a file or a folder. */
int file_sync(const char *path, struct fault *fault);
/* The names in a folder that match a pattern, sorted; none when it cannot be read. */
struct words folder_list(const char *folder, const char *pattern);
/* UINT64_MAX when the filesystem does not say. */
uint64_t free_bytes(const char *path);

/* `path` as it is when absolute, or else below `folder`. */
const char *path_from(const char *folder, const char *path);
char *path_folder(const char *path);
/* The last component, without its extension. */
char *path_stem(const char *path);
/* A name for an open file, which this process's children can use too. */
char *path_of_descriptor(int fd);

#endif
