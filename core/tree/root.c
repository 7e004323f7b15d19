#include "core/tree/root.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"

#define MARKER_HEAD "fiotree made the folder with this identity\n"
#define MARKER_SIZE 160

int root_check_name(const char *option, const char *name, struct fault *fault)
{
	if (!*name || strchr(name, '/') || !strcmp(name, ".") || !strcmp(name, ".."))
		return fault_set(fault, EINVAL,
				 "%s=%s: give one path component other than . and ..", option,
				 name);
	return 0;
}

static int describe_root(const struct root *root, char text[MARKER_SIZE])
{
	struct identity identity;

	if (os_identity(root->fd, &identity))
		return fault_errno(root->fault, "cannot identify %s", root->label);
	snprintf(text, MARKER_SIZE,
		 MARKER_HEAD "inode %" PRIu64 "\nbirth %" PRId64 ".%09" PRIu32
			     "\ngeneration %" PRIu32 "\n",
		 identity.inode, identity.birth_seconds, identity.birth_ns, identity.generation);
	return 0;
}

/* 1 if something has the marker's name, with its text if it is a file; 0 if nothing has. */
static int read_marker(const struct root *root, char text[MARKER_SIZE])
{
	struct stat status;
	ssize_t size;
	int fd;

	text[0] = '\0';
	if (fstatat(root->directory, root->marker, &status, AT_SYMLINK_NOFOLLOW))
		return errno == ENOENT
			       ? 0
			       : fault_errno(root->fault, "cannot look for the marker of %s",
					     root->label);
	if (!S_ISREG(status.st_mode))
		return 1;
	fd = openat(root->directory, root->marker, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	size = fd < 0 ? -1 : read(fd, text, MARKER_SIZE - 1);
	if (size < 0)
		fault_errno(root->fault, "cannot read the marker of %s", root->label);
	else
		text[size] = '\0';
	if (fd >= 0)
		close(fd);
	return size < 0 ? -1 : 1;
}

static int write_marker(const struct root *root)
{
	char text[MARKER_SIZE];
	int fd, result = 0;

	if (describe_root(root, text))
		return -1;
	fd = openat(root->directory, root->marker, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	if (fd < 0)
		return fault_errno(root->fault, "cannot create the marker of %s", root->label);
	if (dprintf(fd, "%s", text) < 0)
		result = -1;
	if (close(fd) || result) {
		result = fault_errno(root->fault, "cannot write the marker of %s", root->label);
		unlinkat(root->directory, root->marker, 0);
	}
	return result;
}

/* A marker outlives a tree that was removed by hand; anything else of its name is not ours. */
static int clear_old_marker(const struct root *root)
{
	char text[MARKER_SIZE];
	int found = read_marker(root, text);

	if (found <= 0)
		return found;
	if (strncmp(text, MARKER_HEAD, strlen(MARKER_HEAD)) != 0)
		return fault_set(root->fault, EEXIST,
				 "%s, beside %s, is not a fiotree marker; choose another tree_name",
				 root->marker, root->label);
	if (unlinkat(root->directory, root->marker, 0))
		return fault_errno(root->fault, "cannot remove the old marker of %s", root->label);
	return 0;
}

static int open_folder(struct root *root)
{
	root->fd = openat(root->directory, root->name,
			  O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	return root->fd < 0 ? fault_errno(root->fault, "cannot open the tree %s", root->label) : 0;
}

static int adopt_new(struct root *root)
{
	root->is_new = !open_folder(root) && !clear_old_marker(root) && !write_marker(root);
	if (root->is_new)
		return 0;
	unlinkat(root->directory, root->name, AT_REMOVEDIR);
	return -1;
}

static int open_ours(struct root *root)
{
	char expected[MARKER_SIZE], found[MARKER_SIZE];

	root->fd = os_open_folder(root->directory, root->name);
	if (root->fd < 0 && errno == EXDEV)
		return fault_set(root->fault, EBUSY, "refusing to change %s: it is a mount point",
				 root->label);
	if (root->fd < 0)
		return fault_errno(root->fault, "cannot open the tree %s", root->label);
	if (describe_root(root, expected) || read_marker(root, found) < 0)
		return -1;
	if (strcmp(expected, found) != 0)
		return fault_set(root->fault, EPERM,
				 "refusing to change %s: no matching marker (%s) shows that "
				 "fiotree made it",
				 root->label, root->marker);
	return 0;
}

int root_open(struct root *root, int directory, const char *directory_path, const char *name,
	      enum root_mode mode, struct fault *fault)
{
	char *label, *marker;

	*root = (struct root){ .directory = directory, .fd = -1, .fault = fault };
	if (root_check_name("tree_name", name, fault))
		return -1;
	if (asprintf(&label, "%s/%s", directory_path, name) < 0)
		return fault_errno(fault, "cannot open the tree %s", name);
	root->label = label;
	root->name = label + strlen(directory_path) + 1;
	if (asprintf(&marker, ".%s.fiotree", name) < 0)
		return fault_errno(fault, "cannot open the tree %s", name);
	root->marker = marker;
	if (mode == ROOT_ANY)
		return open_folder(root);
	if (mode == ROOT_OURS)
		return open_ours(root);
	if (!mkdirat(directory, name, 0777))
		return adopt_new(root);
	if (errno != EEXIST)
		return fault_errno(fault, "cannot make the tree %s", label);
	if (mode == ROOT_NEW_OR_OURS)
		return open_ours(root);
	return fault_set(fault, EEXIST,
			 "the tree %s already exists; delete it or choose another tree_name",
			 label);
}

int root_remove(struct root *root)
{
	if (unlinkat(root->directory, root->name, AT_REMOVEDIR))
		return fault_errno(root->fault, "cannot remove %s", root->label);
	if (unlinkat(root->directory, root->marker, 0))
		return fault_errno(root->fault, "cannot remove the marker of %s", root->label);
	return 0;
}

void root_close(struct root *root)
{
	if (root->fd >= 0)
		close(root->fd);
	free(root->label);
	free(root->marker);
	*root = (struct root)ROOT_CLOSED;
}
