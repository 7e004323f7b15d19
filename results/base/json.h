/* Look-ups that take NULL, or a value of the wrong type, as "not there"; and output. */
#ifndef RESULTS_BASE_JSON_H
#define RESULTS_BASE_JSON_H

#include <json.h>

#include "results/base/arena.h"

struct json_object *member(struct json_object *object, const char *key);
/* The path is "key" or "group.key". */
struct json_object *member_at(struct json_object *object, const char *path);
/* NAN unless it is a finite number. */
double as_number(struct json_object *value);
double number_at(struct json_object *object, const char *path);
/* NULL unless it is a string. It has not been cleaned. */
const char *as_string(struct json_object *value);
const char *string_at(struct json_object *object, const char *path);
/* Cleaned, or else the fallback. */
const char *text_at(struct arena *arena, struct json_object *object, const char *path,
		    const char *fallback);
size_t item_count(struct json_object *array);
struct json_object *item_at(struct json_object *array, size_t index);

/* NAN and NULL become null. */
struct json_object *new_number(double value);
struct json_object *new_text(const char *text);
void set_member(struct json_object *object, const char *key, struct json_object *value);
void add_item(struct json_object *array, struct json_object *value);

#endif
