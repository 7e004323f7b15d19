/* The settle step: the work that a filesystem has put off, done while the clock still runs. */
#ifndef CORE_SIDE_SETTLE_H
#define CORE_SIDE_SETTLE_H

#include "base/note.h"
#include "core/keeper/link.h"

/* Starts zeroed. */
struct settling {
	struct side_note note; /* why work may be left undone */
	struct keeper_link keeper;
	bool has_keeper;
	bool writes_elsewhere;
	bool syncs_all;
	bool watches;
	int watch;
};

/* `directory` is `path`, opened. */
int settle_sync(struct settling *settling, int directory, const char *path, struct fault *fault);
/* After settle_sync(), once the caller has closed all that it had open there. */
int settle_unmount(struct settling *settling, const char *path, struct fault *fault);
/* Call it off the clock: it waits for the kernel. */
void settle_end(struct settling *settling);

#endif
