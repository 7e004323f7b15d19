/* For every system but FreeBSD: nothing is to be done between a sync and what follows it. */
#include "core/os/os.h"

int os_await_quiet(int fd)
{
	(void)fd;
	return 0;
}

int os_flush_for_unmount(const char *path, struct flushed_mount *flushed)
{
	(void)path, (void)flushed;
	return 0;
}

int os_restore_mount(const char *path, const struct flushed_mount *flushed)
{
	(void)path, (void)flushed;
	return 0;
}
