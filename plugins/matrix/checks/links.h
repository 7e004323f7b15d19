/* The inodes that have more names on disk than have been met so far. Zeroed is empty. */
#ifndef PLUGINS_MATRIX_CHECKS_LINKS_H
#define PLUGINS_MATRIX_CHECKS_LINKS_H

#include <sys/stat.h>

struct links {
	void *inodes;
	char *earlier;
};

/* Notes one name. Returns 1 when its inode was met before, as `earlier`; else 0, or -1. */
int links_meet(struct links *links, const struct stat *status, const char *path);
/* A name of some inode that has others not met; NULL when there is none. */
const char *links_any_unmet(const struct links *links);
void links_free(struct links *links);

#endif
