#include "base/text.h"

#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

static const char *const suffixes[][6] = {
	[UNIT_NS] = { " ns", " µs", " ms", " s" },
	[UNIT_COUNT] = { "", "k", "M", "G" },
	[UNIT_PER_SECOND] = { "/s", "k/s", "M/s", "G/s" },
	[UNIT_BYTES] = { " B", " kB", " MB", " GB", " TB" },
	[UNIT_BYTES_PER_SECOND] = { " B/s", " kB/s", " MB/s", " GB/s", " TB/s" },
	[UNIT_FACTOR] = { "x" },
	[UNIT_SHARE] = { "%" },
};

static int decimals(double size)
{
	if (size >= 99.95 || size == 0)
		return 0;
	if (size >= 9.995)
		return 1;
	return size >= 0.0995 ? 2 : (int)fmin(9, 1 - floor(log10(size)));
}

struct figure format_value(double value, enum unit unit)
{
	const char *const *suffix = suffixes[unit];
	struct figure figure = { "-" };
	bool whole;

	if (!isfinite(value))
		return figure;
	if (unit == UNIT_SHARE)
		value *= 100;
	for (; suffix[1] && fabs(value) >= 999.5; suffix++)
		value /= 1000;
	whole = suffix == suffixes[unit] && unit != UNIT_FACTOR && value == floor(value);
	if (fabs(value) >= 1e9)
		snprintf(figure.text, sizeof(figure.text), "%.2e%s", value, *suffix);
	else
		snprintf(figure.text, sizeof(figure.text), "%.*f%s",
			 whole ? 0 : decimals(fabs(value)), value, *suffix);
	return figure;
}

struct figure format_ratio(double ratio)
{
	return format_value(ratio, UNIT_FACTOR);
}

struct figure format_count(double count)
{
	struct figure digits, figure = { "" };
	char *end = figure.text;
	int length;

	if (!(fabs(count) < 1e18))
		return format_value(count, UNIT_COUNT);
	length = snprintf(digits.text, sizeof(digits.text), "%lld", llround(count));
	for (int i = 0; i < length; i++) {
		if (i && digits.text[i - 1] != '-' && (length - i) % 3 == 0)
			*end++ = ',';
		*end++ = digits.text[i];
	}
	return figure;
}

struct figure format_share(double share)
{
	double percent = round(100 * share);
	struct figure figure = { "-" };

	if (share > 0 && share < 1 && (percent == 0 || percent == 100))
		return percent == 0 ? (struct figure){ "<1%" } : (struct figure){ ">99%" };
	if (isfinite(share))
		snprintf(figure.text, sizeof(figure.text), "%.0f%%", percent);
	return figure;
}

struct figure format_date(double seconds)
{
	struct figure figure = { "" };
	struct tm parts;

	if (fabs(seconds) < 1e11 && gmtime_r(&(time_t){ (time_t)seconds }, &parts))
		strftime(figure.text, sizeof(figure.text), "%FT%TZ", &parts);
	return figure;
}

struct figure format_exact(double value)
{
	struct figure figure = { "" };

	if (isfinite(value))
		snprintf(figure.text, sizeof(figure.text), "%.15g", value);
	return figure;
}

const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

/* Names are UTF-8 in every format, whatever the user's locale. */
__attribute__((constructor)) static void read_text_as_utf8(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
}

/* The length of the character at the start of the text; 0 if it is not fit to print. */
static size_t printable(const char *text, wchar_t *character)
{
	mbstate_t state = { 0 };
	size_t length = mbrtowc(character, text, strnlen(text, 4), &state);
	wchar_t c = length <= 4 ? *character : 0;
	bool reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
	bool not_in_xml = c == 0xfffe || c == 0xffff || c > 0x10ffff;

	return c < 0x20 || (c >= 0x7f && c < 0xa0) || reorders || not_in_xml ? 0 : length;
}

const char *clean_text(struct arena *arena, const char *text)
{
	size_t size = 1, length;
	wchar_t character;
	char *copy, *end;

	for (const char *at = text; *at; at++)
		size += *at >= ' ' && *at <= '~' ? 1 : 4;
	copy = end = arena_alloc(arena, size, 1);
	while (*text) {
		length = printable(text, &character);
		if (!length)
			end += sprintf(end, "\\x%02x", (unsigned char)*text++);
		while (length--)
			*end++ = *text++;
	}
	return copy;
}

const char *ascii_text(struct arena *arena, const char *text)
{
	char *copy = arena_alloc(arena, 3 * strlen(text) + 1, 1), *end = copy;

	while (*text) {
		wchar_t character;
		size_t length = printable(text, &character);

		if (length < 2)
			*end++ = *text;
		else if (character == L'µ' || character == L'±')
			end = stpcpy(end, character == L'µ' ? "u" : "+-");
		else
			end += sprintf(end, character > 0xffff ? "\\U%08x" : "\\u%04x",
				       (unsigned int)character);
		text += length ? length : 1;
	}
	return copy;
}

/* By name, since the locale need not be installed. Without any, as under cron, UTF-8 is kept. */
bool locale_lacks_utf8(void)
{
	static const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };

	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *name = getenv(variables[i]);

		if (name && *name)
			return !strcasestr(name, "UTF-8") && !strcasestr(name, "utf8");
	}
	return false;
}

/* Steps over one character, and returns its width. */
static size_t step(const char **text)
{
	wchar_t character;
	size_t length = printable(*text, &character);
	int width = length ? wcwidth(character) : 1;

	*text += length ? length : 1;
	return width < 0 ? 1 : width;
}

size_t text_width(const char *text)
{
	size_t width = 0;

	while (*text)
		width += step(&text);
	return width;
}

size_t text_fit(const char *text, size_t columns)
{
	const char *end = text, *next = text;

	for (size_t width = 0; *next && (width += step(&next)) <= columns;)
		end = next;
	return end - text;
}

const char *join(struct arena *arena, const char *left, const char *separator, const char *right)
{
	if (!left || !*left)
		return right ? right : "";
	if (!right || !*right)
		return left;
	return arena_printf(arena, "%s%s%s", left, separator, right);
}

const char *text_at(struct arena *arena, struct json_object *object, const char *path,
		    const char *fallback)
{
	const char *text = string_at(object, path);

	return text ? clean_text(arena, text) : fallback;
}
