/* Estimates, and the ranking of configurations over all their phases. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "tests/results/comparing.h"

TestSuite(standings, .init = begin_data, .fini = end_data);

static struct series *add_rounds(const char *name, const double *seconds, size_t count)
{
	for (size_t i = 0; i < count; i++)
		add_one(name, seconds[i], 0);
	return in_run(0, series_named(name));
}

static struct series *add_steady(const char *name, double seconds)
{
	return in_run(0, add(name, 8, seconds, 0));
}

static const struct standings *rank(const char *metric)
{
	compare((struct request){ .metric = metric });
	cr_assert(table, "%s", refusal);
	return &table->standings;
}

static void cut(struct series *series, double promising, double unsafe)
{
	series->crash = (struct crash){ .checks = 1,
					.phase = "x",
					.checked_cuts = 10,
					.promising_cuts = promising,
					.unsafe_cuts = unsafe,
					.damages[DAMAGE_CHECK_FAILED] = unsafe };
}

Test(standings, every_ratio_is_a_quotient_of_estimates_and_lies_in_its_interval)
{
	static const char *const names[] = { "run a on x", "run b on x", "run c on x",
					     "run d on x" };
	uint64_t seed = 1;

	for (size_t rounds = 1; rounds <= 14; rounds++) {
		double speed = 1 + (double)random_below(&seed, 100) / 100;

		for (size_t i = 0; i < COUNT_OF(names); i++) {
			add_one(names[i],
				speed * (1 + (double)random_below(&seed, 30 + 40 * i) / 100), 0);
			in_run(0, series_named(names[i]));
		}
		rank(NULL);
		for (size_t i = 0; i < 16; i++) {
			const struct cell *own = &table->cells[i / 4],
					  *other = &table->cells[i % 4];
			struct cell found = cell_against(table, own, other, 1);

			cr_expect_eq(found.ratio, own->estimate / other->estimate);
			cr_expect(own->estimate >= own->summary.min &&
				  own->estimate <= own->summary.max);
			if (rounds >= ROUNDS_FOR_PAIRING)
				cr_expect(found.ratio_low <= found.ratio &&
					  found.ratio <= found.ratio_high);
		}
	}
}

Test(standings, one_stall_moves_no_estimate_and_fails_no_gate)
{
	static const double base[] = { 1.000, 1.001, 0.999, 1.002, 1.000, 0.998, 1.001, 1.000 };
	static const double stalled[] = { 1.030, 2.100, 1.029, 1.031, 1.030, 1.028, 1.032, 1.030 };

	for (size_t rounds = 4; rounds <= COUNT_OF(base); rounds++) {
		end_data();
		begin_data();
		add_rounds("run a on x", base, rounds);
		add_rounds("run b on x", stalled, rounds);
		cr_expect_eq(gate(NULL, 10), GATE_PASS, "%zu rounds", rounds);
		cr_expect_float_eq(table->cells[1].ratio, 1.03, 0.003);
	}
}

Test(standings, a_cell_that_ran_only_while_the_machine_was_fast_is_not_the_best)
{
	add_rounds("run a on x", (double[]){ 1, 1, 2, 2, 2, 2, 2, 2 }, 8);
	add_rounds("run b on x", (double[]){ 1.5, 1.5 }, 2);
	add_rounds("run c on x", (double[]){ 1.6, 1.6 }, 2);
	add_rounds("run d on x", (double[]){ 1.7, 1.7 }, 2);
	cr_expect_str_eq(rank(NULL)->best->title, "a on");
	cr_expect_float_eq(table->cells[1].ratio, 1.5, 1e-9);
}

static void add_pipelines(void)
{
	add_steady("run a on status", 0.1);
	add_steady("run a on install", 1.2);
	add_steady("run b on status", 0.3);
	add_steady("run b on install", 0.6);
}

Test(standings, the_sum_of_the_phases_decides)
{
	const struct standings *found;

	add_pipelines();
	found = rank(NULL);
	cr_expect_eq(found->overall, OVERALL_SUM);
	cr_expect_str_eq(found->best->title, "b on");
	cr_expect(found->sure);
	cr_expect_eq(found->best->overall.estimate,
		     cell_at(table, 1, 0)->estimate + cell_at(table, 1, 1)->estimate);
	cr_expect_eq(found->best->overall.verdict, VERDICT_BETTER);
	cr_expect_float_eq(found->items[1].against_best.ratio, 1.3 / 0.9, 1e-4);
}

Test(standings, rates_are_weighted_by_their_time)
{
	add_pipelines();
	for (size_t i = 0; i < data->series_count; i++)
		for (size_t j = 0; j < data->series[i]->count; j++) {
			double *values = data->series[i]->observations[j]->values;

			values[METRIC_ENTRY_RATE] = 900e9 / values[METRIC_TOTAL];
		}
	cr_expect_eq(rank("entries/s")->overall, OVERALL_RATE);
	cr_expect_str_eq(table->standings.best->title, "b on");
	cr_expect_float_eq(table->standings.best->overall.estimate, 2000, 0.1);
}

Test(standings, work_left_undone_wins_nothing)
{
	add_pipelines();
	add_steady("run c on status", 0.01);
	series_fail(data, series_named("run c on install"), "no space");
	add_steady("run d on status", 0.01);
	cr_expect_str_eq(rank(NULL)->best->title, "b on");
	cr_expect_str_eq(table->standings.items[2].unranked, "install: failed: no space");
	cr_expect_str_eq(table->standings.items[3].unranked, "it lacks a phase");
	cr_expect_eq(table->standings.eligible, 2);
}

Test(standings, close_rivals_are_tied)
{
	add_rounds("run a on x", (double[]){ 1.0, 1.1, 1.0, 1.1, 1.0, 1.1, 1.0 }, 7);
	add_rounds("run b on x", (double[]){ 1.1, 1.0, 1.1, 1.0, 1.1, 1.0, 1.1 }, 7);
	add_rounds("run c on x", (double[]){ 3.1, 3.0, 3.1, 3.0, 3.1, 3.0, 3.1 }, 7);
	cr_expect_not(rank(NULL)->sure);
	cr_expect_eq(table->standings.tied, 1);
	cr_expect(table->standings.items[1].tied);
}

static enum gate require_safe(void)
{
	const char *texts[] = { "safe" };

	compare((struct request){ .require = { texts, 1 } });
	cr_assert(table, "%s", refusal);
	return table->gate;
}

Test(standings, a_check_that_was_never_used_does_not_pass_the_gate)
{
	cut(add_steady("run a on x", 1), 10, 0);
	cut(add_steady("run a on y", 1), 10, 0);
	series_named("run a on x")->has_check = true;
	cr_expect_eq(require_safe(), GATE_PASS);
	series_named("run a on y")->has_check = true;
	cr_expect_eq(require_safe(), GATE_UNDECIDED);
}

Test(standings, a_few_clean_cuts_do_not_pass_the_gate)
{
	cut(add_steady("run a on x", 1), 9, 0);
	cr_expect_eq(require_safe(), GATE_UNDECIDED);
	assert_contains(text_of(&table->gate_reasons), "too few cuts tested a promise");
}

Test(standings, safety_is_required_of_the_new_run_and_of_what_it_did_not_repeat)
{
	cut(add("old a on x", 8, 2, 0), 10, 1);
	cut(add("new a on x", 8, 1, 0), 10, 0);
	cr_expect_eq(require_safe(), GATE_PASS);
	assert_contains(text_of(&table->warnings), "does not judge the baseline's run");
	cut(add("old b on x", 8, 2, 0), 10, 1);
	cr_expect_eq(require_safe(), GATE_FAIL);
}

Test(standings, a_gate_says_that_only_the_baseline_failed)
{
	add("old a on x", 8, 1, 0)->late_failure = "disk full";
	add("new a on x", 8, 1, 0);
	cr_expect_eq(gate(NULL, 10), GATE_FAIL);
	assert_contains(table->gate_reasons.items[0], "1 cell that failed to run in the baseline");
}

Test(standings, a_cell_that_became_unsafe_fails_a_gate_on_speed)
{
	cut(add("old a on x", 8, 2, 0), 10, 0);
	cut(add("new a on x", 8, 1, 0), 10, 1);
	cr_expect_eq(gate(NULL, 10), GATE_FAIL);
	assert_contains(table->gate_reasons.items[0], "1 cell that became unsafe");
}

Test(standings, the_best_is_the_fastest_of_the_safest_and_only_cuts_pass_the_gate)
{
	cut(add_steady("run safe on x", 4), 10, 0);
	cr_expect_eq(require_safe(), GATE_PASS);
	add_steady("run uncut on x", 3);
	cr_expect_eq(require_safe(), GATE_UNDECIDED);
	cut(add_steady("run silent on x", 2), 0, 0);
	cut(add_steady("run unsafe on x", 1), 10, 1);
	cr_expect_eq(require_safe(), GATE_FAIL);
	assert_contains(
		text_of(&table->gate_reasons),
		"Gate failed: 1 of 4 configurations did not prove safe.\nunsafe mode=on: unsafe: 1 of 10");
	cr_expect_str_eq(table->standings.items[0].title, "unsafe on");
	cr_expect_str_eq(table->standings.best->title, "safe on");
	cut(series_named("run safe on x"), 10, 1);
	cr_expect_str_eq(rank(NULL)->best->title, "silent on");
	for (size_t i = 0; i < data->series_count; i++)
		cut(data->series[i], 10, 1);
	cr_expect_null(rank(NULL)->best);
}
