/* What portable*.c share with the files of one system, which are posix*.c or freebsd*.c. */
#ifndef CORE_OS_PORTABLE_H
#define CORE_OS_PORTABLE_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

static inline int fail_with(int error)
{
	errno = error;
	return -1;
}

static inline int close_and_fail(int fd, int error)
{
	close(fd);
	return fail_with(error);
}

/* Whether two folders with one st_dev are on different mounts. */
bool is_second_mount(int folder, int fd);
/* The mount's own running totals of finished writes. */
int count_writes(const char *path, uint64_t *sync_writes, uint64_t *async_writes);

#endif
