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
/* Fails unless `test` returns 1 for `expected` entries of the tree at a path, and 0 for the rest.
 */
int check_count(const char *tree, visit_fn *test, void *context, uint64_t expected,
		const char *what, struct fault *fault);
/* Removes every entry whose path in the tree holds one of `marks`, which ends with NULL. */
int remove_marked(const struct root *root, const char *const *marks);

#endif
