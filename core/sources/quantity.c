#include "core/sources/quantity.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *read_digits(const char *text, uint64_t *number)
{
	char *end;

	if (!isdigit((unsigned char)*text))
		return NULL;
	errno = 0;
	*number = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return errno ? NULL : end;
}

static const char *read_size(const char *text, uint64_t base, uint64_t *size)
{
	static const char prefixes[] = "kmgtp";
	const char *at = read_digits(text, size);
	const char *prefix = at && *at ? strchr(prefixes, tolower((unsigned char)*at)) : NULL;

	if (!at)
		return NULL;
	if (prefix && !strncasecmp(++at, "ib", 2))
		base = base == 1024 ? 1000 : 1024;
	for (const char *step = prefixes; prefix && step <= prefix; step++)
		if (__builtin_mul_overflow(*size, base, size))
			return NULL;
	at += prefix && tolower((unsigned char)*at) == 'i';
	return at + (tolower((unsigned char)*at) == 'b');
}

const char *range_parse(const char *text, uint64_t kb_base, struct range *range)
{
	const char *at = read_size(text, kb_base, &range->least);

	if (!at)
		return NULL;
	range->most = range->least;
	if (*at == '-' || *at == ':')
		at = read_size(at + 1, kb_base, &range->most);
	if (range->most < range->least)
		*range = (struct range){ range->most, range->least };
	return at;
}

bool duration_parse(const char *text, uint64_t *ns)
{
	static const struct unit {
		const char *name;
		uint64_t us;
	} units[] = { { "us", 1 },	    { "usec", 1 },
		      { "ms", 1000 },	    { "msec", 1000 },
		      { "", 1000000 },	    { "s", 1000000 },
		      { "m", 60000000 },    { "h", 3600000000 },
		      { "d", 86400000000 }, { 0 } };
	const char *suffix = read_digits(text, ns);

	for (const struct unit *unit = units; suffix && unit->name; unit++)
		if (!strcasecmp(suffix, unit->name))
			return !__builtin_mul_overflow(*ns, unit->us * 1000, ns);
	return false;
}
