/* The race of `best`. Error rates come from seeded trials. */
#include <math.h>

#include "tests/results/comparing.h"
#include "tests/results/noise.h"

TestSuite(race, .init = begin_data, .fini = end_data);

enum {
	MOST_CELLS = 20,
	ROUNDS = 64
};

/* The hardest case: one cell is just over the margin ahead of all the others. */
Test(race, the_one_cell_that_is_a_margin_ahead_wins_95_times_in_100)
{
	static const size_t sizes[] = { 2, 5, MOST_CELLS };
	static const enum noise noises[] = { NORMAL, EVEN, STALLS };
	static double logs[MOST_CELLS * ROUNDS];
	uint64_t seed = 1;

	for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(noises); i++) {
		struct round_table rounds = { sizes[i / COUNT_OF(noises)], ROUNDS, logs };
		struct racer racers[MOST_CELLS];
		int lost = 0, undecided = 0;

		for (int trial = 0; trial < 300; trial++) {
			for (size_t j = 0; j < rounds.cells * ROUNDS; j++)
				logs[j] = log(draw(&seed, noises[i % COUNT_OF(noises)],
						   j < ROUNDS ? 1 : 1.0501)) +
					  sin((double)(j % ROUNDS));
			undecided += run_race(&rounds, log(1.05), 0, racers) != 0;
			lost += racers[0].out_after > 0;
		}
		cr_expect_leq(lost, 15, "%d in case %zu", lost, i);
		cr_expect_leq(undecided, 30, "%d in case %zu", undecided, i);
	}
}

Test(race, neighbours_take_out_slow_spells_and_leave_true_differences)
{
	double logs[60] = { 0 }, squares[2] = { 0 };
	struct round_table rounds = { COUNT_OF(logs), 1, logs };
	size_t order[COUNT_OF(logs)];
	uint64_t seed = 2;

	for (size_t i = 0; i < rounds.cells; i++) {
		order[i] = i * 7 % rounds.cells;
		logs[order[i]] = 0.2 * sin((double)i / 4) + 0.02 * normal(&seed);
	}
	logs[0] += 1;
	for (size_t pass = 0; pass < 2; pass++) {
		for (size_t i = 1; i < rounds.cells; i++)
			squares[pass] += pow(logs[i], 2);
		if (!pass)
			correct_by_neighbours(&rounds, 0, order, rounds.cells);
	}
	cr_expect_lt(squares[1], squares[0] / 4);
	cr_expect_float_eq(logs[0], 1, 0.15);
}

static const struct standings *race(const char *metric)
{
	compare((struct request){ .metric = metric, .best = 0.05 });
	cr_assert(table, "%s", refusal);
	return &table->standings;
}

static void add_field(void)
{
	static const char *const names[] = { "r e on x", "r d on x", "r c on x",
					     "r b on x", "r a on x", "r f on x" };
	static const double seconds[] = { 5, 4, 3, 2, 1, 6 };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		in_run(0, add(names[i], 2, seconds[i] * (1 + (double)i / 1000), 0.1 * (double)i));
}

Test(race, clear_losers_are_out_after_two_rounds_and_the_best_is_the_baseline)
{
	add_field();
	cr_expect(race(NULL)->race.decided && table->standings.sure && !table->standings.tied);
	cr_expect_str_eq(table->baseline, "fs=a");
	cr_expect_str_eq(why_dropped(&table->standings.items[1]), "slower");
	cr_expect_eq(race("flushes")->race.share, 0, "the run did not race by that metric");
}

Test(race, one_stall_does_not_put_the_best_out)
{
	add_field();
	series_named("r a on x")->observations[0]->values[METRIC_TOTAL] *= 5;
	race(NULL);
	for (size_t i = 0; i < table->standings.count; i++)
		if (*table->standings.items[i].title == 'a')
			cr_expect(table->standings.items[i].is_running);
	cr_expect_not(table->standings.race.decided);
}

Test(race, a_leader_must_be_cut_and_those_that_it_beat_come_back_if_it_is_unsafe)
{
	add_field();
	for (size_t i = 0; i < data->series_count; i++)
		data->series[i]->is_to_be_cut = true;
	cr_expect(race(NULL)->race.running == 1 && !table->standings.race.decided);
	series_named("r a on x")->crash =
		(struct crash){ .checks = 1, .phase = "x", .checked_cuts = 5, .unsafe_cuts = 1 };
	cr_expect_str_eq(why_dropped(&race(NULL)->items[0]), "unsafe");
	cr_expect(table->standings.items[1].is_running && !table->standings.race.decided);
	series_named("r b on x")->crash =
		(struct crash){ .checks = 1, .phase = "x", .checked_cuts = 5, .promising_cuts = 5 };
	cr_expect_str_eq(race(NULL)->best->title, "b on");
	cr_expect(table->standings.race.decided);
}

Test(race, cells_that_agree_exactly_do_not_race_for_ever)
{
	set_all(in_run(0, add("r a on x", 5, 1, 0)), METRIC_TOTAL, 1e9);
	set_all(in_run(0, add("r b on x", 5, 1, 0)), METRIC_TOTAL, 1e9);
	cr_expect(race(NULL)->race.decided && !table->standings.sure);
	cr_expect_eq(table->standings.tied, 1);
}

Test(race, of_two_equals_one_wins_but_is_not_called_ahead)
{
	add_field();
	add_one("r twin on x", 1.01, 0.4);
	add_one("r twin on x", 1.00, 0.4);
	in_run(0, series_named("r twin on x"));
	race(NULL);
	cr_expect_not(table->standings.sure);
	cr_expect_eq(table->standings.best, &table->standings.items[0]);
	cr_expect(table->standings.items[1].tied && table->standings.tied == 1);
}
