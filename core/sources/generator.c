/* A generated tree as a source. It is made depth first, so memory does not grow with its size. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "core/sources/backend.h"
#include "core/sources/recipe.h"

#define FIRST_MTIME 1600000000
#define MTIME_SPAN 50000000

struct open_folder {
	uint64_t children, made;
	size_t path_length;
	unsigned kind;
};

struct generator {
	struct source base;
	const struct profile *profile;
	struct recipe recipe;
	uint64_t random, serial, counted;
	struct buffer chain, path, target;
	struct profile_entry choice;
	uid_t uid;
	gid_t gid;
};

static int advance(struct source *source)
{
	struct generator *self = (struct generator *)source;

	return self->counted < self->recipe.entries;
}

static struct open_folder *folder_with_room(struct generator *self)
{
	struct open_folder *folder = (struct open_folder *)(self->chain.bytes + self->chain.size);

	for (folder--; folder->made == folder->children; folder--)
		self->chain.size -= sizeof(*folder);
	return folder;
}

static int choose(struct generator *self)
{
	struct open_folder *folder = folder_with_room(self);
	struct slot slot = { &self->recipe,
			     &self->random,
			     self->serial++,
			     folder->made++,
			     self->chain.size / sizeof(*folder),
			     folder->kind };
	struct profile_entry *choice = &self->choice;

	choice->target[0] = '\0';
	choice->text.size = choice->size = choice->device = 0;
	buffer_cut(&self->path, folder->path_length);
	if (self->profile->choose(&slot, choice))
		return -1;
	if (choice->target[0]) {
		buffer_cut(&self->target, 0);
		if ((!S_ISLNK(choice->mode) &&
		     buffer_add(&self->target, self->path.bytes, self->path.size)) ||
		    buffer_add_name(&self->target, choice->target, strlen(choice->target)))
			return -1;
	}
	return buffer_add_name(&self->path, choice->name, strlen(choice->name));
}

static int describe(struct source *source, struct entry *entry)
{
	struct generator *self = (struct generator *)source;
	const struct profile_entry *choice = &self->choice;

	if (choose(self))
		return fault_errno(source->fault, "cannot generate the tree");
	source->content_seed = random_next(&self->random);
	source->seeded = !choice->text.size;
	*entry = (struct entry){
		.type = entry_type_of(choice->mode),
		.path = self->path.bytes,
		.path_length = self->path.size,
		.target = choice->target[0] ? self->target.bytes : NULL,
		.size = self->recipe.size == UNSET ? choice->size : self->recipe.size,
		.mode = choice->mode,
		.uid = self->uid,
		.gid = self->gid,
		.device = choice->device,
		.mtime.tv_sec = FIRST_MTIME + (time_t)((source->content_seed >> 32) % MTIME_SPAN),
		.atime.tv_nsec = UTIME_OMIT,
	};
	if (self->recipe.size_spread)
		entry->size += source->content_seed % (self->recipe.size_spread + 1);
	if (!source->seeded)
		entry->size = choice->text.size;
	if (entry->target && entry->type != ENTRY_SYMLINK)
		entry->type = ENTRY_HARDLINK;
	self->counted += !self->profile->counts_files || entry->type == ENTRY_FILE;
	if (entry->type == ENTRY_FOLDER) {
		struct open_folder folder = { choice->children, 0, self->path.size, choice->kind };

		if (buffer_add(&self->chain, &folder, sizeof(folder)))
			return fault_errno(source->fault, "cannot generate the tree");
	}
	return 0;
}

static int read_text(struct source *source, size_t size, struct chunk *chunk)
{
	struct generator *self = (struct generator *)source;

	*chunk = (struct chunk){ self->choice.text.bytes + source->offset, size };
	return 0;
}

static void free_generator(struct source *source)
{
	struct generator *self = (struct generator *)source;

	buffer_free(&self->chain);
	buffer_free(&self->path);
	buffer_free(&self->target);
	buffer_free(&self->choice.text);
}

struct source *generator_open(const char *spec, const struct source_options *options,
			      struct fault *fault)
{
	static const struct source_ops ops = {
		.advance = advance, .describe = describe, .read = read_text, .free = free_generator
	};
	struct generator *self = source_new(sizeof(*self), &ops, options, true, fault);
	struct open_folder root = { .children = UINT64_MAX };

	if (!self)
		return NULL;
	self->profile = recipe_parse(spec, &self->recipe, fault);
	if (!self->profile || buffer_add(&self->chain, &root, sizeof(root))) {
		fault_errno(fault, "cannot generate the tree");
		source_free(&self->base);
		return NULL;
	}
	self->random = self->recipe.seed;
	self->uid = geteuid();
	self->gid = getegid();
	return &self->base;
}
