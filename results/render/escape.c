#include "results/render/escape.h"

#include <string.h>

#include "results/render/render.h"

void put_xml(FILE *out, const char *text)
{
	static const char special[] = "&<>\"'";
	static const char *const entities[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&#39;" };
	struct arena arena = { 0 };

	for (const char *at = clean_text(&arena, text ? text : ""); *at; at++) {
		const char *found = strchr(special, *at);

		if (found)
			fputs(entities[found - special], out);
		else
			fputc(*at, out);
	}
	arena_free(&arena);
}

void put_csv(FILE *out, const char *text)
{
	bool quoted, formula;

	if (!text || !*text)
		return;
	/* Some spreadsheets split at semicolons. */
	quoted = strpbrk(text, ",;\"");
	formula = strspn(text + strspn(text, " "), "=+-@");
	fputs(quoted ? "\"" : "", out);
	fputs(formula ? "'" : "", out);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	fputs(quoted ? "\"" : "", out);
}

void put_markdown(FILE *out, const char *text)
{
	for (; text && *text; text++) {
		if (strchr("<>&", *text))
			fputs(*text == '<' ? "&lt;" : *text == '>' ? "&gt;" : "&amp;", out);
		else if (strchr("\\|`*_[]~#$", *text))
			fprintf(out, "\\%c", *text);
		else
			fputc(*text, out);
	}
}

static void put_csv_value(FILE *out, struct json_object *value)
{
	if (as_string(value))
		put_csv(out, as_string(value));
	else if (json_object_is_type(value, json_type_array))
		for (size_t i = 0; i < json_length(value); i++)
			fprintf(out, "%s%s", i ? " " : "",
				json_object_get_string(item_at(value, i)));
	else if (value)
		fputs(json_object_get_string(value), out);
}

void put_csv_line(FILE *out, struct json_object *object, bool keys)
{
	const char *comma = "";

	json_object_object_foreach(object, key, value) {
		fputs(comma, out);
		comma = ",";
		if (keys)
			put_csv(out, key);
		else
			put_csv_value(out, value);
	}
	fputc('\n', out);
}

void put_json(FILE *out, struct json_object *value, bool pretty)
{
	int flags = JSON_C_TO_STRING_NOSLASHESCAPE | JSON_C_TO_STRING_SPACED;
	const char *text = json_object_to_json_string_ext(
		value, flags | (pretty ? JSON_C_TO_STRING_PRETTY : 0));

	fputs(must((void *)text), out);
}
