/*
 * An upgrade, with the calls of dpkg 1.21. The tree's files are taken as packages of tree_files
 * each. A file is never written in place, so it is wholly old or wholly new at any moment.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "core/changes/content.h"
#include "core/os/metadata.h"
#include "core/workloads/mix/application.h"

#define DPKG_WRITE_BYTES 32768
#define RECORD_BYTES 128
#define EACH_FILE 0

struct package {
	size_t first, count; /* its files, among the names */
	size_t stage, done;  /* and the steps that are done of that stage */
	struct name *name;   /* of the file that the step is for; `mark` is its version */
	struct subject file, beside;
	char beside_name[NAME_SIZE];
};

static struct package *package_of(const struct task *task)
{
	return mix_of(task)->own;
}

/* Finds the step's file, and its name with the suffix. */
static int find(struct task *task, const char *suffix)
{
	struct package *self = package_of(task);

	if (subject_find(&self->file, mix_places(task), self->name->place,
			 name_text(&mix_of(task)->setup.names, self->name)))
		return -1;
	self->beside = self->file;
	self->beside.name = with_suffix(self->file.name, suffix, self->beside_name);
	return 0;
}

static unsigned next_version(const struct name *name)
{
	return name->mark == 1 ? 2 : 1;
}

/* dpkg clears away what an interrupted run may have left, and starts with rmdir. */
static void try_rmdir(struct task *task, const struct subject *subject, const char *suffix)
{
	char name[NAME_SIZE];

	timed(task->calls, CALL_RMDIR,
	      unlinkat(subject->parent, with_suffix(subject->name, suffix, name), AT_REMOVEDIR));
}

static int fill(struct task *task, int fd, const struct stat *old)
{
	const struct package *self = package_of(task);
	const struct subject *beside = &self->beside;
	struct calls *calls = task->calls;

	content_select_version(task->source, self->file.name, (uint64_t)old->st_size,
			       next_version(self->name));
	task->bytes += (uint64_t)old->st_size;
	if (content_write(task->source, fd, calls) ||
	    timed(calls, CALL_WRITEBACK, os_start_writeback(fd)))
		return subject_close(beside, fd, -1, "write");
	if (timed(calls, CALL_ATTRIBUTES, fchown(fd, old->st_uid, old->st_gid)))
		return subject_close(beside, fd, -1, "set the owner of");
	return subject_close(beside, fd,
			     timed(calls, CALL_ATTRIBUTES, fchmod(fd, old->st_mode & ALLPERMS)),
			     "set the mode of");
}

/* The old file gets a second name, from which dpkg could put it back. */
static int write_beside(struct task *task)
{
	struct package *self = package_of(task);
	const time_t time = PACKAGE_TIME + (next_version(self->name) - 1) * MARK_TIME_STEP;
	char backup[NAME_SIZE];
	struct stat old;
	int fd;

	if (find(task, MARK_NEW) || act_stat(&self->file, &old))
		return -1;
	try_rmdir(task, &self->file, MARK_NEW);
	try_rmdir(task, &self->file, MARK_OLD);
	fd = subject_create(&self->beside, 0);
	return fd < 0 || fill(task, fd, &old) || act_utime(&self->beside, time) ||
	       act_link(&self->file, with_suffix(self->file.name, MARK_OLD, backup));
}

static int await_writeback(struct task *task)
{
	const struct subject *beside = &package_of(task)->beside;
	int fd = find(task, MARK_NEW) ? -1 : subject_open(beside, O_RDONLY);

	return fd < 0 ||
	       subject_close(beside, fd, timed(task->calls, CALL_WRITEBACK, os_await_writeback(fd)),
			     "write back");
}

static int fsync_new(struct task *task)
{
	return find(task, MARK_NEW) || act_fsync(&package_of(task)->beside);
}

static int rename_over(struct task *task)
{
	struct package *self = package_of(task);

	if (find(task, MARK_NEW) || act_rename(&self->beside, self->file.place, self->file.name))
		return -1;
	task->marked += !self->name->mark;
	self->name->mark = (uint8_t)next_version(self->name);
	return mix_sync_folder(task, &self->file);
}

static int unlink_old(struct task *task)
{
	struct package *self = package_of(task);
	struct stat status;

	if (find(task, MARK_OLD))
		return -1;
	try_rmdir(task, &self->file, MARK_OLD);
	return act_stat(&self->beside, &status) || act_unlink(&self->beside);
}

