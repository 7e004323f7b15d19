/* Remembers the first path of each inode that has several, until its last one has been seen. */
#ifndef CORE_SOURCES_FIRST_NAMES_H
#define CORE_SOURCES_FIRST_NAMES_H

#include <sys/stat.h>

#include "base/buffer.h"

/* Zeroed is empty. */
struct first_names {
	void *tree;
};

/* 0 if `path` is the inode's first; 1 if not, with that one in `first`; -1 with errno. */
int first_names_note(struct first_names *names, const struct stat *status, const char *path,
		     struct buffer *first);
/* The first path of some inode whose other names have not all been seen; or NULL. */
const char *first_names_unfinished(const struct first_names *names);
void first_names_free(struct first_names *names);

#endif
