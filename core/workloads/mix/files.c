#include "core/workloads/mix/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/random.h"
#include "core/changes/append.h"
#include "core/changes/content.h"

#define BLOCK_BYTES 4096

static struct range sizes_of(const struct config *config)
{
	return config->tree.data == DATA_NONE ? (struct range){ 0 } : config->tree.file_size;
}

int files_clear(struct task *task)
{
	if (task_leads_tree(task) && remove_marked(&task->root, NAME_OF_MIX))
		return -1;
	return places_init(mix_places(task), &task->root, (unsigned)task->config->jobs);
}

int files_fill(struct task *task, uint64_t count, uint32_t first, bool flagged)
{
	const uint32_t folders = mix_places(task)->count - first;
	struct found_file found;

	for (uint64_t i = 0; i < count; i++) {
		int fd = files_create(task, first + (uint32_t)(i * folders / count), flagged,
				      &found);

		if (fd < 0 || subject_close(&found.subject, fd, 0, NULL))
			return -1;
		if (task->interruption.is_wanted(task->interruption.context))
			return fault_set(task->fault, EINTR, "interrupted while making the files");
	}
	return 0;
}

size_t files_count(const struct task *task)
{
	return mix_of(task)->setup.files.size / sizeof(struct mix_file);
}

static struct mix_file *file_at(const struct task *task, size_t index)
{
	return (struct mix_file *)mix_of(task)->setup.files.bytes + index;
}

static char *name_file(const struct task *task, const struct mix_file *file, char name[NAME_SIZE])
{
	snprintf(name, NAME_SIZE, "%" PRIu64 ".%u.%" PRIu64 MIX_SIZE_FIELD "%" PRIu64 "%s",
		 file->seed, task->config->job_index, file->serial, file->size,
		 file->is_flagged ? ":2,S" : "");
	return name;
}

int files_find(struct task *task, size_t index, struct found_file *found)
{
	found->file = file_at(task, index);
	return subject_find(&found->subject, mix_places(task), found->file->place,
			    name_file(task, found->file, found->name));
}

int files_find_any(struct task *task, struct found_file *found)
{
	return files_find(task, random_below(&mix_of(task)->setup.random, files_count(task)),
			  found);
}

static void add_file(struct task *task, struct mix_file file)
{
	struct mix *mix = task->state;

	file.serial = mix->serial++;
	append(&mix->setup.files, &file, sizeof(file));
	task->marked++;
}

int files_write(struct task *task, const struct found_file *found, int fd)
{
	content_select(task->source, found->file->seed, found->file->size);
	task->bytes += found->file->size;
	return content_write(task->source, fd, found->subject.places->calls);
}

int files_create(struct task *task, uint32_t place, bool flagged, struct found_file *found)
{
	const struct range sizes = sizes_of(task->config);
	uint64_t *random = &mix_of(task)->setup.random;
	struct mix_file file = { .seed = (uint32_t)random_next(random),
				 .place = place,
				 .is_flagged = flagged };
	int fd;

	file.size = sizes.least + random_below(random, sizes.most - sizes.least + 1);
	add_file(task, file);
	if (files_find(task, files_count(task) - 1, found))
		return -1;
	fd = subject_create(&found->subject, FILE_MODE);
	if (fd >= 0 && files_write(task, found, fd))
		return subject_close(&found->subject, fd, -1, "write");
	return fd;
}

int files_read(struct task *task, const struct found_file *found)
{
	const struct config *config = task->config;
	struct buffer *block = &mix_of(task)->block;

	if (!block->size && buffer_resize(block, MIN(config->block_size, sizes_of(config).most)))
		return subject_fail(&found->subject, "read");
	return act_read(&found->subject, found->file->size, block);
}

int files_rename(struct task *task, struct found_file *found, uint32_t place, bool flagged)
{
	struct subject renamed = found->subject;
	char name[NAME_SIZE];

	found->file->place = place;
	found->file->is_flagged = flagged;
	if (act_rename(&renamed, place, name_file(task, found->file, name)))
		return -1;
	return mix_sync_folder(task, &renamed);
}

int files_link(struct task *task, const struct found_file *found)
{
	char name[NAME_SIZE];

	add_file(task, *found->file);
	if (act_link(&found->subject, name_file(task, file_at(task, files_count(task) - 1), name)))
		return -1;
	return mix_sync_folder(task, &found->subject);
}

int files_unlink(struct task *task, const struct found_file *found)
{
	*found->file = *file_at(task, files_count(task) - 1);
	mix_of(task)->setup.files.size -= sizeof(struct mix_file);
	task->marked--;
	return act_unlink(&found->subject) ? -1 : mix_sync_folder(task, &found->subject);
}

void files_describe(const struct config *config, uint64_t most, struct effects *effects)
{
	const struct range sizes = sizes_of(config);
	const uint64_t usual = roundup((sizes.least + sizes.most) / 2, BLOCK_BYTES);

	effects->prepared = config->tree.prepare;
	effects->replaces_mix_files = true;
	effects->count_option = "tree_files";
	effects->count = config->tree.files;
	effects->extra_entries = most;
	if (__builtin_mul_overflow(most, usual, &effects->extra_bytes))
		effects->extra_bytes = INT64_MAX / config->jobs;
}

static int is_whole_file(void *content, const struct walk *walk, enum entry_type type)
{
	if (!is_mix_file(walk, type))
		return 0;
	return content_check_mix_file(content, walk) ? -1 : 1;
}

int files_verify(const struct config *config, const char *tree, uint64_t marked,
		 struct fault *fault)
{
	(void)config;
	return content_check_count(tree, is_whole_file, marked, "files of the mix", fault);
}
