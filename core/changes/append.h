/* Adds to a buffer. Running out of memory ends the program, as with must(). */
#ifndef CORE_CHANGES_APPEND_H
#define CORE_CHANGES_APPEND_H

#include "base/arena.h"
#include "base/buffer.h"

static inline void append(struct buffer *buffer, const void *bytes, size_t size)
{
	if (buffer_add(buffer, bytes, size))
		must(NULL);
}

static inline void append_name(struct buffer *path, const char *name, size_t length)
{
	if (buffer_add_name(path, name, length))
		must(NULL);
}

#endif
