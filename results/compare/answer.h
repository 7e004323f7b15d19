/* What a report says first, and the words in which every part of it gives a change. */
#ifndef RESULTS_COMPARE_ANSWER_H
#define RESULTS_COMPARE_ANSWER_H

#include "results/compare/comparison.h"

enum question {
	QUESTION_NONE,	 /* nothing is ranked */
	QUESTION_CHOICE, /* which configuration is the best? */
	QUESTION_CHANGE, /* what did the change between labels do? */
};

struct answer {
	enum question question;
	struct sentences sentences; /* one to three */
	struct sentences covered;   /* parts of warnings that those sentences already say */

	/* The rest is set in the first table only. */
	struct sentences failed_cuts; /* of each unsafe configuration, the fastest first */
	const char *proof;	      /* what clean cuts prove, and what cuts cannot see; or NULL */
	const char *operations;	      /* how many lines a command wrote, and how fast; or NULL */
	struct sentences alerts;      /* without those that are covered */
	struct sentences cautions;    /* the warnings and notes that could change the decision */
};

/* The last step of comparison_new(): gives every table its answer. */
void add_answers(struct comparison *first);
/* Is each cell compared with its like under the one other label? */
bool has_two_labels(const struct comparison *table);
/* The sentences as one paragraph. */
const char *answer_text(const struct comparison *table);

/* A ratio as people read it: the larger figure over the smaller, and a word for the direction. */
struct change {
	const char *size;	/* "1.32x"; "" if one figure is 0, or not known */
	const char *direction;	/* "slower", "lower"; "" if the two are equal */
	const char *low, *high; /* the 95% interval of `size`; NULL if there is none */
};

/* Can a figure be "faster"? CPU time cannot: work that uses less of it may take longer. */
bool measures_speed(const struct comparison *table);
/* Of a cell against its baseline. */
struct change change_of(const struct comparison *table, const struct cell *cell);
/* "1.32x slower" for a time's ratio of 1.32, and "37.9x faster" for 0.0264. */
const char *change_in_words(const struct comparison *table, double ratio);
/* "total time", and "modelled total time" where it is. */
const char *figure_title(const struct comparison *table);
/* "1.32 s", in the unit of the table's metric. */
const char *value_in_words(const struct comparison *table, double value);
/* "modelled total time of 3 phases": what an overall cell's figure is. */
const char *overall_title(const struct standings *standings);
/* "is unsafe: 3 of 24 power cuts in extract ...", "is safe: ...", "was not cut" */
const char *safety_in_words(const struct comparison *table, const struct cell *cell);
/* Orders cells by how much their change matters: the clearly worse first, the largest first. */
void sort_by_urgency(const struct cell **cells, size_t count);

/*
 * Another metric of a cell, to stand beside its estimate. It is the median, but the parts of a
 * total time are scaled to the estimate, so that work and settle add up to it.
 */
double cell_figure(const struct comparison *table, const struct cell *cell, enum metric_id metric);

/* Is the best more than a leader that a rival may still overtake? */
static inline bool is_decided(const struct standings *standings)
{
	return standings->sure || standings->race.decided || standings->eligible == 1;
}

/* Do several phases make a true whole, unlike a mean? */
static inline bool adds_up(const struct standings *standings)
{
	return standings->overall == OVERALL_SUM || standings->overall == OVERALL_RATE;
}

static inline enum safety cell_safety(const struct cell *cell)
{
	return overall_safety(&cell->series->crash);
}

static inline const char *cell_safety_name(const struct cell *cell)
{
	return overall_safety_name(&cell->series->crash);
}

/* Like verdict_name(), but an unsafe cell is never "better". */
const char *cell_verdict_name(const struct cell *cell);
/* The cuts in the cell's own phase; NULL if that phase was not cut. */
const struct crash *crash_beside(const struct comparison *table, const struct cell *cell);
/* The cut phase that decides the configuration's safety; NULL if none was cut. */
const struct crash *deciding_crash(const struct cell *cell);
/* The replay command that ends a text, to be shown so that it can be copied; else the text's end.
 */
const char *command_in(const char *text);
/* The worst that the cuts did, for a table: "lost data", "needs fsck"; "" if none failed. */
const char *damage_name(const struct crash *crash);
/* "3 of 24 power cuts in extract left the filesystem inconsistent" */
const char *loss_in_words(const struct comparison *table, const struct crash *crash);

#endif
