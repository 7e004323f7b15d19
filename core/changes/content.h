/* The bytes that mix writes. They follow from a seed and the size, so any file can be checked. */
#ifndef CORE_CHANGES_CONTENT_H
#define CORE_CHANGES_CONTENT_H

#include <sys/stat.h>

#include "core/changes/visit.h"
#include "core/sources/backend.h"

/* A source with no entries, for the functions below; NULL on failure. Ends with source_free(). */
struct source *content_open(size_t block_size, struct fault *fault);
/* Makes source_read() give that content. `content` may be any source that has a pool. */
void content_select(struct source *content, uint64_t seed, uint64_t size);
/* The same for version 1 or 2 of a file that package replaces. */
void content_select_version(struct source *content, const char *name, uint64_t size,
			    unsigned version);
/* These return -1 with errno set. */
int content_write(struct source *content, int fd, struct calls *calls);
/* 1 if the file has exactly the selected content, or else 0. */
int content_is_in(struct source *content, int parent, const char *name);
/* 1 if the file is wholly one of package's versions, which is then selected; or else 0. */
int content_is_upgraded(struct source *content, int parent, const char *name, uint64_t size);

/* 1 or 2 if package wrote the visited file, by its time and its content; 0 for any other file. */
unsigned content_version(struct source *content, const struct walk *walk,
			 const struct stat *status);
/* Whether the visited entry is a file of maildir or weights, renamed or not. */
bool is_mix_file(const struct walk *walk, enum entry_type type);
/* Fails unless that file holds what its name says, or what package has put in its place. */
int content_check_mix_file(struct source *content, const struct walk *walk);
/* check_count(), with a content as the context of `test`. */
int content_check_count(const char *tree, visit_fn *test, uint64_t expected, const char *what,
			struct fault *fault);

#endif
