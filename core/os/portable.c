/* The part of os.h and metadata.h that FreeBSD shares with the POSIX build. */
#include "core/os/portable.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "core/os/metadata.h"
#include "core/os/os.h"

#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

const int os_no_atime = 0, os_name_only = O_RDONLY;

/* 1 if the two are on different mounts, or else 0, or -1. */
static int is_other_mount(int folder, int fd)
{
	struct stat outer, inner;

	if (fstat(folder, &outer) || fstat(fd, &inner))
		return -1;
	return outer.st_dev != inner.st_dev ||
	       (S_ISDIR(inner.st_mode) && is_second_mount(folder, fd));
}

int os_open_entry(int parent, const char *name, int flags)
{
	int fd = openat(parent, name, flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	int other = fd < 0 ? 0 : is_other_mount(parent, fd);

	/* That is FreeBSD's error for a symlink. */
	if (fd < 0 && errno == EMLINK)
		return fail_with(ELOOP);
	return other ? close_and_fail(fd, other < 0 ? errno : EXDEV) : fd;
}

int os_open_folder(int parent, const char *name)
{
	return os_open_entry(parent, name, FOLDER_FLAGS);
}

int os_stat_entry(int parent, const char *name, struct stat *status)
{
	struct stat outer;

	if (fstat(parent, &outer) || fstatat(parent, name, status, AT_SYMLINK_NOFOLLOW))
		return -1;
	return status->st_dev == outer.st_dev ? 0 : fail_with(EXDEV);
}

int os_chmod_entry(int parent, const char *name, mode_t mode, bool trusted)
{
	return fchmodat(parent, name, mode, trusted ? 0 : AT_SYMLINK_NOFOLLOW);
}

bool os_inode_order_helps(UNUSED int fd)
{
	return true;
}

int os_is_mount_point(const char *path)
{
	int fd = open(path, FOLDER_FLAGS), parent, result;
	struct stat inner, outer;

	if (fd < 0)
		return -1;
	parent = openat(fd, "..", FOLDER_FLAGS);
	if (parent < 0)
		return close_and_fail(fd, errno);
	result = fstat(fd, &inner) || fstat(parent, &outer) ? -1 : is_other_mount(parent, fd);
	close(parent);
	close(fd);
	/* "/" is its own parent. */
	return result ? result : inner.st_ino == outer.st_ino;
}

int os_sync_filesystem(UNUSED int fd)
{
	sync();
	return 0;
}

struct side_note os_sync_doubt(UNUSED int fd)
{
	return (struct side_note){
		"sync_may_return_early",
		"this build syncs all of the machine's filesystems, which may return before the "
		"writes are done and leaves soft updates unfinished; only an unmount settles"
	};
}

int os_watch_filesystem(UNUSED const char *path)
{
	return fail_with(ENOTSUP);
}

bool os_filesystem_is_gone(UNUSED int watch)
{
	return false;
}

bool os_is_virtual_device(UNUSED dev_t device)
{
	return false;
}

/* The traditional layout, with the major number that Linux sets aside for local use. */
dev_t os_unused_device(unsigned minor)
{
	return (dev_t)(60 << 8 | minor);
}

const char *os_device_text(dev_t device, char text[DEVICE_TEXT_SIZE])
{
	snprintf(text, DEVICE_TEXT_SIZE, "%#jx", (uintmax_t)device);
	return text;
}

int os_scatter_subfolders(UNUSED int fd)
{
	return fail_with(ENOTSUP);
}

/* These two only hint: the fsync that follows does the work. */
int os_start_writeback(UNUSED int fd)
{
	return 0;
}

int os_await_writeback(UNUSED int fd)
{
	return 0;
}

int os_nameless_file(const char *folder)
{
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "%s/fiotree.%ld.%" PRIu64, folder ? folder : "",
		 (long)getpid(), now_ns());
	fd = folder ? open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)
		    : shm_open(path, O_RDWR | O_CREAT | O_EXCL, 0600);
	if (fd >= 0 && (folder ? unlink(path) : shm_unlink(path)))
		return close_and_fail(fd, errno);
	return fd;
}

void *os_map_present(int fd, off_t offset, size_t size)
{
	const size_t page = (size_t)sysconf(_SC_PAGESIZE);
	void *map = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, offset);

	for (size_t at = 0; map != MAP_FAILED && at < size; at += page)
		(void)((const volatile char *)map)[at];
	return map;
}

void os_prefer_huge_pages(UNUSED int fd, UNUSED off_t offset, UNUSED size_t size)
{
}

const bool os_signals_threads = false;

int os_signal_first_thread(pid_t process, int number)
{
	return kill(process, number);
}
