#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "core/os/metadata.h"

/* Older headers lack it. New calls have consecutive numbers on every architecture. */
#ifndef SYS_fchmodat2
#define SYS_fchmodat2 (SYS_openat2 + 15)
#endif

static int open_here(int parent, const char *name, int flags)
{
	struct open_how how = { .flags = (unsigned)flags | O_NOFOLLOW | O_CLOEXEC,
				.resolve = RESOLVE_NO_XDEV | RESOLVE_NO_SYMLINKS };

	return (int)syscall(SYS_openat2, parent, name, &how, sizeof(how));
}

int os_open_entry(int parent, const char *name, int flags)
{
	return open_here(parent, name, flags | O_NONBLOCK | O_NOCTTY);
}

int os_open_handle(int parent, const char *name)
{
	return open_here(parent, name, O_PATH);
}

int os_stat_entry(int parent, const char *name, struct stat *status)
{
	int fd = os_open_handle(parent, name), result;

	if (fd < 0)
		return -1;
	result = fstat(fd, status);
	return close(fd) ? -1 : result;
}

int os_chmod_entry(int parent, const char *name, mode_t mode, bool trusted)
{
	static atomic_bool kernel_is_old;

	if (!kernel_is_old) {
		if (!syscall(SYS_fchmodat2, parent, name, mode, AT_SYMLINK_NOFOLLOW))
			return 0;
		if (errno != ENOSYS)
			return -1;
		kernel_is_old = true;
	}
	return fchmodat(parent, name, mode, trusted ? 0 : AT_SYMLINK_NOFOLLOW);
}

int os_set_xattr(int fd, const char *key, const void *value, size_t size)
{
	return fsetxattr(fd, key, value, size, 0);
}

int os_get_xattr(int fd, const char *key, void *value, size_t size)
{
	return (int)fgetxattr(fd, key, value, size);
}

int os_start_writeback(int fd)
{
	return sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

int os_await_writeback(int fd)
{
	return sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE);
}
