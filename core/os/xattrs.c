#include <string.h>

#include "core/os/metadata.h"
#include "core/os/os.h"

int xattrs_add(struct buffer *xattrs, const char *name, const void *value, size_t size)
{
	uint32_t length = (uint32_t)size;

	if (buffer_add(xattrs, name, strlen(name) + 1) ||
	    buffer_add(xattrs, &length, sizeof(length)))
		return -1;
	return buffer_add(xattrs, value, size);
}

bool xattrs_next(const char *xattrs, size_t size, struct xattr *xattr)
{
	xattr->key = xattr->value ? xattr->value + xattr->size : xattrs;
	if (xattr->key >= xattrs + size)
		return false;
	xattr->value = xattr->key + strlen(xattr->key) + 1 + sizeof(xattr->size);
	memcpy(&xattr->size, xattr->value - sizeof(xattr->size), sizeof(xattr->size));
	return true;
}

bool os_has_xattr(int fd, const char *key)
{
	return os_get_xattr(fd, key, NULL, 0) > 0;
}

bool os_keeps_xattr(int fd, const char *key)
{
	return !os_set_xattr(fd, key, "1", 1) && os_has_xattr(fd, key);
}
