/* The settle step: the work that a filesystem has put off, done while the clock still runs. */
#ifndef CORE_SIDE_SETTLE_H
#define CORE_SIDE_SETTLE_H

#include <stdbool.h>

#include "base/note.h"

/* Starts zeroed. Failures are -1 with errno set. */
struct settling {
	struct side_note note; /* why work may be left undone */
	bool syncs_all;
	bool watches;
	int watch;
};

int settle_sync(struct settling *settling, int directory);
/* After settle_sync(), once the caller has closed all that it had open there. */
int settle_unmount(struct settling *settling, const char *path);
/* Call it off the clock: it waits for the kernel. */
void settle_end(struct settling *settling);

#endif
