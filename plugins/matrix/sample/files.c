/* The files that one phase leaves in the sample's folder. */
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "base/secrets.h"
#include "plugins/matrix/sample/steps.h"

/* The next phase would overwrite a log of fio's, or perf.data. */
static void claim(const struct sample *sample, struct attempt *attempt, const char *name,
		  struct fault *fault)
{
	const char *own = pool_printf("%s.%s", attempt->stem, name);

	/* A later phase may load this one, by its name. */
	if (!fnmatch("*-verify.state", name, 0))
		own = name;
	else if (rename(path_from(sample->files, name), path_from(sample->files, own)))
		fault_errno(fault, "cannot rename %s to %s", name, own);
	words_add(&attempt->other_files, own);
}

/* Line by line, since fio may print notes before its JSON. */
static const char *hidden_in_json_line(const char *line)
{
	const char *colon = strstr(line, ": \""), *first = colon ? colon + 2 : NULL;
	const char *last = strrchr(line, '"');
	struct json_object *string = first ? json_tokener_parse(first) : NULL;

	if (!string)
		return secrets_hidden(line);
	secrets_hide_in_json(string);
	line = pool_printf("%.*s%s%s", (int)(first - line), line,
			   json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE),
			   last + 1);
	json_object_put(string);
	return line;
}

static void hide_secrets(const char *path, struct fault *fault)
{
	struct fault unread = { 0 };
	const char *text = file_read(path, FIO_OUTPUT_MAX_BYTES, &unread);
	const char *hidden = text ? secrets_hidden(text) : NULL;

	if (!text || !strcmp(text, hidden))
		return;
	if (strstr(basename(path), ".json")) {
		struct words lines = words_split(text, "\n");

		for (size_t i = 0; i < lines.count; i++)
			lines.item[i] = hidden_in_json_line(lines.item[i]);
		hidden = pool_printf("%s\n", words_join(&lines, "\n"));
	}
	file_write(path, hidden, fault);
}

struct words files_since(const struct sample *sample, const struct words *earlier)
{
	const struct words names = folder_list(sample->files, "*");
	struct words added = { 0 };

	for (size_t i = 0; i < names.count; i++)
		if (!words_have(earlier, names.item[i]))
			words_add(&added, names.item[i]);
	return added;
}

int files_put_away(const struct sample *sample, struct attempt *attempt,
		   const struct words *earlier, struct fault *fault)
{
	const struct words names = files_since(sample, earlier);

	for (size_t i = 0; i < names.count; i++) {
		if (starts_with(names.item[i], pool_printf("%s" OUTPUT_SUFFIX, attempt->stem)))
			words_add(&attempt->other_files, names.item[i]);
		if (starts_with(names.item[i], pool_printf("%s.", attempt->stem)))
			hide_secrets(path_from(sample->files, names.item[i]), fault);
		else
			claim(sample, attempt, names.item[i], fault);
	}
	return fault->code ? -1 : 0;
}
