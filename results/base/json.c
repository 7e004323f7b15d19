#include "results/base/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "results/base/text.h"

struct json_object *member(struct json_object *object, const char *key)
{
	struct json_object *value;

	return json_object_object_get_ex(object, key, &value) ? value : NULL;
}

struct json_object *member_at(struct json_object *object, const char *path)
{
	const char *dot = strchr(path, '.');
	char group[32];

	if (!dot)
		return member(object, path);
	snprintf(group, sizeof(group), "%.*s", (int)(dot - path), path);
	return member_at(member(object, group), dot + 1);
}

double as_number(struct json_object *value)
{
	enum json_type type = json_object_get_type(value);
	double number = NAN;

	if (type == json_type_int || type == json_type_double)
		number = json_object_get_double(value);
	return isfinite(number) ? number : NAN;
}

double number_at(struct json_object *object, const char *path)
{
	return as_number(member_at(object, path));
}

const char *as_string(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

const char *string_at(struct json_object *object, const char *path)
{
	return as_string(member_at(object, path));
}

const char *text_at(struct arena *arena, struct json_object *object, const char *path,
		    const char *fallback)
{
	const char *text = string_at(object, path);

	return text ? clean_text(arena, text) : fallback;
}

size_t item_count(struct json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

struct json_object *item_at(struct json_object *array, size_t index)
{
	return index < item_count(array) ? json_object_array_get_idx(array, index) : NULL;
}

struct json_object *new_number(double value)
{
	if (!isfinite(value))
		return NULL;
	if (value == floor(value) && fabs(value) < 0x1p63)
		return must(json_object_new_int64((int64_t)value));
	return must(json_object_new_double_s(value, format_exact(value).text));
}

struct json_object *new_text(const char *text)
{
	return text ? must(json_object_new_string(text)) : NULL;
}

void set_member(struct json_object *object, const char *key, struct json_object *value)
{
	if (json_object_object_add(object, key, value))
		must(NULL);
}

void add_item(struct json_object *array, struct json_object *value)
{
	if (json_object_array_add(array, value))
		must(NULL);
}
