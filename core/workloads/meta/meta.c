/* One operation on every entry of a tree. The names are found off the clock. */
#include <errno.h>
#include <fcntl.h>

#include "core/workloads/meta/operation.h"
#include "core/workloads/setup.h"

#define NAME_OF(name) #name,
#define ADDRESS_OF(name) &meta_##name,
static const char *const operation_names[] = { EACH_META_OPERATION(NAME_OF) NULL };
static const struct meta_operation *const operations[] = { EACH_META_OPERATION(ADDRESS_OF) };

struct meta_options {
	unsigned operation, is_random;
};

static const struct tree_option options[] = {
	{ "tree_op", OPTION_CHOICE, offsetof(struct meta_options, operation), "stat",
	  "meta: what is done to every entry", .words = operation_names },
	{ "tree_order", OPTION_CHOICE, offsetof(struct meta_options, is_random), "listed",
	  "meta: the order of the entries", OPTION_WORDS("listed", "random") },
	{ 0 },
};

/* Bits of `name.mark`. */
enum {
	WAS_MARKED = 1,
	UNCOUNTED = 2 /* an inode with several names, which changes with any of them */
};

struct meta {
	const struct meta_operation *operation;
	struct job_setup setup;
	struct meta_step step;
	size_t next;
	bool is_repeating;
};

static const struct meta_options *options_of(const struct config *config)
{
	return (const struct meta_options *)config->own;
}

static const struct meta_operation *operation_of(const struct config *config)
{
	return operations[options_of(config)->operation];
}

static const char *name_of_operation(const struct config *config)
{
	return operation_names[options_of(config)->operation];
}

static unsigned mark_of(const struct meta_operation *operation, const struct walk *walk,
			const struct stat *status)
{
	return (operation->has_mark && operation->has_mark(walk, status) ? WAS_MARKED : 0) |
	       (status && has_several_names(status) ? UNCOUNTED : 0);
}

static bool choose(void *context, const struct walk *walk, const struct stat *status,
		   struct name *name)
{
	struct task *task = context;
	const struct meta_operation *operation = operation_of(task->config);

	name->mark = (uint8_t)mark_of(operation, walk, status);
	if (!operation->applies || operation->applies(walk->name, name->type, status))
		return true;
	task->marked += name->mark == WAS_MARKED && task_leads_tree(task);
	return false;
}

static int give_xattr(struct task *task, struct meta *self, struct name *name)
{
	struct subject subject;

	if (task->config->read_only)
		return fault_set(task->fault, EROFS,
				 "%s lacks the attribute to read, and fio has --readonly; run "
				 "tree_op=setxattr first",
				 task->root.label);
	name->mark |= WAS_MARKED;
	return subject_find(&subject, &self->setup.names.places, name->place,
			    name_text(&self->setup.names, name))
		       ? -1
		       : act_setxattr(&subject, 0);
}

static int set_up_meta(struct task *task)
{
	struct meta *self = task->state;
	const struct entry_filter choice = task_choice(task, choose);
	struct names *names = &self->setup.names;

	if (task_require(task, self->operation->needs))
		return -1;
	if (self->operation->prepare && task_leads_tree(task) &&
	    self->operation->prepare(&task->root))
		return -1;
	if (self->operation->changes_inodes ? names_find_to_change(names, &task->root, &choice)
					    : names_find(names, &task->root, &choice))
		return -1;
	if (!names->count)
		return fault_set(task->fault, ENOENT, "%s has too few entries for tree_op=%s",
				 task->root.label, name_of_operation(task->config));
	for (size_t i = 0; i < names->count; i++) {
		struct name *name = name_at(names, i);

		if (self->operation->needs_mark && !(name->mark & WAS_MARKED) &&
		    give_xattr(task, self, name))
			return -1;
		task->marked += name->mark == WAS_MARKED;
	}
	return 0;
}

static int open_meta(struct task *task)
{
	const struct config *config = task->config;
	struct meta *self = task->state;

	self->operation = operation_of(config);
	if (task_open_prepared(task, ROOT_OURS, self->operation->reserves) ||
	    setup_get(task, &self->setup, name_of_operation(config), set_up_meta))
		return -1;
	if (options_of(config)->is_random)
		names_shuffle(&self->setup.names, task_seed(task));
	self->step.is_private = self->setup.names.is_private;
	self->step.stamp = clock_ns(CLOCK_REALTIME);
	if (self->operation->undo_name && job_repeats(config))
		task->operation = name_of_operation(config);
	return setup_finish(task, &self->setup);
}

