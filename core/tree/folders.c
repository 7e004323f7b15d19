#include "core/tree/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"

#define OPEN_LEVELS 6

struct folder_level {
	int fd; /* -1 once closed to save descriptors; it is then found again through ".." */
	bool pinned;
	size_t path_length;
	ino_t inode; /* set on closing */
};

static struct folder_level *level_at(const struct folders *folders, size_t depth)
{
	return (struct folder_level *)folders->levels.bytes + depth;
}

int folders_fail(const struct folders *folders, const char *action, const char *name)
{
	bool mount_point = errno == EXDEV;

	if (mount_point)
		errno = EBUSY;
	return fault_errno(folders->fault, "cannot %s %s%s%s%s%s%s", action, folders->label,
			   folders->path.size ? "/" : "",
			   folders->path.size ? folders->path.bytes : "", name ? "/" : "",
			   name ? name : "", mount_point ? ", which is a mount point" : "");
}

int folders_init(struct folders *folders, int root, const char *label, struct fault *fault)
{
	struct folder_level level = { .fd = -1, .pinned = true };

	*folders = (struct folders){ .label = strdup(label), .fault = fault };
	if (!folders->label || buffer_resize(&folders->path, 0) ||
	    buffer_add(&folders->levels, &level, sizeof(level)))
		return fault_errno(fault, "cannot open %s", label);
	level_at(folders, 0)->fd = fcntl(root, F_DUPFD_CLOEXEC, 0);
	return folders_fd(folders) < 0 ? folders_fail(folders, "open", NULL) : 0;
}

void folders_free(struct folders *folders)
{
	for (size_t depth = 0; folders->levels.size && depth <= folders->depth; depth++)
		if (level_at(folders, depth)->fd >= 0)
			close(level_at(folders, depth)->fd);
	buffer_free(&folders->levels);
	buffer_free(&folders->path);
	free(folders->label);
	*folders = (struct folders){ 0 };
}

int folders_fd(const struct folders *folders)
{
	return level_at(folders, folders->depth)->fd;
}

void folders_pin(struct folders *folders)
{
	level_at(folders, folders->depth)->pinned = true;
}

static int close_far_level(struct folders *folders)
{
	struct folder_level *far;
	struct stat status;
	int fd;

	if (folders->depth <= OPEN_LEVELS)
		return 0;
	far = level_at(folders, folders->depth - OPEN_LEVELS);
	fd = far->fd;
	if (fd < 0 || far->pinned)
		return 0;
	if (timed(folders->calls, CALL_STAT, fstat(fd, &status)))
		return -1;
	far->inode = status.st_ino;
	far->fd = -1;
	return timed(folders->calls, CALL_CLOSE, close(fd));
}

int folders_enter(struct folders *folders, const char *name, size_t length)
{
	int parent = folders_fd(folders);
	struct folder_level *level;

	if (buffer_resize(&folders->levels, (folders->depth + 2) * sizeof(*level)) ||
	    buffer_add_name(&folders->path, name, length))
		return folders_fail(folders, "enter", NULL);
	name = folders->path.bytes + folders->path.size - length;
	level = level_at(folders, ++folders->depth);
	*level = (struct folder_level){ .path_length = folders->path.size };
	level->fd = timed(folders->calls, CALL_OPEN, os_open_folder(parent, name));
	if (level->fd < 0 && errno == EACCES && folders->make_accessible &&
	    !timed(folders->calls, CALL_ATTRIBUTES, fchmod(parent, S_IRWXU)) &&
	    !timed(folders->calls, CALL_ATTRIBUTES,
		   fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW)))
		level->fd = timed(folders->calls, CALL_OPEN, os_open_folder(parent, name));
	if (level->fd < 0 || close_far_level(folders)) {
		folders_fail(folders, "enter", NULL);
		if (level->fd >= 0)
			close(level->fd);
		buffer_cut(&folders->path, level_at(folders, --folders->depth)->path_length);
		return -1;
	}
	return 0;
}

static int reopen_parent(struct folders *folders, struct folder_level *parent)
{
	struct stat status;

	parent->fd = timed(folders->calls, CALL_OPEN, os_open_folder(folders_fd(folders), ".."));
	if (parent->fd < 0 || timed(folders->calls, CALL_STAT, fstat(parent->fd, &status)))
		return folders_fail(folders, "leave", NULL);
	if (status.st_ino != parent->inode)
		return fault_set(folders->fault, ESTALE, "%s/%s was moved during the job",
				 folders->label, folders->path.bytes);
	return 0;
}

int folders_leave(struct folders *folders)
{
	struct folder_level *parent = level_at(folders, folders->depth - 1);
	int result = 0;

	if (parent->fd < 0 && reopen_parent(folders, parent))
		return -1;
	if (timed(folders->calls, CALL_CLOSE, close(folders_fd(folders))))
		result = folders_fail(folders, "close", NULL);
	folders->depth--;
	buffer_cut(&folders->path, parent->path_length);
	return result;
}

static bool is_on_the_way(const struct folders *folders, const char *path, size_t length)
{
	size_t here = folders->path.size;

	return !here || (here <= length && (here == length || path[here] == '/') &&
			 !memcmp(folders->path.bytes, path, here));
}

int folders_go(struct folders *folders, const char *path, size_t length)
{
	while (!is_on_the_way(folders, path, length))
		if ((folders->before_leave && folders->before_leave(folders->context)) ||
		    folders_leave(folders))
			return -1;
	while (folders->path.size < length) {
		const char *name = path + folders->path.size + (folders->depth > 0);
		const char *end = memchr(name, '/', (size_t)(path + length - name));

		if (folders_enter(folders, name, (size_t)((end ? end : path + length) - name)) ||
		    (folders->after_enter && folders->after_enter(folders->context)))
			return -1;
	}
	return folders_fd(folders);
}

int folders_go_to_parent(struct folders *folders, const char *path, size_t length,
			 const char **name)
{
	const char *slash = memrchr(path, '/', length);

	*name = slash ? slash + 1 : path;
	return folders_go(folders, path, slash ? (size_t)(slash - path) : 0);
}
