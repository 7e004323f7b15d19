/* A news spool: numbered small files in folders made on demand. A second run overwrites. */
#include <inttypes.h>
#include <stdio.h>

#include "core/workloads/workload.h"

#define RECIPE_SIZE 128

/* Jobs that share a tree take the files in turn, so they work in the same folders. */
struct spool {
	unsigned turn, my_turn, sharers;
	uint64_t files_left;
};

static void write_recipe(const struct config *config, char spec[RECIPE_SIZE])
{
	const struct tree_options *tree = &config->tree;
	char most[24] = "";

	if (tree->file_size.most != tree->file_size.least)
		snprintf(most, sizeof(most), "-%" PRIu64, tree->file_size.most);
	snprintf(spec, RECIPE_SIZE,
		 "gen:spool,entries=%" PRIu64 ",size=%" PRIu64 "%s,per_folder=%" PRIu64,
		 tree->files * (tree->shared ? config->jobs : 1), tree->file_size.least, most,
		 tree->files_per_folder);
}

static int open_spool(struct task *task)
{
	const struct config *config = task->config;
	struct spool *self = task->state;
	struct source_options reading;
	struct writer_options writing;
	char spec[RECIPE_SIZE];

	self->sharers = config->tree.shared ? config->jobs : 1;
	self->my_turn = config->tree.shared ? config->job_index : 0;
	self->files_left = config->tree.files;
	write_recipe(config, spec);
	if (task_options(task, KEEP_MODE, &reading, &writing))
		return -1;
	task->source = generator_open(spec, &reading, task->fault);
	if (!task->source || task_open_root(task, ROOT_NEW_OR_OURS))
		return -1;
	writing.folders_may_exist = true;
	writing.files_may_exist = !task->root.is_new && !task->shared_tree_is_new;
	return task_open_writer(task, &writing, 0);
}

static int more_to_spool(struct task *task)
{
	return ((struct spool *)task->state)->files_left ? 1 : writer_finish(&task->writer);
}

/* Every job makes sure of each folder; it counts for the job that has its first file. */
static int spool_entry(struct task *task)
{
	struct spool *self = task->state;
	struct entry entry;
	bool mine;

	do {
		if (source_next(task->source, &entry) <= 0)
			return -1;
		mine = self->turn == self->my_turn;
		if ((mine || entry.type == ENTRY_FOLDER) &&
		    writer_put(&task->writer, task->source, &entry, &task->bytes))
			return -1;
		if (entry.type == ENTRY_FILE) {
			self->turn = (self->turn + 1) % self->sharers;
			self->files_left -= mine;
		}
	} while (!mine);
	return entry.type;
}

static void describe_spool(const struct config *config, struct effects *effects)
{
	char spec[RECIPE_SIZE];

	write_recipe(config, spec);
	effects->fate = TREE_WRITTEN;
	effects->source = pool_printf("%s", spec);
	effects->count_option = "tree_files";
	effects->count = config->tree.files;
}

const struct workload workload_spool = {
	.name = "spool",
	.direction = DIRECTION_WRITE,
	.can_share = true,
	.describe = describe_spool,
	.state_size = sizeof(struct spool),
	.open = open_spool,
	.more = more_to_spool,
	.perform = spool_entry,
};
