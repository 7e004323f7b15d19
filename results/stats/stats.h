/* Statistics that assume nothing about the shape of the noise. */
#ifndef RESULTS_STATS_STATS_H
#define RESULTS_STATS_STATS_H

#include <stddef.h>

#define ALPHA 0.05

/* The fewest repeats whose range holds the median 95 times in 100. */
enum {
	REPEATS_FOR_INTERVAL = 6
};

/* With no values, every figure is NAN. */
struct summary {
	size_t count;
	const double *values; /* ascending */
	double median;
	double low, high; /* 95% interval of the median; NAN below REPEATS_FOR_INTERVAL */
	double min, max;
};

/* Sorts the values in place, and keeps the pointer. */
struct summary summarize(double *values, size_t count);
/* The farther end of the interval as a share of the median; NAN if either is lacking. */
double summary_spread(const struct summary *summary);
size_t count_outliers(const struct summary *summary);

/* Two-sided; exact, ties included, up to about 70 values a side. */
double mann_whitney(const struct summary *a, const struct summary *b);
/* The smallest p that samples of these sizes can give. */
double smallest_p(size_t a, size_t b);
/* Repeats a side with which one of so many comparisons can be significant by itself. */
size_t repeats_needed(size_t comparisons);
/* Replaces each p by Holm's adjusted one. */
void holm(double *p, size_t count);

/* The ends of the interval or, from too few values for one, of the range. */
double low_end(const struct summary *summary);
double high_end(const struct summary *summary);

#endif
