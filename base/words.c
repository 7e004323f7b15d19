#include "base/words.h"

#include <ctype.h>
#include <string.h>

void words_add(struct words *words, const char *word)
{
	words->item = pool_grow(words->item, words->count, sizeof(*words->item));
	words->item[words->count++] = word;
}

void words_add_all(struct words *words, const struct words *more)
{
	for (size_t i = 0; i < more->count; i++)
		words_add(words, more->item[i]);
}

bool words_have(const struct words *words, const char *word)
{
	for (size_t i = 0; i < words->count; i++)
		if (!strcmp(words->item[i], word))
			return true;
	return false;
}

char *words_join(const struct words *words, const char *separator)
{
	size_t size = 1;
	char *text, *end;

	for (size_t i = 0; i < words->count; i++)
		size += strlen(words->item[i]) + strlen(separator);
	end = text = pool_alloc(size);
	for (size_t i = 0; i < words->count; i++)
		end = stpcpy(stpcpy(end, i ? separator : ""), words->item[i]);
	return text;
}

struct words words_split(const char *text, const char *separators)
{
	char *rest = pool_printf("%s", text), *word;
	struct words words = { 0 };

	while ((word = strsep(&rest, separators)))
		if (*word)
			words_add(&words, word);
	return words;
}

bool words_split_quoted(const char *text, struct words *words)
{
	char *out = pool_alloc(strlen(text) + 1), quote = 0;

	while (*(text += strspn(text, " \t"))) {
		words_add(words, out);
		for (; *text && (quote || !isblank((unsigned char)*text)); text++) {
			if (*text == quote)
				quote = 0;
			else if (!quote && (*text == '"' || *text == '\''))
				quote = *text;
			else
				*out++ = *text;
		}
		out++;
	}
	return !quote;
}

struct words words_rejoin(const struct words *words, const char *marks)
{
	struct words tight = { 0 };

	for (size_t i = 0; i < words->count; i++) {
		const char *word = words->item[i];
		const char *before = tight.count ? tight.item[tight.count - 1] : "";

		if (tight.count && *before &&
		    (strspn(word, marks) || strchr(marks, before[strlen(before) - 1])))
			tight.item[tight.count - 1] = pool_printf("%s%s", before, word);
		else if (*word)
			words_add(&tight, word);
	}
	return tight;
}

const char *options_find(const struct words *options, const char *name, const char *otherwise)
{
	const size_t length = strlen(name);

	for (size_t i = options->count; i--;) {
		const char *option = options->item[i];

		if (!strncmp(option, name, length) && (!option[length] || option[length] == '='))
			return option + length + (option[length] == '=');
	}
	return otherwise;
}

const char *shell_word(const char *text)
{
	const char *quote = strchr(text, '\''), *end = text;

	while (isalnum((unsigned char)*end) || (*end && strchr("%+,-./:=@_", *end)))
		end++;
	if (*text && !*end)
		return text;
	if (!quote)
		return pool_printf("'%s'", text);
	return pool_printf("'%.*s'\\'%s", (int)(quote - text), text, shell_word(quote + 1));
}

bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool is_one_of(const char *word, const char *list)
{
	struct words words = words_split(list, " ");

	return words_have(&words, word);
}

char *lower_case(const char *text)
{
	char *lower = pool_printf("%s", text);

	for (char *at = lower; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return lower;
}

char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}
