/*
 * Drops cells until one is left that lies within a margin of the best. The rule is Frazier's
 * elimination (BIZ), with Kim and Nelson's allowance for an estimated variance. docs/statistics.md
 * has the method and its limits.
 */
#include <math.h>

#include "base/arena.h"
#include "results/stats/stats.h"

/* The pooled variance counts for so many rounds of a cell's own. */
#define POOLED_WEIGHT 4.0
/* A cell adds at most so many times the pooled variance to it, so that stalls do not swamp it. */
#define POOLED_CAP 6.0
/* Simulations show more errors than the rule's own figure, as variances are estimated and differ.
 */
#define ERROR_BUDGET (ALPHA / 2)

/* Counts may agree exactly, round after round. Then the cell that is listed first wins. */
#define LEAST_VARIANCE 1e-14
#define TIE_BREAK 1e-10

enum {
	FREEDOM_FOR_A_LOOK = 4,
	POOLING_PASSES = 8
};

/* A cell that is still in the race. */
struct runner {
	size_t cell;
	double mean, variance; /* of its logarithms, less each round's speed */
	double odds;	       /* 1 over the chance that it is a whole margin ahead of the rest */
};

struct race_state {
	const struct round_table *table;
	double margin, error_left;
	struct runner *runners;
	size_t count;
	size_t *rounds, round_count; /* those in which every runner ran */
	double *speeds, *scratch;
};

static double value_of(const struct race_state *race, size_t runner, size_t round)
{
	return log_at(race->table, race->runners[runner].cell, race->rounds[round]);
}

/* Against the means of the last look; at the first, against each cell's plain mean. */
static void find_speeds(struct race_state *race)
{
	for (size_t i = 0; i < race->count && isnan(race->runners[i].mean); i++) {
		for (size_t j = 0; j < race->round_count; j++)
			race->scratch[j] = value_of(race, i, j);
		race->runners[i].mean = trimmed_mean(race->scratch, race->round_count, 0).mean;
	}
	for (size_t j = 0; j < race->round_count; j++) {
		for (size_t i = 0; i < race->count; i++)
			race->scratch[i] = value_of(race, i, j) - race->runners[i].mean;
		summarize(race->scratch, race->count);
		race->speeds[j] =
			trimmed_mean(race->scratch, race->count, (race->count + 1) / 4).mean;
	}
}

static double pooled_variance(const struct race_state *race)
{
	double pooled = INFINITY;

	for (int pass = 0; pass < POOLING_PASSES; pass++) {
		double sum = 0;

		for (size_t i = 0; i < race->count; i++)
			sum += fmin(race->runners[i].variance, POOLED_CAP * pooled);
		pooled = sum / (double)race->count;
	}
	return pooled;
}

/* A cell's variance is the pooled one, unless its own rounds show more: a stall protects it. */
static void measure_runners(struct race_state *race)
{
	size_t cut = race->round_count / 5;
	double count = (double)race->count, pooled;
	double own_freedom = (double)(race->round_count - 2 * cut - 1);
	double exponent = 2 * log((count - 1) / (2 * race->error_left)) / own_freedom / (count - 1);

	find_speeds(race);
	for (size_t i = 0; i < race->count; i++) {
		struct centre centre;

		for (size_t j = 0; j < race->round_count; j++)
			race->scratch[j] = value_of(race, i, j) - race->speeds[j];
		summarize(race->scratch, race->round_count);
		centre = trimmed_mean(race->scratch, race->round_count, cut);
		race->runners[i].mean = centre.mean + TIE_BREAK * (double)race->runners[i].cell;
		race->runners[i].variance = pow(centre.error, 2) * count / (count - 1);
	}
	pooled = pooled_variance(race);
	for (struct runner *runner = race->runners; runner < race->runners + race->count;
	     runner++) {
		double own = (POOLED_WEIGHT * pooled + own_freedom * runner->variance) /
			     (POOLED_WEIGHT + own_freedom);

		runner->variance =
			fmax(LEAST_VARIANCE, fmax(pooled, own) * expm1(exponent) / exponent);
	}
}

/* How much likelier it is that `other` is a margin ahead of the rest than that `one` is. */
static double likelihood_ratio(const struct race_state *race, const struct runner *one,
			       const struct runner *other)
{
	return exp(fmin(500, 2 * race->margin * (one->mean - other->mean) /
				     (one->variance + other->variance)));
}

