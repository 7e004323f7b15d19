/*
 * A filesystem may have more to it than its mount: a daemon, commands, another filesystem below.
 * The runner's keeper process looks after those, and a job asks it to settle them on the clock.
 */
#ifndef CORE_KEEPER_LINK_H
#define CORE_KEEPER_LINK_H

#include <signal.h>
#include <stdbool.h>

#include "base/fault.h"

/*
 * Holds, with spaces between: the mount's st_dev, the two pipes to its keeper, and where its data
 * ends up, which is the folder of the filesystem below, or block devices, or nothing.
 */
#define KEEPER_VARIABLE "FIOTREE_KEEPER"

enum keeper_request {
	KEEPER_START,
	KEEPER_SYNC,
	KEEPER_UNMOUNT
};

/* What a request may have left undone. */
enum keeper_doubt {
	DOUBT_NONE,
	DOUBT_DAEMON,
	DOUBT_OTHER_MOUNT
};

/* Small enough to pass a pipe in one piece. The reply has the request's `id`. */
struct keeper_message {
	unsigned long long id;
	enum keeper_request request;
	int status;
	enum keeper_doubt doubt;
	struct fault fault;
};

struct keeper_link {
	char requests[64], replies[64];
	char storage[1024];
};

/* False if the filesystem of this open folder has no keeper. */
bool keeper_find(int folder, struct keeper_link *link);

struct keeper_question {
	enum keeper_request request;
	double timeout;				  /* in seconds; 0 for none */
	const volatile sig_atomic_t *interrupted; /* may be NULL */
	enum keeper_doubt doubt;		  /* filled in by keeper_ask() */
};

/* Returns the keeper's status, with its reason in `fault`; or -1. */
int keeper_ask(const struct keeper_link *link, struct keeper_question *question,
	       struct fault *fault);

#endif
