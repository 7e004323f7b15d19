/* A crash check's counts, as every format shows them. */
#ifndef RESULTS_RENDER_SURVIVAL_H
#define RESULTS_RENDER_SURVIVAL_H

#include "results/compare/comparison.h"

struct survival {
	double consistent,
		checked; /* cuts that are known to have passed, and those with a verdict */
	struct crash_counts counted; /* the files; all entries unless `files_apart` */
	double folders, folders_kept;
	double fsynced_lost;
	bool nothing_fsynced;
};

/* What all crash checks of a table have in common. */
struct crash_terms {
	bool any;
	bool files_apart; /* from folders; results of format 1 have only their sum */
	bool power_cuts, shutdowns;
	bool counts_entries;
	bool in_unmount; /* some shares are not at equal progress */
};

struct crash_terms crash_terms_of(const struct comparison *table);
struct survival survival_of(const struct crash *crash, const struct crash_terms *terms);
/* Sentences that define the words of the columns. */
const char *crash_definitions(struct arena *arena, const struct crash_terms *terms);

#endif
