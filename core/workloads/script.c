#include "core/workloads/script.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"

static const char *encode(const char *text, bool escapes_spaces)
{
	char *encoded = pool_alloc(3 * strlen(text) + 1), *end = encoded;

	for (const char *at = text; *at; at++) {
		const unsigned char byte = (unsigned char)*at;

		if (byte < ' ' || byte == 0x7f || strchr("%;#$'\"\\", byte) ||
		    (byte == ' ' && (escapes_spaces || at == text || !at[1])))
			end += snprintf(end, 4, "%%%02X", byte);
		else
			*end++ = *at;
	}
	*end = '\0';
	return encoded;
}

const char *script_encode(const char *text)
{
	return encode(text, false);
}

const char *script_encode_word(const char *text)
{
	return encode(text, true);
}

bool script_decode(char *text)
{
	for (const char *at = text; *at; at++, text++) {
		*text = *at;
		if (*at != '%')
			continue;
		if (!isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
			return false;
		*text = (char)strtoul((const char[]){ at[1], at[2], '\0' }, NULL, 16);
		if (!*text)
			return false;
		at += 2;
	}
	*text = '\0';
	return true;
}
