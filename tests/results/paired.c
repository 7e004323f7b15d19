/*
 * Ratios and their intervals. Reference values are from SciPy 1.10: t.sf, trim_mean, winsorize,
 * mannwhitneyu, and nct.pdf integrated over a normal prior. Error rates come from seeded trials.
 */
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "results/stats/stats.h"
#include "tests/results/noise.h"
#include "tests/support/support.h"

enum {
	MAX_ROUNDS = 64
};

struct rounds {
	double own[MAX_ROUNDS], base[MAX_ROUNDS];
};

static const struct rounds example = { { 109, 140, 104, 171, 133, 108, 240, 103, 139, 125 },
				       { 100, 131, 92, 160, 118, 105, 143, 97, 125, 111 } };

static struct difference by_round(struct rounds rounds, size_t count, enum looks looks)
{
	double logs[MAX_ROUNDS];
	struct summary own, base, ratios;

	for (size_t i = 0; i < count; i++)
		logs[i] = log(rounds.own[i] / rounds.base[i]);
	own = summarize(rounds.own, count);
	base = summarize(rounds.base, count);
	ratios = summarize(logs, count);
	return compare_rounds(&own, &base, &ratios, looks);
}

static struct difference apart(struct rounds rounds, size_t count)
{
	struct summary own = summarize(rounds.own, count), base = summarize(rounds.base, count);

	return compare_apart(&own, &base);
}

