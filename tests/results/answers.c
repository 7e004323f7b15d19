/* The sentences that open a report, and the safety that they rest on. */
#include <math.h>
#include <string.h>

#include "results/read/crash.h"
#include "results/render/render.h"
#include "tests/results/comparing.h"

TestSuite(answers, .init = begin_data, .fini = end_data);

#define SAFE "'safety': 'safe', 'cuts': 25, 'checked_cuts': 25, 'promising_cuts': 25"
#define NO_PROMISE                                                                            \
	"'safety': 'no promise', 'cuts': 25, 'checked_cuts': 25, 'files': {'finished': 900, " \
	"'whole': 387}, 'equal_progress': {'files': {'finished': 200, 'whole': 20}}"
#define LOSES_COMMITS                                                                             \
	"'safety': 'unsafe', 'cuts': 25, 'checked_cuts': 25, 'unsafe_cuts': 7, 'check': 'sh c', " \
	"'causes': {'check_failed': 7}, 'first_failure': {'cause': 'check_failed', 'seed': 42, "  \
	"'text': 'the check failed with status 1', 'output': 'rows: 37\\nwanted: 41\\n', "        \
	"'done': 41, 'lost': {'number': 38, 'text': 'commit 38'}}"

/* Adds one sample's cuts in the phase "copy". */
static struct series *cut(struct series *series, const char *members)
{
	struct json_object *sample = json_tokener_parse(
		arena_printf(&data->arena, "{'crash': {'phase': 'copy', %s}}", members));

	cr_assert(sample, "%s", members);
	read_crashes(&data->arena, &series->crash, sample, "it's/c1");
	json_object_put(sample);
	return series;
}

static const char *answer_to(struct request request)
{
	compare(request);
	cr_assert(table, "%s", refusal);
	cr_assert(table->answer->sentences.count >= 1 && table->answer->sentences.count <= 3);
	return answer_text(table);
}

static const char *answer(void)
{
	return answer_to((struct request){ 0 });
}

Test(answers, the_sum_of_the_phases_decides)
{
	add("r a x status", 7, 0.1, 0);
	add("r a x install", 7, 1.2, 0);
	add("r b x status", 7, 0.3, 0);
	add("r b x install", 7, 0.6, 0);
	assert_contains(answer(),
			"Choose b x: it is clearly the fastest (total time over 2 phases: 900 ms). "
			"The next, a x, is 1.44x slower (1.30 s against 900 ms; 95% interval 1.4");
	assert_contains(answer(),
			"Why a x is slower than b x: install takes 1.20 s against 600 ms.");
}

Test(answers, a_lead_is_no_surer_than_its_test)
{
	add("r a x copy", 2, 1, 0);
	add("r b x copy", 2, 1.001, 0);
	add("r c x copy", 2, 3, 0);
	assert_contains(answer(),
			"a x is level with b x as the fastest (total time: 1.00 s), but it takes 5 "
			"repeats to be sure, not 2. Its nearest rival, c x, looks 3.00x slower");
	cr_expect_null(strstr(answer(), "Choose"));
	add("r a x copy", 6, 1, 0);
	add("r b x copy", 6, 1.001, 0);
	add("r c x copy", 6, 3, 0);
	assert_contains(answer(), "but 8 repeats cannot tell it from b x. Further back, c x "
				  "is 3.00x slower");
}

Test(answers, the_cause_is_taken_from_a_rival_that_differs_in_one_axis)
{
	set_all(add("r a x copy", 8, 1, 0), METRIC_FLUSHES, 10);
	set_all(add("r b y copy", 8, 2, 0), METRIC_FLUSHES, 500);
	set_all(add("r a y copy", 8, 3, 0), METRIC_FLUSHES, 900);
	assert_contains(answer(), "Why a y is slower than a x: 900 flushes against 10.");
}

