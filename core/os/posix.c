/* The files of os.h and metadata.h, with POSIX calls alone. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>

#include "core/os/metadata.h"
#include "core/os/os.h"
#include "core/os/portable.h"

int os_identity(int fd, struct inode_identity *identity)
{
	struct stat status;

	if (fstat(fd, &status))
		return -1;
	*identity = (struct inode_identity){ .inode = status.st_ino };
	return 0;
}

/* Renaming "." always fails, and its error tells. */
bool is_second_mount(int folder, int fd)
{
	return renameat(fd, ".", folder, ".") && errno == EXDEV;
}

/* POSIX cannot open a symlink, nor a device without effect. */
int os_open_handle(UNUSED int parent, UNUSED const char *name)
{
	return fail_with(ENOTSUP);
}

/* Lists all the rest. The copy shares the offset, so the next call finds the end. */
int os_list_some(int fd, os_name_fn *take, void *context)
{
	int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0), listed = 0, error;
	DIR *folder = copy < 0 ? NULL : fdopendir(copy);
	const struct dirent *item;

	if (!folder)
		return copy < 0 ? -1 : close_and_fail(copy, errno);
	while (listed >= 0 && (errno = 0, item = readdir(folder)))
		listed = take(context, item->d_name, item->d_ino, DT_UNKNOWN) ? -1 : 1;
	error = errno;
	if (closedir(folder))
		return -1;
	return error ? fail_with(error) : listed;
}

int os_watch_writes(UNUSED int fd, UNUSED const char *path)
{
	return fail_with(ENOTSUP);
}

int os_clear_watch(UNUSED int watch)
{
	return 0;
}

int os_read_xattrs(UNUSED int fd, UNUSED const char *name, UNUSED struct buffer *xattrs)
{
	return 0;
}

int os_write_xattrs(UNUSED int fd, UNUSED const char *name, UNUSED const char *xattrs,
		    UNUSED size_t size)
{
	return fail_with(ENOTSUP);
}

int os_set_xattr(UNUSED int fd, UNUSED const char *key, UNUSED const void *value,
		 UNUSED size_t size)
{
	return fail_with(ENOTSUP);
}

int os_get_xattr(UNUSED int fd, UNUSED const char *key, UNUSED void *value, UNUSED size_t size)
{
	return fail_with(ENOTSUP);
}
