#include "plugins/matrix/run/machine.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/files.h"

/* The value of the first line such as `KEY : value` or `KEY="value"`, or NULL. */
static const char *field_of(const char *path, const char *key)
{
	struct words lines = words_split(file_peek(path), "\n");

	for (size_t i = 0; i < lines.count; i++) {
		const char *value = lines.item[i] + strlen(key);

		if (!starts_with(lines.item[i], key))
			continue;
		value += strspn(value, " \t:=\"");
		return pool_printf("%.*s", (int)strcspn(value, "\""), value);
	}
	return NULL;
}

struct json_object *machine_describe(void)
{
	struct json_object *machine = json_object_new_object();
	struct utsname system;
	const bool is_named = !uname(&system);

	json_put_text(machine, "hostname", is_named ? system.nodename : NULL);
	json_put_text(machine, "kernel", is_named ? system.release : NULL);
	json_put_text(machine, "kernel_build", is_named ? system.version : NULL);
	json_put_text(machine, "os", field_of("/etc/os-release", "PRETTY_NAME"));
	json_put_text(machine, "cpu", field_of("/proc/cpuinfo", "model name"));
	json_put_number(machine, "cpus", (uint64_t)sysconf(_SC_NPROCESSORS_ONLN));
	json_put_number(machine, "memory_bytes",
			(uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE));
	return machine;
}
