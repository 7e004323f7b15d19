#include "core/workloads/setup.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "core/changes/marks.h"

#define PARTS 5

/* A file has this header, and then its parts as they lie in memory. */
struct setup_header {
	char job[1024]; /* every option that the set-up depends on */
	uint64_t marked, random, is_private, has_probed, not_kept;
	uint64_t sizes[PARTS];
};

static struct buffer *part_of(struct job_setup *setup, size_t index)
{
	struct names *names = &setup->names;
	struct buffer *const parts[PARTS] = { &names->places.table, &names->places.names,
					      &names->table, &names->texts, &setup->files };

	return parts[index];
}

static struct setup_header header_of(const struct task *task, const char *work)
{
	const struct config *config = task->config;
	const struct tree_options *tree = &config->tree;
	struct setup_header header = { 0 };

	snprintf(header.job, sizeof(header.job),
		 "fiotree set-up 1: %s in %s, job %u of %" PRIu64
		 ", shared %u, data %u, seed %" PRIu64 ", files %" PRIu64 " by %" PRIu64
		 " of %" PRIu64 "-%" PRIu64 ", steps %" PRIu64 ", loops %" PRIu64 "\n",
		 work, task->tree_name, config->job_index, config->jobs, tree->shared, tree->data,
		 tree->seed, tree->files, tree->files_per_folder, tree->file_size.least,
		 tree->file_size.most, config->entry_limit, MAX(config->loops, 1));
	return header;
}

static int save(struct task *task, struct job_setup *setup, const char *work, FILE *file)
{
	struct setup_header header = header_of(task, work);

	header.marked = task->marked;
	header.random = setup->random;
	header.is_private = setup->names.is_private;
	header.has_probed = task->has_probed;
	header.not_kept = task->not_kept;
	for (size_t i = 0; i < PARTS; i++)
		header.sizes[i] = part_of(setup, i)->size;
	if (fwrite(&header, sizeof(header), 1, file) != 1)
		return -1;
	for (size_t i = 0; i < PARTS; i++)
		if (header.sizes[i] &&
		    fwrite(part_of(setup, i)->bytes, header.sizes[i], 1, file) != 1)
			return -1;
	return 0;
}

static bool is_one_name(const struct buffer *texts, uint32_t offset)
{
	struct fault ignored = { 0 };

	return offset < texts->size && strlen(texts->bytes + offset) <= NAME_MAX &&
	       !root_check_name("", texts->bytes + offset, &ignored);
}

/* Counts what was loaded. False if a damaged file would lead outside the tables or the tree. */
static bool adopt_parts(const struct task *task, struct job_setup *setup)
{
	const struct mix_file *files = (struct mix_file *)setup->files.bytes;
	struct names *names = &setup->names;
	struct places *places = &names->places;
	bool is_sound;

	places->count = (uint32_t)(places->table.size / sizeof(struct place));
	names->count = names->table.size / sizeof(struct name);
	is_sound = places->count && (names->count || setup->files.size >= sizeof(*files));
	for (uint32_t i = 0; i < places->count; i++) {
		struct place *place = place_at(places, i);

		place->fd = i == PLACE_ROOT ? task->root.fd : -1;
		is_sound &= place->partner < places->count &&
			    (i == PLACE_ROOT ? !place->parent && !place->name
					     : place->parent < i &&
						       is_one_name(&places->names, place->name));
	}
	for (size_t i = 0; i < names->count; i++)
		is_sound &= name_at(names, i)->place < places->count &&
			    name_at(names, i)->type < ENTRY_TYPES &&
			    is_one_name(&names->texts, name_at(names, i)->text);
	for (size_t i = 0; i < setup->files.size / sizeof(*files); i++)
		is_sound &= files[i].place < places->count;
	return is_sound;
}

static bool read_parts(struct job_setup *setup, const struct setup_header *header, FILE *file)
{
	struct stat status;

	if (fstat(fileno(file), &status))
		return false;
	for (size_t i = 0; i < PARTS; i++) {
		struct buffer *part = part_of(setup, i);

		if (header->sizes[i] > (uint64_t)status.st_size ||
		    buffer_resize(part, header->sizes[i]) ||
		    fread(part->bytes, 1, part->size, file) != part->size)
			return false;
	}
	return true;
}

