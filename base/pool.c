#include "base/pool.h"

static struct arena pool;

void *pool_alloc(size_t size)
{
	return arena_alloc(&pool, size, 1);
}

char *pool_printf(const char *format, ...)
{
	va_list values;
	char *text;

	va_start(values, format);
	text = arena_vprintf(&pool, format, values);
	va_end(values);
	return text;
}

void *pool_grow(void *array, size_t count, size_t item_size)
{
	return arena_grow(&pool, array, count, item_size);
}

void *pool_mark(void)
{
	return arena_mark(&pool);
}

void pool_release(void *mark)
{
	arena_release(&pool, mark);
}
