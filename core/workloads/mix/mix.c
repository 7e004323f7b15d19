/* What an application does: the row of the table, and what all applications have in common. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "core/changes/content.h"
#include "core/workloads/mix/application.h"

static const struct tree_option options[] = {
	{ "tree_mix", OPTION_TEXT, 0, "maildir",
	  .help = "mix: maildir, package, or weights such as create:3,stat:10,rename:1,unlink:3" },
	{ 0 },
};

static const struct application *application_of(const struct config *config)
{
	if (!strcmp(mix_text(config), "maildir"))
		return &mix_maildir;
	return strcmp(mix_text(config), "package") != 0 ? &mix_weights : &mix_package;
}

static void check_mix(const struct config *config, struct fault *fault)
{
	if (application_of(config)->check)
		application_of(config)->check(config, fault);
}

static void describe_mix(const struct config *config, struct effects *effects)
{
	effects->fate = TREE_ALTERED;
	effects->has_setup = true;
	application_of(config)->describe(config, effects);
}

static int verify_mix(const struct config *config, const char *tree, uint64_t marked,
		      struct fault *fault)
{
	return application_of(config)->verify(config, tree, marked, fault);
}

static int open_mix(struct task *task)
{
	const struct application *application = application_of(task->config);
	struct mix *self = task->state;

	self->application = application;
	self->own = must(calloc(1, application->state_size));
	self->open_file = -1;
	self->setup.random = task_seed(task);
	task->source = content_open(MIN(task->config->block_size, application->largest_write),
				    task->fault);
	if (!task->source || task_open_prepared(task, application->root_mode, RESERVE_NAMES) ||
	    setup_get(task, &self->setup, mix_text(task->config), application->set_up) ||
	    application->start(task))
		return -1;
	self->serial = self->setup.files.size / sizeof(struct mix_file);
	task->bytes = 0;
	return setup_finish(task, &self->setup);
}

static int more_steps(struct task *task)
{
	return mix_of(task)->done < mix_of(task)->steps && !task->config->tree.setup_to;
}

static int take_step(struct task *task)
{
	struct mix *self = task->state;
	const struct mix_step *step = self->application->next(task);

	self->done++;
	task->operation = step->name;
	return step->perform(task) ? -1 : ENTRY_FILE;
}

static int restart_mix(struct task *task)
{
	mix_of(task)->done = 0;
	return 0;
}

static void release_mix(struct task *task)
{
	struct mix *self = task->state;

	if (self->application && self->open_file >= 0)
		close(self->open_file);
	self->open_file = -1;
	places_close(&self->setup.names.places);
}

static void close_mix(struct task *task)
{
	struct mix *self = task->state;

	setup_free(&self->setup);
	buffer_free(&self->block);
	free(self->own);
}

const struct workload workload_mix = {
	.name = "mix",
	.direction = DIRECTION_WRITE,
	.can_share = true,
	.options = options,
	.presets = (const char *const[]){ "tree_files=1000", "tree_file_size=1k-32k", NULL },
	.check = check_mix,
	.describe = describe_mix,
	.verify = verify_mix,
	.state_size = sizeof(struct mix),
	.open = open_mix,
	.more = more_steps,
	.perform = take_step,
	.restart = restart_mix,
	.release = release_mix,
	.close = close_mix,
};
