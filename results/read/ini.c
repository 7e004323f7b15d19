#include "results/read/ini.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static void cut_comment(char *line)
{
	for (char *at = line; *at; at++)
		if ((*at == ';' || *at == '#') && (at == line || isblank((unsigned char)at[-1]))) {
			*at = '\0';
			return;
		}
}

static const char *single_spaced(struct arena *arena, char *text)
{
	const char *words = "";
	char *word;

	while ((word = strsep(&text, " \t")))
		words = join(arena, words, " ", word);
	return words;
}

struct ini ini_parse(struct arena *arena, const char *text)
{
	char *rest = text ? arena_printf(arena, "%s", text) : NULL, *line;
	const char *section = "";
	struct ini ini = { 0 };

	if (rest && starts_with(rest, "\xef\xbb\xbf"))
		rest += 3;
	while ((line = strsep(&rest, "\r\n"))) {
		struct ini_line entry = { section, .value = "" };

		cut_comment(line);
		line = trim(line);
		if (*line == '[') {
			line[strcspn(line, "]")] = '\0';
			entry.section = section = single_spaced(arena, line + 1);
		} else if (*line) {
			char *key = trim(strsep(&line, "="));

			for (char *at = key; *at; at++)
				*at = (char)tolower((unsigned char)*at);
			entry.key = key;
			entry.value = line ? trim(line) : "";
		} else {
			continue;
		}
		ARENA_PUSH(arena, ini.lines, ini.count, entry);
	}
	return ini;
}