Test(paired, both_kinds_of_p_agree_with_scipy)
{
	static const double cases[][3] = {
		{ 0.5, 1, 0.7048327646991336 },	   { 2.0, 2, 0.1835034190722739 },
		{ 3.182, 3, 0.05001713654331375 }, { 2.5, 8, 0.03694203771362407 },
		{ 4, 29, 0.00040006394565249146 }, { 1.96, 500, 0.05055078981976589 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_expect_float_eq(student_p(cases[i][0], (size_t)cases[i][1]), cases[i][2], 1e-12);
	cr_expect_float_eq(anytime_p(3, 9), 0.16013607099492455, 1e-4);
	cr_expect_float_eq(anytime_p(4, 49), 0.007163850338387353, 1e-6);
}

Test(paired, ratios_and_intervals_agree_with_scipy)
{
	const struct difference found[] = { by_round(example, 6, ONE_LOOK),
					    by_round(example, 10, ONE_LOOK), apart(example, 10) };
	static const struct difference expected[] = {
		{ 0.004756026306669738, 1.0850127158728127, 1.0442752366893537, 1.1273393759081358,
		  true },
		{ 0.00011194600551819628, 1.0977829413143023, 1.0659844927894664, 1.13052994146951,
		  true },
		{ 0.28973706282213785, 129 / 114.5, 0.9152542372881356, 1.3711340206185567, false },
	};

	for (size_t i = 0; i < COUNT_OF(found); i++) {
		/* With ties, SciPy's Mann-Whitney test is only an approximation. */
		cr_expect_float_eq(found[i].p, expected[i].p, found[i].paired ? 1e-9 : 0.005);
		cr_expect_float_eq(found[i].ratio, expected[i].ratio, 1e-9, "case %zu", i);
		cr_expect_float_eq(found[i].low, expected[i].low, 1e-9, "case %zu", i);
		cr_expect_float_eq(found[i].high, expected[i].high, 1e-9, "case %zu", i);
	}
}

/* The machine's speed wanders from round to round by so much, and both cells follow it. */
static struct rounds simulate(uint64_t *seed, size_t count, enum noise noise, double wander,
			      double ratio)
{
	struct rounds rounds = { 0 };
	double level = 1;

	for (size_t i = 0; i < count; i++) {
		level *= exp(wander * normal(seed));
		rounds.own[i] = ratio * draw(seed, noise, level);
		rounds.base[i] = draw(seed, noise, level);
	}
	return rounds;
}

Test(paired, false_differences_and_missed_ratios_stay_at_5_percent)
{
	static const size_t counts[] = { 4, 5, 6, 7, 10, 20 };
	uint64_t seed = 1;

	for (size_t i = 0; i < NOISE_COUNT * COUNT_OF(counts); i++) {
		size_t count = counts[i / NOISE_COUNT];
		int different = 0, missed = 0, missed_apart = 0;

		for (int trial = 0; trial < 2000; trial++) {
			struct rounds rounds = simulate(&seed, count, i % NOISE_COUNT, 0, 1);
			struct difference found = by_round(rounds, count, ONE_LOOK),
					  other = apart(rounds, count);

			different += found.p <= ALPHA;
			missed += !(found.low <= 1 && found.high >= 1);
			missed_apart += !(other.low <= 1 && other.high >= 1);
		}
		/* 100, and two standard errors of the simulation itself. */
		cr_expect_leq(different, 120, "%d in case %zu", different, i);
		cr_expect_leq(missed, 120, "%d in case %zu", missed, i);
		cr_expect_leq(missed_apart, 120, "%d in case %zu", missed_apart, i);
	}
}

Test(paired, a_look_after_every_round_needs_the_test_for_many_looks)
{
	uint64_t seed = 2;

	for (enum noise noise = 0; noise < NOISE_COUNT; noise++) {
		int fooled[2] = { 0 };

		for (int trial = 0; trial < 300; trial++) {
			struct rounds rounds = simulate(&seed, MAX_ROUNDS, noise, 0.02, 1);
			bool ever[2] = { false };

			for (size_t count = ROUNDS_FOR_PAIRING; count <= MAX_ROUNDS; count++)
				for (enum looks looks = ONE_LOOK; looks <= MANY_LOOKS; looks++)
					ever[looks] |= by_round(rounds, count, looks).p <= ALPHA;
			fooled[ONE_LOOK] += ever[ONE_LOOK];
			fooled[MANY_LOOKS] += ever[MANY_LOOKS];
		}
		cr_expect_leq(fooled[MANY_LOOKS], 15, "%d with noise %d", fooled[MANY_LOOKS],
			      noise);
		if (noise == NORMAL)
			cr_expect_gt(fooled[ONE_LOOK], 45);
	}
}

Test(paired, a_last_look_adds_power_and_keeps_false_differences_at_5_percent)
{
	int fooled = 0, caught[2] = { 0 };
	uint64_t seed = 4;

	for (int trial = 0; trial < 1000; trial++) {
		struct rounds same = simulate(&seed, 24, NORMAL, 0.02, 1);
		struct rounds slower = simulate(&seed, 24, NORMAL, 0.02, 1.05);
		bool ever = by_round(same, 24, LAST_LOOK).p <= ALPHA;

		for (size_t count = ROUNDS_FOR_PAIRING; count < 24; count++)
			ever |= by_round(same, count, MANY_LOOKS).p <= ALPHA;
		fooled += ever;
		caught[0] += by_round(slower, 24, MANY_LOOKS).p <= ALPHA;
		caught[1] += by_round(slower, 24, LAST_LOOK).p <= ALPHA;
	}
	cr_expect_leq(fooled, 50, "%d", fooled);
	cr_expect_gt(caught[1], caught[0] + 100, "%d against %d", caught[1], caught[0]);
}

Test(paired, pairing_sees_through_a_wandering_machine)
{
	int paired = 0, unpaired = 0, held = 0;
	uint64_t seed = 3;

	for (int trial = 0; trial < 500; trial++) {
		struct rounds rounds = simulate(&seed, 15, NORMAL, 0.15, 1.1);
		struct difference found = by_round(rounds, 15, ONE_LOOK);

		paired += found.p <= ALPHA && found.ratio > 1;
		held += found.low <= 1.1 && found.high >= 1.1;
		unpaired += apart(rounds, 15).p <= ALPHA;
	}
	cr_expect_geq(paired, 475);
	cr_expect_geq(held, 470);
	cr_expect_leq(unpaired, 150);
}

Test(paired, cells_that_do_not_overlap_need_no_more_repeats_than_without_pairing)
{
	const struct rounds wild = { { 11, 900, 12, 13, 400, 14, 15, 70 },
				     { 10, 1, 9, 8, 2, 7, 6, 3 } };

	for (size_t count = ROUNDS_FOR_PAIRING; count <= 8; count++) {
		struct difference found = by_round(wild, count, ONE_LOOK);

		cr_expect_float_eq(found.p, apart(wild, count).p, 1e-12);
		cr_expect_gt(found.low, 1);
	}
}
