/* One cut of a recording: where it falls, what it leaves, and the verdict on that. */
#ifndef PLUGINS_MATRIX_CRASH_CUT_H
#define PLUGINS_MATRIX_CRASH_CUT_H

#include "plugins/matrix/crash/recording.h"

/* Seeds below this are drawn at random. From here on they number the cuts of each gap. */
#define FIRST_GAP_SEED (1ULL << 32)
#define PROGRESS_TENTHS 10

struct recorded_cut {
	uint64_t seed, at_ns;
	enum survivors survivors;
	bool is_by_progress;	    /* so it falls after the same operations in every cell */
	struct crash_claim *claims; /* the recording's, as far as they were finished */
};

/* The seed decides all. Without logs there is one cut, after the last operation. */
struct recorded_cut cut_of(const struct recording *recording, uint64_t seed);
/* One past the last seed that cut_of() takes. */
uint64_t cut_seed_limit(const struct recording *recording);
/* The seeds of cuts that spread evenly over the work, in order of time. */
const uint64_t *cut_draw_seeds(const struct recording *recording, uint64_t sequence, size_t count);
/* Whether a gap's cut leaves the same as one with a lower seed. */
bool cut_is_repeat(const struct recording *recording, const struct recorded_cut *cut);
/* The tenth of the work in which it falls, from 0; PROGRESS_TENTHS for the unmount. */
size_t cut_tenth(const struct recording *recording, const struct recorded_cut *cut);

/* Makes `image` hold what drive number `index` held after the cut. */
int cut_rebuild(const struct recording *recording, const struct recorded_cut *cut, size_t index,
		int image, struct image_state *state, struct fault *fault);

/* These take the unmounted volume, and return 0 whatever the verdict, or -1. */
int cut_judge(const struct recording *recording, const struct recorded_cut *cut,
	      struct volume *volume, struct crash_result *result, struct fault *fault);
/* Its halves. The first leaves the volume mounted, unless `result->unusable` says why not. */
int cut_recover(const struct recording *recording, const struct recorded_cut *cut,
		struct volume *volume, struct crash_result *result, struct fault *fault);
int cut_check(const struct recording *recording, const struct recorded_cut *cut,
	      struct volume *volume, struct crash_result *result, struct fault *fault);
/* See volume_show_trees(). */
int cut_show_trees(const struct recording *recording, struct volume *volume, struct fault *fault);

/* What more runs of a failed check can tell. */
struct lost_operation {
	size_t number; /* of the first line with which the check fails, from 1; or 0 */
	bool fails_before_work;
};
int cut_find_lost(const struct recording *recording, const struct recorded_cut *cut,
		  const struct crash_result *result, struct volume *volume,
		  struct lost_operation *lost, struct fault *fault);
/* Line `number` of a claim, from 1, made safe to print. */
const char *claim_line(const struct crash_claim *claim, size_t number);

#endif
