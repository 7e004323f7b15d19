#include "core/sources/first_names.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct first_name {
	dev_t device;
	ino_t inode;
	nlink_t names_left;
	char path[];
};

static int by_identity(const void *left, const void *right)
{
	const struct first_name *a = left, *b = right;

	if (a->device != b->device)
		return a->device < b->device ? -1 : 1;
	return (a->inode > b->inode) - (a->inode < b->inode);
}

int first_names_note(struct first_names *names, const struct stat *status, const char *path,
		     struct buffer *first)
{
	size_t size = strlen(path) + 1;
	struct first_name *name = malloc(sizeof(*name) + size), **found;

	if (!name)
		return -1;
	*name = (struct first_name){ status->st_dev, status->st_ino, status->st_nlink - 1 };
	memcpy(name->path, path, size);
	found = tsearch(name, &names->tree, by_identity);
	if (found && *found == name)
		return 0;
	free(name);
	buffer_cut(first, 0);
	if (!found || buffer_add(first, (*found)->path, strlen((*found)->path)))
		return -1;
	name = *found;
	if (!--name->names_left) {
		tdelete(name, &names->tree, by_identity);
		free(name);
	}
	return 1;
}

const char *first_names_unfinished(const struct first_names *names)
{
	/* A node of the search tree starts with a pointer to its item. */
	return names->tree ? (*(struct first_name **)names->tree)->path : NULL;
}

void first_names_free(struct first_names *names)
{
	while (names->tree) {
		struct first_name *name = *(struct first_name **)names->tree;

		tdelete(name, &names->tree, by_identity);
		free(name);
	}
}
