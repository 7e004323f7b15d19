/* The median, its interval, and what lies far from it. */
#include <math.h>
#include <stdlib.h>

#include "results/stats/stats.h"

static int ascending(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static double quantile(const double *sorted, size_t count, double share)
{
	double place = share * (double)(count - 1);
	size_t below = (size_t)place;

	if (below + 1 == count)
		return sorted[below];
	return sorted[below] + (place - (double)below) * (sorted[below + 1] - sorted[below]);
}

/*
 * The number of values below the true median is binomial. Returns the largest k for which the
 * k-th smallest and k-th largest value miss it with a chance of ALPHA at most; 0 if there is none.
 */
static size_t interval_rank(size_t count)
{
	double n = (double)count, log_chance = -n * log(2), tail = exp(log_chance);
	size_t k = 0;

	while (2 * tail <= ALPHA) {
		k++;
		log_chance += log((n - (double)k + 1) / (double)k);
		tail += exp(log_chance);
	}
	return k;
}

struct summary summarize(double *values, size_t count)
{
	struct summary summary = { count, values, NAN, NAN, NAN, NAN, NAN };
	size_t rank = interval_rank(count);

	if (!count)
		return summary;
	qsort(values, count, sizeof(*values), ascending);
	summary.median = quantile(values, count, 0.5);
	summary.min = values[0];
	summary.max = values[count - 1];
	if (rank) {
		summary.low = values[rank - 1];
		summary.high = values[count - rank];
	}
	return summary;
}

double low_end(const struct summary *summary)
{
	return isnan(summary->low) ? summary->min : summary->low;
}

double high_end(const struct summary *summary)
{
	return isnan(summary->high) ? summary->max : summary->high;
}

double summary_spread(const struct summary *summary)
{
	double reach = fmax(summary->high - summary->median, summary->median - summary->low);

	if (reach == 0)
		return 0;
	return summary->median != 0 ? reach / fabs(summary->median) : NAN;
}

/* Tukey's outer fences, and at least 10% of the median: steady runs have fences very close in. */
size_t count_outliers(const struct summary *summary)
{
	size_t outliers = 0;
	double first, third, margin;

	if (summary->count < 5)
		return 0;
	first = quantile(summary->values, summary->count, 0.25);
	third = quantile(summary->values, summary->count, 0.75);
	margin = fmax(3 * (third - first), 0.1 * fabs(summary->median));
	for (size_t i = 0; i < summary->count; i++)
		outliers +=
			summary->values[i] < first - margin || summary->values[i] > third + margin;
	return outliers;
}
