#include "base/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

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

const char *string_copy_at(struct json_object *object, const char *path)
{
	const char *text = string_at(object, path);

	return pool_printf("%s", text ? text : "");
}

int64_t integer_at(struct json_object *object, const char *path)
{
	return json_object_get_int64(member_at(object, path));
}

size_t json_length(struct json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

struct json_object *item_at(struct json_object *array, size_t index)
{
	return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

bool flag_at(struct json_object *object, const char *path)
{
	return json_object_get_boolean(member_at(object, path));
}

bool text_is(struct json_object *object, const char *path, const char *text)
{
	const char *value = string_at(object, path);

	return value && !strcmp(value, text);
}

bool has_key(struct json_object *object, const char *key)
{
	return json_object_object_get_ex(object, key, NULL);
}

struct json_object *json_new_object(void)
{
	return must(json_object_new_object());
}

struct json_object *json_new_array(void)
{
	return must(json_object_new_array());
}

struct json_object *json_from_number(double value)
{
	char text[32];

	if (!isfinite(value))
		return NULL;
	if (value == floor(value) && fabs(value) < 0x1p63)
		return must(json_object_new_int64((int64_t)value));
	snprintf(text, sizeof(text), "%.15g", value);
	return must(json_object_new_double_s(value, text));
}

struct json_object *json_from_text(const char *text)
{
	struct json_object *value;
	char *clean;

	if (!text)
		return NULL;
	clean = must(strdup(text));
	utf8_repair(clean);
	value = must(json_object_new_string(clean));
	free(clean);
	return value;
}

struct json_object *json_from_words(const struct words *words)
{
	struct json_object *array = json_new_array();

	for (size_t i = 0; i < words->count; i++)
		json_append(array, json_from_text(words->item[i]));
	return array;
}

void json_put(struct json_object *object, const char *key, struct json_object *value)
{
	if (json_object_object_add(must(object), key, value))
		must(NULL);
}

void json_put_text(struct json_object *object, const char *key, const char *text)
{
	json_put(object, key, json_from_text(text));
}

void json_put_nonempty(struct json_object *object, const char *key, const char *text)
{
	json_put_text(object, key, text && *text ? text : NULL);
}

void json_put_number(struct json_object *object, const char *key, uint64_t number)
{
	json_put(object, key, must(json_object_new_int64((int64_t)number)));
}

void json_put_measured(struct json_object *object, const char *key, uint64_t number, bool measured)
{
	if (measured)
		json_put_number(object, key, number);
	else
		json_put(object, key, NULL);
}

void json_append(struct json_object *array, struct json_object *value)
{
	if (json_object_array_add(must(array), value))
		must(NULL);
}
