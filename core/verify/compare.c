#include "core/verify/compare.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/verify/cursor.h"

#define BLOCK_BYTES ((size_t)256 << 10)
/* Files this far ahead are being read already, so that a cold device always has a queue. */
#define LOOK_AHEAD 256
#define READ_AHEAD_BYTES ((off_t)1 << 20)

struct tree_comparison {
	struct cursor now;
	struct cursor ahead; /* has no source when nothing is to be read */
	struct folders link_targets;
	struct finding finding;
	struct fault *fault;
	char block[BLOCK_BYTES];
};

static __attribute__((format(printf, 3, 4))) int
differs(struct tree_comparison *self, enum likeness likeness, const char *format, ...)
{
	va_list values;

	self->finding.likeness = likeness;
	va_start(values, format);
	vsnprintf(self->finding.difference, sizeof(self->finding.difference), format, values);
	va_end(values);
	return 0;
}

/* Tells damage, which is a finding, from our own want of rights or resources, which is not. */
static int unreachable(struct tree_comparison *self, int error)
{
	if (error == ENOENT || error == ENOTDIR || error == ELOOP)
		return differs(self, LIKE_MISSING, "is missing");
	if (error != EACCES && error != EPERM && error != EMFILE && error != ENOMEM)
		return differs(self, LIKE_PARTIAL, "cannot be read: %s", strerror(error));
	errno = error;
	return fault_errno(self->fault, "cannot check %s/%s", self->now.tree, self->now.entry.path);
}

static const char *type_name(mode_t mode)
{
	switch (mode & S_IFMT) {
	case S_IFREG:
		return "file";
	case S_IFDIR:
		return "folder";
	case S_IFLNK:
		return "symlink";
	case S_IFIFO:
		return "fifo";
	case S_IFCHR:
		return "character device";
	case S_IFBLK:
		return "block device";
	default:
		return "socket";
	}
}

/* `size` where all are equal. A hole, whose `expected` is NULL, stands for zeros. */
static size_t first_difference(const char *found, const char *expected, size_t size)
{
	size_t at = 0;

	if (expected ? !memcmp(found, expected, size)
		     : !found[0] && !memcmp(found, found + 1, size - 1))
		return size;
	while (found[at] == (expected ? expected[at] : 0))
		at++;
	return at;
}

static int compare_content(struct tree_comparison *self, int fd)
{
	uint64_t offset = 0;
	struct chunk chunk;
	int more;

	while ((more = source_read(self->now.source, BLOCK_BYTES, &chunk)) > 0) {
		for (size_t done = 0; done < chunk.size;) {
			const char *expected =
				chunk.bytes ? (const char *)chunk.bytes + done : NULL;
			ssize_t size = read(fd, self->block, chunk.size - done);
			size_t same;

			if (size <= 0)
				return unreachable(self, size ? errno : EIO);
			same = first_difference(self->block, expected, (size_t)size);
			done += same;
			offset += same;
			if (same < (size_t)size)
				return differs(self, LIKE_PARTIAL,
					       "has other content at offset %" PRIu64, offset);
		}
	}
	return more;
}

static int compare_file(struct tree_comparison *self, int parent, const char *name)
{
	uint64_t size = (uint64_t)self->finding.status.st_size, wanted = self->now.entry.size;
	int fd, result;

	if (size != wanted)
		return differs(self, size ? LIKE_PARTIAL : LIKE_EMPTY,
			       "has %" PRIu64 " bytes, not %" PRIu64, size, wanted);
	if (!size)
		return 0;
	fd = open_unnoticed(parent, name, O_NOFOLLOW);
	if (fd < 0)
		return unreachable(self, errno);
	result = compare_content(self, fd);
	close(fd);
	return result;
}

static int compare_symlink(struct tree_comparison *self, int parent, const char *name)
{
	ssize_t size = readlinkat(parent, name, self->block, PATH_MAX);

	if (size < 0)
		return unreachable(self, errno);
	self->block[size] = '\0';
	if (strcmp(self->block, self->now.entry.target) != 0)
		return differs(self, LIKE_PARTIAL, "points to %.100s, not %.100s", self->block,
			       self->now.entry.target);
	return 0;
}