Test(answers, a_gain_and_its_interval_point_the_same_way)
{
	struct change change;

	add("before a x copy", 8, 37.9, 0);
	add("after a x copy", 8, 1, 0);
	assert_contains(answer(), "after is 37.9x faster than before with a x in copy (total time: "
				  "1.00 s against 37.9 s; 95% interval 37.");
	change = change_of(table, cell_at(table, 1, 0));
	cr_expect(strcmp(change.low, change.size) < 0 && strcmp(change.size, change.high) < 0);
	assert_contains(answer_to((struct request){ .in_percent = true }), "97.4% faster");
}

Test(answers, modelled_and_emulated_times_say_so)
{
	add("r a x copy", 8, 1, 1)->drive = "hdd";
	add("r b x copy", 8, 3, 1)->drive = "hdd";
	assert_contains(answer(), "(modelled total time: 2.00 s)");
	series_named("r b x copy")->emulated = true;
	assert_contains(answer(), "modelled and emulated");
	cr_expect_null(strstr(answer_to((struct request){ .metric = "flushes" }), "modelled"));
}

Test(answers, the_fastest_safe_configuration_wins_and_faster_ones_say_what_they_lost)
{
	cut(add("r a sync copy", 9, 4, 0), SAFE);
	cut(add("r a fast copy", 9, 1, 0), LOSES_COMMITS);
	cut(add("r a lazy copy", 9, 2, 0), NO_PROMISE);
	cut(add("r b sync copy", 9, 5, 0), SAFE);
	assert_contains(answer(), "Choose a sync: it is clearly the fastest safe configuration");
	assert_contains(answer(), "a fast is 4.00x faster (1.00 s against 4.00 s");
	assert_contains(answer(), "unsafe: 7 of 25 power cuts in copy failed the check");
	assert_contains(answer(), "also ruled out: a lazy (no promise).");
	cr_expect_str_eq(cell_verdict_name(cell_at(table, 1, 0)), "unsafe");
	assert_contains(text_of(&table->findings), "came back whole: 10% with a lazy.");
	assert_contains(table->answer->proof, "fewer than 11% would fail");
	cr_expect_str_eq(
		text_of(&table->answer->failed_cuts),
		"a fast, copy: the check failed with status 1. The check printed \"rows: 37 / "
		"wanted: 41\". The first operation lost was number 38 of the 41 finished, \"commit 38\". "
		"To see it: sudo fiotree-run --replay-cut 'it'\\'s/c1 42");
}

Test(answers, nothing_is_chosen_if_all_are_unsafe)
{
	cut(add("r a x copy", 8, 1, 0), LOSES_COMMITS);
	cut(add("r b x copy", 8, 2, 0), LOSES_COMMITS);
	assert_contains(answer(), "Choose none");
	cr_expect_null(table->answer->proof);
}

Test(answers, a_run_that_became_unsafe_says_that_first)
{
	cut(add("before a x copy", 8, 2, 0), SAFE);
	cut(add("after a x copy", 8, 1, 0), LOSES_COMMITS);
	answer();
	assert_contains(table->answer->sentences.items[0], "a x after is unsafe: 7 of 25");
}

Test(answers, a_phase_that_changed_does_not_hide_in_the_sum)
{
	add("before a x copy", 8, 100, 0);
	add("before a x read", 8, 0.01, 0);
	add("after a x copy", 8, 100, 0);
	add("after a x read", 8, 0.02, 0);
	assert_contains(answer(), "1 of 2 results got slower: after is 2.00x slower than before "
				  "with a x in read");
}

Test(answers, cuts_say_nothing_of_another_phase)
{
	cut(add("r a x copy", 8, 1, 0), SAFE);
	cut(add("r a x sqlite", 8, 1, 0), SAFE);
	assert_contains(answer(), "25 power cuts in copy");
	cr_expect(crash_beside(table, cell_at(table, 0, 0)) &&
		  !crash_beside(table, cell_at(table, 0, 1)));
	assert_contains(text_of(&table->answer->cautions), "does not cover: sqlite.");
}

