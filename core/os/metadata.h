/* The calls on single entries that POSIX lacks. Failures are -1 with errno. */
#ifndef CORE_OS_METADATA_H
#define CORE_OS_METADATA_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* Opens an existing name. A symlink is ELOOP and a mount point EXDEV; a fifo does not block. */
int os_open_entry(int parent, const char *name, int flags);
/* Opens an entry of any type, with no effect on a device or a fifo. */
int os_open_handle(int parent, const char *name);
/* As lstat(), but a mount point is EXDEV. */
int os_stat_entry(int parent, const char *name, struct stat *status);
/*
 * One system call that does not follow a symlink. Before Linux 6.6 there is no such call; the C
 * library's four stand in for it unless `trusted` says that no other user can plant a symlink.
 */
int os_chmod_entry(int parent, const char *name, mode_t mode, bool trusted);

/* The error for an extended attribute that is not there. */
#ifdef ENOATTR
#define OS_NO_XATTR ENOATTR
#else
#define OS_NO_XATTR ENODATA
#endif

int os_set_xattr(int fd, const char *key, const void *value, size_t size);
int os_get_xattr(int fd, const char *key, void *value, size_t size);

/* Start writing a file's data to the device, and wait for that; neither flushes its cache. */
int os_start_writeback(int fd);
int os_await_writeback(int fd);

#endif
