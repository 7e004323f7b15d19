/*
 * The files that one job of maildir or weights has made, and not yet removed. A file's name holds
 * its seed and its size, so its content can be checked from the tree alone.
 */
#ifndef CORE_WORKLOADS_MIX_FILES_H
#define CORE_WORKLOADS_MIX_FILES_H

#include "core/workloads/mix/application.h"

#define FILE_MODE 0644

/* A file, found in its folder. */
struct found_file {
	struct subject subject;
	struct mix_file *file; /* valid until a file is added or removed */
	char name[NAME_SIZE];
};

/* Off the clock: removes the files of earlier jobs, and leaves the root as the only place. */
int files_clear(struct task *task);
/* Off the clock: adds `count` files, spread over the places from `first` to the last. */
int files_fill(struct task *task, uint64_t count, uint32_t first, bool flagged);

size_t files_count(const struct task *task);
int files_find(struct task *task, size_t index, struct found_file *found);
int files_find_any(struct task *task, struct found_file *found);

/* Makes and writes a file, which is then the last. Returns its descriptor, or -1. */
int files_create(struct task *task, uint32_t place, bool flagged, struct found_file *found);
/* Writes its content to `fd`. -1 with errno set. */
int files_write(struct task *task, const struct found_file *found, int fd);
int files_read(struct task *task, const struct found_file *found);
int files_rename(struct task *task, struct found_file *found, uint32_t place, bool flagged);
int files_link(struct task *task, const struct found_file *found);
int files_unlink(struct task *task, const struct found_file *found);

/* For `struct application`. `most` is the number of files that a job holds at most. */
void files_describe(const struct config *config, uint64_t most, struct effects *effects);
int files_verify(const struct config *config, const char *tree, uint64_t marked,
		 struct fault *fault);

#endif
