#include "base/fault.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

/* A path can be longer than the message, so the middle gives way and the cause stays. */
static __attribute__((format(printf, 4, 0))) void
record(struct fault *fault, int code, const char *cause, const char *format, va_list values)
{
	const int half = (int)sizeof(fault->text) / 2 - 64;
	char *text;
	int length;

	if (fault->code)
		return;
	fault->code = code ? code : EIO;
	length = vasprintf(&text, format, values);
	if (length < 0) {
		snprintf(fault->text, sizeof(fault->text), "out of memory");
		return;
	}
	snprintf(fault->text, sizeof(fault->text), "%.*s%s%s%s%s",
		 length > 2 * half ? half : length, text, length > 2 * half ? "..." : "",
		 length > 2 * half ? text + length - half : "", *cause ? ": " : "", cause);
	free(text);
	/* Names come from archives and may hold terminal escapes. */
	for (char *at = fault->text; *at; at++)
		if ((unsigned char)*at < ' ' || *at == '\x7f')
			*at = '?';
	utf8_repair(fault->text);
}

int fault_set(struct fault *fault, int code, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	record(fault, code, "", format, values);
	va_end(values);
	return -1;
}

int fault_errno(struct fault *fault, const char *format, ...)
{
	int code = errno;
	va_list values;

	va_start(values, format);
	record(fault, code, strerror(code), format, values);
	va_end(values);
	return -1;
}
