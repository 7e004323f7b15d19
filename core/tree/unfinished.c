#include "core/tree/unfinished.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct pending {
	struct entry entry;
	unsigned keep;
	struct buffer xattrs;
};

struct locked {
	char *path;
	mode_t mode;
};

static int push(struct unfinished *unfinished, const struct entry *entry, unsigned keep)
{
	struct pending pending = { .entry = *entry, .keep = keep };

	if ((!entry->xattrs_size ||
	     !buffer_add(&pending.xattrs, entry->xattrs, entry->xattrs_size)) &&
	    !buffer_add(&unfinished->chain, &pending, sizeof(pending)))
		return 0;
	buffer_free(&pending.xattrs);
	return folders_fail(unfinished->folders, "remember", NULL);
}

static struct pending pop(struct unfinished *unfinished)
{
	unfinished->chain.size -= sizeof(struct pending);
	return *(struct pending *)(unfinished->chain.bytes + unfinished->chain.size);
}

int unfinished_add(struct unfinished *unfinished, const struct entry *entry)
{
	unsigned keep = entry->implied ? 0 : unfinished->keep;

	if ((keep & KEEP_MODE) && (entry->mode & S_IRWXU) != S_IRWXU) {
		struct locked locked = { strdup(unfinished->folders->path.bytes), entry->mode };

		if (!locked.path || buffer_add(&unfinished->locked, &locked, sizeof(locked))) {
			free(locked.path);
			return folders_fail(unfinished->folders, "remember", NULL);
		}
		keep &= ~KEEP_MODE;
	}
	return push(unfinished, entry, keep);
}

static int come_back(void *context)
{
	struct unfinished *unfinished = context;
	struct folders *folders = unfinished->folders;
	struct entry entry = { .type = ENTRY_FOLDER, .atime.tv_nsec = UTIME_OMIT };
	struct stat status;

	if (unfinished->keep & KEEP_TIMES) {
		if (timed(folders->calls, CALL_STAT, fstat(folders_fd(folders), &status)))
			return folders_fail(folders, "stat", NULL);
		entry.mtime = status.st_mtim;
	}
	return push(unfinished, &entry, unfinished->keep & KEEP_TIMES);
}

static int finish_current(void *context)
{
	struct unfinished *unfinished = context;
	struct folders *folders = unfinished->folders;
	struct pending pending = pop(unfinished);
	int result;

	pending.entry.xattrs = pending.xattrs.bytes;
	result = attributes_apply(folders, folders_fd(folders), NULL, &pending.entry, pending.keep);
	buffer_free(&pending.xattrs);
	return result;
}

void unfinished_init(struct unfinished *unfinished, struct folders *folders, unsigned keep)
{
	*unfinished = (struct unfinished){ .folders = folders, .keep = keep };
	folders->after_enter = come_back;
	folders->before_leave = finish_current;
	folders->context = unfinished;
}

static int contents_first(const void *left, const void *right)
{
	return strcmp(((const struct locked *)right)->path, ((const struct locked *)left)->path);
}

static int lock(struct folders *folders, const struct locked *locked)
{
	struct entry entry = { .type = ENTRY_FOLDER, .mode = locked->mode };
	const char *name;
	int parent = folders_go_to_parent(folders, locked->path, strlen(locked->path), &name);

	if (parent < 0)
		return -1;
	return *name ? attributes_apply(folders, -1, name, &entry, KEEP_MODE)
		     : attributes_apply(folders, parent, NULL, &entry, KEEP_MODE);
}

int unfinished_finish(struct unfinished *unfinished)
{
	struct locked *locked = (struct locked *)unfinished->locked.bytes;
	size_t count = unfinished->locked.size / sizeof(*locked);
	struct folders *folders = unfinished->folders;

	if (folders_go(folders, "", 0) < 0 || finish_current(unfinished))
		return -1;
	folders->after_enter = folders->before_leave = NULL;
	if (count)
		qsort(locked, count, sizeof(*locked), contents_first);
	calls_restart(folders->calls);
	for (size_t i = 0; i < count; i++)
		if (lock(folders, &locked[i]))
			return -1;
	return 0;
}

void unfinished_free(struct unfinished *unfinished)
{
	struct locked *locked = (struct locked *)unfinished->locked.bytes;

	while (unfinished->chain.size)
		free(pop(unfinished).xattrs.bytes);
	for (size_t i = 0; i < unfinished->locked.size / sizeof(*locked); i++)
		free(locked[i].path);
	buffer_free(&unfinished->chain);
	buffer_free(&unfinished->locked);
}
