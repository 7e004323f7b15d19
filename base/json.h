/* Look-ups that take NULL, or a value of the wrong type, as "not there"; and output. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <json.h>

#include "base/words.h"

struct json_object *member(struct json_object *object, const char *key);
/* The path is "key" or "group.key". */
struct json_object *member_at(struct json_object *object, const char *path);
/* NAN unless it is a finite number. */
double as_number(struct json_object *value);
double number_at(struct json_object *object, const char *path);
/* NULL unless it is a string. It has not been cleaned. */
const char *as_string(struct json_object *value);
const char *string_at(struct json_object *object, const char *path);
/* A pool copy that outlives the object; "" unless it is a string. */
const char *string_copy_at(struct json_object *object, const char *path);
/* Exact above 2^53 too; 0 where there is none. */
int64_t integer_at(struct json_object *object, const char *path);
size_t json_length(struct json_object *array);
struct json_object *item_at(struct json_object *array, size_t index);
bool flag_at(struct json_object *object, const char *path);
bool text_is(struct json_object *object, const char *path, const char *text);
/* Also true of a key whose value is null. */
bool has_key(struct json_object *object, const char *key);

/* NAN and NULL become null. Running out of memory ends the program. */
struct json_object *json_new_object(void);
struct json_object *json_new_array(void);
struct json_object *json_from_number(double value);
struct json_object *json_from_text(const char *text);
struct json_object *json_from_words(const struct words *words);
void json_put(struct json_object *object, const char *key, struct json_object *value);
void json_put_text(struct json_object *object, const char *key, const char *text);
/* An empty text becomes null too. */
void json_put_nonempty(struct json_object *object, const char *key, const char *text);
void json_put_number(struct json_object *object, const char *key, uint64_t number);
/* Null unless `measured`. */
void json_put_measured(struct json_object *object, const char *key, uint64_t number, bool measured);
void json_append(struct json_object *array, struct json_object *value);

#endif
