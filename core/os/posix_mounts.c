/* The mounts of os.h. POSIX has no calls for them, only the program `umount`. */
#include <spawn.h>
#include <sys/wait.h>

#include "core/os/os.h"
#include "core/os/portable.h"

const bool os_unmount_is_final = false;

bool os_writes_elsewhere(UNUSED int fd)
{
	return true;
}

int os_unmount(const char *path)
{
	char *const argv[] = { "umount", "--", (char *)path, NULL };
	pid_t child;
	int status;

	errno = posix_spawnp(&child, argv[0], NULL, NULL, argv, environ);
	if (errno || waitpid(child, &status, 0) < 0)
		return -1;
	return status ? fail_with(EBUSY) : 0;
}

int count_writes(UNUSED const char *path, uint64_t *sync_writes, uint64_t *async_writes)
{
	*sync_writes = *async_writes = 0;
	return fail_with(ENOTSUP);
}
