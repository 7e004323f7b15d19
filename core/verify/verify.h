/* Whether a tree on disk equals what it was made from. */
#ifndef CORE_VERIFY_VERIFY_H
#define CORE_VERIFY_VERIFY_H

#include <stdbool.h>
#include <stdint.h>

#include "base/fault.h"
#include "core/sources/source.h"

/* With neither `source` nor `origin`, the tree began empty. */
struct expected_tree {
	const char *source;  /* what tree_source takes: an archive, a pack or gen:PROFILE */
	const char *origin;  /* or, with no `source`, the folder that the tree is a copy of */
	enum tree_data data; /* the job's tree_data */
	bool ignore_modes;   /* the job did not preserve them */
	uint64_t limit;	     /* the job's number_ios; 0 for the whole tree */
	unsigned not_kept;   /* enum keep: what the target could not keep, and the job left out */
	bool altered;	     /* meta or mix has worked on it: allow for core/changes/marks.h */
	uint64_t mix_files;  /* how many the last maildir or weights job left; 0 if not known */
};

/*
 * Compares names, types, sizes, modes, symlink targets, hard links, device numbers and content,
 * and looks for anything extra. `tree` is the path of the tree's root, which is not compared.
 * Returns 0 when equal; 1 when not, with the first differing path and the difference in `fault`;
 * -1 when the expected tree cannot be read.
 */
int verify_tree(const char *tree, const struct expected_tree *expected, struct fault *fault);

#endif