static int more_entries(struct task *task)
{
	const struct meta *self = task->state;

	return self->next < self->setup.names.count && !task->config->tree.setup_to;
}

static void count_mark(struct task *task, const struct meta *self)
{
	const unsigned mark = self->step.name->mark;

	if (mark & UNCOUNTED)
		return;
	if (self->operation->effect == META_SETS)
		task->marked += !mark && !self->is_repeating;
	else if ((mark == WAS_MARKED) == self->step.is_odd_pass)
		task->marked++;
	else
		task->marked--;
}

static int sync_change(const struct meta_step *step, unsigned policy)
{
	const struct subject *subject = &step->subject;

	if ((policy & FSYNC_FILE) &&
	    (step->name->type == ENTRY_FILE || step->name->type == ENTRY_FOLDER) &&
	    act_fsync(subject))
		return -1;
	return policy & FSYNC_DIR ? act_fsync_folder(subject->places, subject->place) : 0;
}

static int perform_next(struct task *task)
{
	struct meta *self = task->state;
	struct meta_step *step = &self->step;
	const struct name *name = step->name = name_at(&self->setup.names, self->next++);

	/* In random order the next name is far away, and arrives during this system call. */
	if (self->next < self->setup.names.count)
		__builtin_prefetch(name_text(&self->setup.names, name + 1));
	if (task->operation)
		task->operation = step->is_odd_pass ? self->operation->undo_name
						    : name_of_operation(task->config);
	if (subject_find(&step->subject, &self->setup.names.places, name->place,
			 name_text(&self->setup.names, name)) ||
	    self->operation->perform(step))
		return -1;
	if (self->operation->effect == META_READS)
		return name->type;
	count_mark(task, self);
	return sync_change(step, task->config->tree.fsync) ? -1 : name->type;
}

static int restart_meta(struct task *task)
{
	struct meta *self = task->state;

	self->next = 0;
	self->is_repeating = true;
	self->step.is_odd_pass ^= true;
	self->step.stamp++;
	return 0;
}

static void release_meta(struct task *task)
{
	places_close(&((struct meta *)task->state)->setup.names.places);
}

static void close_meta(struct task *task)
{
	setup_free(&((struct meta *)task->state)->setup);
}

static enum direction direction_of(const struct config *config)
{
	return operation_of(config)->effect == META_READS ? DIRECTION_READ : DIRECTION_WRITE;
}

static void describe_meta(const struct config *config, struct effects *effects)
{
	effects->fate = operation_of(config)->has_mark ? TREE_ALTERED : TREE_UNTOUCHED;
	effects->prepared = config->tree.prepare;
	effects->has_setup = true;
	effects->needs_tree = !effects->prepared;
}

static int is_marked(void *context, const struct walk *walk, enum entry_type type)
{
	const struct meta_operation *operation = context;
	struct stat status;

	(void)type;
	if (operation->changes_inodes &&
	    fstatat(folders_fd(&walk->folders), walk->name, &status, AT_SYMLINK_NOFOLLOW))
		return folders_fail(&walk->folders, "stat", walk->name);
	return mark_of(operation, walk, operation->changes_inodes ? &status : NULL) == WAS_MARKED;
}

static int verify_meta(const struct config *config, const char *tree, uint64_t marked,
		       struct fault *fault)
{
	const struct meta_operation *operation = operation_of(config);

	return operation->has_mark ? check_count(tree, is_marked, (void *)operation, marked,
						 "entries that show the change", fault)
				   : 0;
}

const struct workload workload_meta = {
	.name = "meta",
	.direction_of = direction_of,
	.can_share = true,
	.options = options,
	.describe = describe_meta,
	.verify = verify_meta,
	.state_size = sizeof(struct meta),
	.open = open_meta,
	.more = more_entries,
	.perform = perform_next,
	.restart = restart_meta,
	.release = release_meta,
	.close = close_meta,
};
