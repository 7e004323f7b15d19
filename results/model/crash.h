/* What power cuts, or shutdowns, left of one configuration. A shutdown counts as one cut. */
#ifndef RESULTS_MODEL_CRASH_H
#define RESULTS_MODEL_CRASH_H

#include <stdbool.h>

enum safety {
	SAFETY_UNKNOWN,	   /* there were no cuts, or none could be checked */
	SAFETY_SAFE,	   /* it made promises, and every checked cut kept them */
	SAFETY_NO_PROMISE, /* it stayed consistent, but nothing was promised */
	SAFETY_UNSAFE,
};

/* Why a cut failed, the worst first. A cut counts under the first that applies. */
enum damage {
	DAMAGE_TORN_SUPERBLOCK,
	DAMAGE_UNMOUNTABLE,
	DAMAGE_CHECK_HUNG,
	DAMAGE_CHECK_FAILED,
	DAMAGE_FSYNCED_LOST,
	DAMAGE_INCONSISTENT,
	DAMAGE_NEEDS_REPAIR, /* inconsistent, on a filesystem without a journal */
	DAMAGE_COUNT
};

static inline bool is_found_by_check(enum damage damage)
{
	return damage == DAMAGE_CHECK_HUNG || damage == DAMAGE_CHECK_FAILED;
}

/* What became of the entries that were finished before a cut. NAN if it was not recorded. */
struct crash_counts {
	double finished, whole, empty, partial, missing;
};

/* The failed cut that the report shows. Each text may be NULL. */
struct failed_cut {
	enum damage damage;
	const char *text;   /* "the check failed with status 1" */
	const char *output; /* the last lines of the check or the checker, joined by " / " */
	const char *lost;   /* the first operation or entry that was lost */
	double lost_number, lost_count, done; /* operations; NAN if not known */
	const char *sample;		      /* the folder for --replay-cut */
	double seed;			      /* NAN if the cut cannot be replayed */
	bool fails_before_work;		      /* so the check may be too strict */
};

/* The cuts in one phase, summed over all samples. It starts from all zeros. */
struct crash {
	unsigned int checks; /* how many samples are summed here */
	struct crash *next;  /* of another phase that was cut, or NULL */
	const char *phase;   /* the one that was cut */
	const char *check;   /* the user's command, or NULL */

	double checked_cuts, unsafe_cuts; /* cuts with a verdict, and those of them that failed */
	double unchecked_cuts;
	const char *why_unchecked;
	double promising_cuts; /* checked cuts that tested a promise */
	double damages[DAMAGE_COUNT];
	/* Early releases did not count some kinds of failed cut, so `unsafe_cuts` is a minimum. */
	bool is_minimum;
	const struct failed_cut *example; /* NULL unless a cut failed */
	double flush_gaps, gaps_cut;	  /* NAN if not recorded */

	/* Over cuts at the same progress in every cell; in early releases, over all cuts. */
	struct {
		struct crash_counts entries, files, folders;
	} shares;
	bool at_equal_progress;

	/* The figures of JSON and CSV. */
	unsigned int consistent, inconsistent;	     /* samples; the rest were not checked */
	struct crash_counts entries, files, folders; /* over all cuts */
	double fsynced, fsynced_lost;		     /* NAN where entries are not counted */
	double cuts, inconsistent_cuts;		     /* NAN for shutdowns */
	double consistent_cuts; /* those that the checker is known to have passed */
};

enum safety crash_safety(const struct crash *crash);
/* The same of all phases that were cut: this one and those after it. */
enum safety overall_safety(const struct crash *first);
/* It kept its promises, but too few cuts tested one. Overall, one such phase is enough. */
bool is_barely_safe(const struct crash *crash);
bool is_barely_safe_overall(const struct crash *first);
/* "safe", "safe?", "no promise", "unsafe"; "" for SAFETY_UNKNOWN. */
const char *safety_name(const struct crash *crash);
const char *overall_safety_name(const struct crash *first);
/* The share of finished files that came back whole; NAN if there were none. */
double whole_share(const struct crash *crash);
/*
 * What a clean result proves: a fault that shows in more than this share of cuts would have been
 * seen 95 times in 100. NAN unless the safety is SAFETY_SAFE or SAFETY_NO_PROMISE.
 */
double failure_bound(const struct crash *crash);

/* So few cuts would often miss a fault that shows in every fourth. */
static inline bool has_few_cuts(const struct crash *crash)
{
	return failure_bound(crash) > 0.26;
}

#endif
