#include "core/writer/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"

static int scatter(struct writer *writer)
{
	struct folders *folders = &writer->folders;

	if (writer->options.scatter &&
	    timed(folders->calls, CALL_ATTRIBUTES, os_scatter_subfolders(folders_fd(folders))))
		return folders_fail(folders, "use tree_placement=scattered (ext2 and ext4 only) in",
				    NULL);
	return 0;
}

int writer_init(struct writer *writer, const struct root *root, const struct entry *top,
		const struct writer_options *options)
{
	struct stat status;

	*writer = (struct writer){ .options = *options };
	if (folders_init(&writer->folders, root->fd, root->label, root->fault) ||
	    folders_init(&writer->link_targets, root->fd, root->label, root->fault))
		return -1;
	/* The root was made with mode 0777, so it shows the umask or the default ACL. */
	if (fstat(root->fd, &status))
		return folders_fail(&writer->folders, "stat", NULL);
	writer->masked = ALLPERMS & ~(status.st_mode & ACCESSPERMS);
	unfinished_init(&writer->unfinished, &writer->folders, options->keep);
	if (scatter(writer) || unfinished_add(&writer->unfinished, top))
		return -1;
	writer->folders.calls = writer->link_targets.calls = options->calls;
	return 0;
}

/* Nobody else may open an entry before it has its owner; otherwise tar saves the chmod. */
static mode_t first_mode(const struct writer *writer, const struct entry *entry, unsigned *keep)
{
	mode_t mode = entry->mode & ACCESSPERMS;

	*keep = writer->options.keep;
	if ((*keep & KEEP_MODE) && ((*keep & KEEP_OWNER) || entry->xattrs_size))
		return S_IRUSR | S_IWUSR;
	if (!(entry->mode & writer->masked))
		*keep &= ~KEEP_MODE;
	return entry->xattrs_size ? mode | S_IWUSR : mode;
}

static int write_all(struct calls *calls, int fd, struct chunk chunk)
{
	for (size_t done = 0; done < chunk.size;) {
		ssize_t size =
			timed_long(calls, CALL_WRITE,
				   write(fd, (const char *)chunk.bytes + done, chunk.size - done));

		if (size < 0)
			return -1;
		done += (size_t)size;
	}
	return 0;
}

static int write_content(struct folders *folders, int fd, const char *name, struct source *source,
			 uint64_t *bytes)
{
	off_t hole_end = 0;
	struct chunk chunk;
	int more;

	while ((more = source_read(source, SIZE_MAX, &chunk)) > 0) {
		hole_end = chunk.bytes ? 0 : lseek(fd, (off_t)chunk.size, SEEK_CUR);
		if (hole_end < 0 || (chunk.bytes && write_all(folders->calls, fd, chunk)))
			return folders_fail(folders, "write", name);
		*bytes += chunk.bytes ? chunk.size : 0;
	}
	if (!more && hole_end && timed(folders->calls, CALL_WRITE, ftruncate(fd, hole_end)))
		return folders_fail(folders, "write", name);
	return more;
}

/* Overwriting a node or a further hard link would write outside the tree. */
static int overwrite_flags(const struct folders *folders, const char *name)
{
	struct stat status;

	if (timed(folders->calls, CALL_STAT,
		  fstatat(folders_fd(folders), name, &status, AT_SYMLINK_NOFOLLOW)) ||
	    !S_ISREG(status.st_mode) || status.st_nlink != 1)
		return O_EXCL;
	return O_TRUNC | O_NOFOLLOW;
}

