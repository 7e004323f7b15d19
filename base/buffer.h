/* Growing bytes, always followed by a NUL. Zeroed is empty. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stddef.h>

struct buffer {
	char *bytes;
	size_t size;
	size_t capacity;
};

/* These return 0, or -1 with errno set. */
int buffer_resize(struct buffer *buffer, size_t size);
int buffer_add(struct buffer *buffer, const void *bytes, size_t size);
int buffer_printf(struct buffer *buffer, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
/* Adds a path component, after a slash unless it is the first. */
int buffer_add_name(struct buffer *path, const char *name, size_t length);

void buffer_cut(struct buffer *buffer, size_t size);
void buffer_free(struct buffer *buffer);

#endif
