/* What `rm -rf` does, to a tree that fiotree made. A folder is an entry when it goes. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/workloads/workload.h"

struct deletion {
	struct walk walk;
	enum entry_type type;
};

static int open_delete(struct task *task)
{
	struct deletion *self = task->state;

	if (task_open_root(task, ROOT_OURS) ||
	    walk_init(&self->walk, task->root.fd, task->root.label, ORDER_INODE_IF_LARGE,
		      task->fault))
		return -1;
	self->walk.folders.calls = task->calls;
	self->walk.folders.make_accessible = true;
	return 0;
}

/* After a call that was denied: a folder of ours may lack the right to search or change it. */
static bool unlock_parent(struct task *task, const struct deletion *self)
{
	return errno == EACCES && !timed(task->calls, CALL_ATTRIBUTES,
					 fchmod(folders_fd(&self->walk.folders), S_IRWXU));
}

static int stat_entry(struct task *task, const struct deletion *self, struct stat *status)
{
	return timed(task->calls, CALL_STAT,
		     fstatat(folders_fd(&self->walk.folders), self->walk.name, status,
			     AT_SYMLINK_NOFOLLOW));
}

/* Like rm, this stats nothing where readdir gives the type, unless tree_reclaim needs sizes. */
static int find_type(struct task *task, struct deletion *self)
{
	struct folders *folders = &self->walk.folders;
	struct stat status = { .st_mode = DTTOIF(self->walk.type) };

	if ((self->walk.type == DT_UNKNOWN || task->config->tree.reclaim_seconds) &&
	    stat_entry(task, self, &status) &&
	    (!unlock_parent(task, self) || stat_entry(task, self, &status)))
		return folders_fail(folders, "stat", self->walk.name);
	self->type = entry_type_of(status.st_mode);
	if (self->type == ENTRY_FOLDER || status.st_nlink == 1)
		task->freed_bytes += (uint64_t)status.st_blocks * 512;
	return 0;
}

static int more_to_delete(struct task *task)
{
	struct deletion *self = task->state;
	enum walk_step step;

	while ((step = walk_next(&self->walk)) == WALK_NAME) {
		if (find_type(task, self))
			return -1;
		if (self->type != ENTRY_FOLDER)
			return 1;
		if (walk_descend(&self->walk))
			return -1;
	}
	self->type = ENTRY_FOLDER;
	if (step == WALK_END)
		return timed(task->calls, CALL_RMDIR, root_remove(&task->root));
	return step == WALK_LEFT ? 1 : -1;
}

static int unlink_entry(struct task *task, const struct deletion *self)
{
	bool folder = self->type == ENTRY_FOLDER;

	return timed(task->calls, folder ? CALL_RMDIR : CALL_UNLINK,
		     unlinkat(folders_fd(&self->walk.folders), self->walk.name,
			      folder ? AT_REMOVEDIR : 0));
}

static int delete_entry(struct task *task)
{
	struct deletion *self = task->state;
	struct folders *folders = &self->walk.folders;
	int parent = folders_fd(folders);

	if (unlink_entry(task, self) && (!unlock_parent(task, self) || unlink_entry(task, self)))
		return folders_fail(folders, "remove", self->walk.name);
	if ((task->config->tree.fsync & FSYNC_DIR) && timed(task->calls, CALL_FSYNC, fsync(parent)))
		return folders_fail(folders, "fsync", NULL);
	return self->type;
}

static void release_delete(struct task *task)
{
	walk_free(&((struct deletion *)task->state)->walk);
}

static void describe_delete(const struct config *config, struct effects *effects)
{
	(void)config;
	effects->fate = TREE_REMOVED;
	effects->needs_tree = true;
}

const struct workload workload_delete = {
	.name = "delete",
	.direction = DIRECTION_TRIM,
	.describe = describe_delete,
	.state_size = sizeof(struct deletion),
	.open = open_delete,
	.more = more_to_delete,
	.perform = delete_entry,
	.release = release_delete,
};
