/* What the findings say, and the causes that they give. */
#include <string.h>

#include "base/random.h"
#include "tests/results/comparing.h"

TestSuite(findings, .init = begin_data, .fini = end_data);

#define CREATE (METRIC_FIRST_CALL + CALL_CREATE)

static struct series *with_counters(struct series *series, double flushes, double create)
{
	set_all(series, METRIC_FLUSHES, flushes);
	set_all(series, CREATE, create * 1e9);
	return in_run(0, series);
}

static const char *cause_against(const char *baseline, size_t row)
{
	compare((struct request){ .baseline = baseline });
	cr_assert_geq(cell_at(table, row, 0)->verdict, VERDICT_BETTER);
	return cell_at(table, row, 0)->cause;
}

Test(findings, a_cause_names_the_counter_and_the_call)
{
	with_counters(add("r a x copy", 7, 0.4, 0.1), 15, 0.1);
	with_counters(add("r a y copy", 7, 3.5, 0.1), 3100, 3);
	cr_expect_str_eq(cause_against("mode=x", 1),
			 "3,100 flushes against 15; 2.90 s of the extra 3.10 s is in create");
	assert_contains(text_of(&table->findings), "copy: a y is 7.20x slower than a x (3.60 s");
	cr_expect_str_eq(cause_against("mode=y", 0),
			 "15 flushes against 3,100; 2.90 s of the 3.10 s saved is in create");
}

Test(findings, no_cause_is_claimed_that_the_figures_do_not_carry)
{
	/* The same count, fewer, and too few more to take a second. */
	static const double flushes[] = { 4, 1, 8 };
	struct series *slow;

	with_counters(add("r a x copy", 7, 1, 0.1), 4, 0.1);
	slow = add("r a y copy", 7, 2, 0.1);
	for (size_t i = 0; i < COUNT_OF(flushes); i++) {
		with_counters(slow, flushes[i], 0.15);
		cr_expect_null(cause_against("mode=x", 1), "%s", cell_at(table, 1, 0)->cause);
	}
	for (size_t i = 0; i < slow->count; i++)
		slow->observations[i]->values[METRIC_FLUSHES] = i % 2 ? 1 : 900 * (double)i + 90;
	cr_expect_null(cause_against("mode=x", 1), "a count that swings is no cause");
	assert_contains(text_of(&table->findings), "The counters do not show why.");
}

Test(findings, a_cause_splits_settle_waiting_and_parallel_jobs)
{
	struct series *base = with_counters(add("r a x copy", 7, 1, 0.1), 4, 0.1);
	struct series *slow = with_counters(add("r a y copy", 7, 1.25, 0.85), 4, 0.1);

	set_all(base, METRIC_WAITING, 0.1e9);
	set_all(slow, METRIC_WAITING, 1e9);
	cr_expect_str_eq(cause_against("mode=x", 1),
			 "750 ms of the extra 1.00 s is in the settle step; most of the "
			 "difference is waiting, off the CPU");
	set_all(slow, CREATE, 4.1e9);
	assert_contains(cause_against("mode=x", 1),
			"the jobs together spend 4.00 s more in create");
}

Test(findings, a_cause_compares_cells_that_differ_in_one_axis)
{
	with_counters(add("r a x copy", 9, 1, 0), 15, 0.1);
	with_counters(add("r b x copy", 9, 1.1, 0), 70, 0.1);
	with_counters(add("r b y copy", 9, 4, 0), 3100, 0.1);
	cr_expect_str_eq(cause_against(NULL, 2), "compared with b x, 3,100 flushes against 70");
}

Test(findings, between_labels_each_phase_has_a_sentence_and_none_names_a_best)
{
	add("before a x copy", 8, 2, 0);
	add("before a x read", 8, 1, 0);
	add("after a x copy", 8, 2.6, 0);
	add("after a x read", 8, 1.001, 0);
	compare((struct request){ 0 });
	assert_contains(table->findings.items[1],
			"copy: after is 1.30x slower than before with a x (2.60 s against 2.00 s");
	assert_contains(table->findings.items[2], "read: after looks 1.001x slower than before");
	cr_expect_null(strstr(text_of(&table->findings), "best"));
}

Test(findings, settle_and_the_model_are_explained)
{
	add("r a x copy", 8, 1, 1)->drive = "hdd";
	add("r b x copy", 8, 3, 1)->drive = "hdd";
	add("r a x read", 8, 1, 0)->drive = "hdd";
	add("r b x read", 8, 3, 0)->drive = "hdd";
	compare((struct request){ 0 });
	assert_contains(text_of(&table->findings), "total time is 25% to 50% in copy, 0% in read.");
	assert_contains(text_of(&table->notes), "The drive is modelled");
}

/* Ten filesystems by three modes. Only the filesystem has an effect. */
Test(findings, an_axis_that_only_noise_moves_is_seldom_given_an_effect)
{
	uint64_t seed = 3;
	int false_effects = 0;

	for (int trial = 0; trial < 100; trial++) {
		end_data();
		begin_data();
		for (int i = 0; i < 10 * 3 * 4; i++)
			add_one(arena_printf(&data->arena, "r f%d m%d copy", i % 10, i / 10 % 3),
				(1 + i % 10 / 5.0) * (1 + (double)random_below(&seed, 1000) / 3000),
				0);
		compare((struct request){ 0 });
		assert_contains(text_of(&table->findings), "On average, fs moves the figure by ");
		false_effects +=
			!strstr(text_of(&table->findings), "no clear effect comes from mode");
	}
	cr_expect_leq(false_effects, 5);
}
