#include "core/os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Older kernel headers lack these. */
#define FUSE_TYPE 0x65735546
#define EXFAT_TYPE 0x2011bab0
#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#endif
#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif
#define HUGE_PAGE ((size_t)2 << 20)
/* Set aside for local use, in the kernel's list of devices. */
#define UNUSED_MAJOR 60

const int os_no_atime = O_NOATIME, os_name_only = O_PATH;

/*
 * A fio that was built against an old C library exports stubs of statx() and syncfs() that only
 * fail, and they would take the place of the library's.
 */
static int call_statx(int fd, const char *path, int flags, unsigned mask, struct statx *status)
{
	return (int)syscall(SYS_statx, fd, path, flags, mask, status);
}

int os_identity(int fd, struct inode_identity *identity)
{
	struct statx status;
	struct statfs volume;
	long generation = 0;

	if (call_statx(fd, "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &status) ||
	    fstatfs(fd, &volume))
		return -1;
	*identity = (struct inode_identity){ .inode = status.stx_ino };
	if (volume.f_type == MSDOS_SUPER_MAGIC || volume.f_type == EXFAT_TYPE)
		identity->inodes = INODES_CHANGE;
	else if (volume.f_type == FUSE_TYPE)
		identity->inodes = INODES_UNKNOWN;
	if (status.stx_mask & STATX_BTIME) {
		identity->birth_seconds = status.stx_btime.tv_sec;
		identity->birth_ns = status.stx_btime.tv_nsec;
	} else if (!ioctl(fd, FS_IOC_GETVERSION, &generation)) {
		memcpy(&identity->generation, &generation, sizeof(identity->generation));
	}
	return 0;
}

int os_open_folder(int parent, const char *name)
{
	/* st_dev cannot tell a bind mount of the same filesystem; RESOLVE_NO_XDEV can. */
	struct open_how how = { .flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC,
				.resolve = RESOLVE_NO_XDEV | RESOLVE_NO_SYMLINKS };

	return (int)syscall(SYS_openat2, parent, name, &how, sizeof(how));
}

int os_list_some(int fd, os_name_fn *take, void *context)
{
	_Alignas(struct dirent64) char records[32768];
	ssize_t size = getdents64(fd, records, sizeof(records));

	for (ssize_t at = 0; at < size;) {
		const char *record = records + at;
		const struct dirent64 *item = (const struct dirent64 *)record;

		if (take(context, record + offsetof(struct dirent64, d_name), item->d_ino,
			 item->d_type))
			return -1;
		at += item->d_reclen;
	}
	return size < 0 ? -1 : size > 0;
}

bool os_inode_order_helps(int fd)
{
	struct statfs status;

	return fstatfs(fd, &status) ||
	       (status.f_type != TMPFS_MAGIC && status.f_type != NFS_SUPER_MAGIC);
}

int os_is_mount_point(const char *path)
{
	struct statx status;

	if (call_statx(AT_FDCWD, path, 0, 0, &status))
		return -1;
	return (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

int os_sync_filesystem(int fd)
{
	return (int)syscall(SYS_syncfs, fd);
}

bool os_writes_elsewhere(int fd)
{
	struct statfs status;

	return fstatfs(fd, &status) || status.f_type == FUSE_TYPE;
}

struct side_note os_sync_doubt(int fd)
{
	if (!os_writes_elsewhere(fd))
		return (struct side_note){ 0 };
	return (struct side_note){
		"fuse_server",
		"syncfs does not reach a FUSE server, so all of this machine's filesystems were "
		"synced; what the server still holds, or has sent elsewhere, was not"
	};
}

const bool os_unmount_is_final = false;

int os_unmount(const char *path)
{
	/* <sys/mount.h> and <linux/fs.h> clash in some C libraries. */
	return (int)syscall(SYS_umount2, path, 0);
}

static int watch_for(const char *path, uint32_t event)
{
	int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);

	if (watch < 0 || inotify_add_watch(watch, path, event) >= 0)
		return watch;
	close(watch);
	return -1;
}

int os_watch_writes(int fd, const char *path)
{
	(void)fd;
	return watch_for(path, IN_MODIFY);
}

int os_clear_watch(int watch)
{
	struct inotify_event events[8];

	return read(watch, events, sizeof(events)) < 0 && errno != EAGAIN ? -1 : 0;
}

int os_watch_filesystem(const char *path)
{
	return watch_for(path, IN_UNMOUNT);
}

/* IN_UNMOUNT comes when the filesystem shuts down, whichever namespace had the last mount. */
bool os_filesystem_is_gone(int watch)
{
	struct inotify_event event;

	return read(watch, &event, sizeof(event)) == sizeof(event) && (event.mask & IN_UNMOUNT);
}

bool os_is_virtual_device(dev_t device)
{
	return !major(device);
}

dev_t os_unused_device(unsigned minor)
{
	return makedev(UNUSED_MAJOR, minor);
}

const char *os_device_text(dev_t device, char text[DEVICE_TEXT_SIZE])
{
	snprintf(text, DEVICE_TEXT_SIZE, "%u:%u", major(device), minor(device));
	return text;
}

int os_scatter_subfolders(int fd)
{
	int flags;

	if (ioctl(fd, FS_IOC_GETFLAGS, &flags))
		return -1;
	flags |= FS_TOPDIR_FL;
	return ioctl(fd, FS_IOC_SETFLAGS, &flags);
}

/* Symlinks and nodes cannot be opened, and their whole path may be too long to name. */
static void name_through_proc(char path[PATH_MAX], int fd, const char *name)
{
	snprintf(path, PATH_MAX, "/proc/self/fd/%d/%s", fd, name ? name : "");
}

int os_read_xattrs(int fd, const char *name, struct buffer *xattrs)
{
	char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX], path[PATH_MAX];
	ssize_t size;

	name_through_proc(path, fd, name);
	size = name ? llistxattr(path, names, sizeof(names)) : flistxattr(fd, names, sizeof(names));
	if (size < 0)
		return errno == ENOTSUP ? 0 : -1;
	for (char *key = names; key < names + size; key += strlen(key) + 1) {
		ssize_t length = name ? lgetxattr(path, key, value, sizeof(value))
				      : fgetxattr(fd, key, value, sizeof(value));

		if (length < 0 || xattrs_add(xattrs, key, value, (size_t)length))
			return -1;
	}
	return 0;
}

int os_write_xattrs(int fd, const char *name, const char *xattrs, size_t size)
{
	char path[PATH_MAX];

	name_through_proc(path, fd, name);
	for (struct xattr xattr = { 0 }; xattrs_next(xattrs, size, &xattr);)
		if (name ? lsetxattr(path, xattr.key, xattr.value, xattr.size, 0)
			 : fsetxattr(fd, xattr.key, xattr.value, xattr.size, 0))
			return -1;
	return 0;
}

int os_nameless_file(const char *folder)
{
	if (!folder)
		return memfd_create("fiotree", MFD_CLOEXEC);
	return open(folder, O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0644);
}

/* A huge page maps in one step, but only at an address that is aligned as it is. */
static char *map_aligned(int fd, off_t offset, size_t size, int flags)
{
	const size_t mapped = roundup(size, (size_t)sysconf(_SC_PAGESIZE));
	char *room = mmap(NULL, mapped + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	const size_t skipped = -(uintptr_t)room % HUGE_PAGE;
	char *map;

	if (room == MAP_FAILED)
		return room;
	map = mmap(room + skipped, size, PROT_READ, MAP_SHARED | MAP_FIXED | flags, fd, offset);
	if (map == MAP_FAILED || (skipped && munmap(room, skipped)) ||
	    munmap(map + mapped, HUGE_PAGE - skipped)) {
		munmap(room, mapped + HUGE_PAGE);
		return MAP_FAILED;
	}
	return map;
}

void *os_map_present(int fd, off_t offset, size_t size)
{
	return map_aligned(fd, offset, size, MAP_POPULATE);
}

/* The first advice reads evicted pages back as huge ones; the second joins those of tmpfs. */
void os_prefer_huge_pages(int fd, off_t offset, size_t size)
{
	char *map = map_aligned(fd, offset, size, 0);

	if (map == MAP_FAILED)
		return;
	if (!madvise(map, size, MADV_HUGEPAGE) && !madvise(map, size, MADV_POPULATE_READ))
		madvise(map, size, MADV_COLLAPSE);
	munmap(map, size);
}
