#include "engines/probe/fields.h"

#include <json.h>

static bool attach(struct json_object *json, const char *key, struct json_object *value)
{
	return json && !(key ? json_object_object_add(json, key, value)
			     : json_object_array_add(json, value));
}

void fields_add(struct fields *fields, const char *key, struct json_object *value)
{
	if (value && attach(fields->json, key, value))
		return;
	json_object_put(value);
	fields->failed = true;
}

void fields_null(struct fields *fields, const char *key)
{
	fields->failed |= !attach(fields->json, key, NULL);
}

void fields_number(struct fields *fields, const char *key, uint64_t number, bool known)
{
	if (known)
		fields_add(fields, key, json_object_new_int64((int64_t)number));
	else
		fields_null(fields, key);
}

void fields_text(struct fields *fields, const char *key, const char *text)
{
	if (*text)
		fields_add(fields, key, json_object_new_string(text));
	else
		fields_null(fields, key);
}

struct json_object *fields_finish(struct fields *fields)
{
	if (!fields->failed)
		return fields->json;
	json_object_put(fields->json);
	return NULL;
}
