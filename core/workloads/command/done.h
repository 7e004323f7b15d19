/*
 * $FIOTREE_DONE: the file to which a command appends a line for each operation. It is a regular
 * file, so that lines of any length from several processes stay whole, and no writer ever waits.
 */
#ifndef CORE_WORKLOADS_COMMAND_DONE_H
#define CORE_WORKLOADS_COMMAND_DONE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/fault.h"

#define DONE_VARIABLE "FIOTREE_DONE"

struct done_file {
	struct buffer folder_path, path; /* empty where there is no place for the file */
	int folder, fd;
	int watch; /* readable after a write; -1 where the system cannot tell */
	uint64_t lines;
	uint64_t size, size_of_lines; /* bytes read, and those up to the last newline */
	uint64_t wakeups;
	char last_bytes[64];
};

#define DONE_FILE_CLOSED                            \
	{                                           \
		.folder = -1, .fd = -1, .watch = -1 \
	}

/* Makes it away from the filesystem of `target`. False if there is no such place. */
bool done_open(struct done_file *done, int target);
/* Counts the new lines. `is_woken`: the watch is readable. */
int done_read(struct done_file *done, bool is_woken, struct fault *fault);
/* After the command. A last line without a newline counts only if `is_whole`. */
int done_finish(struct done_file *done, bool is_whole, struct fault *fault);
/* Copies the lines that were counted. Returns 0, or -1 with errno set. */
int done_save(const struct done_file *done, int fd);
void done_close(struct done_file *done);

#endif
