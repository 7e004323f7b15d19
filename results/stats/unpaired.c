/* Two cells whose repeats have nothing to do with each other. */
#include <math.h>

#include "results/stats/stats.h"

#define NORMAL_975 1.959964

/* How many of the ratios of a value of a to a value of b are at most this. */
static double ratios_up_to(const struct summary *a, const struct summary *b, double ratio)
{
	size_t below = 0, count = 0;

	for (size_t j = 0; j < b->count; j++) {
		while (below < a->count && a->values[below] / b->values[j] <= ratio)
			below++;
		count += below;
	}
	return (double)count;
}

/* The rank-th smallest of those ratios, by bisection: there may be too many to list. */
static double ranked_ratio(const struct summary *a, const struct summary *b, double rank)
{
	double low = a->min / b->max, high = a->max / b->min, middle = (low + high) / 2;

	if (ratios_up_to(a, b, low) >= rank)
		return low;
	while (middle > low && middle < high) {
		*(ratios_up_to(a, b, middle) >= rank ? &high : &low) = middle;
		middle = (low + high) / 2;
	}
	return high;
}

struct difference compare_apart(const struct summary *a, const struct summary *b)
{
	double m = (double)a->count, n = (double)b->count;
	double rank = fmax(1, floor(m * n / 2 + 0.5 - NORMAL_975 * sqrt(m * n * (m + n + 1) / 12)));
	struct difference found = { mann_whitney(a, b), NAN, NAN, NAN, false };

	if (b->median > 0)
		found.ratio = a->median / b->median;
	if (a->min >= 0 && b->min > 0 && smallest_p(a->count, b->count) <= ALPHA) {
		found.low = fmin(found.ratio, ranked_ratio(a, b, rank));
		found.high = fmax(found.ratio, ranked_ratio(a, b, m * n + 1 - rank));
	}
	return found;
}
