#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/sources/backend.h"
#include "core/tree/attributes.h"
#include "core/workloads/meta/operation.h"

static int stat_entry(struct meta_step *step)
{
	struct stat status;

	return act_stat(&step->subject, &status);
}

const struct meta_operation meta_stat = { .perform = stat_entry };

static int look_up_missing(struct meta_step *step)
{
	return act_lookup(&step->subject);
}

const struct meta_operation meta_lookup = { .perform = look_up_missing };

static int open_entry(struct meta_step *step)
{
	return act_open(&step->subject, step->name->type);
}

const struct meta_operation meta_open = { .perform = open_entry };

static bool has_mode(const char *name, enum entry_type type, const struct stat *status)
{
	(void)name, (void)status;
	return type != ENTRY_SYMLINK;
}

static bool has_mode_mark(const struct walk *walk, const struct stat *status)
{
	(void)walk;
	return status->st_mode & MARK_MODE;
}

static int toggle_mode(struct meta_step *step)
{
	return act_chmod(&step->subject, step->name->mode ^ (step->is_odd_pass ? 0 : MARK_MODE),
			 step->is_private);
}

const struct meta_operation meta_chmod = { .effect = META_TOGGLES,
					   .needs = KEEP_MODE,
					   .changes_inodes = true,
					   .applies = has_mode,
					   .has_mark = has_mode_mark,
					   .perform = toggle_mode };

static bool has_time_mark(const struct walk *walk, const struct stat *status)
{
	(void)walk;
	return status->st_mtime == MARK_TIME || status->st_mtime == MARK_TIME + MARK_TIME_STEP;
}

static int set_times(struct meta_step *step)
{
	return act_utime(&step->subject, MARK_TIME + step->is_odd_pass * MARK_TIME_STEP);
}

const struct meta_operation meta_utime = { .effect = META_SETS,
					   .needs = KEEP_TIMES,
					   .changes_inodes = true,
					   .has_mark = has_time_mark,
					   .perform = set_times };

/* Only files and folders take user attributes, and only from a user who may write them. */
static bool takes_xattr(const char *name, enum entry_type type, const struct stat *status)
{
	const mode_t needed = S_IRUSR | S_IWUSR;

	(void)name;
	return (type == ENTRY_FILE || type == ENTRY_FOLDER) &&
	       ((status->st_mode & needed) == needed || !geteuid());
}

static bool has_xattr_mark(const struct walk *walk, const struct stat *status)
{
	return visited_has_xattr(walk, entry_type_of(status->st_mode));
}

static int set_xattr(struct meta_step *step)
{
	return act_setxattr(&step->subject, step->stamp);
}

const struct meta_operation meta_setxattr = { .effect = META_SETS,
					      .changes_inodes = true,
					      .applies = takes_xattr,
					      .has_mark = has_xattr_mark,
					      .reserves = RESERVE_XATTR,
					      .perform = set_xattr };

static int get_xattr(struct meta_step *step)
{
	return act_getxattr(&step->subject, false);
}

const struct meta_operation meta_getxattr = { .changes_inodes = true,
					      .needs_mark = true,
					      .applies = takes_xattr,
					      .has_mark = has_xattr_mark,
					      .reserves = RESERVE_XATTR,
					      .perform = get_xattr };

static bool can_move(const char *name, enum entry_type type, const struct stat *status)
{
	(void)type, (void)status;
	return strcmp(name, MOVED_FOLDER) != 0;
}

static bool can_rename(const char *name, enum entry_type type, const struct stat *status)
{
	return can_move(name, type, status) &&
	       (suffix_fits(name, MARK_RENAMED) || has_suffix(name, MARK_RENAMED));
}

static bool is_renamed(const struct walk *walk, const struct stat *status)
{
	(void)status;
	return has_suffix(walk->name, MARK_RENAMED);
}

static int toggle_name(struct meta_step *step)
{
	struct subject *subject = &step->subject;
	const char *listed = subject->name, *other = other_name(listed, step->other_name);

	if (step->is_odd_pass)
		subject->name = other;
	return act_rename(subject, subject->place, step->is_odd_pass ? listed : other);
}

const struct meta_operation meta_rename = { .effect = META_TOGGLES,
					    .applies = can_rename,
					    .has_mark = is_renamed,
					    .reserves = RESERVE_NAMES,
					    .perform = toggle_name };

static bool is_moved(const struct walk *walk, const struct stat *status)
{
	const char *folder = walk->folders.path.bytes;

	(void)status;
	return !strcmp(folder, MOVED_FOLDER) || has_suffix(folder, "/" MOVED_FOLDER);
}

static int make_moved_folder(void *context, const struct walk *walk, enum entry_type type)
{
	(void)context;
	if (type != ENTRY_FOLDER && !strcmp(walk->name, MOVED_FOLDER))
		errno = ENOTDIR;
	else if (is_moved(walk, NULL) ||
		 !mkdirat(folders_fd(&walk->folders), MOVED_FOLDER, ACCESSPERMS) || errno == EEXIST)
		return 0;
	return folders_fail(&walk->folders, "make the folder", MOVED_FOLDER);
}

static int make_moved_folders(const struct root *root)
{
	return visit_tree(root, make_moved_folder, NULL);
}

static int toggle_folder(struct meta_step *step)
{
	struct subject *subject = &step->subject;
	const uint32_t listed = subject->place, other = place_at(subject->places, listed)->partner;

	if (step->is_odd_pass && subject_find(subject, subject->places, other, subject->name))
		return -1;
	return act_rename(subject, step->is_odd_pass ? listed : other, subject->name);
}

const struct meta_operation meta_move = { .effect = META_TOGGLES,
					  .applies = can_move,
					  .has_mark = is_moved,
					  .prepare = make_moved_folders,
					  .reserves = RESERVE_NAMES,
					  .perform = toggle_folder };

static bool can_link(const char *name, enum entry_type type, const struct stat *status)
{
	(void)status;
	return type != ENTRY_FOLDER && suffix_fits(name, MARK_LINK);
}

static bool is_link(const struct walk *walk, const struct stat *status)
{
	(void)status;
	return has_suffix(walk->name, MARK_LINK);
}

static int remove_links(const struct root *root)
{
	return remove_marked(root, NAME_LINK);
}

static int toggle_link(struct meta_step *step)
{
	struct subject link = step->subject;

	link.name = with_suffix(link.name, MARK_LINK, step->other_name);
	return step->is_odd_pass ? act_unlink(&link) : act_link(&step->subject, link.name);
}

const struct meta_operation meta_link = { .effect = META_TOGGLES,
					  .needs = KEEP_HARDLINK,
					  .applies = can_link,
					  .has_mark = is_link,
					  .prepare = remove_links,
					  .reserves = RESERVE_NAMES,
					  .perform = toggle_link,
					  .undo_name = "unlink" };
