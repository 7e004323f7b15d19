#include "core/changes/expected.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/words.h"
#include "core/changes/append.h"
#include "core/changes/content.h"

/* Where one folder of a path ends, as the source has it and as the tree has it. */
struct path_lengths {
	size_t in_source, in_tree;
};

/* Follows the source's paths through the tree. */
struct tracker {
	struct folders folders;
	struct buffer parent; /* of the last path, as the source has it */
	struct buffer path;   /* the last path, as the tree has it */
	struct buffer levels; /* of `parent`, the root first */
	struct stat status;   /* of the last path; st_mode is 0 if it was not found */
};

struct changed {
	struct source base;
	struct source *original;
	struct tracker entries, link_targets;
	struct fault ignored; /* the comparison meets the same damage, and reports it */
};

static int go_to_parent(struct tracker *self, const char **name)
{
	return folders_go_to_parent(&self->folders, self->path.bytes, self->path.size, name);
}

static bool try_name(struct tracker *self, size_t parent_length, bool moved, const char *name)
{
	int parent;

	buffer_cut(&self->path, parent_length);
	if (moved)
		append_name(&self->path, MOVED_FOLDER, strlen(MOVED_FOLDER));
	append_name(&self->path, name, strlen(name));
	parent = go_to_parent(self, &name);
	return parent >= 0 && !fstatat(parent, name, &self->status, AT_SYMLINK_NOFOLLOW);
}

/* Adds one component to the path, as the tree has it; or unchanged, if the tree lacks it. */
static void follow(struct tracker *self, const char *component, size_t length)
{
	size_t parent_length = self->path.size;
	char name[NAME_SIZE] = "", other[NAME_SIZE];

	if (length <= NAME_MAX) {
		memcpy(name, component, length);
		for (int moved = 0; moved < 2; moved++)
			if (try_name(self, parent_length, moved, name) ||
			    try_name(self, parent_length, moved, other_name(name, other)))
				return;
	}
	self->status.st_mode = 0;
	buffer_cut(&self->path, parent_length);
	append_name(&self->path, component, length);
}

static struct path_lengths last_level(const struct tracker *self)
{
	return ((const struct path_lengths *)(self->levels.bytes + self->levels.size))[-1];
}

static void add_level(struct tracker *self)
{
	const struct path_lengths level = { self->parent.size, self->path.size };

	append(&self->levels, &level, sizeof(level));
}

static const char *track(struct tracker *self, const char *path)
{
	const char *name, *slash;
	size_t same = 0;

	while (same < self->parent.size && path[same] == self->parent.bytes[same])
		same++;
	while (last_level(self).in_source > same ||
	       (last_level(self).in_source && path[last_level(self).in_source] != '/'))
		self->levels.size -= sizeof(struct path_lengths);
	buffer_cut(&self->parent, last_level(self).in_source);
	buffer_cut(&self->path, last_level(self).in_tree);
	name = path + self->parent.size + (self->parent.size > 0);
	for (; (slash = strchr(name, '/')); name = slash + 1) {
		append_name(&self->parent, name, (size_t)(slash - name));
		/* The copy of a tree may have been made while its entries were moved. */
		if (!starts_with(name, MOVED_FOLDER "/"))
			follow(self, name, (size_t)(slash - name));
		add_level(self);
	}
	follow(self, name, strlen(name));
	return self->path.bytes;
}

static bool is_upgraded(struct changed *self, const struct entry *entry)
{
	const char *name;
	int parent;

	if (entry->type != ENTRY_FILE || !entry->size || !S_ISREG(self->entries.status.st_mode))
		return false;
	parent = go_to_parent(&self->entries, &name);
	return parent >= 0 && content_is_upgraded(&self->base, parent, name, entry->size) > 0;
}

static int advance(struct source *source)
{
	return source_more(((struct changed *)source)->original);
}

static int describe(struct source *source, struct entry *entry)
{
	struct changed *self = (struct changed *)source;

	if (source_next(self->original, entry) <= 0)
		return -1;
	entry->path = track(&self->entries, entry->path);
	entry->path_length = self->entries.path.size;
	if (((self->entries.status.st_mode ^ entry->mode) & ALLPERMS) == MARK_MODE)
		entry->mode ^= MARK_MODE;
	if (entry->type == ENTRY_HARDLINK)
		entry->target = track(&self->link_targets, entry->target);
	source->seeded = is_upgraded(self, entry);
	return 0;
}

static int read_original(struct source *source, size_t size, struct chunk *chunk)
{
	return source_read(((struct changed *)source)->original, size, chunk) > 0 ? 0 : -1;
}

static int tracker_init(struct changed *self, struct tracker *tracker, int root, const char *tree)
{
	append(&tracker->path, "", 0);
	add_level(tracker);
	return folders_init(&tracker->folders, root, tree, &self->ignored);
}

static void tracker_free(struct tracker *tracker)
{
	folders_free(&tracker->folders);
	buffer_free(&tracker->parent);
	buffer_free(&tracker->path);
	buffer_free(&tracker->levels);
}

static void free_changed(struct source *source)
{
	struct changed *self = (struct changed *)source;

	source_free(self->original);
	tracker_free(&self->entries);
	tracker_free(&self->link_targets);
}

struct source *changed_source(struct source *original, const char *tree, struct fault *fault)
{
	static const struct source_ops ops = { .advance = advance,
					       .describe = describe,
					       .read = read_original,
					       .free = free_changed };
	int root = original ? open(tree, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
	struct changed *self;

	/* A tree that is gone has no changes to allow for. */
	if (root < 0)
		return original;
	self = must(source_new(sizeof(*self), &ops, &original->options, true, fault));
	self->original = original;
	if (tracker_init(self, &self->entries, root, tree) ||
	    tracker_init(self, &self->link_targets, root, tree)) {
		fault_set(fault, self->ignored.code, "%s", self->ignored.text);
		source_free(&self->base);
		self = NULL;
	}
	close(root);
	return (struct source *)self;
}
