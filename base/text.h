/* Numbers and names as people read them. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/json.h"

enum unit {
	UNIT_NS,
	UNIT_COUNT,
	UNIT_PER_SECOND,
	UNIT_BYTES,
	UNIT_BYTES_PER_SECOND,
	UNIT_FACTOR,
	UNIT_SHARE, /* 0 to 1, shown as a percentage */
};

/* Returned by value, so that `format_value(...).text` can be an argument of printf. */
struct figure {
	char text[40];
};

/* Three significant digits: "1.23 s", "45.6k/s", "78.9 MB". NAN gives "-". */
struct figure format_value(double value, enum unit unit);
/* "0.98x", "12.3x". NAN gives "-". */
struct figure format_ratio(double ratio);
/* Rounded to a whole number: "3,100". NAN gives "-". */
struct figure format_count(double count);
/* Whole percents, but never 0% or 100% by rounding: "<1%", ">99%". NAN gives "-". */
struct figure format_share(double share);
/* "2026-01-31T08:00:00Z", from seconds since 1970; "" for NAN. */
struct figure format_date(double seconds);
/* Enough digits for a program to read; "" for NAN. */
struct figure format_exact(double value);
/* "s" unless the count is 1. */
const char *plural(size_t count);

/* Terminal columns of clean text. */
size_t text_width(const char *text);
/* Bytes of the longest start of clean text that fits in so many columns. */
size_t text_fit(const char *text, size_t columns);
/* The two with the separator between them, or the one that is neither NULL nor empty. */
const char *join(struct arena *arena, const char *left, const char *separator, const char *right);

/* A copy in valid UTF-8, with control characters and stray bytes spelled as \xNN. */
const char *clean_text(struct arena *arena, const char *text);
/* A copy of clean text in ASCII: "us" and "+-" for our own signs, \u00f6 for other characters. */
const char *ascii_text(struct arena *arena, const char *text);
/* Does the user's locale name an encoding other than UTF-8, as LC_ALL=C does? */
bool locale_lacks_utf8(void);
/* The cleaned string at a JSON path, or else the fallback. */
const char *text_at(struct arena *arena, struct json_object *object, const char *path,
		    const char *fallback);

#endif
