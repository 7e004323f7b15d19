/* What the findings say first, and the causes that they give. */
#include <string.h>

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

Test(findings, before_is_compared_with_after_and_never_with_itself)
{
	static const char *const names[] = { "before a x copy", "before b x copy",
					     "before a x read", "before b x read",
					     "after a x copy",	"after a x read",
					     "after b x read" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		add(names[i], 8, 1 + (double)(i == 1), 0);
	add("after b x copy", 8, 2.6, 0);
	compare((struct request){ 0 });
	assert_contains(table->findings.items[0],
			"after is slower than before in 1 of 4 comparisons, by 30%.");
	assert_contains(table->findings.items[1],
			"copy: after is 30% slower than before with b x (2.60 s against 2.00 s");
	assert_contains(table->findings.items[2],
			"read: no clear difference between after and before");
	cr_expect_null(strstr(text_of(&table->findings), "best"));
}

Test(findings, the_winner_comes_first_and_says_if_times_are_modelled)
{
	add("r a x copy", 8, 1, 1)->drive = "hdd";
	add("r b x copy", 8, 3, 1)->drive = "hdd";
	add("r a x read", 8, 1, 0)->drive = "hdd";
	add("r b x read", 8, 3, 0)->drive = "hdd";
	compare((struct request){ 0 });
	cr_expect_str_eq(table->findings.items[0],
			 "a x is clearly fastest in every phase. Times are modelled.");
	assert_contains(text_of(&table->findings), "total time is 25% to 50% in copy, 0% in read.");
	assert_contains(text_of(&table->notes), "The drive is modelled");
	series_named("r b x read")->emulated = true;
	compare((struct request){ 0 });
	assert_contains(table->findings.items[0], "modelled and emulated");
	compare((struct request){ .metric = "flushes" });
	cr_expect_null(strstr(text_of(&table->findings), "modelled"));
}

Test(findings, a_crash_counts_files_apart_from_folders)
{
	struct crash *crash = &add("r a x copy", 2, 1, 0)->crash;

	*crash = (struct crash){ 2, .whole = 249, .files = { .finished = 1200 } };
	compare((struct request){ 0 });
	assert_contains(text_of(&table->findings), "came back whole: 0 of 1,200 with a x.");
}
