/* Rounds, `until`, drift and unlike work. */
#include <math.h>
#include <string.h>

#include "tests/results/comparing.h"

TestSuite(verdicts, .init = begin_data, .fini = end_data);

/* Mode y is slower by this factor, on a machine that gets 20% slower with each round. */
static void add_rounds(int count, double factor)
{
	for (int i = 0; i < count; i++) {
		add_one("r a x read", pow(1.2, i), 0);
		add_one("r a y read", pow(1.2, i) * factor * (1 + (i % 3 - 1) / 100.0), 0);
	}
	in_run(0, series_named("r a x read"));
	in_run(0, series_named("r a y read"));
}

Test(verdicts, only_cells_of_one_run_are_paired)
{
	const struct cell *cell;

	add_rounds(10, 1.05);
	compare((struct request){ 0 });
	cell = cell_at(table, 1, 0);
	cr_expect(cell->paired && cell->verdict == VERDICT_WORSE);
	cr_expect(cell->ratio_low > 1.03 && cell->ratio_low < 1.05 && cell->ratio_high > 1.05);
	cr_expect_eq(table->warnings.count, 0);
	in_run(1, series_named("r a y read"));
	compare((struct request){ 0 });
	cell = cell_at(table, 1, 0);
	cr_expect(!cell->paired && cell->verdict == VERDICT_SAME && cell->ratio_low < 1);
}

Test(verdicts, a_round_that_one_cell_lacks_shifts_no_other)
{
	struct series *base = series_named("r a x read");

	add_rounds(10, 1.05);
	base->observations++;
	base->count--;
	compare((struct request){ 0 });
	cr_expect_float_eq(cell_at(table, 1, 0)->ratio, 1.05, 0.005);
}

static size_t open_after(int rounds, double factor, double until)
{
	end_data();
	begin_data();
	add_rounds(rounds, factor);
	series_named("r a z read")->skipped = "no mkfs";
	compare((struct request){ .until = until });
	return table->open.count;
}

Test(verdicts, until_is_decided_by_a_difference_or_by_a_narrow_interval)
{
	cr_expect_eq(open_after(3, 9, 0.05), 1);
	assert_contains(text_of(&table->open), "(too few rounds)");
	cr_expect_eq(open_after(12, 1.2, 0.001), 0);
	cr_expect_eq(open_after(12, 1, 0.05), 0);
	assert_contains(text_of(&table->findings), "Every comparison is decided");
	cr_expect_eq(open_after(12, 1, 0.005), 1);
	assert_contains(text_of(&table->findings), "Still open at 0.5%: a y, read: 1.00x");
}

Test(verdicts, until_ends_on_counts_of_zero_and_with_nothing_to_compare)
{
	in_run(0, add("r a x read", 8, 0, 1));
	compare((struct request){ .until = 0.05 });
	cr_expect_eq(table->open.count, 0);
	add_one("r a x copy", 1, 0);
	compare((struct request){ .until = 0.05 });
	cr_expect_eq(table->open.count, 1);
	in_run(0, add("r a y read", 8, 0, 1));
	compare((struct request){ .metric = "flushes", .until = 0.05 });
	cr_expect_eq(table->open.count, 0);
}

Test(verdicts, until_decides_a_count_with_some_zeros)
{
	for (int i = 0; i < 12; i++) {
		add_one("r a x read", i % 4 == 0, 1);
		add_one("r a y read", i % 3 == 1, 1);
	}
	in_run(0, series_named("r a x read"));
	in_run(0, series_named("r a y read"));
	compare((struct request){ .metric = "flushes", .until = 0.05 });
	cr_expect_eq(table->open.count, 0);
}

Test(verdicts, a_cell_that_failed_in_every_round_is_not_decided)
{
	add_rounds(12, 1.2);
	series_fail(data, series_named("r a z read"), "no space");
	compare((struct request){ .until = 0.05 });
	cr_expect(!table->open.count && table->undecidable == 1);
	cr_expect_null(strstr(text_of(&table->findings), "Every comparison"));
}

static struct series *with_reference(struct series *series, double cpu, double disk)
{
	for (size_t i = 0; i < series->count; i++) {
		double *reference = series->observations[i]->reference;

		reference[REFERENCE_CPU] = reference[REFERENCE_MEMORY] = cpu;
		reference[REFERENCE_DISK] = disk;
	}
	return series;
}

static enum gate gate_after(double slowness, double cpu, double disk, double waiting)
{
	struct series *after;

	end_data();
	begin_data();
	with_reference(in_run(0, add("old a x read", 8, 10, 0)), 1, 1);
	after = with_reference(in_run(1, add("new a x read", 8, 10 * slowness, 0)), cpu, disk);
	set_all(after, METRIC_WAITING, waiting * 10e9 * slowness);
	return gate(NULL, 10);
}

Test(verdicts, a_slowdown_that_drift_can_explain_neither_fails_nor_passes)
{
	cr_expect_eq(gate_after(1.3, 1, 1, 0.5), GATE_FAIL);
	cr_expect_eq(gate_after(1.4, 1.4, 1.4, 0.5), GATE_UNDECIDED);
	assert_contains(text_of(&table->gate_reasons),
			"cannot tell: the machine itself was 1.40x slower");
	assert_contains(text_of(&table->alerts), "Drift between the runs");
	cr_expect_eq(cell_at(table, 1, 0)->verdict, VERDICT_UNSURE);
	cr_expect_lt(cell_at(table, 1, 0)->ratio_low, 1);
	cr_expect_eq(gate("flushes", 10), GATE_FAIL, "counts do not drift");
	cr_expect_eq(gate_after(1.2, 1.1, 1.1, 0.5), GATE_UNDECIDED);
	cr_expect_eq(gate_after(3, 1.4, 1.4, 0.5), GATE_FAIL);
	cr_expect_eq(gate_after(1.05, 1.4, 1.4, 0.5), GATE_PASS);
}

