/*
 * Folders get their attributes after their contents: when the writer leaves them. Archives may
 * return to a folder later, which then gets its times once more.
 */
#ifndef CORE_TREE_UNFINISHED_H
#define CORE_TREE_UNFINISHED_H

#include "core/tree/attributes.h"

struct unfinished {
	struct folders *folders;
	unsigned keep;
	struct buffer chain;  /* what each folder down to the current one still needs */
	struct buffer locked; /* modes that would lock us out, which wait until the end */
};

/* Hooks into `folders`, which must be at the root. */
void unfinished_init(struct unfinished *unfinished, struct folders *folders, unsigned keep);
/* Takes over the folder that was just made and entered; the root comes first. */
int unfinished_add(struct unfinished *unfinished, const struct entry *entry);
int unfinished_finish(struct unfinished *unfinished);
void unfinished_free(struct unfinished *unfinished);

#endif
