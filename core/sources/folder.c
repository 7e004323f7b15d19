/* A folder on disk as a source. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/sources/backend.h"
#include "core/sources/first_names.h"

struct folder_source {
	struct source base;
	struct walk walk;
	struct buffer path, target, xattrs;
	struct first_names first_names;
	char *block;
	int file;
	bool sparse;
	uint64_t entries;
	struct stat avoided;
};

static int fail(struct folder_source *self, const char *action)
{
	return fault_errno(self->base.fault, "cannot %s %s/%s", action, self->walk.folders.label,
			   self->path.bytes ? self->path.bytes : "");
}

static int advance(struct source *source)
{
	struct folder_source *self = (struct folder_source *)source;
	int file = self->file;
	enum walk_step step;

	self->file = -1;
	if (file >= 0 && timed(source->options.calls, CALL_CLOSE, close(file)))
		return fail(self, "close");
	do
		step = walk_next(&self->walk);
	while (step == WALK_LEFT);
	return step;
}

static void take_status(struct entry *entry, const struct stat *status)
{
	entry->type = entry_type_of(status->st_mode);
	entry->size = (uint64_t)status->st_size;
	entry->mode = status->st_mode;
	entry->uid = status->st_uid;
	entry->gid = status->st_gid;
	entry->device = S_ISFIFO(status->st_mode) ? 0 : status->st_rdev;
	entry->mtime = status->st_mtim;
	entry->atime = status->st_atim;
	entry->implied = false;
}

static int note_hard_link(struct folder_source *self, const struct stat *status,
			  struct entry *entry)
{
	int seen = first_names_note(&self->first_names, status, self->path.bytes, &self->target);

	if (seen > 0) {
		entry->type = ENTRY_HARDLINK;
		entry->target = self->target.bytes;
	}
	return seen < 0;
}

static int read_link(struct folder_source *self, int parent, struct entry *entry)
{
	ssize_t size;

	if (buffer_resize(&self->target, PATH_MAX))
		return -1;
	size = timed_long(self->base.options.calls, CALL_READ,
			  readlinkat(parent, self->walk.name, self->target.bytes, PATH_MAX));
	if (size < 0)
		return -1;
	buffer_cut(&self->target, (size_t)size);
	entry->target = self->target.bytes;
	return 0;
}

static int open_file(struct folder_source *self, int parent)
{
	self->file = timed(self->base.options.calls, CALL_OPEN,
			   openat(parent, self->walk.name,
				  O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
	return self->file < 0 ? fail(self, "open") : 0;
}

/* A file that will be read anyway is opened first, which saves a second look-up of its name. */
static int look_up(struct folder_source *self, int parent, struct stat *status)
{
	bool reads = self->base.options.data == DATA_REAL;

	if (reads && self->walk.type == DT_REG && open_file(self, parent))
		return -1;
	if (timed(self->base.options.calls, CALL_STAT,
		  self->file >= 0 ? fstat(self->file, status)
				  : fstatat(parent, self->walk.name, status, AT_SYMLINK_NOFOLLOW)))
		return fail(self, "stat");
	return reads && S_ISREG(status->st_mode) && self->file < 0 ? open_file(self, parent) : 0;
}

static int read_xattrs(struct folder_source *self, int fd, const char *name, struct entry *entry)
{
	buffer_cut(&self->xattrs, 0);
	if (self->base.options.xattrs &&
	    timed(self->base.options.calls, CALL_STAT, os_read_xattrs(fd, name, &self->xattrs)))
		return fail(self, "read the extended attributes of");
	entry->xattrs = self->xattrs.bytes;
	entry->xattrs_size = self->xattrs.size;
	return 0;
}

static int describe(struct source *source, struct entry *entry)
{
	struct folder_source *self = (struct folder_source *)source;
	const struct folders *folders = &self->walk.folders;
	int parent = folders_fd(folders);
	struct stat status;

	buffer_cut(&self->path, 0);
	if (buffer_add(&self->path, folders->path.bytes, folders->path.size) ||
	    buffer_add_name(&self->path, self->walk.name, strlen(self->walk.name)))
		return fail(self, "name");
	*entry = (struct entry){ .path = self->path.bytes, .path_length = self->path.size };
	if (look_up(self, parent, &status) || read_xattrs(self, parent, self->walk.name, entry))
		return -1;
	take_status(entry, &status);
	self->sparse = status.st_blocks * 512 < status.st_size;
	source->content_seed = ++self->entries * 0x9e3779b97f4a7c15;
	if (entry->type == ENTRY_FOLDER) {
		if (status.st_ino == self->avoided.st_ino && status.st_dev == self->avoided.st_dev)
			return fault_set(source->fault, EINVAL, "cannot copy %s into itself",
					 folders->label);
		return walk_descend(&self->walk);
	}
	if (status.st_nlink > 1 && note_hard_link(self, &status, entry))
		return fail(self, "remember");
	if (entry->type == ENTRY_SYMLINK && read_link(self, parent, entry))
		return fail(self, "read the symlink");
	return 0;
}

