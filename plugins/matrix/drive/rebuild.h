/* What a power cut would have left of a drive's log. */
#ifndef PLUGINS_MATRIX_DRIVE_REBUILD_H
#define PLUGINS_MATRIX_DRIVE_REBUILD_H

#include "plugins/matrix/drive/log.h"
#include "plugins/matrix/drive/parameters.h"

/* Which of the writes that were not yet safe get through. */
enum survivors {
	SURVIVORS_NONE,
	SURVIVORS_ALL,
	SURVIVORS_LAST, /* such as a commit record without its data */
	SURVIVORS_ALL_BUT_FIRST,
	SURVIVORS_ALL_BUT_LAST,
	SURVIVORS_HALF_OF_SECTORS,
	SURVIVORS_SEEDED /* from none to all, in any pattern, and some writes torn */
};

struct power_cut {
	uint64_t safe_ns; /* what was written by then is safe, flushed or not */
	uint64_t at_ns;
	uint64_t seed;
	enum survivors survivors;
};

#define IMAGE_ZONES (1 << 20)

/*
 * An image holds the first `log_bytes` of its log, except in the zones that are marked. With this,
 * a rebuild costs what has changed since the last one, and not all that was ever written.
 */
struct image_state {
	size_t log_bytes;
	uint64_t zone_bytes, zone_count;
	uint64_t marks[IMAGE_ZONES / 64];
};

/* For an image of zeros. */
void image_state_init(struct image_state *state, uint64_t image_bytes);
/* Call it for each write to the image but those of log_rebuild(). */
void image_state_mark(struct image_state *state, const struct log_record *record);

/* Makes the image hold what was flushed at the cut, and the survivors of the rest. */
int log_rebuild(const struct drive_log *log, const struct drive_parameters *drive,
		const struct power_cut *cut, int image, struct image_state *state,
		struct fault *fault);
/* False when there are so few unsafe writes that an earlier choice of survivors is the same. */
bool log_choice_is_new(const struct drive_log *log, const struct drive_parameters *drive,
		       const struct power_cut *cut);
/* Whether a range of the image, of 4K at most, holds what no single write put there. */
bool log_is_torn(const struct drive_log *log, int image, uint64_t offset, size_t size);

#endif
