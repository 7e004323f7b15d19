/* The living descendants of a process, as /proc lists them. */
#ifndef PLUGINS_MATRIX_PROCESS_FAMILY_H
#define PLUGINS_MATRIX_PROCESS_FAMILY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct family {
	pid_t *member;
	size_t count;
};

/* In the pool. */
struct family family_of(pid_t ancestor);
/* With that of the children whom they have waited for. */
uint64_t family_cpu_ns(const struct family *family);
bool process_has_open(pid_t process, const char *path);

#endif
