/* Reference values are from SciPy 1.10: permutation_test on rank sums, mannwhitneyu, binom. */
#include "results/stats/stats.h"

#include <math.h>

#include "base/arena.h"
#include "base/random.h"
#include "tests/support/support.h"

static double p_of(double *a, size_t a_count, double *b, size_t b_count)
{
	struct summary one = summarize(a, a_count), other = summarize(b, b_count);

	cr_assert_float_eq(mann_whitney(&one, &other), mann_whitney(&other, &one), 1e-12);
	return mann_whitney(&one, &other);
}

Test(stats, mann_whitney_is_exact_with_and_without_ties)
{
	struct {
		size_t a_count, b_count;
		double a[9], b[9], p;
	} cases[] = {
		{ 5, 5, { 1, 2, 3, 4, 5 }, { 6, 7, 8, 9, 10 }, 0.007936507936507936 },
		{ 6,
		  7,
		  { 1.1, 3.4, 2.2, 7.5, 4.1, 6.3 },
		  { 5.2, 8.8, 9.1, 6.9, 3.9, 10.4, 7.7 },
		  0.03496503496503497 },
		{ 6, 6, { 1, 2, 2, 3, 3, 3 }, { 2, 3, 4, 4, 5, 5 }, 0.05627705627705628 },
		{ 4, 9, { 1, 1, 1, 2 }, { 1, 2, 2, 2, 3, 3, 3, 3, 9 }, 0.04755244755244755 },
		{ 5, 5, { 5, 5, 5, 5, 5 }, { 7, 7, 7, 7, 7 }, 0.007936507936507936 },
		{ 3, 3, { 4, 4, 4 }, { 4, 4, 4 }, 1 },
		{ 1, 3, { 1 }, { 2, 3, 4 }, 0.5 },
		{ 8,
		  8,
		  { 10, 12, 12, 13, 15, 15, 15, 18 },
		  { 12, 15, 16, 18, 18, 19, 21, 21 },
		  0.023465423465423466 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_expect_float_eq(p_of(cases[i].a, cases[i].a_count, cases[i].b, cases[i].b_count),
				   cases[i].p, 1e-12, "case %zu", i);
}

Test(stats, mann_whitney_on_many_values)
{
	double a[200], b[200];

	for (int i = 0; i < 30; i++) {
		a[i] = 2 * i;
		b[i] = 2 * i + 13;
	}
	cr_expect_float_eq(p_of(a, 30, b, 30), 0.00960368659212712, 1e-12);
	for (int i = 0; i < 200; i++) {
		a[i] = i % 40;
		b[i] = i % 40 + 3;
	}
	cr_expect_float_eq(p_of(a, 200, b, 200), 0.01249579033343741, 1e-12);
}

static int twice_u(const double *values, size_t count, unsigned int first)
{
	int u = 0;

	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < count; j++)
			if ((first >> i & 1) && !(first >> j & 1))
				u += 2 * (values[i] > values[j]) + (values[i] == values[j]);
	return u;
}

static double p_by_trying_every_split(const double *values, size_t count, size_t m)
{
	int seen = twice_u(values, count, (1U << m) - 1);
	double below = 0, above = 0, all = 0;

	for (unsigned int first = 0; first < 1U << count; first++) {
		if ((size_t)__builtin_popcount(first) != m)
			continue;
		below += twice_u(values, count, first) <= seen;
		above += twice_u(values, count, first) >= seen;
		all++;
	}
	return fmin(1, 2 * fmin(below, above) / all);
}

Test(stats, mann_whitney_agrees_with_trying_every_split)
{
	uint64_t seed = 1;

	for (int round = 0; round < 200; round++) {
		size_t m = 1 + random_next(&seed) % 6, n = 1 + random_next(&seed) % 6;
		uint64_t levels = 1 + random_next(&seed) % 9;
		double values[12] = { 0 }, expected;

		for (size_t i = 0; i < m + n; i++)
			values[i] = (double)(random_next(&seed) % levels);
		expected = p_by_trying_every_split(values, m + n, m);
		cr_assert_float_eq(p_of(values, m, values + m, n), expected, 1e-12, "round %d",
				   round);
	}
}

Test(stats, the_interval_has_the_binomial_ranks)
{
	static const size_t ranks[][2] = { { 6, 1 },  { 8, 1 },	 { 9, 2 },    { 10, 2 },
					   { 12, 3 }, { 20, 6 }, { 100, 40 }, { 2000, 956 } };
	static double values[2000];

	for (size_t i = 0; i < COUNT_OF(ranks); i++) {
		size_t count = ranks[i][0], rank = ranks[i][1];
		struct summary summary;

		for (size_t j = 0; j < count; j++)
			values[j] = (double)(count - j);
		summary = summarize(values, count);
		cr_expect_eq(summary.median, (double)(count + 1) / 2);
		cr_expect_eq(summary.low, (double)rank, "n = %zu", count);
		cr_expect_eq(summary.high, (double)(count + 1 - rank));
	}
	cr_expect(isnan(summarize(values, 5).low), "five values give at most 93.75%%");
	cr_expect(isnan(summarize(values, 0).median));
}

Test(stats, holm_steps_down_and_never_reorders)
{
	double p[] = { 0.01, 0.04, 0.03, 0.005, 0.6 },
	       expected[] = { 0.04, 0.09, 0.09, 0.025, 0.6 };

	holm(p, COUNT_OF(p));
	for (size_t i = 0; i < COUNT_OF(p); i++)
		cr_expect_float_eq(p[i], expected[i], 1e-12);
}

Test(stats, more_comparisons_need_more_repeats)
{
	static const size_t cases[][2] = { { 1, 4 },  { 2, 5 },	 { 6, 5 },  { 7, 6 },
					   { 23, 6 }, { 24, 7 }, { 85, 7 }, { 86, 8 } };

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_expect_eq(repeats_needed(cases[i][0], ONE_LOOK), cases[i][1]);
}

Test(stats, an_outlier_is_far_in_absolute_terms_too)
{
	double steady[] = { 100, 100, 100, 100, 100, 101 },
	       hiccup[] = { 99, 100, 100, 101, 102, 180 };
	struct summary one = summarize(steady, 6), other = summarize(hiccup, 6);

	cr_expect_eq(count_outliers(&one), 0);
	cr_expect_eq(count_outliers(&other), 1);
}
