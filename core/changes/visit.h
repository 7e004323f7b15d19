/* Passes over a whole tree, off the clock. */
#ifndef CORE_CHANGES_VISIT_H
#define CORE_CHANGES_VISIT_H

#include "core/tree/entry.h"
#include "core/tree/root.h"
#include "core/tree/walk.h"

/* The entry is `walk->name`, in the current one of `walk->folders`. 0 to go on, or -1. */
typedef int visit_fn(void *context, const struct walk *walk, enum entry_type type);

/* Gives each folder before its contents. */
int visit_tree(const struct root *root, visit_fn *visit, void *context);
/* Fails unless `test` returns 1 for `expected` entries of the tree, and 0 for the rest. */
int check_count(const char *tree, visit_fn *test, void *context, uint64_t expected,
		const char *what, struct fault *fault);
/* Removes every entry that is of one of these `kinds` (enum name_kind). */
int remove_marked(const struct root *root, unsigned kinds);
/* Whether the entry that is being visited has the attribute MARK_XATTR. */
bool visited_has_xattr(const struct walk *walk, enum entry_type type);

#endif
