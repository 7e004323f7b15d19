/* Medians, ratios and tests that outliers cannot sway. See docs/statistics.md. */
#ifndef RESULTS_STATS_STATS_H
#define RESULTS_STATS_STATS_H

#include <stdbool.h>
#include <stddef.h>

#define ALPHA 0.05

/* The fewest repeats whose range holds the median 95 times in 100. */
enum {
	REPEATS_FOR_INTERVAL = 6
};

/* With fewer rounds in common, two cells are compared as if they were of separate runs. */
enum {
	ROUNDS_FOR_PAIRING = 4
};

/* A round of fewer cells is short enough for pairing alone. */
enum {
	CELLS_FOR_NEIGHBOURS = 12
};

/* Was the number of rounds set beforehand, or chosen while looking at the results? */
enum looks {
	ONE_LOOK,
	MANY_LOOKS,
	LAST_LOOK /* of many, at the end of a budget: a time that no result chose */
};

/* One set of repeats against another. */
struct difference {
	double p; /* two-sided */
	double ratio;
	double low, high; /* the ratio's 95% interval; NAN if there is none */
	bool paired;
};

/* With no values, every figure is NAN. */
struct summary {
	size_t count;
	const double *values; /* ascending */
	double median;
	double low, high; /* 95% interval of the median; NAN below REPEATS_FOR_INTERVAL */
	double min, max;
};

/* The logarithms of what several cells measured, cell after cell. NAN where one missed a round. */
struct round_table {
	size_t cells, rounds;
	double *logs;
};

static inline double log_at(const struct round_table *table, size_t cell, size_t round)
{
	return table->logs[cell * table->rounds + round];
}

/* A trimmed mean and its standard error (Tukey and McLaughlin). */
struct centre {
	double mean, error;
	size_t kept;
	bool trimmed;
};

/* What a race found of one cell. */
struct racer {
	size_t out_after; /* the column of the table after which it was dropped, from 1; or 0 */
	double p;	  /* of being no slower than the favourite; valid at every look */
};

/*
 * Replays a race in which lower is better. If one cell is `margin` ahead of all others, it is left
 * in 95 times in 100. Returns about how many more samples will leave only one; NAN if not known.
 */
double run_race(const struct round_table *table, double margin, size_t favourite,
		struct racer *racers);

/*
 * Takes the machine's slow spells out of one round. `order` has the cells that ran in it, as they
 * ran. The rounds before it must have been corrected; later ones have no effect on it.
 */
void correct_by_neighbours(struct round_table *table, size_t round, const size_t *order,
			   size_t count);
/* The fewest rounds after which a race of so many cells drops any. */
size_t race_rounds_needed(size_t cells);

/* Leaves out `cut` values at each end. They must be sorted, unless it is 0. */
struct centre trimmed_mean(const double *values, size_t count, size_t cut);
/* The median of up to 6 values, and the mean of the middle half of more. Sorts them in place. */
double typical(double *values, size_t count);
/* Splits each logarithm into its cell's typical one, its round's speed, and noise. */
void fit_rounds(const struct round_table *table, double *cells, double *rounds);

/* Sorts the values in place, and keeps the pointer. */
struct summary summarize(double *values, size_t count);
/* The farther end of the interval as a share of the median; NAN if either is lacking. */
double summary_spread(const struct summary *summary);
size_t count_outliers(const struct summary *summary);

/* Two-sided; exact, ties included, up to about 70 values a side. */
double mann_whitney(const struct summary *a, const struct summary *b);
/* The smallest p that samples of these sizes can give. */
double smallest_p(size_t a, size_t b);
/* The same for either kind of comparison below. */
double least_p(size_t a, size_t b, enum looks looks);
/* Repeats a side with which one of so many comparisons can be significant by itself. */
size_t repeats_needed(size_t comparisons, enum looks looks);

/* By the Mann-Whitney test. The ratio is that of the medians. */
struct difference compare_apart(const struct summary *a, const struct summary *b);
/* Makes compare_apart()'s p valid for a look after every round. */
double repeated_p(const struct summary *a, const struct summary *b, double p);
/* Needs values above 0, and log(a / b) of at least ROUNDS_FOR_PAIRING rounds. */
struct difference compare_rounds(const struct summary *a, const struct summary *b,
				 const struct summary *log_ratios, enum looks looks);
/* Two-sided, of Student's t. */
double student_p(double t, size_t freedom);
/* The same, valid at every look: 1 over Lai's mixture martingale, with a unit normal prior. */
double anytime_p(double t, size_t freedom);

/* Replaces each p by Holm's adjusted one. */
void holm(double *p, size_t count);

/* The ends of the interval or, from too few values for one, of the range. */
double low_end(const struct summary *summary);
double high_end(const struct summary *summary);

#endif
