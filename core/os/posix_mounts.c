/* The mounts of os.h. POSIX has no calls for them, so only FreeBSD gets more than `umount`. */
#include <errno.h>

#include "core/os/os.h"

#ifdef __FreeBSD__
#include <string.h>
#include <sys/param.h>

#include <sys/mount.h>
#include <sys/uio.h>

const bool os_unmount_is_final = true;

static struct iovec text(const char *value)
{
	return (struct iovec){ (char *)value, value ? strlen(value) + 1 : 0 };
}

/* Soft updates still write after sync(). Making the mount read-only waits for all of that. */
int os_flush_for_unmount(const char *path)
{
	struct statfs mount;

	if (statfs(path, &mount))
		return -1;
	if (strcmp(mount.f_fstypename, "ufs") != 0 || mount.f_flags & MNT_RDONLY)
		return 0;
	struct iovec options[] = { text("fstype"), text(mount.f_fstypename),
				   text("fspath"), text(mount.f_mntonname),
				   text("from"),   text(mount.f_mntfromname),
				   text("update"), text(NULL),
				   text("ro"),	   text(NULL) };

	return nmount(options, sizeof(options) / sizeof(*options), 0);
}

int os_unmount(const char *path)
{
	return unmount(path, 0);
}

int os_count_writes(const char *path, uint64_t *sync_writes, uint64_t *async_writes)
{
	struct statfs mount;

	if (statfs(path, &mount))
		return -1;
	*sync_writes = mount.f_syncwrites;
	*async_writes = mount.f_asyncwrites;
	/* The counts of ZFS, tmpfs and others that bypass the buffer cache stay 0. */
	errno = ENOTSUP;
	return mount.f_syncwrites || mount.f_asyncwrites || mount.f_syncreads ? 0 : -1;
}
#else
#include <spawn.h>
#include <sys/wait.h>

const bool os_unmount_is_final = false;

int os_flush_for_unmount(const char *path)
{
	(void)path;
	return 0;
}

int os_unmount(const char *path)
{
	char *const argv[] = { "umount", "--", (char *)path, NULL };
	pid_t child;
	int status;

	errno = posix_spawnp(&child, argv[0], NULL, NULL, argv, environ);
	if (errno || waitpid(child, &status, 0) < 0)
		return -1;
	errno = status ? EBUSY : 0;
	return status ? -1 : 0;
}

int os_count_writes(const char *path, uint64_t *sync_writes, uint64_t *async_writes)
{
	(void)path;
	*sync_writes = *async_writes = 0;
	errno = ENOTSUP;
	return -1;
}
#endif