Test(answers, unchecked_cuts_count_for_nothing)
{
	const struct crash *crash =
		&cut(add("r a x copy", 8, 1, 0),
		     "'safety': null, 'cuts': 10, 'checked_cuts': 0, 'unchecked_cuts': 10, "
		     "'unchecked': [{'text': 'e2fsck was killed'}]")
			 ->crash;

	assert_contains(answer(), "is not known to be safe");
	cr_expect_eq(crash_safety(crash), SAFETY_UNKNOWN);
	assert_contains(
		text_of(&table->answer->cautions),
		"10 of 10 cuts in copy could not be checked, and count for nothing: e2fsck was killed");
}

Test(answers, records_of_early_releases_get_a_safety)
{
	static const struct {
		const char *members;
		enum safety safety;
		double consistent_cuts;
	} records[] = {
		{ "'consistent': true, 'fsynced_lost': 0", SAFETY_NO_PROMISE, 1 },
		{ "'consistent': true, 'cuts': 9, 'inconsistent_cuts': 0, 'fsynced': 5",
		  SAFETY_SAFE, 9 },
		{ "'consistent': null, 'cuts': 9, 'inconsistent_cuts': null, 'fsynced': 5",
		  SAFETY_UNKNOWN, 0 },
		{ "'consistent': false, 'cuts': 10, 'inconsistent_cuts': 1, 'fsynced': 5",
		  SAFETY_UNSAFE, 0 },
		{ "'consistent': true, 'cuts': 9, 'fsynced': 5, 'fsynced_lost': 2", SAFETY_UNSAFE,
		  9 },
		{ "'consistent': null, 'fsynced': 5, 'fsynced_lost': 2", SAFETY_UNSAFE, 0 },
	};

	for (size_t i = 0; i < COUNT_OF(records); i++) {
		struct series series = { 0 };

		cut(&series, records[i].members);
		cr_expect_eq(crash_safety(&series.crash), records[i].safety, "%s",
			     records[i].members);
		cr_expect_eq(series.crash.consistent_cuts, records[i].consistent_cuts);
		cr_expect_eq(series.crash.at_equal_progress, !strstr(records[i].members, "cuts"));
	}
}

Test(answers, one_reason_for_many_skipped_cells_is_said_once)
{
	add("r a x copy", 8, 1, 0);
	series_named("r b x copy")->skipped = series_named("r b y copy")->skipped = "no mkfs.b";
	assert_contains(answer(), "a x is the only configuration that can be ranked");
	cr_expect_str_eq(text_of(&table->answer->cautions),
			 "b x, copy; b y, copy were skipped: no mkfs.b");
}

Test(answers, a_cell_that_stopped_working_is_not_passed_over)
{
	add("before a x copy", 8, 1, 0);
	add("before b x copy", 8, 1, 0);
	add("after a x copy", 8, 1, 0);
	series_fail(data, series_named("after b x copy"), "disk full");
	assert_contains(answer(), "b x after, copy failed, unlike before.");
}

Test(answers, the_change_between_runs_is_named_once)
{
	struct run_difference version = { 1,
					  2,
					  "filesystem version",
					  "2.2 against 2.3",
					  dataset_warn(data, "before and after differ."),
					  true };

	ARENA_PUSH(&data->arena, data->differences, data->difference_count, version);
	set_all(add("before a x copy", 8, 1, 0), METRIC_DAEMON_CPU, 0.2e9);
	set_all(add("after a x copy", 8, 2, 0), METRIC_DAEMON_CPU, 1.1e9);
	assert_contains(
		answer(),
		"before and after differ in filesystem version (2.2 against 2.3). Why it "
		"is slower: most of the difference is CPU time of the filesystem's daemon.");
	cr_expect_null(strstr(text_of(&table->answer->cautions), "differ"));
	assert_contains(text_of(&table->answer->cautions),
			"daemon changed: a x after, copy (1.10 s against 200 ms).");
}