static double odds_against(const struct race_state *race, const struct runner *runner)
{
	double odds = 0;

	for (size_t i = 0; i < race->count; i++)
		odds += likelihood_ratio(race, runner, &race->runners[i]);
	return odds;
}

/* Each drop spends its chance of being wrong, which is at most an even share of what is left. */
static void drop_losers(struct race_state *race, struct racer *racers, size_t round)
{
	for (size_t i = 0; i < race->count; i++)
		race->runners[i].odds = odds_against(race, &race->runners[i]);
	while (race->count > 1) {
		struct runner *worst = race->runners;
		double chance;

		for (struct runner *runner = worst; runner < race->runners + race->count; runner++)
			if (runner->odds > worst->odds)
				worst = runner;
		chance = 1 / odds_against(race, worst);
		if (chance > race->error_left / (double)(race->count - 1))
			return;
		race->error_left -= chance;
		racers[worst->cell].out_after = round + 1;
		*worst = race->runners[--race->count];
	}
}

/* Robbins's normal mixture, which holds at every look. */
static void test_against(const struct race_state *race, struct racer *racers, size_t favourite)
{
	const struct runner *end = race->runners + race->count, *best = race->runners;
	double n = (double)race->round_count;

	while (best < end && best->cell != favourite)
		best++;
	for (const struct runner *runner = race->runners; best < end && runner < end; runner++) {
		double gap = fmax(0, runner->mean - best->mean);
		double z_squared = gap * gap / (runner->variance + best->variance);

		racers[runner->cell].p = fmin(racers[runner->cell].p,
					      sqrt(n + 1) * exp(-z_squared * n / (n + 1) / 2));
	}
}

/* Evidence against a cell grows by margin * (gap + margin / 2) / variance with each round. */
static double samples_to_go(const struct race_state *race)
{
	double lead = INFINITY, sum = 0;

	for (size_t i = 0; i < race->count; i++)
		lead = fmin(lead, race->runners[i].mean);
	for (const struct runner *runner = race->runners;
	     runner < race->runners + race->count && race->count > 1; runner++) {
		double lacking = log((double)(race->count - 1) / race->error_left / runner->odds);
		double gain = race->margin * fmax(runner->mean - lead, race->margin / 2) /
			      (runner->variance * (double)race->round_count);
		double rounds = fmax(1, lacking / gain);

		sum += rounds;
	}
	return sum;
}

static bool have_all_run(const struct race_state *race, size_t round)
{
	for (size_t i = 0; i < race->count; i++)
		if (isnan(log_at(race->table, race->runners[i].cell, round)))
			return false;
	return true;
}

size_t race_rounds_needed(size_t cells)
{
	return cells > 1 ? 2 + (FREEDOM_FOR_A_LOOK - 1) / (cells - 1) : 1;
}

double run_race(const struct round_table *table, double margin, size_t favourite,
		struct racer *racers)
{
	struct arena arena = { 0 };
	struct race_state race = {
		.table = table,
		.margin = margin,
		.error_left = ERROR_BUDGET,
		.runners = arena_alloc(&arena, table->cells, sizeof(struct runner)),
		.count = table->cells,
		.rounds = arena_alloc(&arena, table->rounds, sizeof(size_t)),
		.speeds = arena_alloc(&arena, table->rounds, sizeof(double)),
		.scratch = arena_alloc(&arena, table->cells + table->rounds, sizeof(double)),
	};
	double samples = race.count > 1 ? NAN : 0;

	for (size_t i = 0; i < table->cells; i++) {
		race.runners[i] = (struct runner){ .cell = i, .mean = NAN };
		racers[i] = (struct racer){ .p = 1 };
	}
	for (size_t round = 0; round < table->rounds && race.count > 1; round++) {
		if (!have_all_run(&race, round))
			continue;
		race.rounds[race.round_count++] = round;
		if (race.round_count < race_rounds_needed(race.count))
			continue;
		measure_runners(&race);
		test_against(&race, racers, favourite);
		drop_losers(&race, racers, round);
		samples = samples_to_go(&race);
	}
	arena_free(&arena);
	return samples;
}
