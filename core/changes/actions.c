#include "core/changes/actions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "core/changes/marks.h"
#include "core/os/metadata.h"
#include "core/os/os.h"

#define XATTR_WORDS 4

static int book(const struct subject *subject, enum call_kind kind, int result)
{
	return timed(subject->places->calls, kind, result);
}

int subject_fail(const struct subject *subject, const char *action)
{
	return places_fail(subject->places, subject->place, action, subject->name);
}

static int check(const struct subject *subject, enum call_kind kind, int result, const char *action)
{
	return book(subject, kind, result) < 0 ? subject_fail(subject, action) : result;
}

int subject_open(const struct subject *subject, int flags)
{
	return check(subject, CALL_OPEN, os_open_entry(subject->parent, subject->name, flags),
		     "open");
}

int subject_create(const struct subject *subject, mode_t mode)
{
	const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;

	return check(subject, CALL_CREATE, openat(subject->parent, subject->name, flags, mode),
		     "create");
}

int subject_close(const struct subject *subject, int fd, int result, const char *action)
{
	if (result < 0)
		subject_fail(subject, action);
	return check(subject, CALL_CLOSE, close(fd), "close") || result < 0 ? -1 : 0;
}

int act_stat(const struct subject *subject, struct stat *status)
{
	return check(subject, CALL_STAT,
		     fstatat(subject->parent, subject->name, status, AT_SYMLINK_NOFOLLOW), "stat");
}

int act_lookup(const struct subject *subject)
{
	char missing[NAME_SIZE];
	struct stat status;

	with_suffix(subject->name, MARK_MISSING, missing);
	if (!book(subject, CALL_STAT,
		  fstatat(subject->parent, missing, &status, AT_SYMLINK_NOFOLLOW)))
		errno = EEXIST;
	if (errno == ENOENT)
		return 0;
	return places_fail(subject->places, subject->place, "look up the missing name", missing);
}

int act_open(const struct subject *subject, enum entry_type type)
{
	int fd = type == ENTRY_FILE || type == ENTRY_FOLDER
			 ? subject_open(subject, O_RDONLY)
			 : check(subject, CALL_OPEN, os_open_handle(subject->parent, subject->name),
				 "open");

	return fd < 0 ? -1 : check(subject, CALL_CLOSE, close(fd), "close");
}

int act_chmod(const struct subject *subject, mode_t mode, bool is_private)
{
	return check(subject, CALL_ATTRIBUTES,
		     os_chmod_entry(subject->parent, subject->name, mode, is_private),
		     "set the mode of");
}

int act_utime(const struct subject *subject, time_t seconds)
{
	const struct timespec times[] = { { .tv_sec = seconds }, { .tv_sec = seconds } };

	return check(subject, CALL_ATTRIBUTES,
		     utimensat(subject->parent, subject->name, times, AT_SYMLINK_NOFOLLOW),
		     "set the times of");
}

int act_setxattr(const struct subject *subject, uint64_t stamp)
{
	const uint64_t value[XATTR_WORDS] = { stamp };
	int fd = subject_open(subject, O_RDONLY), result;

	if (fd < 0)
		return -1;
	result = book(subject, CALL_XATTR, os_set_xattr(fd, MARK_XATTR, value, sizeof(value)));
	return subject_close(subject, fd, result, "set the attribute " MARK_XATTR " of");
}

int act_getxattr(const struct subject *subject, bool may_be_missing)
{
	uint64_t value[XATTR_WORDS];
	int fd = subject_open(subject, O_RDONLY), result;

	if (fd < 0)
		return -1;
	result = book(subject, CALL_XATTR, os_get_xattr(fd, MARK_XATTR, value, sizeof(value)));
	if (result < 0 && errno == OS_NO_XATTR && may_be_missing)
		result = 0;
	return subject_close(subject, fd, result, "get the attribute " MARK_XATTR " of");
}

int act_rename(struct subject *subject, uint32_t place, const char *name)
{
	int parent = places_fd(subject->places, place);

	if (parent < 0 || check(subject, CALL_RENAME,
				renameat(subject->parent, subject->name, parent, name), "rename"))
		return -1;
	*subject = (struct subject){ subject->places, place, parent, name };
	return 0;
}

int act_link(const struct subject *subject, const char *name)
{
	return check(subject, CALL_LINK,
		     linkat(subject->parent, subject->name, subject->parent, name, 0),
		     "make a hard link to");
}

int act_unlink(const struct subject *subject)
{
	return check(subject, CALL_UNLINK, unlinkat(subject->parent, subject->name, 0), "remove");
}

int act_read(const struct subject *subject, uint64_t size, struct buffer *block)
{
	int fd = subject_open(subject, O_RDONLY), got = 1;
	uint64_t done = 0;

	if (fd < 0)
		return -1;
	while (done < size &&
	       (got = book(subject, CALL_READ, (int)read(fd, block->bytes, block->size))) > 0)
		done += (uint64_t)got;
	if (got >= 0 && done != size) {
		errno = EIO;
		return subject_close(subject, fd, -1, "read what was written to");
	}
	return subject_close(subject, fd, got, "read");
}

int act_fsync(const struct subject *subject)
{
	int fd = subject_open(subject, O_RDONLY);

	return fd < 0 ? -1
		      : subject_close(subject, fd, book(subject, CALL_FSYNC, fsync(fd)), "fsync");
}

int act_fsync_folder(struct places *places, uint32_t place)
{
	struct subject folder;

	if (subject_find(&folder, places, place, NULL))
		return -1;
	return check(&folder, CALL_FSYNC, fsync(folder.parent), "fsync");
}

static int ignore_name(void *context, const char *name, uint64_t inode, unsigned char type)
{
	(void)context, (void)name, (void)inode, (void)type;
	return 0;
}

int act_list(struct places *places, uint32_t place)
{
	struct subject folder;
	int fd, more;

	if (subject_find(&folder, places, place, "."))
		return -1;
	fd = subject_open(&folder, O_RDONLY | O_DIRECTORY);
	if (fd < 0)
		return -1;
	do
		more = book(&folder, CALL_READDIR, os_list_some(fd, ignore_name, NULL));
	while (more > 0);
	return subject_close(&folder, fd, more, "list");
}
