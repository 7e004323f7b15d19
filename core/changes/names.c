#include "core/changes/names.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "core/changes/marks.h"
#include "core/os/metadata.h"
#include "core/sources/first_names.h"

/* Opening a folder again recurses through its closed parents. */
#define MOST_DEPTH 10000

struct name_search {
	struct names *names;
	const struct entry_filter *choice;
	bool inspects;
	uint64_t chosen;
	uint32_t place; /* the last that was entered */
	size_t depth;	/* of that place */
	struct first_names links;
	struct buffer path, first_path;
};

static int keep(struct names *names, struct name name, const struct walk *walk)
{
	if (names->texts.size > UINT32_MAX)
		return fault_set(walk->folders.fault, EFBIG, "%s has more than 4 GiB of names",
				 walk->folders.label);
	name.text = (uint32_t)names->texts.size;
	if (buffer_add(&names->texts, walk->name, strlen(walk->name) + 1) ||
	    buffer_add(&names->table, &name, sizeof(name)))
		return folders_fail(&walk->folders, "list", NULL);
	names->count++;
	return 0;
}

static int inspect(struct name_search *search, const struct walk *walk, struct stat *status)
{
	const struct folders *folders = &walk->folders;

	if (os_stat_entry(folders_fd(folders), walk->name, status))
		return folders_fail(folders, "stat", walk->name);
	if (S_ISDIR(status->st_mode))
		search->names->is_private &= folder_is_private(status);
	if (!has_several_names(status))
		return 0;
	buffer_cut(&search->path, 0);
	if (buffer_add(&search->path, folders->path.bytes, folders->path.size) ||
	    buffer_add_name(&search->path, walk->name, strlen(walk->name)) ||
	    first_names_note(&search->links, status, search->path.bytes, &search->first_path) < 0)
		return folders_fail(folders, "list", NULL);
	return 0;
}

static int consider(void *context, const struct walk *walk, enum entry_type type)
{
	struct name_search *search = context;
	const struct entry_filter *choice = search->choice;
	struct places *places = &search->names->places;
	struct name name = { .type = (uint8_t)type };
	struct stat status = { 0 };

	for (; search->depth > walk->folders.depth; search->depth--)
		search->place = place_at(places, search->place)->parent;
	name.place = search->place;
	if (type == ENTRY_FOLDER) {
		search->place = places_add(places, search->place, walk->name);
		if (++search->depth > MOST_DEPTH)
			return fault_set(walk->folders.fault, ELOOP,
					 "%s is more than %d folders deep", walk->folders.label,
					 MOST_DEPTH);
	}
	if (search->inspects && inspect(search, walk, &status))
		return -1;
	name.mode = status.st_mode & ALLPERMS;
	if (!choice->choose(choice->context, walk, search->inspects ? &status : NULL, &name) ||
	    search->chosen++ % choice->turns != choice->turn)
		return 0;
	return keep(search->names, name, walk);
}

static int find(struct name_search *search, const struct root *root)
{
	if (places_init(&search->names->places, root, search->choice->sharers))
		return -1;
	return visit_tree(root, consider, search);
}

int names_find(struct names *names, const struct root *root, const struct entry_filter *choice)
{
	return find(&(struct name_search){ .names = names, .choice = choice }, root);
}

int names_find_to_change(struct names *names, const struct root *root,
			 const struct entry_filter *choice)
{
	struct name_search search = { .names = names, .choice = choice, .inspects = true };
	struct stat status;
	int result;

	if (fstat(root->fd, &status))
		return fault_errno(root->fault, "cannot stat %s", root->label);
	names->is_private = folder_is_private(&status);
	result = find(&search, root);
	if (!result && first_names_unfinished(&search.links))
		result = fault_set(root->fault, EPERM,
				   "refusing to change %s/%s: it has a hard link outside the tree",
				   root->label, first_names_unfinished(&search.links));
	first_names_free(&search.links);
	buffer_free(&search.path);
	buffer_free(&search.first_path);
	return result;
}

static void shuffle_run(struct name *run, size_t count, uint64_t *state)
{
	for (; count > 1; count--) {
		struct name *pick = run + random_below(state, count), last = run[count - 1];

		run[count - 1] = *pick;
		*pick = last;
	}
}

void names_shuffle(struct names *names, uint64_t seed)
{
	const struct places *places = &names->places;
	/* A quarter is left for the parents of a run's folders. */
	uint32_t span =
		places->count <= places->most_open ? places->count : places->most_open / 4 * 3;
	uint64_t first_place = 0;
	size_t first = 0;

	for (size_t i = 0; i <= names->count; i++) {
		if (i < names->count && name_at(names, i)->place < first_place + span)
			continue;
		if (i > first)
			shuffle_run(name_at(names, first), i - first, &seed);
		first = i;
		first_place += span;
	}
}

void names_free(struct names *names)
{
	places_free(&names->places);
	buffer_free(&names->table);
	buffer_free(&names->texts);
}
