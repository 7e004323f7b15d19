/* Builds JSON objects with one check at the end: a failed allocation sets `failed`. */
#ifndef ENGINES_PROBE_FIELDS_H
#define ENGINES_PROBE_FIELDS_H

#include <stdbool.h>
#include <stdint.h>

struct json_object;

struct fields {
	struct json_object *json; /* an object, or an array, for which the keys are NULL */
	bool failed;
};

/* Takes over `value`, of which NULL is a failed allocation. */
void fields_add(struct fields *fields, const char *key, struct json_object *value);
void fields_null(struct fields *fields, const char *key);
/* Null unless `known`. */
void fields_number(struct fields *fields, const char *key, uint64_t number, bool known);
/* Null when empty. */
void fields_text(struct fields *fields, const char *key, const char *text);
/* The finished value; NULL, with everything freed, after any failure. */
struct json_object *fields_finish(struct fields *fields);

#endif