/* Shortens `size` to the hole or the data at the offset. 1 for a hole, 0 for data, or -1. */
static int find_hole(struct folder_source *self, size_t *size)
{
	off_t at = (off_t)self->base.offset, end = (off_t)self->base.size;
	off_t next = lseek(self->file, at, SEEK_DATA);

	if (next < 0 && errno != ENXIO)
		return -1;
	if (next != at) {
		*size = (size_t)((next < 0 ? end : MIN(next, end)) - at);
		return 1;
	}
	next = lseek(self->file, at, SEEK_HOLE);
	if (next < 0)
		return -1;
	*size = MIN(*size, (size_t)(next - at));
	return 0;
}

static int read_chunk(struct source *source, size_t size, struct chunk *chunk)
{
	struct folder_source *self = (struct folder_source *)source;
	size_t span = size;
	int hole = self->sparse ? find_hole(self, &span) : 0;
	ssize_t got;

	if (hole) {
		*chunk = (struct chunk){ NULL, MIN(size, span) };
		return hole < 0 ? fail(self, "seek in") : 0;
	}
	got = timed_long(source->options.calls, CALL_READ,
			 pread(self->file, self->block, span, (off_t)source->offset));
	if (got < 0)
		return fail(self, "read");
	if (!got)
		return fault_set(source->fault, EIO, "%s/%s shrank while it was read",
				 self->walk.folders.label, self->path.bytes);
	*chunk = (struct chunk){ self->block, (size_t)got };
	return 0;
}

static void release(struct source *source)
{
	struct folder_source *self = (struct folder_source *)source;

	if (self->file >= 0)
		close(self->file);
	self->file = -1;
	walk_free(&self->walk);
}

static void free_folder_source(struct source *source)
{
	struct folder_source *self = (struct folder_source *)source;

	buffer_free(&self->path);
	buffer_free(&self->target);
	buffer_free(&self->xattrs);
	first_names_free(&self->first_names);
	free(self->block);
}

static int start(struct folder_source *self, int root, const char *label)
{
	struct source *source = &self->base;
	struct stat status;

	if (walk_init(&self->walk, root, label, source->options.order, source->fault))
		return -1;
	self->block = source_new_block(source);
	if (!self->block || fstat(root, &status))
		return fail(self, "open");
	take_status(&source->top, &status);
	source->seeded = source->options.data == DATA_SYNTHETIC;
	return read_xattrs(self, root, NULL, &source->top);
}

struct source *folder_source_open(int root, const char *label, const struct source_options *options,
				  struct fault *fault)
{
	static const struct source_ops ops = { .advance = advance,
					       .describe = describe,
					       .read = read_chunk,
					       .release = release,
					       .free = free_folder_source };
	struct source_options untimed = *options;
	struct folder_source *self;

	untimed.calls = NULL;
	self = source_new(sizeof(*self), &ops, &untimed, options->data == DATA_SYNTHETIC, fault);
	if (!self)
		return NULL;
	self->file = -1;
	if (start(self, root, label)) {
		source_free(&self->base);
		return NULL;
	}
	self->base.options.calls = self->walk.folders.calls = options->calls;
	return &self->base;
}

int folder_source_rewind(struct source *source)
{
	struct folder_source *self = (struct folder_source *)source;

	first_names_free(&self->first_names);
	return walk_rewind(&self->walk);
}

int folder_source_avoid(struct source *source, int folder)
{
	struct folder_source *self = (struct folder_source *)source;

	return fstat(folder, &self->avoided) ? fault_errno(source->fault, "cannot stat the tree")
					     : 0;
}

struct source *source_open_folder(const char *path, enum tree_data data, struct fault *fault)
{
	struct source_options options = source_defaults(data);
	int root = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct source *source;

	if (root < 0) {
		fault_errno(fault, "cannot open the folder %s", path);
		return NULL;
	}
	source = folder_source_open(root, path, &options, fault);
	close(root);
	return source;
}
