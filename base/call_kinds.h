/* The kinds of system call that the engines time, with their keys in the side file. */
#ifndef BASE_CALL_KINDS_H
#define BASE_CALL_KINDS_H

#define EACH_CALL_KIND(X)           \
	X(MKDIR, "mkdir")           \
	X(CREATE, "create")         \
	X(WRITE, "write")           \
	X(ATTRIBUTES, "attributes") \
	X(CLOSE, "close")           \
	X(UNLINK, "unlink")         \
	X(RMDIR, "rmdir")           \
	X(FSYNC, "fsync")           \
	X(LINK, "link")             \
	X(OPEN, "open")             \
	X(READ, "read")             \
	X(READDIR, "readdir")       \
	X(STAT, "stat")             \
	X(RENAME, "rename")         \
	X(XATTR, "xattr")           \
	X(WRITEBACK, "writeback")

#define CALL_KIND_ENUM(id, name) CALL_##id,
#define CALL_KIND_NAME(id, name) name,

enum call_kind {
	EACH_CALL_KIND(CALL_KIND_ENUM) CALL_KINDS
};

#endif
