/* The disk on which tar files go to a guest and come back. It is a file in memory. */
#ifndef PLUGINS_MATRIX_GUEST_EXCHANGE_H
#define PLUGINS_MATRIX_GUEST_EXCHANGE_H

#include "plugins/matrix/process/process.h"

#define EXCHANGE_BLOCK (64 << 10)

/* Returns its descriptor, or -1. Its first block is the agent's script. */
int exchange_open(struct fault *fault);

/*
 * Writes a tar file with `script` as "request", and each path of `files` below the name that
 * follows it there. Returns its size in blocks, or -1.
 */
int64_t exchange_send(int exchange, const char *script, const struct words *files,
		      struct fault *fault);
/*
 * Takes what a command left: its status and output, and its new regular files, which go to `folder`
 * unless that is NULL.
 */
int exchange_receive(int exchange, const char *folder, struct command *command,
		     const struct running_program *outputs, struct fault *fault);
/* Extracts any tar file, and nothing outside `folder`. */
int archive_extract_into(const char *archive, const char *folder, struct fault *fault);

#endif
