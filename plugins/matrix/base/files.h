/* Whole files, as pool texts or as JSON. Failures return NULL or -1, with the reason in `fault`. */
#ifndef PLUGINS_MATRIX_BASE_FILES_H
#define PLUGINS_MATRIX_BASE_FILES_H

#include <json.h>
#include <stdint.h>

#include "engines/base/fault.h"
#include "plugins/matrix/base/pool.h"

/* Refuses a file of more than `limit` bytes, or one that holds NUL bytes. */
char *file_read(const char *path, size_t limit, struct fault *fault);
/* A small file that may well be missing: empty then. */
char *file_peek(const char *path);
int file_write(const char *path, const char *text, struct fault *fault);
int file_write_json(const char *path, struct json_object *root, struct fault *fault);
struct json_object *file_read_json(const char *path, struct fault *fault);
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

/* A NULL text or value is JSON's null. */
void json_put(struct json_object *object, const char *key, struct json_object *value);
void json_put_text(struct json_object *object, const char *key, const char *text);
void json_put_number(struct json_object *object, const char *key, uint64_t number);
void json_append(struct json_object *array, struct json_object *value);
struct json_object *json_from_text(const char *text);
struct json_object *json_from_words(const struct words *words);
/* The value at a JSON pointer; NULL, "" or 0 where there is none. */
struct json_object *json_find(struct json_object *root, const char *pointer);
const char *json_text(struct json_object *root, const char *pointer);
int64_t json_number(struct json_object *root, const char *pointer);
/* 0 for anything but an array. */
size_t json_length(struct json_object *array);

#endif
