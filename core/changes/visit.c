#include "core/changes/visit.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/changes/marks.h"
#include "core/os/metadata.h"
#include "core/os/os.h"
#include "core/sources/backend.h"

/* The kernel refuses this for another user's folder, whose access time then changes. */
static void keep_access_time(int folder)
{
	fcntl(folder, F_SETFL, os_no_atime);
}

static int visit_entry(struct walk *walk, visit_fn *visit, void *context)
{
	struct stat status = { .st_mode = DTTOIF(walk->type) };

	if (walk->type == DT_UNKNOWN &&
	    fstatat(folders_fd(&walk->folders), walk->name, &status, AT_SYMLINK_NOFOLLOW))
		return folders_fail(&walk->folders, "stat", walk->name);
	if (visit(context, walk, entry_type_of(status.st_mode)))
		return -1;
	if (!S_ISDIR(status.st_mode))
		return 0;
	if (walk_descend(walk))
		return -1;
	keep_access_time(folders_fd(&walk->folders));
	return 0;
}

/* `leave` is optional, and gets each folder after its contents. */
static int walk_tree(const struct root *root, visit_fn *visit, visit_fn *leave, void *context)
{
	/* Open the root again: a dup() would share its position in the listing. */
	int fd = openat(root->fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC), result;
	enum walk_step step;
	struct walk walk;

	if (fd < 0)
		return fault_errno(root->fault, "cannot open %s", root->label);
	keep_access_time(fd);
	result = walk_init(&walk, fd, root->label, ORDER_LISTED, root->fault);
	while (!result && (step = walk_next(&walk)) != WALK_END)
		if (step != WALK_LEFT)
			result = step == WALK_NAME ? visit_entry(&walk, visit, context) : -1;
		else if (leave)
			result = leave(context, &walk, ENTRY_FOLDER);
	walk_free(&walk);
	close(fd);
	return result;
}

int visit_tree(const struct root *root, visit_fn *visit, void *context)
{
	return walk_tree(root, visit, NULL, context);
}

struct census {
	visit_fn *test;
	void *context;
	uint64_t count;
};

static int count_entry(void *context, const struct walk *walk, enum entry_type type)
{
	struct census *census = context;
	int found = census->test(census->context, walk, type);

	census->count += found > 0;
	return found < 0 ? -1 : 0;
}

int check_count(const char *tree, visit_fn *test, void *context, uint64_t expected,
		const char *what, struct fault *fault)
{
	struct root root = { .fd = open(tree, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC),
			     .label = (char *)tree,
			     .fault = fault };
	struct census census = { test, context, 0 };
	int result;

	if (root.fd < 0)
		return fault_errno(fault, "cannot open %s", tree);
	result = visit_tree(&root, count_entry, &census);
	close(root.fd);
	if (!result && census.count != expected)
		return fault_set(fault, EBADMSG, "%s has %" PRIu64 " %s, but the job left %" PRIu64,
				 tree, census.count, what, expected);
	return result;
}

static int remove_if_marked(void *kinds, const struct walk *walk, enum entry_type type)
{
	const struct folders *folders = &walk->folders;

	if ((path_kinds(folders->path.bytes, walk->name) & *(unsigned *)kinds) &&
	    unlinkat(folders_fd(folders), walk->name, type == ENTRY_FOLDER ? AT_REMOVEDIR : 0))
		return folders_fail(folders, "remove", walk->name);
	return 0;
}

static int remove_unless_folder(void *kinds, const struct walk *walk, enum entry_type type)
{
	return type == ENTRY_FOLDER ? 0 : remove_if_marked(kinds, walk, type);
}

int remove_marked(const struct root *root, unsigned kinds)
{
	return walk_tree(root, remove_unless_folder, remove_if_marked, &kinds);
}

bool visited_has_xattr(const struct walk *walk, enum entry_type type)
{
	const int fd = type == ENTRY_FILE || type == ENTRY_FOLDER
			       ? os_open_entry(folders_fd(&walk->folders), walk->name, O_RDONLY)
			       : -1;
	const bool found = fd >= 0 && os_get_xattr(fd, MARK_XATTR, NULL, 0) >= 0;

	if (fd >= 0)
		close(fd);
	return found;
}
