/* The start and the end of what a command prints, in a fixed amount of memory. */
#ifndef CORE_WORKLOADS_COMMAND_OUTPUT_H
#define CORE_WORKLOADS_COMMAND_OUTPUT_H

#include <stdint.h>
#include <sys/types.h>

#define OUTPUT_PART_BYTES 32768

/* Zeroed is empty. */
struct command_output {
	uint64_t size;
	char head[OUTPUT_PART_BYTES];
	char tail[OUTPUT_PART_BYTES]; /* a ring of the bytes after the head */
};

/* One read() from the descriptor; returns its result. */
ssize_t output_read(struct command_output *output, int fd);
/* The last few lines from the byte `from` on, joined by " | ". */
void output_last_lines(const struct command_output *output, uint64_t from, char *text, size_t size);
/* Returns 0, or -1 with errno set. */
int output_save(const struct command_output *output, int fd);

#endif
