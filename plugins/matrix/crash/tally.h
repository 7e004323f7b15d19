/* The sum of a sample's cuts, as the `crash` object of sample.json. */
#ifndef PLUGINS_MATRIX_CRASH_TALLY_H
#define PLUGINS_MATRIX_CRASH_TALLY_H

#include "plugins/matrix/crash/cut.h"

#define MOST_SEEDS_LISTED 100

struct json_object;

struct counted_cuts {
	uint64_t cuts, unsafe;
	struct entry_counts entries, files, folders;
};

struct cut_tally {
	const struct recording *recording;
	struct counted_cuts all, equal_progress, tenths[PROGRESS_TENTHS + 1];
	bool counted;
	uint64_t fsynced, fsynced_lost, promises, promising;
	uint64_t verdicts[CHECKER_INCONSISTENT + 1], causes[CAUSE_NONE], unusable;
	uint64_t losing; /* cuts that lost fsynced entries, or the whole filesystem */
	uint64_t unchecked[CHECKER_NONE];
	char checkers[CHECKER_INCONSISTENT + 1][256]; /* what the first of each verdict said */
	uint64_t failed_seeds[MOST_SEEDS_LISTED];
	size_t failed_count;
	bool *is_gap_cut;
	struct json_object *example; /* `first_failure`, which tally_to_json() takes over */
	enum crash_cause example_cause;
};

void tally_begin(struct cut_tally *tally, const struct recording *recording);
/* Keeps nothing that is in the pool. */
void tally_add(struct cut_tally *tally, const struct recorded_cut *cut,
	       const struct crash_result *result);
/* Whether this crash says more than the example that the tally has. */
bool tally_wants_example(const struct cut_tally *tally, const struct crash_result *result);
/* `folder` is what leads from the sample's folder to the recording's, if it is not the first. */
void tally_set_example(struct cut_tally *tally, const struct recorded_cut *cut,
		       const struct crash_result *result, const struct lost_operation *lost,
		       const char *folder);
/* `tried_all` tells that each gap has had all its cuts. */
struct json_object *tally_to_json(struct cut_tally *tally, const char *phase, bool tried_all);

#endif