/* dpkg makes each change of a package's state durable. Here that is a small file in the root. */
static int write_record(struct task *task)
{
	char name[NAME_SIZE], final_name[NAME_SIZE];
	struct subject record;
	int fd;

	snprintf(name, sizeof(name), STATUS_FILE "%u" MARK_NEW, task->config->job_index);
	snprintf(final_name, sizeof(final_name), STATUS_FILE "%u" MARK_OLD,
		 task->config->job_index);
	fd = subject_find(&record, mix_places(task), PLACE_ROOT, name)
		     ? -1
		     : subject_create(&record, S_IRUSR | S_IWUSR);
	if (fd < 0)
		return -1;
	content_select(task->source, mix_of(task)->done, RECORD_BYTES);
	if (content_write(task->source, fd, task->calls))
		return subject_close(&record, fd, -1, "write");
	if (subject_close(&record, fd, timed(task->calls, CALL_FSYNC, fsync(fd)), "fsync") ||
	    act_rename(&record, PLACE_ROOT, final_name) ||
	    act_fsync_folder(record.places, PLACE_ROOT))
		return -1;
	/* The last one of a package goes, so that the tree has the names that it had. */
	return package_of(task)->count ? 0 : act_unlink(&record);
}

static const char record_name[] = "record";

static const struct stage {
	struct mix_step steps[2];
	size_t records; /* how many; or EACH_FILE */
} stages[] = {
	{ { { record_name, write_record } }, 4 },
	{ { { "write", write_beside } }, EACH_FILE },
	{ { { "writeback", await_writeback } }, EACH_FILE },
	{ { { "fsync", fsync_new }, { "rename", rename_over } }, EACH_FILE },
	{ { { record_name, write_record } }, 4 },
	{ { { "unlink", unlink_old } }, EACH_FILE },
	{ { { record_name, write_record } }, 5 },
};

static size_t width_of(const struct stage *stage)
{
	return stage->steps[1].name ? 2 : 1;
}

static size_t length_of(const struct stage *stage, size_t files)
{
	return stage->records ? stage->records : files * width_of(stage);
}

static const struct mix_step *next_step(struct task *task)
{
	const struct names *names = &mix_of(task)->setup.names;
	struct package *self = package_of(task);
	const struct stage *stage = &stages[self->stage];
	const struct mix_step *step = &stage->steps[self->done % width_of(stage)];

	if (!self->count)
		self->count = MIN(task->config->tree.files, names->count - self->first);
	if (!stage->records)
		self->name = name_at(names, self->first + self->done / width_of(stage));
	if (++self->done < length_of(stage, self->count))
		return step;
	self->done = 0;
	self->stage = (self->stage + 1) % COUNT_OF(stages);
	if (!self->stage) {
		self->first = (self->first + self->count) % names->count;
		self->count = 0;
	}
	return step;
}

/* A file with several names is left out: replacing one name would split it into two files. */
static bool choose(void *context, const struct walk *walk, const struct stat *status,
		   struct name *name)
{
	struct task *task = context;

	if (name->type != ENTRY_FILE)
		return false;
	name->mark = (uint8_t)content_version(task->source, walk, status);
	if (!has_several_names(status) && suffix_fits(walk->name, MARK_NEW) &&
	    ((status->st_mode & S_IRUSR) || !geteuid()))
		return true;
	task->marked += name->mark && task_leads_tree(task);
	return false;
}

static int set_up_package(struct task *task)
{
	const struct entry_filter choice = task_choice(task, choose);
	struct mix *mix = task->state;
	const struct names *names = &mix->setup.names;

	if (task_require(task, KEEP_HARDLINK) ||
	    (task_leads_tree(task) && remove_marked(&task->root, NAME_OF_PACKAGE | NAME_LINK)) ||
	    names_find_to_change(&mix->setup.names, &task->root, &choice))
		return -1;
	if (!names->count)
		return fault_set(task->fault, ENOENT, "%s has too few files for tree_mix=package",
				 task->root.label);
	for (size_t i = 0; i < names->count; i++)
		task->marked += name_at(names, i)->mark > 0;
	return 0;
}

static int start_package(struct task *task)
{
	struct mix *mix = task->state;
	const struct names *names = &mix->setup.names;

	for (const struct stage *stage = stages; stage < stages + COUNT_OF(stages); stage++)
		mix->steps += stage->records * howmany(names->count, task->config->tree.files) +
			      (stage->records ? 0 : length_of(stage, names->count));
	return 0;
}

static void describe_package(const struct config *config, struct effects *effects)
{
	effects->prepared = config->tree.prepare;
	effects->needs_tree = !effects->prepared;
	effects->replaces_files = true;
}

static int is_whole_version(void *content, const struct walk *walk, enum entry_type type)
{
	struct stat status;

	if (type != ENTRY_FILE || (name_kinds(walk->name) & NAME_OF_PACKAGE))
		return 0;
	if (fstatat(folders_fd(&walk->folders), walk->name, &status, AT_SYMLINK_NOFOLLOW))
		return folders_fail(&walk->folders, "stat", walk->name);
	return content_version(content, walk, &status) > 0;
}

static int verify_package(const struct config *config, const char *tree, uint64_t marked,
			  struct fault *fault)
{
	(void)config;
	return content_check_count(tree, is_whole_version, marked, "upgraded files", fault);
}

const struct application mix_package = {
	.describe = describe_package,
	.verify = verify_package,
	.largest_write = DPKG_WRITE_BYTES,
	.state_size = sizeof(struct package),
	.root_mode = ROOT_OURS,
	.set_up = set_up_package,
	.start = start_package,
	.next = next_step,
};
