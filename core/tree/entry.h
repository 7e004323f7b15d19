/* One file, folder, link or node of a tree. */
#ifndef CORE_TREE_ENTRY_H
#define CORE_TREE_ENTRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

enum entry_type {
	ENTRY_FILE,
	ENTRY_FOLDER,
	ENTRY_SYMLINK,
	ENTRY_HARDLINK, /* a further name of the earlier entry at `target` */
	ENTRY_FIFO,
	ENTRY_NODE, /* a device node or a socket: see `mode` */
	ENTRY_TYPES
};

/*
 * Valid until the next source_next(). Paths are relative to the tree's root, hold no empty, "."
 * or ".." component, and can be longer than PATH_MAX. A folder comes before what it holds, though
 * not always just before. Each path comes once: of an archive's repeated members, the last.
 */
struct entry {
	enum entry_type type;
	const char *path;
	size_t path_length;
	const char *target; /* of a symlink or a hard link */
	uint64_t size;	    /* of a file */
	mode_t mode;	    /* with the S_IFMT bits */
	uid_t uid;
	gid_t gid;
	dev_t device;
	struct timespec mtime;
	struct timespec atime; /* UTIME_OMIT where the source keeps none */
	bool implied;	    /* a parent that the archive leaves out: it has no attributes to keep */
	const char *xattrs; /* records of name, NUL, uint32_t length, value */
	size_t xattrs_size;
};

#endif
