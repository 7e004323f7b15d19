#include "plugins/matrix/checks/links.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct shared_inode {
	ino_t inode;
	nlink_t names_left;
	char path[];
};

static int by_inode(const void *one, const void *other)
{
	const struct shared_inode *a = one, *b = other;

	return (a->inode > b->inode) - (a->inode < b->inode);
}

int links_meet(struct links *links, const struct stat *status, const char *path)
{
	struct shared_inode *fresh, *known, **slot;
	size_t size = strlen(path) + 1;

	if (S_ISDIR(status->st_mode) || status->st_nlink < 2)
		return 0;
	fresh = malloc(sizeof(*fresh) + size);
	if (!fresh)
		return -1;
	*fresh = (struct shared_inode){ status->st_ino, status->st_nlink - 1 };
	memcpy(fresh->path, path, size);
	slot = tsearch(fresh, &links->inodes, by_inode);
	if (slot && *slot == fresh)
		return 0;
	free(fresh);
	if (!slot)
		return -1;
	known = *slot;
	free(links->earlier);
	links->earlier = strdup(known->path);
	if (!--known->names_left) {
		tdelete(known, &links->inodes, by_inode);
		free(known);
	}
	return links->earlier ? 1 : -1;
}

const char *links_any_unmet(const struct links *links)
{
	/* A node of the search tree starts with a pointer to its item. */
	return links->inodes ? (*(struct shared_inode **)links->inodes)->path : NULL;
}

void links_free(struct links *links)
{
	tdestroy(links->inodes, free);
	free(links->earlier);
}
