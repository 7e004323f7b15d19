#include "plugins/matrix/process/family.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"

/* In /proc/PID/stat, counted from the field after the name. */
#define CHILDRENS_USER_TIME_FIELD 13

static void add_children(struct family *family, pid_t parent)
{
	const char *tasks = pool_printf("/proc/%d/task", parent);
	const struct words threads = folder_list(tasks, "*");

	for (size_t i = 0; i < threads.count; i++) {
		const struct words children = words_split(
			file_peek(pool_printf("%s/%s/children", tasks, threads.item[i])), " ");

		for (size_t k = 0; k < children.count; k++) {
			family->member = pool_grow(family->member, family->count, sizeof(pid_t));
			family->member[family->count++] = (pid_t)strtol(children.item[k], NULL, 10);
		}
	}
}

struct family family_of(pid_t ancestor)
{
	struct family family = { 0 };

	add_children(&family, ancestor);
	for (size_t i = 0; i < family.count; i++)
		add_children(&family, family.member[i]);
	return family;
}

static uint64_t cpu_ns_of(pid_t process)
{
	const char *after_name = strrchr(file_peek(pool_printf("/proc/%d/stat", process)), ')');
	const struct words fields = words_split(after_name ? after_name + 1 : "", " ");
	struct timespec own;
	clockid_t clock;
	uint64_t ticks;

	if (fields.count <= CHILDRENS_USER_TIME_FIELD + 1 || clock_getcpuclockid(process, &clock) ||
	    clock_gettime(clock, &own))
		return 0;
	ticks = strtoull(fields.item[CHILDRENS_USER_TIME_FIELD], NULL, 10) +
		strtoull(fields.item[CHILDRENS_USER_TIME_FIELD + 1], NULL, 10);
	return (uint64_t)own.tv_sec * 1000000000 + (uint64_t)own.tv_nsec +
	       ticks * (1000000000 / (uint64_t)sysconf(_SC_CLK_TCK));
}

uint64_t family_cpu_ns(const struct family *family)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < family->count; i++)
		sum += cpu_ns_of(family->member[i]);
	return sum;
}

bool process_has_open(pid_t process, const char *path)
{
	const char *folder = pool_printf("/proc/%d/fd", process);
	const struct words numbers = folder_list(folder, "*");
	const size_t length = strlen(path);
	char *target = pool_alloc(length + 1);

	for (size_t i = 0; i < numbers.count; i++)
		if (readlink(path_from(folder, numbers.item[i]), target, length + 1) ==
			    (ssize_t)length &&
		    !memcmp(target, path, length))
			return true;
	return false;
}
