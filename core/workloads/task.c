/* What the workloads share. */
#include <stdlib.h>
#include <unistd.h>

#include "core/workloads/workload.h"

int task_open(struct task *task, const struct workload *workload)
{
	task->root = (struct root)ROOT_CLOSED;
	task->state = calloc(1, workload->state_size + 1);
	if (!task->state)
		return fault_errno(task->fault, "cannot start the job");
	return workload->open(task);
}

void task_release(struct task *task, const struct workload *workload)
{
	if (workload->release)
		workload->release(task);
	if (task->source)
		source_release(task->source);
	writer_free(&task->writer);
	root_close(&task->root);
}

void task_close(struct task *task, const struct workload *workload)
{
	if (!task->state)
		return;
	task_release(task, workload);
	if (workload->close)
		workload->close(task);
	source_free(task->source);
	free(task->state);
	task->source = task->state = NULL;
}

int name_for_job(struct buffer *name, const struct config *config, const char *base,
		 const char *host, bool on_server, bool shared)
{
	if (!on_server && !config->tree.host && (shared || config->jobs < 2))
		return buffer_printf(name, "%s", base);
	return buffer_printf(name, "%s.%s.%u", base, host, shared ? 0 : config->job_index);
}

int task_open_root(struct task *task, enum root_mode mode)
{
	return root_open(&task->root, task->directory, task->config->directory, task->tree_name,
			 mode, task->fault);
}

int task_probe_target(struct task *task, unsigned wanted)
{
	if (abilities_probe(&task->root, task->config->job_index, wanted, &task->target_lacks))
		return -1;
	task->has_probed = true;
	task->not_kept |= task->target_lacks & ~KEEP_KINDS;
	return 0;
}

int task_open_writer(struct task *task, struct writer_options *writing, unsigned kinds)
{
	if (task_probe_target(task, writing->keep | kinds))
		return -1;
	writing->keep &= ~task->target_lacks;
	return writer_init(&task->writer, &task->root, &task->source->top, writing);
}

unsigned config_keep(const struct config *config, unsigned keep)
{
	struct fault checked_before = { 0 };

	if (config->tree.preserve)
		keep_parse(config->tree.preserve, &keep, &checked_before);
	else if (keep == KEEP_AS_TAR)
		keep = KEEP_MODE | KEEP_TIMES | (geteuid() ? 0 : KEEP_OWNER);
	return keep;
}

const char *config_source(const struct config *config)
{
	return config->tree.source ? config->tree.source : "gen:source";
}

int task_options(const struct task *task, unsigned keep, struct source_options *reading,
		 struct writer_options *writing)
{
	const struct tree_options *tree = &task->config->tree;

	keep = config_keep(task->config, keep);
	*reading = (struct source_options){ .data = tree->data,
					    .block_size = task->config->block_size,
					    .decode_inline = tree->decode_inline,
					    .xattrs = (keep & KEEP_XATTR) != 0,
					    .target_folder = task->config->directory,
					    .calls = task->calls };
	*writing = (struct writer_options){
		.keep = keep, .fsync = tree->fsync, .scatter = tree->scatter, .calls = task->calls
	};
	return 0;
}

int transfer_more(struct task *task)
{
	int more = source_more(task->source);

	return more ? more : writer_finish(&task->writer);
}

int transfer_entry(struct task *task)
{
	struct entry entry;

	if (source_next(task->source, &entry) <= 0)
		return -1;
	if (task->target_lacks && entry_is_lost(&entry, task->target_lacks)) {
		task->not_kept |= entry_is_lost(&entry, task->target_lacks);
		task->skipped++;
		return NO_ENTRY;
	}
	return writer_put(&task->writer, task->source, &entry, &task->bytes) ? -1 : (int)entry.type;
}