static int put_file(struct writer *writer, const char *name, struct source *source,
		    const struct entry *entry, uint64_t *bytes)
{
	struct folders *folders = &writer->folders;
	int flags = writer->options.files_may_exist ? overwrite_flags(folders, name) : O_EXCL;
	unsigned keep;
	mode_t mode = first_mode(writer, entry, &keep);
	int fd, result;

	fd = timed(folders->calls, CALL_CREATE,
		   openat(folders_fd(folders), name, O_WRONLY | O_CREAT | O_CLOEXEC | flags, mode));
	if (fd < 0)
		return folders_fail(folders, "create", name);
	result = write_content(folders, fd, name, source, bytes);
	if (!result)
		result = attributes_apply(folders, fd, name, entry, keep);
	if (!result && (writer->options.fsync & FSYNC_FILE) &&
	    timed(folders->calls, CALL_FSYNC, fsync(fd)))
		result = folders_fail(folders, "fsync", name);
	if (timed(folders->calls, CALL_CLOSE, close(fd)))
		result = folders_fail(folders, "close", name);
	return result;
}

static int make_folder(struct writer *writer, const char *name, const struct entry *entry)
{
	struct folders *folders = &writer->folders;
	mode_t mode = (entry->mode & ACCESSPERMS) | S_IRWXU;

	if (entry->implied)
		mode = ACCESSPERMS;
	else if ((writer->options.keep & KEEP_MODE) && (writer->options.keep & KEEP_OWNER))
		mode = S_IRWXU;
	if (timed(folders->calls, CALL_MKDIR, mkdirat(folders_fd(folders), name, mode)) &&
	    !(errno == EEXIST && writer->options.folders_may_exist))
		return folders_fail(folders, "make the folder", name);
	return 0;
}

static int put_hard_link(struct writer *writer, const char *name, const struct entry *entry)
{
	struct folders *folders = &writer->folders;
	const char *target;
	int from = folders_go_to_parent(&writer->link_targets, entry->target, strlen(entry->target),
					&target);

	if (from < 0)
		return -1;
	if (timed(folders->calls, CALL_LINK, linkat(from, target, folders_fd(folders), name, 0)))
		return folders_fail(folders, "make the hard link", name);
	return 0;
}

static int put_special(struct writer *writer, const char *name, const struct entry *entry)
{
	struct folders *folders = &writer->folders;
	int parent = folders_fd(folders);
	unsigned keep;
	mode_t mode = first_mode(writer, entry, &keep) | (entry->mode & S_IFMT);

	if (entry->type == ENTRY_SYMLINK) {
		if (timed(folders->calls, CALL_LINK, symlinkat(entry->target, parent, name)))
			return folders_fail(folders, "make the symlink", name);
	} else if (timed(folders->calls, CALL_CREATE, mknodat(parent, name, mode, entry->device))) {
		return folders_fail(
			folders, errno == EPERM ? "make the node (that needs root)" : "make", name);
	}
	return attributes_apply(folders, -1, name, entry, keep);
}

int writer_put(struct writer *writer, struct source *source, const struct entry *entry,
	       uint64_t *bytes)
{
	struct folders *folders = &writer->folders;
	const char *name;
	int result;

	if (folders_go_to_parent(folders, entry->path, entry->path_length, &name) < 0)
		return -1;
	if (entry->type == ENTRY_FILE)
		result = put_file(writer, name, source, entry, bytes);
	else if (entry->type == ENTRY_FOLDER)
		result = make_folder(writer, name, entry);
	else if (entry->type == ENTRY_HARDLINK)
		result = put_hard_link(writer, name, entry);
	else
		result = put_special(writer, name, entry);
	if (result)
		return -1;
	if ((writer->options.fsync & FSYNC_DIR) &&
	    timed(folders->calls, CALL_FSYNC, fsync(folders_fd(folders))))
		return folders_fail(folders, "fsync", NULL);
	if (entry->type == ENTRY_FOLDER &&
	    (folders_enter(folders, name, strlen(name)) ||
	     unfinished_add(&writer->unfinished, entry) || scatter(writer)))
		return -1;
	return 0;
}

int writer_finish(struct writer *writer)
{
	return unfinished_finish(&writer->unfinished);
}

void writer_free(struct writer *writer)
{
	unfinished_free(&writer->unfinished);
	folders_free(&writer->folders);
	folders_free(&writer->link_targets);
}