Test(answers, a_missed_rate_says_so)
{
	in_run(0, add("r a x copy", 8, 800, 0))->target_iops = 1000;
	in_run(0, add("r b x copy", 8, 990, 0))->target_iops = 1000;
	answer();
	cr_expect_str_eq(text_of(&table->answer->cautions),
			 "The rate missed its rate_iops target: a x, copy (800/s of 1.00k/s).");
}

Test(answers, a_race_claims_only_its_share)
{
	struct request race = { .best = 0.05 };

	in_run(0, add("r a x copy", 20, 1, 0));
	for (int i = 0; i < 20; i++)
		add_one("r b x copy", i % 2 ? 1.011 : 0.991, 0);
	in_run(0, series_named("r b x copy"));
	in_run(0, add("r c x copy", 20, 2, 0));
	assert_contains(answer_to(race), "it is within 5% of the fastest (total time: 1.00 s).");
	for (size_t i = 0; i < data->series_count; i++)
		data->series[i]->is_to_be_cut = true;
	assert_contains(answer_to(race),
			"but it was never cut, so its safety is not known, and the race");
	cr_expect_null(strstr(answer_text(table), "Choose"));
}

Test(answers, a_few_clean_cuts_are_no_recommendation)
{
	cut(add("r a x copy", 8, 1, 0),
	    "'safety': 'safe', 'cuts': 4, 'checked_cuts': 4, 'promising_cuts': 2");
	cut(add("r b x copy", 8, 2, 0), SAFE);
	assert_contains(answer(), "but too few cuts tested a promise to be sure that it is safe.");
	cr_expect_null(strstr(answer_text(table), "Choose"));
	assert_contains(
		table->answer->proof,
		"4 power cuts in copy had no failure with a x, and 2 of them tested a promise. That proves little");
}

Test(answers, escaping_the_cuts_is_no_recommendation)
{
	add("r a x copy", 8, 1, 0);
	cut(add("r b x copy", 8, 2, 0), LOSES_COMMITS)->drive = "hdd";
	assert_contains(answer(), "modelled in some cells: 1.00 s), but it was never cut");
	cr_expect_null(strstr(answer_text(table), "Choose"));
}

Test(answers, the_repeats_for_the_sum_and_for_each_phase_are_told_apart)
{
	add("r a x copy", 2, 1, 0);
	add("r a x list", 2, 1, 0);
	add("r b x copy", 2, 2, 0);
	add("r b x list", 2, 2, 0);
	assert_contains(answer(), "a x looks like the fastest");
	assert_contains(answer(), "4 repeats to be sure, not 2 (5 to be sure of each phase)");
}

Test(answers, less_cpu_time_is_not_called_faster)
{
	set_all(add("r a x copy", 8, 5, 0), METRIC_DAEMON_CPU, 1e9);
	set_all(add("r b x copy", 8, 1, 0), METRIC_DAEMON_CPU, 2e9);
	assert_contains(answer_to((struct request){ .metric = "daemon-cpu" }), "2.00x higher");
	cr_expect_null(strstr(answer_text(table), "fastest"));
}

Test(answers, cold_and_warm_cells_are_named)
{
	add("r a x read", 8, 1, 0)->cache = "warm";
	add("r b x read", 8, 2, 0)->cache = "warm";
	add("r c x read", 8, 3, 0)->cache = "cold";
	answer();
	assert_contains(text_of(&table->answer->alerts),
			"Cold: c x, read. Warm: a x, read; b x, read.");
}

Test(answers, a_fixed_time_is_given_as_the_reason_for_no_ranking)
{
	add("r a x copy", 8, 1, 0)->fixed_time = true;
	add("r b x copy", 8, 1, 0)->fixed_time = true;
	assert_contains(answer_to((struct request){ .metric = "total" }),
			"(a x: it runs for a fixed time)");
}

