/* What a report says first, and the words in which every part of it gives a change. */
#ifndef RESULTS_COMPARE_ANSWER_H
#define RESULTS_COMPARE_ANSWER_H

#include "results/compare/comparison.h"

enum question {
	QUESTION_NONE,	 /* nothing is compared */
	QUESTION_CHOICE, /* which configuration is the best? */
	QUESTION_CHANGE, /* what did the change between two labels do? */
};

struct answer {
	enum question question;
	struct sentences sentences; /* one to three */

	/* The rest is set in the first table only. */
	struct sentences failed_cuts; /* for each unsafe configuration, the fastest first */
	const char *proof; /* what clean cuts prove, and what cuts cannot see; NULL without cuts */
	struct sentences cautions; /* the warnings and notes that could change the decision */
};

/* The last step for each table. */
void add_answer(struct comparison *table);

/* A ratio as people read it: the larger figure over the smaller, and a word for the direction. */
struct change {
	const char *size;	/* "1.32x"; "" if one figure is 0, or not known */
	const char *direction;	/* "slower", "lower"; "" if the two are equal */
	const char *low, *high; /* the 95% interval of `size`; NULL if there is none */
};

/* Of a cell against its baseline. */
struct change change_of(const struct comparison *table, const struct cell *cell);
/* "1.32x slower" for a time's ratio of 1.32, and "37.9x faster" for 0.0264. */
const char *change_in_words(const struct comparison *table, double ratio);

#endif
