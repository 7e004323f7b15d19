/* A place in an expected tree, and the same place in the tree on disk. */
#ifndef CORE_VERIFY_CURSOR_H
#define CORE_VERIFY_CURSOR_H

#include "core/tree/folders.h"
#include "core/verify/verify.h"

struct cursor {
	const char *tree;
	struct source *source;
	struct entry entry;
	uint64_t position; /* entries given so far */
	uint64_t limit;
	unsigned not_kept;
	struct folders folders;
	struct fault folders_fault;
	int root_error; /* why the tree itself cannot be opened, or 0 */
};

/* Returns 0 or -1; a missing tree is no failure. Close it in any case. */
int cursor_open(struct cursor *cursor, const char *tree, const struct expected_tree *expected,
		struct fault *fault);
void cursor_close(struct cursor *cursor);
/* 1 with the next `entry`, 0 at the end or the limit, -1 on failure. */
int cursor_next(struct cursor *cursor);
/* The folder on disk that should hold the entry (borrowed), or -1 with errno. */
int cursor_parent(struct cursor *cursor, const char **name);

/* Opens for reading without changing the access time, which a later phase would pay less for. */
int open_unnoticed(int folder, const char *name, int flags);

#endif
