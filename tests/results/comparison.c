/* Verdicts, gates and findings, on datasets made in memory. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "tests/results/comparing.h"

TestSuite(comparison, .init = begin_data, .fini = end_data);

Test(comparison, the_gate_needs_both_significance_and_size)
{
	add("old a x read", 8, 10, 0);
	add("new a x read", 8, 11, 0);
	cr_expect_eq(gate(NULL, 9.9), GATE_FAIL);
	cr_expect_eq(gate(NULL, 10), GATE_PASS);
	cr_expect_eq(gate("iops", 0), GATE_PASS, "more IOPS are better");
}

Test(comparison, a_lower_rate_is_worse_by_its_share_of_the_baseline)
{
	add("old a x read", 8, 100, 0);
	add("new a x read", 8, 80, 0);
	cr_expect_eq(gate("iops", 19), GATE_FAIL);
	cr_expect_eq(gate("iops", 21), GATE_PASS);
}

Test(comparison, a_noisy_pass_is_pointed_out)
{
	for (int i = 1; i <= 6; i++) {
		add_one("old a x read", i, 0);
		add_one("new a x read", i + 1, 0);
	}
	cr_expect_eq(gate(NULL, 5), GATE_PASS);
	assert_contains(text_of(&table->warnings), "passes only because the noise is large");
	assert_contains(text_of(&table->notes), "Noisy");
}

Test(comparison, one_slow_phase_fails_the_gate_whatever_the_others_gain)
{
	add("old a x read", 8, 10, 0);
	add("old a x delete", 8, 10, 0);
	add("new a x read", 8, 1, 0);
	add("new a x delete", 8, 12, 0);
	cr_expect_eq(gate(NULL, 5), GATE_FAIL);
	assert_contains(text_of(&table->gate_reasons), "a x new, delete: 1.20x slower");
	cr_expect_float_eq(table->rows[1].geomean_ratio, sqrt(0.1 * 1.2), 1e-9);
}

Test(comparison, too_few_repeats_are_counted_over_the_whole_table)
{
	add("old a x read", 4, 10, 0);
	add("new a x read", 4, 20, 0);
	cr_expect_eq(gate(NULL, 5), GATE_FAIL);
	add("old a x copy", 4, 10, 0);
	add("new a x copy", 4, 10, 0);
	cr_expect_eq(gate(NULL, 5), GATE_UNDECIDED);
	assert_contains(text_of(&table->notes), "2 comparisons need at least 5 repeats");
}

Test(comparison, a_cell_on_one_side_only_fails_in_any_layout)
{
	static const char *const columns[] = { "phase", "label", "fs" };
	static const char *const baselines[] = { "old", "new" };

	add("old a x read", 8, 10, 0);
	add("old b x read", 8, 10, 0);
	add("new a x read", 8, 10, 0);
	for (size_t i = 0; i < COUNT_OF(columns) * COUNT_OF(baselines); i++) {
		compare((struct request){
			.columns = columns[i / 2], .baseline = baselines[i % 2], .gate = true });
		cr_expect_eq(table->gate, GATE_FAIL);
		assert_contains(text_of(&table->gate_reasons), "b x new, read: missing");
	}
}

Test(comparison, a_hole_that_the_matrix_planned_is_no_failure)
{
	add("r a x read", 8, 10, 0);
	add("r a y read", 8, 10, 0);
	add("r b x read", 8, 10, 0);
	compare((struct request){ .columns = "fs", .baseline = "fs=a", .gate = true });
	cr_expect_eq(table->gate, GATE_PASS);
	cr_expect_eq(cell_at(table, 1, 1)->status, CELL_ABSENT);
}

Test(comparison, an_unfinished_failed_or_skipped_side_never_passes)
{
	struct series *old = add("old a x read", 8, 10, 0);

	add("new a x read", 8, 10, 0);
	cr_expect_eq(gate(NULL, 5), GATE_PASS);
	old->planned = 10;
	cr_expect_eq(gate(NULL, 5), GATE_UNDECIDED);
	old->planned = 0;
	series_fail(data, old, "disk full");
	cr_expect_eq(gate(NULL, 5), GATE_FAIL);
	old->failed = 0;
	series_named("old b x read")->skipped = series_named("new b x read")->skipped = "no mkfs";
	cr_expect_eq(gate(NULL, 5), GATE_FAIL);
}

Test(comparison, a_skipped_first_cell_is_replaced_as_baseline_but_not_in_a_gate)
{
	series_named("r a x read")->skipped = "no mkfs";
	add("r b x read", 8, 10, 0);
	add("r c x read", 8, 10, 0);
	compare((struct request){ 0 });
	cr_expect_str_eq(table->baseline, "fs=b");
	cr_expect_eq(gate(NULL, 5), GATE_FAIL);
}

Test(comparison, a_zero_baseline_has_no_ratio_but_still_gates)
{
	add("old a x read", 8, 0, 1);
	add("new a x read", 8, 3, 1);
	cr_expect_eq(gate("flushes", 1000), GATE_FAIL);
	cr_expect(isnan(cell_at(table, 1, 0)->ratio));
}

Test(comparison, a_gate_with_nothing_to_compare_is_an_error)
{
	add("r a x read", 8, 10, 0);
	compare((struct request){ .gate = true });
	assert_contains(refusal, "nothing to compare");
	compare((struct request){ .baseline = "fs=a", .gate = true });
	assert_contains(refusal, "nothing to compare");
}

Test(comparison, an_axis_that_is_not_named_is_never_pooled)
{
	add("r a x read", 3, 1, 0);
	add("r a sync,noatime read", 3, 2, 0);
	add("r b x read", 3, 3, 0);
	add("r b sync,noatime read", 3, 12, 0);
	compare((struct request){ .rows = "fs", .baseline = "mode=sync,noatime" });
	cr_assert_eq(table->row_count, 4);
	cr_expect_float_eq(cell_at(table, 0, 0)->ratio, 0.5, 1e-9);
	cr_expect_float_eq(cell_at(table, 2, 0)->ratio, 0.25, 1e-9);
	compare((struct request){ .baseline = "mode=sync,noatime,fs=b" });
	cr_expect_float_eq(cell_at(table, 0, 0)->ratio, 1 / 12.0, 1e-9);
}

Test(comparison, a_row_with_a_hole_has_no_geometric_mean)
{
	add("r a x read", 3, 1, 0);
	add("r a x copy", 3, 4, 0);
	add("r b x read", 3, 1, 0);
	compare((struct request){ 0 });
	cr_expect_float_eq(table->rows[0].geomean, 2e9, 1);
	cr_expect(isnan(table->rows[1].geomean) && isnan(table->rows[1].geomean_ratio));
}

Test(comparison, findings_name_the_best_the_reversal_and_the_main_axis)
{
	add("r a x copy", 8, 2, 0.1);
	add("r a y copy", 8, 20, 0.1);
	add("r b x copy", 8, 1, 2);
	add("r b y copy", 8, 25, 2);
	compare((struct request){ 0 });
	assert_contains(answer_text(table), "a x: it is clearly the fastest (total time: 2.10 s)");
	assert_contains(text_of(&table->findings), "b x finishes its work before a x");
	assert_contains(text_of(&table->findings), "On average, mode moves the figure by 9.28x");
}

Test(comparison, noise_alone_seldom_gives_a_verdict_or_a_claim)
{
	static const char *const names[] = { "r a x copy", "r a y copy", "r b x copy",
					     "r b y copy" };
	int verdicts = 0, claims = 0;
	uint64_t seed = 7;

	for (int round = 0; round < 400; round++) {
		end_data();
		begin_data();
		for (size_t i = 0; i < 10 * COUNT_OF(names); i++)
			add_one(names[i / 10], 1 + (double)(random_next(&seed) % 1000) / 5000, 0);
		compare((struct request){ 0 });
		verdicts += !strstr(text_of(&table->findings), "Nothing differs");
		claims += strstr(answer_text(table), "clearly") ||
			  strstr(text_of(&table->findings), "moves the figure");
	}
	cr_expect_leq(verdicts, 20);
	cr_expect_leq(claims, 20);
}

Test(comparison, a_figure_that_could_not_have_got_worse_never_passes)
{
	struct series *sides[] = { add("old a x read", 8, 10, 0), add("new a x read", 8, 10, 0) };

	for (size_t i = 0; i < COUNT_OF(sides); i++) {
		sides[i]->fixed_time = true;
		cr_expect_eq(gate(NULL, 5), GATE_UNDECIDED);
		cr_expect_eq(gate("iops", 5), GATE_PASS);
		sides[i]->fixed_time = false;
		for (size_t j = 0; j < sides[i]->count; j++)
			sides[i]->observations[j]->values[METRIC_P99] = 17112760320;
	}
	cr_expect_eq(gate("p99", 5), GATE_UNDECIDED);
}

Test(comparison, the_gate_names_what_neither_side_measured)
{
	add("old a x read", 8, 10, 0);
	add("new a x read", 8, 10, 0);
	add("old a x copy", 8, NAN, 0);
	add("new a x copy", 8, NAN, 0);
	cr_expect_eq(gate(NULL, 5), GATE_PASS);
	assert_contains(text_of(&table->warnings), "The gate leaves out a x new, copy");
}

Test(comparison, the_best_is_clearly_ahead_of_every_rival)
{
	add("r a x copy", 8, 10, 0);
	add("r b x copy", 8, 11, 0);
	for (int i = 0; i < 8; i++)
		add_one("r c x copy", 5 + 2 * i, 0);
	compare((struct request){ 0 });
	assert_contains(answer_text(table), "cannot tell it from c x");
	series_fail(data, series_named("r c x copy"), "disk full");
	compare((struct request){ 0 });
	assert_contains(answer_text(table),
			"clearly the fastest (total time: 10.0 s). The next, b x,");
}

Test(comparison, a_time_that_was_set_has_no_best)
{
	add("r a x copy", 8, 10, 0)->fixed_time = true;
	add("r b x copy", 8, 20, 0)->fixed_time = true;
	compare((struct request){ 0 });
	cr_expect_null(strstr(answer_text(table), "fastest"));
}

Test(comparison, findings_from_few_repeats_say_so)
{
	add("r a x copy", 2, 2, 0.1);
	add("r a y copy", 2, 20, 0.1);
	add("r b x copy", 2, 1, 2);
	add("r b y copy", 2, 25, 2);
	compare((struct request){ 0 });
	cr_assert_eq(table->findings.count, 2, "the last one explains the settle step");
	assert_contains(table->findings.items[0], "on too few repeats to be sure.");
	assert_contains(answer_text(table), "repeats to be sure, not 2");
}
