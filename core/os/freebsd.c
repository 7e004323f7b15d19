/* The files of os.h and metadata.h on FreeBSD. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include <sys/extattr.h>
#include <sys/mount.h>

#include "base/words.h"
#include "core/os/metadata.h"
#include "core/os/os.h"
#include "core/os/portable.h"

/* Archives name an attribute as Linux does. FreeBSD takes the namespace apart from the name. */
#define USER_PREFIX "user."

/* Not the birth time, which follows an earlier mtime. Only root sees the generation. */
int os_identity(int fd, struct inode_identity *identity)
{
	struct statfs mount;
	struct stat status;

	if (fstat(fd, &status) || fstatfs(fd, &mount))
		return -1;
	*identity = (struct inode_identity){ .inode = status.st_ino,
					     .generation = (uint32_t)status.st_gen };
	if (!strcmp(mount.f_fstypename, "msdosfs"))
		identity->inodes = INODES_CHANGE;
	else if (starts_with(mount.f_fstypename, "fusefs"))
		identity->inodes = INODES_UNKNOWN;
	return 0;
}

/* Every mount has an st_dev of its own, even one of nullfs. */
bool is_second_mount(UNUSED int folder, UNUSED int fd)
{
	return false;
}

int os_open_handle(int parent, const char *name)
{
	return os_open_entry(parent, name, O_PATH);
}

int os_list_some(int fd, os_name_fn *take, void *context)
{
	_Alignas(struct dirent) char records[32768];
	const ssize_t size = getdents(fd, records, sizeof(records));

	for (ssize_t at = 0; at < size;) {
		const struct dirent *item = (const struct dirent *)(records + at);

		if (item->d_fileno && take(context, item->d_name, item->d_fileno, item->d_type))
			return -1;
		at += item->d_reclen;
	}
	return size < 0 ? -1 : size > 0;
}

int os_set_xattr(int fd, const char *key, const void *value, size_t size)
{
	if (!starts_with(key, USER_PREFIX))
		return fail_with(ENOTSUP);
	key += strlen(USER_PREFIX);
	return extattr_set_fd(fd, EXTATTR_NAMESPACE_USER, key, value, size) < 0 ? -1 : 0;
}

int os_get_xattr(int fd, const char *key, void *value, size_t size)
{
	if (!starts_with(key, USER_PREFIX))
		return fail_with(ENOTSUP);
	return (int)extattr_get_fd(fd, EXTATTR_NAMESPACE_USER, key + strlen(USER_PREFIX), value,
				   size);
}

static int read_xattr(int fd, const char *key, struct buffer *xattrs)
{
	struct buffer value = { 0 };
	int size = os_get_xattr(fd, key, NULL, 0);

	if (size > 0)
		size = buffer_resize(&value, (size_t)size)
			       ? -1
			       : os_get_xattr(fd, key, value.bytes, value.size);
	if (size >= 0)
		size = xattrs_add(xattrs, key, value.bytes, (size_t)size);
	buffer_free(&value);
	return size;
}

/* Each name in the list follows a byte with its length. A list that is too long is cut short. */
static int read_xattrs(int fd, struct buffer *xattrs)
{
	char names[65536], key[sizeof(USER_PREFIX) + UCHAR_MAX];
	const ssize_t size = extattr_list_fd(fd, EXTATTR_NAMESPACE_USER, names, sizeof(names));

	if (size < 0)
		return errno == ENOTSUP ? 0 : -1;
	if (size == sizeof(names))
		return fail_with(E2BIG);
	for (ssize_t at = 0; at < size;) {
		const int length = (unsigned char)names[at++];

		snprintf(key, sizeof(key), USER_PREFIX "%.*s", length, names + at);
		if (read_xattr(fd, key, xattrs))
			return -1;
		at += length;
	}
	return 0;
}

static int write_xattrs(int fd, const char *xattrs, size_t size)
{
	for (struct xattr xattr = { 0 }; xattrs_next(xattrs, size, &xattr);)
		if (os_set_xattr(fd, xattr.key, xattr.value, xattr.size))
			return -1;
	return 0;
}

static int close_after(int fd, int result)
{
	return result ? close_and_fail(fd, errno) : close(fd);
}

int os_read_xattrs(int fd, const char *name, struct buffer *xattrs)
{
	if (!name)
		return read_xattrs(fd, xattrs);
	fd = os_open_handle(fd, name);
	return fd < 0 ? -1 : close_after(fd, read_xattrs(fd, xattrs));
}

int os_write_xattrs(int fd, const char *name, const char *xattrs, size_t size)
{
	if (!name)
		return write_xattrs(fd, xattrs, size);
	fd = os_open_handle(fd, name);
	return fd < 0 ? -1 : close_after(fd, write_xattrs(fd, xattrs, size));
}
