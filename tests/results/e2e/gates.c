/* Intervals, limits and several metrics from the command line, on a stored folder. */
#include "tests/results/e2e/inputs.h"

/* The fixture's first round six times over, on a machine that gets slower each time. */
static void make_rounds(void)
{
	scratch_enter();
	sh_ok("mkdir -p r/samples && jq '.repeats = 6' " FORMAT_1
	      "/manifest.json >r/manifest.json");
	sh_ok("for cell in c001 c002; do for n in 1 2 3 4 5 6; do"
	      " from=" FORMAT_1 "/samples/$cell-r01 to=r/samples/$cell-r0$n; cp -r \"$from\" $to &&"
	      " sed -i -E 's/\"repeat\": 1/\"repeat\": '$n/ $to/sample.json &&"
	      " sed -i -E 's/(\"timestamp_ms\" : )/\\1'$n/ $to/[12]-*[^s].json &&"
	      " sed -i -E 's/\"work_ns\":[0-9]+/\"work_ns\":'$((n * (100 + 10 * ${cell#c00})))'000000/;"
	      " s/\"settle_ns\":[0-9]+/\"settle_ns\":0/' $to/[12]-*.stats.json || exit; done; done");
}

TestSuite(gates, .init = make_rounds, .fini = scratch_leave);

Test(gates, a_stored_folder_is_compared_round_by_round)
{
	cr_expect_str_eq(query(0, "r",
			       ".cells[2] | [.paired, .verdict, .date,"
			       " (.ratio_low, .ratio, .ratio_high | . * 1100 | round)]"),
			 "[true,\"worse\",\"2026-12-25T10:05:01Z\",1200,1200,1200]");
	assert_contains(query(0, "r", ".cells[2].cause"), " flushes against 13");
	assert_contains(report(0, "--format csv r").out, ",ratio_low,ratio_high,");
	assert_contains(query(0, "before=r after=r", ".warnings"), "no reference measurement");
}

Test(gates, a_limit_has_three_exit_statuses)
{
	assert_contains(report(0, "--require 'delete:total<=720ms' r").out, "2 met");
	report(3, "--require 'total<=500ms' r");
	cr_expect_str_eq(query(1, "--require 'total<=1s' --require 'extract:flushes<=13' r",
			       "[.limits[].outcome][3:]"),
			 "[\"met\",\"met\",\"broken\"]");
	assert_contains(report(1, "--format junit --require 'extract:flushes<=13' r").out,
			"tests=\"6\" failures=\"1\" errors=\"0\"");
	assert_refused("--require 'total<=5' r", "written like 250us, 5ms or 1.5s");
	assert_refused("--require 'copy:total<=5s' r", "no phase or job is called 'copy'");
}

Test(gates, a_second_metric_is_shown_and_gated_too)
{
	report(0, "--fail-slower 50 r");
	cr_expect_str_eq(query(1, "--fail-slower 50 --metric flushes --metric total,p95 r",
			       "[.metric, .more_metrics[].metric]"),
			 "[\"flushes\",\"total\",\"p95\"]");
	cr_expect_eq(sh_number("fiotree-report --format csv --metric total,writes r | wc -l"), 9);
}

Test(gates, the_manifest_chooses_the_test_and_the_default_table)
{
	cr_expect_str_eq(query(0, "r", "[.until, .repeats_needed]"), "[null,5]");
	edit_json("r/manifest.json",
		  ".until = 0.05 | .report = {metric: \"work\", baseline: \"mode=dirsync\"}");
	cr_expect_str_eq(query(0, "r", "[.metric, .baseline, .until.decided, .repeats_needed]"),
			 "[\"work\",\"mode=dirsync\",true,6]");
	cr_expect_str_eq(query(0, "--metric total a=r b=r", "[.metric, .baseline, .until]"),
			 "[\"total\",\"a\",null]");
	sh_ok("rm -r r/samples/*-r0[456]");
	cr_expect_str_eq(query(0, "r", ".until | [.decided, (.open | length)]"), "[false,2]");
	cr_expect_str_eq(report(0, "--repeats-needed 7").out, "6\n");
}
