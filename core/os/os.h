/*
 * Every call that POSIX lacks, with metadata.h. The Makefile builds the files that are named after
 * its OS, and away from Linux also portable*.c. Failures are -1 with errno.
 */
#ifndef CORE_OS_OS_H
#define CORE_OS_OS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "base/note.h"

/* The BSDs declare it in no header. */
extern char **environ; /* NOLINT(readability-redundant-declaration) */

/* Flags for open(): leave the access time as it is, where the owner asks; and only hold the name.
 */
extern const int os_no_atime, os_name_only;

/* What tells a folder from a later one with the same name and inode number. 0 is unknown. */
struct inode_identity {
	uint64_t inode;
	int64_t birth_seconds;
	uint32_t birth_ns;
	uint32_t generation;
	enum {
		INODES_LAST,
		INODES_CHANGE, /* at each mount, or sooner */
		INODES_UNKNOWN
	} inodes;
};

int os_identity(int fd, struct inode_identity *identity);
/* Opens one folder for reading; a symlink is ELOOP or ENOTDIR, a mount point EXDEV. */
int os_open_folder(int parent, const char *name);

typedef int os_name_fn(void *context, const char *name, uint64_t inode, unsigned char type);
/* Passes on what one system call lists, "." and ".." too. 1 if it listed any, 0 at the end. */
int os_list_some(int fd, os_name_fn *take, void *context);
/* Whether visiting a large folder in inode order saves seeks here. */
bool os_inode_order_helps(int fd);

int os_is_mount_point(const char *path);
int os_sync_filesystem(int fd);
/* Empty if that gets the data to the storage. Otherwise, what even a sync() of all may miss. */
struct side_note os_sync_doubt(int fd);
/* Whether the filesystem may hand its writes on, as to a FUSE server. True if that is unknown. */
bool os_writes_elsewhere(int fd);
/* For use off the clock: waits for the writes that os_sync_filesystem() has left for later. */
int os_await_quiet(int fd);

struct flushed_mount {
	bool is_changed;
	uint64_t flags; /* as they were */
};

/* Does the writing that an unmount would do, while the filesystem's counts can still be read. */
int os_flush_for_unmount(const char *path, struct flushed_mount *flushed);
/* That may have made the mount read-only. This undoes it, for when the unmount fails. */
int os_restore_mount(const char *path, const struct flushed_mount *flushed);
int os_unmount(const char *path);
/* True where no other mount can keep a filesystem up after its unmount. */
extern const bool os_unmount_is_final;
/* A descriptor that does not keep the filesystem busy, and tells when its last mount is gone. */
int os_watch_filesystem(const char *path);
bool os_filesystem_is_gone(int watch);
/* A device number that leads to no driver. */
dev_t os_unused_device(unsigned minor);
/* Whether an st_dev is known to be no block device, as that of tmpfs, btrfs or FUSE is. */
bool os_is_virtual_device(dev_t device);
#define DEVICE_TEXT_SIZE 24
/* Returns `text`. */
const char *os_device_text(dev_t device, char text[DEVICE_TEXT_SIZE]);
/* Makes the allocator spread this folder's subfolders over the disk. */
int os_scatter_subfolders(int fd);

/* With a NULL name these act on `fd` itself. The format is that of `struct entry`. */
int os_read_xattrs(int fd, const char *name, struct buffer *xattrs);
int os_write_xattrs(int fd, const char *name, const char *xattrs, size_t size);
int xattrs_add(struct buffer *xattrs, const char *name, const void *value, size_t size);

struct xattr {
	const char *key, *value;
	uint32_t size;
};

/* Steps through that format, from a zeroed `xattr`. False at the end. */
bool xattrs_next(const char *xattrs, size_t size, struct xattr *xattr);
bool os_has_xattr(int fd, const char *key);
/* Sets it, and says whether it is then there. */
bool os_keeps_xattr(int fd, const char *key);

int os_write_all(int fd, const void *bytes, size_t size);
/* A file with no name in `folder`, or in memory if that is NULL. */
int os_nameless_file(const char *folder);
/* Maps part of a file for reading, with its pages present. MAP_FAILED on failure. */
void *os_map_present(int fd, off_t offset, size_t size);
/* Only a hint: caches that part in huge pages, which map many times faster. */
void os_prefer_huge_pages(int fd, off_t offset, size_t size);

int os_die_with_parent(void);
/* Where this is true, the next call reaches no other thread of the process. */
extern const bool os_signals_threads;
int os_signal_first_thread(pid_t process, int number);
/* Descriptors for poll(): readable once the child has ended, or the file was written to. */
int os_watch_child(pid_t child);
int os_watch_writes(int fd, const char *path); /* `fd` is that file, and must stay open */
/* Makes the second kind wait for the next write. */
int os_clear_watch(int watch);
/* Where allowed, lets this thread run as soon as it wakes, however busy the CPUs are. */
void os_prefer_thread(bool is_preferred);
/* Descendants whose parent ends become children of this process. */
int os_adopt_orphans(void);
/* Kills and collects all children of this thread, and those that it adopts meanwhile. Returns how
 * many were still running. */
unsigned os_end_children(void);
/* If this is false, os_thread_cpu() gives the whole process's time. */
extern const bool os_times_threads;
int os_thread_cpu(uint64_t *user_ns, uint64_t *system_ns);

#endif
