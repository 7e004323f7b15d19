/* How a filesystem's used space changes, and how soon a delete gives it back. */
#ifndef ENGINES_JOB_SPACE_H
#define ENGINES_JOB_SPACE_H

#include "core/workloads/workload.h"

struct space {
	int64_t used_before, used_after;
	bool settled;	  /* `used_after` is known */
	int64_t expected; /* what the deleted files held; 0 if they were not asked */
	struct buffer readings;
};

/* Both need a filesystem that was just synced. */
int space_before(struct space *space, int directory);
int space_after(struct space *space, int directory);
/* Reads the used space once, and on until `expected` bytes are back or `seconds` have passed. */
int space_watch(struct space *space, int directory, uint64_t expected, unsigned seconds,
		const struct interruption *interruption);
/* From the start of the watch until the space was back; or -1, with the reason. */
int64_t space_reclaim_ns(const struct space *space, struct side_note *note);
void space_free(struct space *space);

#endif