static int load(struct task *task, struct job_setup *setup, const char *work, FILE *file,
		const char *path)
{
	const struct setup_header wanted = header_of(task, work);
	struct setup_header header;

	if (fread(&header, sizeof(header), 1, file) != 1 ||
	    memcmp(header.job, wanted.job, sizeof(header.job)) != 0)
		return fault_set(task->fault, EINVAL,
				 "tree_setup_from: %s was not saved by a job with these options",
				 path);
	if (places_init(&setup->names.places, &task->root, (unsigned)task->config->jobs))
		return -1;
	if (!read_parts(setup, &header, file) || !adopt_parts(task, setup))
		return fault_set(task->fault, EINVAL, "tree_setup_from: %s is damaged", path);
	task->marked = header.marked;
	task->has_probed = header.has_probed;
	task->not_kept = (unsigned)header.not_kept;
	setup->random = header.random;
	setup->names.is_private = header.is_private;
	/* The work will change the tree, so a set-up serves only once. */
	return unlink(path) ? fault_errno(task->fault, "cannot remove %s", path) : 0;
}

static int transfer(struct task *task, struct job_setup *setup, const char *work, bool saves)
{
	const struct tree_options *tree = &task->config->tree;
	const char *action = saves ? "write tree_setup_to" : "read tree_setup_from";
	const int flags = saves ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY;
	struct buffer path = { 0 };
	FILE *file = NULL;
	int fd = -1, result = -1;

	if (!buffer_printf(&path, "%s.%u", saves ? tree->setup_to : tree->setup_from,
			   task->config->job_index))
		fd = open(path.bytes, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644);
	if (fd >= 0 && (file = fdopen(fd, saves ? "w" : "r")))
		result = saves ? save(task, setup, work, file)
			       : load(task, setup, work, file, path.bytes);
	if ((file ? fclose(file) : fd >= 0 && close(fd)) || result)
		result = fault_errno(task->fault, "cannot %s=%s", action,
				     path.bytes ? path.bytes : "");
	buffer_free(&path);
	return result;
}

int setup_get(struct task *task, struct job_setup *setup, const char *work,
	      int (*make)(struct task *))
{
	const struct tree_options *tree = &task->config->tree;

	task->has_warmed_cache = !tree->setup_from;
	if (tree->setup_from ? transfer(task, setup, work, false) : make(task))
		return -1;
	return tree->setup_to ? transfer(task, setup, work, true) : 0;
}

int setup_finish(struct task *task, struct job_setup *setup)
{
	if (!task->config->tree.setup_from && places_open_all(&setup->names.places))
		return -1;
	setup->names.places.calls = task->calls;
	return 0;
}

void setup_free(struct job_setup *setup)
{
	names_free(&setup->names);
	buffer_free(&setup->files);
}

static bool is_never_wanted(void *context)
{
	(void)context;
	return false;
}

static int run_one(const struct config *config, int directory, const char *host,
		   struct fault *fault)
{
	struct task task = { .config = config,
			     .directory = directory,
			     .fault = fault,
			     .interruption.is_wanted = is_never_wanted };
	struct buffer name = { 0 };
	int result;

	if (name_for_job(&name, config, config->tree.name, host, false, config->tree.shared))
		return fault_errno(fault, "cannot name the tree");
	task.tree_name = name.bytes;
	result = task_open(&task, config->workload);
	task_close(&task, config->workload);
	buffer_free(&name);
	return result;
}

int setup_run(const struct config *config, const char *directory, const char *path,
	      struct fault *fault)
{
	struct config job = *config;
	char host[256] = "";
	int fd, result = 0;

	if (gethostname(host, sizeof(host) - 1))
		return fault_errno(fault, "cannot get the host name");
	fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return fault_errno(fault, "cannot open %s", directory);
	job.directory = directory;
	job.block_size = DEFAULT_BLOCK_SIZE;
	job.tree.setup_to = path;
	for (job.job_index = 0; !result && job.job_index < job.jobs; job.job_index++)
		result = run_one(&job, fd, job.tree.host ? job.tree.host : host, fault);
	close(fd);
	return result;
}
