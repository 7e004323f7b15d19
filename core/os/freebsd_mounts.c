/* The mounts of os.h on FreeBSD, whose sync() only starts writes. */
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>

#include <sys/mount.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/words.h"
#include "core/os/os.h"
#include "core/os/portable.h"

/* The kernel takes up what soft updates have put off twice a second. */
#define SOFT_UPDATES_PAUSE_MS 600
#define PLAIN_PAUSE_MS 100
/* What it takes up in one quiet round is only written in the next. */
#define QUIET_ROUNDS 2
/* A filesystem that other programs write to is never quiet. */
#define MOST_ROUNDS 30

const bool os_unmount_is_final = true;

bool os_writes_elsewhere(int fd)
{
	struct statfs mount;

	return fstatfs(fd, &mount) || starts_with(mount.f_fstypename, "fusefs") ||
	       is_one_of(mount.f_fstypename, "nullfs unionfs");
}

/* Only the buffer cache counts. The totals of ZFS, tmpfs and NFS stay 0. */
static bool has_counts(const struct statfs *mount)
{
	return mount->f_syncwrites || mount->f_asyncwrites || mount->f_syncreads;
}

int count_writes(const char *path, uint64_t *sync_writes, uint64_t *async_writes)
{
	struct statfs mount;

	if (statfs(path, &mount))
		return -1;
	*sync_writes = mount.f_syncwrites;
	*async_writes = mount.f_asyncwrites;
	return has_counts(&mount) ? 0 : fail_with(ENOTSUP);
}

static bool is_counted_and_writable(const struct statfs *mount)
{
	return has_counts(mount) && !(mount->f_flags & MNT_RDONLY);
}

static int sync_and_pause(const struct statfs *mount)
{
	const long ms = mount->f_flags & MNT_SOFTDEP ? SOFT_UPDATES_PAUSE_MS : PLAIN_PAUSE_MS;
	struct timespec left = { .tv_nsec = ms * 1000000 };

	sync();
	while (nanosleep(&left, &left))
		if (errno != EINTR)
			return -1;
	return 0;
}

/* No call waits for these writes without also taking the filesystem from its other users. */
int os_await_quiet(int fd)
{
	struct statfs mount;

	if (fstatfs(fd, &mount))
		return -1;
	if (!is_counted_and_writable(&mount))
		return 0;
	for (unsigned round = 0, quiet = 0; quiet < QUIET_ROUNDS && round < MOST_ROUNDS; round++) {
		const uint64_t before = mount.f_syncwrites + mount.f_asyncwrites;

		if (sync_and_pause(&mount) || fstatfs(fd, &mount))
			return -1;
		quiet = mount.f_syncwrites + mount.f_asyncwrites == before ? quiet + 1 : 0;
	}
	return 0;
}

static struct iovec text(const char *value)
{
	return (struct iovec){ (char *)value, value ? strlen(value) + 1 : 0 };
}

/* An update drops every flag that it does not name again. */
static int update(const struct statfs *mount, const char *access, uint64_t flags)
{
	struct iovec options[] = { text("fstype"), text(mount->f_fstypename),
				   text("fspath"), text(mount->f_mntonname),
				   text("from"),   text(mount->f_mntfromname),
				   text("update"), text(NULL),
				   text(access),   text(NULL) };

	return nmount(options, COUNT_OF(options), (int)(flags & MNT_UPDATEMASK & INT_MAX));
}

/*
 * UFS writes a device node's changed inode only when its vnode goes, and loses the change if the
 * mount is read-only by then. An unmount drops the vnodes, and an open folder makes it stop there.
 */
static int drop_vnodes(const char *path)
{
	const int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return -1;
	return unmount(path, 0) && errno != EBUSY ? close_and_fail(fd, errno) : close(fd);
}

/* Making the mount read-only waits for every write, those of soft updates too. */
int os_flush_for_unmount(const char *path, struct flushed_mount *flushed)
{
	struct statfs mount;

	if (statfs(path, &mount))
		return -1;
	/* The root cannot be unmounted, and must not become read-only in the attempt. */
	if (!is_counted_and_writable(&mount) || mount.f_flags & MNT_ROOTFS)
		return 0;
	if (drop_vnodes(path) || update(&mount, "ro", mount.f_flags))
		return -1;
	*flushed = (struct flushed_mount){ .is_changed = true, .flags = mount.f_flags };
	return 0;
}

int os_restore_mount(const char *path, const struct flushed_mount *flushed)
{
	struct statfs mount;

	if (!flushed->is_changed)
		return 0;
	return statfs(path, &mount) ? -1 : update(&mount, "rw", flushed->flags);
}

int os_unmount(const char *path)
{
	return unmount(path, 0);
}
