/* Goes through the entries of an expected tree, and says what stands at each one's path. */
#ifndef CORE_VERIFY_COMPARE_H
#define CORE_VERIFY_COMPARE_H

#include <sys/stat.h>

#include "core/verify/verify.h"

enum likeness {
	LIKE_WHOLE,
	LIKE_EMPTY,   /* a file of size 0 that should have content */
	LIKE_PARTIAL, /* there, but different in any other way, or unreadable */
	LIKE_MISSING
};

/* Modes and link counts are left to the caller. */
struct finding {
	const struct entry *entry;
	enum likeness likeness;
	struct stat status;   /* of a whole entry */
	char difference[256]; /* of any other, to follow its path: "is missing" */
};

/* Return 0 to go on. */
typedef int finding_fn(const struct finding *finding, void *context);

/*
 * Returns 0 after the last entry, what `take` stopped with, or -1 when the expected tree cannot be
 * read or permission is lacking. A tree that is not there has every entry missing.
 */
int compare_entries(const char *tree, const struct expected_tree *expected, finding_fn *take,
		    void *context, struct fault *fault);

#endif
