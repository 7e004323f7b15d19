/*
 * The process that mounts a filesystem, and stays as the parent of its daemons. It settles and
 * unmounts when it is asked to. Its daemons end with it, and it ends with the runner.
 */
#ifndef PLUGINS_MATRIX_TARGET_KEEPER_H
#define PLUGINS_MATRIX_TARGET_KEEPER_H

#include <stdint.h>
#include <sys/types.h>

#include "core/keeper/link.h"

/* What the keeper tells the runner, in memory that they share. */
struct keeper_state {
	bool is_busy;
	bool has_daemons;
	unsigned int requests; /* since the runner last set it to 0 */
	uint64_t first_cpu_ns; /* of the daemons, after the first of those requests */
	uint64_t last_cpu_ns;
};

/* Starts zeroed. */
struct keeper {
	pid_t warden; /* 0 unless it runs */
	int lifeline, requests, replies;
	struct keeper_link link;
	struct keeper_state *state;
};

/* Runs in the keeper. Returns 0, CANNOT_MAKE or -1, and may set `message->doubt`. */
typedef int keeper_handler(void *context, struct keeper_message *message);

/*
 * Returns what `handle` does with KEEPER_START. Call keeper_stop() whatever that is. The daemons of
 * `other` count as this keeper's own in their CPU time.
 */
int keeper_start(struct keeper *keeper, keeper_handler *handle, void *context,
		 const struct keeper *other, struct keeper_question *question, struct fault *fault);
/* A keeper that has not unmounted yet has a few seconds to do so. */
void keeper_stop(struct keeper *keeper);

/* For a handler: waits for those that serve FUSE to exit, and then asks the others to. */
int keeper_end_daemons(double timeout, struct fault *fault);
/* For a handler, once its mount is up: notes which daemons serve FUSE. */
void keeper_find_servers(void);
/* For a handler: whether any process that it started still runs. */
bool keeper_has_daemons(void);

#endif
