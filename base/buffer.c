#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int buffer_resize(struct buffer *buffer, size_t size)
{
	if (size >= buffer->capacity || !buffer->bytes) {
		size_t capacity = size + size / 2 + 256;
		char *bytes = realloc(buffer->bytes, capacity);

		if (!bytes)
			return -1;
		buffer->bytes = bytes;
		buffer->capacity = capacity;
	}
	buffer->size = size;
	buffer->bytes[size] = '\0';
	return 0;
}

int buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
	size_t end = buffer->size;

	if (buffer_resize(buffer, end + size))
		return -1;
	if (size)
		memcpy(buffer->bytes + end, bytes, size);
	return 0;
}

int buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list values;
	int result;
	char *text;

	va_start(values, format);
	result = vasprintf(&text, format, values);
	va_end(values);
	if (result < 0)
		return -1;
	result = buffer_add(buffer, text, (size_t)result);
	free(text);
	return result;
}

int buffer_add_name(struct buffer *path, const char *name, size_t length)
{
	if (path->size && buffer_add(path, "/", 1))
		return -1;
	return buffer_add(path, name, length);
}

void buffer_cut(struct buffer *buffer, size_t size)
{
	buffer->size = size;
	if (buffer->bytes)
		buffer->bytes[size] = '\0';
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}
