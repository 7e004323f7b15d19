#include "core/tree/root.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/tree/marker.h"

int root_check_name(const char *option, const char *name, struct fault *fault)
{
	if (!*name || strchr(name, '/') || !strcmp(name, ".") || !strcmp(name, ".."))
		return fault_set(fault, EINVAL,
				 "%s=%s: give one path component other than . and ..", option,
				 name);
	return 0;
}

static int open_folder(struct root *root)
{
	root->fd = openat(root->directory, root->name,
			  O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	return root->fd < 0 ? fault_errno(root->fault, "cannot open the tree %s", root->label) : 0;
}

/* A token's file is all that an empty root may hold. */
static int remove_folder(const struct root *root)
{
	int error;

	if (!unlinkat(root->directory, root->name, AT_REMOVEDIR))
		return 0;
	if (errno != ENOTEMPTY && errno != EEXIST)
		return -1;
	if (token_remove_files(root->fd) &&
	    (errno != EACCES || fchmod(root->fd, S_IRWXU) || token_remove_files(root->fd)))
		return -1;
	if (!unlinkat(root->directory, root->name, AT_REMOVEDIR))
		return 0;
	error = errno;
	root_restore_token(root);
	errno = error;
	return -1;
}

static int adopt_new(struct root *root)
{
	root->is_new = !open_folder(root) && !marker_create(root);
	if (root->is_new)
		return 0;
	remove_folder(root);
	return -1;
}

static int open_ours(struct root *root)
{
	root->fd = os_open_folder(root->directory, root->name);
	if (root->fd < 0 && errno == EXDEV)
		return fault_set(root->fault, EBUSY, "refusing to change %s: it is a mount point",
				 root->label);
	if (root->fd < 0)
		return fault_errno(root->fault, "cannot open the tree %s", root->label);
	return marker_check(root);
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

void root_restore_token(const struct root *root)
{
	/* It is usually still there. If it cannot be written, the next job refuses the tree. */
	if (root->token.is_file)
		token_write_file(&root->token, root->fd);
}

int root_remove(struct root *root)
{
	if (remove_folder(root))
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