Test(answers, advice_to_use_the_metric_that_is_shown_is_left_out)
{
	add("r a x copy", 8, 1, 0);
	dataset_warn(data, "the clock is unfair: compare --metric flushes");
	answer();
	assert_contains(text_of(&table->answer->cautions), "unfair");
	answer_to((struct request){ .metric = "flushes" });
	cr_expect_eq(table->answer->cautions.count, 0);
}

Test(answers, the_operations_of_the_best_command_are_counted)
{
	set_all(add("r a x commit", 7, 4, 0), METRIC_ENTRIES, 200);
	set_all(add("r b x commit", 7, 2, 0), METRIC_ENTRIES, 200);
	answer();
	cr_expect_null(table->answer->operations);
	series_named("r a x commit")->is_command = series_named("r b x commit")->is_command = true;
	answer();
	cr_expect_str_eq(table->answer->operations, "Operations: 200 at 100/s (b x, commit).");
}

Test(answers, many_unsafe_rivals_take_one_short_sentence)
{
	cut(add("r a x copy", 9, 1, 0), LOSES_COMMITS);
	cut(add("r b x copy", 9, 2, 0), LOSES_COMMITS);
	cut(add("r c x copy", 9, 3, 0), LOSES_COMMITS);
	cut(add("r d x copy", 9, 4, 0), LOSES_COMMITS);
	cut(add("r e x copy", 9, 5, 0), SAFE);
	assert_contains(answer(), "4 faster ones are unsafe: a x is 5.00x faster (1.00 s against "
				  "5.00 s), but 7 of 25 power cuts in copy failed the check");
}

static const char *printed_by(void (*render)(FILE *, const struct comparison *))
{
	static char text[32768];
	FILE *out = fmemopen(text, sizeof(text), "w");

	cr_assert(out);
	render(out, table);
	cr_assert_eq(fclose(out), 0);
	return text;
}

Test(answers, the_replay_command_can_be_copied)
{
	cut(add("r a x copy", 9, 1, 0), LOSES_COMMITS);
	answer();
	assert_contains(printed_by(render_email),
			"it:\n  sudo fiotree-run --replay-cut 'it'\\'s/c1 42\n");
	assert_contains(printed_by(render_markdown),
			"it: `sudo fiotree-run --replay-cut 'it'\\'s/c1 42`\n");
}

Test(answers, a_rival_with_too_few_repeats_is_marked_as_untested)
{
	add("r a x copy", 2, 1, 0);
	add("r b x copy", 2, 2, 0);
	answer();
	assert_contains(printed_by(render_csv), ",untested\n");
	cr_expect_null(strstr(printed_by(render_csv), ",tied\n"));
	cr_expect_str_eq(json_object_get_string(
				 json_at(parse_json(printed_by(render_json)), "/answer/tied")),
			 "[ ]");
}

Test(answers, a_few_clean_cuts_are_in_doubt_in_every_format)
{
	cut(add("r a x copy", 8, 1, 0),
	    "'safety': 'safe', 'cuts': 9, 'checked_cuts': 9, 'promising_cuts': 9");
	cut(add("r b x copy", 8, 2, 0), LOSES_COMMITS);
	answer();
	assert_contains(printed_by(render_markdown), " safe? ");
	assert_contains(printed_by(render_csv), ",safe?,best,");
	assert_contains(printed_by(render_json), "\"safe?\"");
	cr_expect_null(strstr(printed_by(render_json), "\"safe\""));
	assert_contains(printed_by(render_svg), "safe? (few cuts)");
}

Test(answers, a_number_over_a_column_has_its_axis)
{
	add("r a 100 copy", 8, 1, 0);
	add("r a 200 copy", 8, 2, 0);
	answer_to((struct request){ .columns = "mode" });
	assert_contains(printed_by(render_markdown), "| mode=200: ");
}
