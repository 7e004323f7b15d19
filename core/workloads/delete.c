/* What `rm -rf` does, to a tree that fiotree made. A folder is an entry when it goes. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "core/workloads/workload.h"

/*
 * Jobs that share a tree all walk the whole of it. Each removes the names that hash to it, and the
 * last to leave a folder removes that.
 */
struct deletion {
	struct walk walk;
	enum entry_type type;
	bool is_shared;
};

static int open_delete(struct task *task)
{
	struct deletion *self = task->state;

	self->is_shared = config_shares_tree(task->config);
	if (task_open_root(task, ROOT_OURS) ||
	    walk_init(&self->walk, task->root.fd, task->root.label,
		      self->is_shared ? ORDER_FOLDERS_BY_NAME : ORDER_INODE_IF_LARGE, task->fault))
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

static bool is_my_name(const struct task *task, const char *name)
{
	uint64_t hash = 0;

	while (*name)
		hash = hash * 131 + (unsigned char)*name++;
	return random_below(&hash, task->config->jobs) == task->config->job_index;
}

/*
 * All jobs leave the folders in one order, so a count for each says who has left which. The last
 * counter lets only one of them claim a folder.
 */
static bool is_last_to_leave(const struct task *task)
{
	const uint64_t jobs = task->config->jobs, left = ++task->shared[task->config->job_index];
	uint64_t claimed = left - 1;

	for (uint64_t job = 0; job < jobs; job++)
		if (task->shared[job] < left)
			return false;
	return atomic_compare_exchange_strong(&task->shared[jobs], &claimed, left);
}

/*
 * 1 if the name is a folder's or for this job to remove, 0 if not, or -1. Like rm, this stats
 * nothing where readdir gives the type, unless tree_reclaim needs sizes.
 */
static int examine(struct task *task, struct deletion *self)
{
	const bool is_mine = !self->is_shared || is_my_name(task, self->walk.name);
	struct stat status = { .st_mode = DTTOIF(self->walk.type) };

	if ((self->walk.type == DT_UNKNOWN || (is_mine && task->config->tree.reclaim_seconds)) &&
	    stat_entry(task, self, &status) &&
	    (!unlock_parent(task, self) || stat_entry(task, self, &status)))
		return !is_mine && (errno == ENOENT || errno == ESTALE)
			       ? 0
			       : folders_fail(&self->walk.folders, "stat", self->walk.name);
	self->type = entry_type_of(status.st_mode);
	if (is_mine && (self->type == ENTRY_FOLDER || status.st_nlink == 1))
		task->freed_bytes += (uint64_t)status.st_blocks * 512;
	return is_mine || self->type == ENTRY_FOLDER;
}

static int more_to_delete(struct task *task)
{
	struct deletion *self = task->state;
	enum walk_step step;

	while ((step = walk_next(&self->walk)) > WALK_END) {
		int found;

		if (step == WALK_LEFT) {
			self->type = ENTRY_FOLDER;
			if (!self->is_shared || is_last_to_leave(task))
				return 1;
			continue;
		}
		found = examine(task, self);
		if (found < 0 || (found && self->type != ENTRY_FOLDER))
			return found;
		if (found && walk_descend(&self->walk))
			return -1;
	}
	if (step == WALK_FAILED || (self->is_shared && !is_last_to_leave(task)))
		return step == WALK_FAILED ? -1 : 0;
	return timed(task->calls, CALL_RMDIR, root_remove(&task->root));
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
	.can_share = true,
	.describe = describe_delete,
	.state_size = sizeof(struct deletion),
	.open = open_delete,
	.more = more_to_delete,
	.perform = delete_entry,
	.release = release_delete,
};
