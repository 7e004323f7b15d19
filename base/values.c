#include "base/values.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/words.h"

#define DIGITS "0123456789"

/* Returns the unit after the number, in lower case, or NULL. Takes no sign, exponent or hex. */
static const char *split_unit(const char *text, double *number)
{
	int length = (int)strspn(text, DIGITS ".");
	char *end;

	*number = strtod(pool_printf("%.*s", length, text), &end);
	return length && !*end ? trim(lower_case(text + length)) : NULL;
}

bool parse_whole(const char *text, uint64_t *number)
{
	errno = 0;
	*number = strtoull(text, NULL, 10);
	return *text && !text[strspn(text, DIGITS)] && !errno;
}

bool parse_decimal(const char *text, double *number)
{
	const char *unit = split_unit(text, number);

	return unit && !*unit;
}

bool parse_size(const char *text, uint64_t *bytes)
{
	static const char prefixes[] = "kmgt";
	double number;
	const char *unit = split_unit(text, &number);
	const char *prefix = unit && *unit ? strchr(prefixes, *unit) : NULL;

	if (!unit)
		return false;
	if (prefix) {
		number *= (double)(1ULL << 10 * (prefix - prefixes + 1));
		unit += 1 + (unit[1] == 'i');
	}
	if ((*unit && strcmp(unit, "b") != 0) || number > 0x1p62)
		return false;
	*bytes = (uint64_t)number;
	return true;
}

bool parse_seconds(const char *text, double *seconds)
{
	const char *unit = split_unit(text, seconds);

	if (!unit)
		return false;
	if (is_one_of(unit, "h hour hours"))
		*seconds *= 3600;
	else if (is_one_of(unit, "m min minute minutes"))
		*seconds *= 60;
	else if (*unit && !is_one_of(unit, "s sec second seconds"))
		return false;
	return true;
}

bool parse_percent(const char *text, uint64_t *percent)
{
	size_t length = strcspn(text, "%");

	return (!text[length] || !text[length + 1]) &&
	       parse_whole(trim(pool_printf("%.*s", (int)length, text)), percent);
}

bool parse_switch(const char *text, bool *on)
{
	*on = is_one_of(lower_case(text), "yes on true 1");
	return *on || is_one_of(lower_case(text), "no off false 0");
}

const char *format_size(uint64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	double size = (double)bytes;
	size_t unit = 0;

	for (; size >= 1024; unit++)
		size /= 1024;
	return pool_printf("%.4g %s", size, units[unit]);
}

const char *format_seconds(double seconds)
{
	unsigned long whole = (unsigned long)(seconds + 0.5);

	if (whole < 60)
		return pool_printf("%lu s", whole);
	if (whole < 3600)
		return pool_printf("%lu min %02lu s", whole / 60, whole % 60);
	return pool_printf("%lu h %02lu min", whole / 3600, whole / 60 % 60);
}