Test(verdicts, a_slow_disk_explains_only_time_spent_waiting)
{
	cr_expect_eq(gate_after(1.5, 1, 3, 0.6), GATE_UNDECIDED);
	cr_expect_eq(gate_after(1.5, 1, 3, 0.05), GATE_FAIL);
}

Test(verdicts, a_faster_machine_neither_hides_a_slowdown_nor_makes_a_gain)
{
	cr_expect_eq(gate_after(1, 0.7, 0.7, 0.5), GATE_UNDECIDED);
	assert_contains(text_of(&table->gate_reasons), "the machine itself was 1.43x faster");
	cr_expect_eq(gate_after(0.7, 0.7, 0.7, 0.5), GATE_PASS);
	cr_expect_eq(cell_at(table, 1, 0)->verdict, VERDICT_UNSURE);
}

Test(verdicts, control_cells_witness_drift_and_are_not_gated)
{
	struct series *controls[] = { in_run(0, add("old b x read", 8, 10, 0)),
				      in_run(1, add("new b x read", 8, 14, 0)) };

	in_run(0, add("old a x read", 8, 1, 0));
	in_run(1, add("new a x read", 8, 1.4, 0));
	cr_expect_eq(gate(NULL, 10), GATE_FAIL);
	assert_contains(text_of(&table->warnings), "no reference measurement");
	controls[0]->control = controls[1]->control = true;
	cr_expect_eq(gate(NULL, 10), GATE_UNDECIDED);
	assert_contains(text_of(&table->gate_reasons), "1.40x slower, by the control cells");
	cr_expect_eq(table->warnings.count, 0);
	cr_expect_eq(gate("iops", 10), GATE_PASS);
	set_all(series_named("new a x read"), METRIC_TOTAL, 2e9);
	cr_expect_eq(gate(NULL, 10), GATE_FAIL);
	assert_contains(table->gate_reasons.items[0], "on 1 cell ");
}

Test(verdicts, control_cells_alone_can_show_a_faster_machine)
{
	with_reference(in_run(0, add("old b x read", 8, 10, 0)), 1, 1)->control = true;
	with_reference(in_run(1, add("new b x read", 8, 7, 0)), 1.02, 1)->control = true;
	with_reference(in_run(0, add("old a x read", 8, 1, 0)), 1, 1);
	with_reference(in_run(1, add("new a x read", 8, 1, 0)), 1.02, 1);
	cr_expect_eq(gate(NULL, 10), GATE_UNDECIDED);
	assert_contains(text_of(&table->gate_reasons), "1.43x faster, by the control cells");
	set_all(series_named("new a x read"), METRIC_TOTAL, 0.72e9);
	cr_expect_eq(gate(NULL, 10), GATE_PASS);
}

static struct series *with_work(struct series *series, double entries, double bytes)
{
	set_all(series, METRIC_ENTRIES, entries);
	set_all(series, METRIC_BYTES, bytes);
	for (size_t i = 0; i < series->count; i++) {
		double *values = series->observations[i]->values;

		values[METRIC_ENTRY_RATE] = entries * 1e9 / values[METRIC_TOTAL];
	}
	return series;
}

Test(verdicts, less_work_never_passes_on_time)
{
	struct series *after = with_work(add("new a x read", 8, 4, 0), 600, 6e6);
	const struct request request = { .baseline = "old", .gate = true, .fail_slower = 10 };

	with_work(add("old a x read", 8, 10, 0), 1500, 15e6);
	compare(request);
	cr_expect_eq(table->gate, GATE_UNDECIDED);
	assert_contains(text_of(&table->alerts), "the work differs: 600 against 1,500 entries");
	cr_expect(isnan(table->cells[0].p) && isnan(table->cells[0].ratio_low));
	cr_expect_eq(gate("entries/s", 10), GATE_PASS);
	with_work(after, 1500, 0);
	cr_expect_eq(gate(NULL, 10), GATE_UNDECIDED);
	cr_expect_eq(gate("entries/s", 10), GATE_UNDECIDED, "empty files are quicker by the entry");
}

Test(verdicts, a_warm_cache_never_passes_against_a_cold_one)
{
	add("old a x read", 8, 10, 0)->cache = "cold";
	add("new a x read", 8, 1, 0)->cache = "warm";
	cr_expect_eq(gate(NULL, 10), GATE_UNDECIDED);
}

Test(verdicts, other_work_along_a_declared_axis_is_compared_but_ranked_by_rate)
{
	with_work(add("r a x copy", 8, 1, 0), 600, 6e6);
	with_work(add("r a y copy", 8, 1.5, 0), 1200, 12e6);
	compare((struct request){ 0 });
	cr_expect_eq(cell_at(table, 1, 0)->verdict, VERDICT_WORSE);
	assert_contains(table->findings.items[0], "rank by rate");
	assert_contains(answer_text(table), "a y: it is clearly the fastest (entry rate: 800/s)");
	data->axes[FIRST_USER_AXIS + 1].found = true;
	cr_expect_eq(gate(NULL, 100), GATE_UNDECIDED);
}

Test(verdicts, the_sum_of_directions_costs_no_repeats)
{
	add("old a x read", 4, 10, 0);
	add("new a x read", 4, 20, 0);
	add("old a x mixed", 4, 10, 0)->sum_of_directions = true;
	add("new a x mixed", 4, 20, 0)->sum_of_directions = true;
	compare((struct request){ 0 });
	cr_expect_eq(table->test_count, 1);
	cr_expect_eq(cell_at(table, 1, 1)->verdict, VERDICT_WORSE);
	cr_expect(isnan(table->rows[1].geomean));
}