static int compare_hard_link(struct tree_comparison *self)
{
	const char *target = self->now.entry.target, *name;
	int parent = folders_go_to_parent(&self->link_targets, target, strlen(target), &name);
	struct stat first;

	if (parent < 0 || fstatat(parent, name, &first, AT_SYMLINK_NOFOLLOW) ||
	    first.st_ino != self->finding.status.st_ino)
		return differs(self, LIKE_PARTIAL, "is not a hard link to %.200s", target);
	return 0;
}

static int compare_entry(struct tree_comparison *self)
{
	const struct entry *entry = &self->now.entry;
	struct stat *status = &self->finding.status;
	const char *name;
	int parent = cursor_parent(&self->now, &name);

	self->finding.likeness = LIKE_WHOLE;
	if (parent < 0 || fstatat(parent, name, status, AT_SYMLINK_NOFOLLOW))
		return unreachable(self, errno);
	if (entry->type == ENTRY_HARDLINK)
		return compare_hard_link(self);
	if (entry->type == ENTRY_FOLDER ? !S_ISDIR(status->st_mode)
					: (status->st_mode ^ entry->mode) & S_IFMT)
		return differs(self, LIKE_PARTIAL, "is a %s, not a %s", type_name(status->st_mode),
			       type_name(entry->type == ENTRY_FOLDER ? S_IFDIR : entry->mode));
	if (entry->type == ENTRY_FILE)
		return compare_file(self, parent, name);
	if (entry->type == ENTRY_SYMLINK)
		return compare_symlink(self, parent, name);
	if ((S_ISCHR(entry->mode) || S_ISBLK(entry->mode)) && status->st_rdev != entry->device)
		return differs(self, LIKE_PARTIAL, "is device %s, not %s",
			       os_device_text(status->st_rdev, (char[DEVICE_TEXT_SIZE]){ 0 }),
			       os_device_text(entry->device, (char[DEVICE_TEXT_SIZE]){ 0 }));
	return 0;
}

/* Only a hint: whatever fails here fails again, and is reported, when its turn comes. */
static void read_ahead(struct cursor *ahead, uint64_t position)
{
	while (ahead->source && ahead->position < position + LOOK_AHEAD && cursor_next(ahead) > 0) {
		struct stat status;
		const char *name;
		int parent, fd;

		if (ahead->entry.type != ENTRY_FILE)
			continue;
		parent = cursor_parent(ahead, &name);
		/* Opening a device node that took the file's place could act on the device. */
		if (parent < 0 || fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) ||
		    !S_ISREG(status.st_mode) || !status.st_size)
			continue;
		fd = open_unnoticed(parent, name, O_NOFOLLOW);
		if (fd < 0)
			continue;
		posix_fadvise(fd, 0, READ_AHEAD_BYTES, POSIX_FADV_WILLNEED);
		close(fd);
	}
}

static int compare_all(struct tree_comparison *self, finding_fn *take, void *context)
{
	int state;

	self->finding.entry = &self->now.entry;
	while ((state = cursor_next(&self->now)) > 0) {
		read_ahead(&self->ahead, self->now.position);
		state = compare_entry(self);
		if (!state)
			state = take(&self->finding, context);
		if (state)
			break;
	}
	return state;
}

int compare_entries(const char *tree, const struct expected_tree *expected, finding_fn *take,
		    void *context, struct fault *fault)
{
	struct tree_comparison *self;
	struct expected_tree shape = *expected;
	struct fault ignored = { 0 };
	int result;

	if (!expected->source && !expected->origin)
		return 0;
	self = calloc(1, sizeof(*self));
	if (!self)
		return fault_set(fault, ENOMEM, "out of memory");
	self->fault = fault;
	shape.data = DATA_NONE;
	result = cursor_open(&self->now, tree, expected, fault);
	if (!result && !self->now.root_error) {
		if (folders_init(&self->link_targets, folders_fd(&self->now.folders), tree,
				 &ignored))
			result = fault_set(fault, ignored.code, "%s", ignored.text);
		if (expected->data != DATA_NONE)
			cursor_open(&self->ahead, tree, &shape, &ignored);
	}
	if (!result)
		result = compare_all(self, take, context);
	folders_free(&self->link_targets);
	cursor_close(&self->ahead);
	cursor_close(&self->now);
	free(self);
	return result;
}
