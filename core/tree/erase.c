#include "core/tree/erase.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/tree/token.h"
#include "core/tree/walk.h"

static int erase_name(struct walk *walk, enum walk_step step)
{
	const int parent = folders_fd(&walk->folders), flags = step == WALK_LEFT ? AT_REMOVEDIR : 0;

	if (!unlinkat(parent, walk->name, flags) ||
	    (errno == EACCES && !fchmod(parent, S_IRWXU) && !unlinkat(parent, walk->name, flags)))
		return 0;
	if (errno == EISDIR)
		return walk_descend(walk);
	return folders_fail(&walk->folders, "remove", walk->name);
}

static int erase_contents(int root, const char *path, struct fault *fault)
{
	struct walk walk;
	int status = walk_init(&walk, root, path, ORDER_INODE_IF_LARGE, fault);

	walk.folders.make_accessible = true;
	for (enum walk_step step; !status && (step = walk_next(&walk)) != WALK_END;)
		status = step == WALK_FAILED ? -1 : erase_name(&walk, step);
	walk_free(&walk);
	if (!status && token_remove_files(root))
		return fault_errno(fault, "cannot empty %s", path);
	return status;
}

int folder_erase(const char *path, struct fault *fault)
{
	const int root = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	int status;

	if (root < 0)
		return errno == ENOENT ? 0 : fault_errno(fault, "cannot remove %s", path);
	status = erase_contents(root, path, fault);
	close(root);
	if (!status && rmdir(path))
		return fault_errno(fault, "cannot remove %s", path);
	return status;
}
