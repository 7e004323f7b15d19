/* The Mann-Whitney test, and Holm's correction. */
#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "results/stats/stats.h"

/* Additions that one exact test may take: 70 values a side, or more against few. */
#define EXACT_BUDGET 1e8

/* Both samples in one order. U is doubled throughout, so that ties keep it whole. */
struct ranking {
	size_t *ties; /* the length of each run of equal values */
	size_t runs;
	size_t twice_u; /* of the first sample */
};

static struct ranking rank(struct arena *arena, const struct summary *a, const struct summary *b)
{
	struct ranking ranking = { .ties = arena_alloc(arena, a->count + b->count,
						       sizeof(size_t)) };
	size_t i = 0, j = 0;

	while (i < a->count || j < b->count) {
		double value = fmin(i < a->count ? a->values[i] : INFINITY,
				    j < b->count ? b->values[j] : INFINITY);
		size_t first_i = i, first_j = j;

		while (i < a->count && a->values[i] == value)
			i++;
		while (j < b->count && b->values[j] == value)
			j++;
		ranking.twice_u += (i - first_i) * (first_j + j);
		ranking.ties[ranking.runs++] = i - first_i + j - first_j;
	}
	return ranking;
}

/*
 * Counts the ways to deal m of the m + n values to the first sample, by the U that they give.
 * ways[k][u] has k dealt so far. A run of t equal values gives `take` of them in C(t, take) ways.
 */
static const double *deal(struct arena *arena, const struct ranking *ranking, size_t m, size_t n)
{
	size_t width = 2 * m * n + 1, seen = 0;
	double *ways = arena_alloc(arena, (m + 1) * width, sizeof(double));

	ways[0] = 1;
	for (size_t run = 0; run < ranking->runs; seen += ranking->ties[run++]) {
		size_t t = ranking->ties[run];

		/* Downwards, so that a row is read before this run adds to it. */
		for (size_t k = (seen < m ? seen : m) + 1; k-- > 0 && seen - k <= n;) {
			size_t others = seen - k;
			double choices = 1;

			for (size_t take = 1; take <= t && k + take <= m; take++) {
				size_t to = (k + take) * width + take * (2 * others + t - take);

				choices = choices * (double)(t - take + 1) / (double)take;
				if (others + t - take > n)
					continue;
				for (size_t u = 0; u <= 2 * k * others; u++)
					ways[to + u] += choices * ways[k * width + u];
			}
		}
	}
	return &ways[m * width];
}

static double exact_p(struct arena *arena, const struct ranking *ranking, size_t m, size_t n)
{
	const double *ways = deal(arena, ranking, m, n);
	double below = 0, above = 0, all = 0;

	for (size_t u = 0; u <= 2 * m * n; u++) {
		below += u <= ranking->twice_u ? ways[u] : 0;
		above += u >= ranking->twice_u ? ways[u] : 0;
		all += ways[u];
	}
	return 2 * fmin(below, above) / all;
}

/* With the corrections for ties and for continuity. */
static double normal_p(const struct ranking *ranking, double m, double n)
{
	double total = m + n, tied = 0, variance;
	double distance = fabs((double)ranking->twice_u - m * n) / 2 - 0.5;

	if (ranking->runs == 1)
		return 1;
	for (size_t run = 0; run < ranking->runs; run++)
		tied += pow((double)ranking->ties[run], 3) - (double)ranking->ties[run];
	variance = m * n / 12 * (total + 1 - tied / (total * (total - 1)));
	return erfc(distance / sqrt(2 * variance));
}

double mann_whitney(const struct summary *a, const struct summary *b)
{
	double m = (double)a->count, n = (double)b->count, p;
	struct arena arena = { 0 };
	struct ranking ranking;

	if (m > n)
		return mann_whitney(b, a);
	ranking = rank(&arena, a, b);
	if ((m + n) * m * 2 * m * n <= EXACT_BUDGET)
		p = exact_p(&arena, &ranking, a->count, b->count);
	else
		p = fmax(normal_p(&ranking, m, n), smallest_p(a->count, b->count));
	arena_free(&arena);
	return fmin(1, p);
}

double smallest_p(size_t a, size_t b)
{
	double orders = 1;

	for (size_t i = 1; i <= a; i++)
		orders = orders * (double)(b + i) / (double)i;
	return fmin(1, 2 / orders);
}

size_t repeats_needed(size_t comparisons, enum looks looks)
{
	size_t repeats = 1;

	while (least_p(repeats, repeats, looks) * fmax(1, (double)comparisons) > ALPHA)
		repeats++;
	return repeats;
}

static int by_p(const void *left, const void *right)
{
	double a = **(double *const *)left, b = **(double *const *)right;

	return (a > b) - (a < b);
}

void holm(double *p, size_t count)
{
	double **order = must(calloc(count + 1, sizeof(*order))), highest = 0;

	for (size_t i = 0; i < count; i++)
		order[i] = &p[i];
	qsort(order, count, sizeof(*order), by_p);
	for (size_t i = 0; i < count; i++) {
		highest = fmax(highest, *order[i] * (double)(count - i));
		*order[i] = fmin(1, highest);
	}
	free(order);
}
