#include "core/changes/content.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/index.h"
#include "base/random.h"
#include "core/changes/marks.h"
#include "core/os/metadata.h"
#include "core/os/os.h"

static void free_nothing(struct source *source)
{
	(void)source;
}

struct source *content_open(size_t block_size, struct fault *fault)
{
	static const struct source_ops ops = { .free = free_nothing };
	struct source_options options = { .block_size = block_size };

	return source_new(sizeof(struct source), &ops, &options, true, fault);
}

void content_select(struct source *content, uint64_t seed, uint64_t size)
{
	uint64_t state = random_next(&seed) ^ size;

	content->seeded = true;
	content->content_seed = random_next(&state);
	content->offset = 0;
	content->size = size;
}

void content_select_version(struct source *content, const char *name, uint64_t size,
			    unsigned version)
{
	size_t length = strlen(name) - (has_suffix(name, MARK_RENAMED) ? strlen(MARK_RENAMED) : 0);

	content_select(content, hash_bytes(name, length) + version, size);
}

int content_write(struct source *content, int fd, struct calls *calls)
{
	struct chunk chunk;

	while (source_read(content, SIZE_MAX, &chunk) > 0) {
		ssize_t size = timed_long(calls, CALL_WRITE, write(fd, chunk.bytes, chunk.size));

		if (size < 0)
			return -1;
		/* After a short write, the rest comes again. */
		content->offset -= chunk.size - (size_t)size;
	}
	return 0;
}

static int compare(struct source *content, int fd)
{
	char block[32768];
	struct chunk chunk;
	ssize_t size;

	while ((size = read(fd, block, sizeof(block))) > 0)
		if (source_read(content, (size_t)size, &chunk) <= 0 || chunk.size != (size_t)size ||
		    memcmp(block, chunk.bytes, chunk.size) != 0)
			return 0;
	return size < 0 ? -1 : content->offset == content->size;
}

int content_is_in(struct source *content, int parent, const char *name)
{
	/* Checking must not change access times, but only the owner may ask for that. */
	int fd = os_open_entry(parent, name, O_RDONLY | os_no_atime), result;

	if (fd < 0 && errno == EPERM)
		fd = os_open_entry(parent, name, O_RDONLY);
	if (fd < 0)
		return -1;
	result = compare(content, fd);
	content->offset = 0;
	return close(fd) ? -1 : result;
}

int content_is_upgraded(struct source *content, int parent, const char *name, uint64_t size)
{
	int found = 0;

	for (unsigned version = 1; !found && version <= 2; version++) {
		content_select_version(content, name, size, version);
		found = content_is_in(content, parent, name);
	}
	return found;
}

unsigned content_version(struct source *content, const struct walk *walk, const struct stat *status)
{
	const unsigned version = status->st_mtime == PACKAGE_TIME ? 1 : 2;

	if (status->st_mtime != PACKAGE_TIME + (version - 1) * MARK_TIME_STEP)
		return 0;
	/* A file of the source may have that time too. */
	content_select_version(content, walk->name, (uint64_t)status->st_size, version);
	return content_is_in(content, folders_fd(&walk->folders), walk->name) > 0 ? version : 0;
}

bool is_mix_file(const struct walk *walk, enum entry_type type)
{
	return type == ENTRY_FILE && strstr(walk->name, MIX_SIZE_FIELD) &&
	       (path_kinds(walk->folders.path.bytes, walk->name) & ~NAME_RENAMED) == NAME_OF_MIX;
}

int content_check_mix_file(struct source *content, const struct walk *walk)
{
	const struct folders *folders = &walk->folders;
	const char *field = strstr(walk->name, MIX_SIZE_FIELD);
	const uint64_t size = field ? strtoull(field + strlen(MIX_SIZE_FIELD), NULL, 10) : 0;
	int found;

	content_select(content, strtoull(walk->name, NULL, 10), size);
	found = content_is_in(content, folders_fd(folders), walk->name);
	if (!found)
		found = content_is_upgraded(content, folders_fd(folders), walk->name, size);
	if (found)
		return found < 0 ? folders_fail(folders, "read", walk->name) : 0;
	return fault_set(folders->fault, EBADMSG, "%s/%s/%s does not hold what was written to it",
			 folders->label, folders->path.bytes, walk->name);
}

int content_check_count(const char *tree, visit_fn *test, uint64_t expected, const char *what,
			struct fault *fault)
{
	struct source *content = content_open(DEFAULT_BLOCK_SIZE, fault);
	int result = content ? check_count(tree, test, content, expected, what, fault) : -1;

	source_free(content);
	return result;
}
