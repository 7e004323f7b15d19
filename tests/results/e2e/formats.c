/* Each output format, read back by another program where there is one. */
#include <string.h>

#include "base/arena.h"
#include "tests/results/e2e/inputs.h"

SCRATCH_SUITE(formats);

static void make_odd_runs(void)
{
	make_runs("old", 6, 1000);
	make_runs("new", 6, 900);
	edit_json("*/*.json", ".jobs[0].jobname = \"=1+1,\\\"a|b\\\" <i>&\\u001b[2J 測試\"");
}

Test(formats, text_fits_the_terminal_and_loses_no_figure)
{
	static const int widths[] = { 56, 64, 80, 100, 160 };

	sh_ok("cp -r " FORMAT_1 " a-rather-long-name-for-a-result-folder && cp -r " FORMAT_1
	      " 測試");
	for (size_t i = 0; i < sizeof(widths) / sizeof(widths[0]); i++) {
		sh_ok("COLUMNS=%d fiotree-report --full a-* 測試 >table", widths[i]);
		cr_expect_leq(sh_number("LC_ALL=C.UTF-8 wc -L <table"), widths[i]);
		cr_expect_eq(sh_number("grep -o '?1.00x' table | wc -l"), 6 + 4,
			     "the changes, then the grid");
	}
}

Test(formats, colour_is_for_terminals_that_want_it)
{
	static const char on_a_terminal[] = "script -qec 'fiotree-report old new' /dev/null";

	make_odd_runs();
	assert_contains(sh_ok("env -u NO_COLOR TERM=xterm %s", on_a_terminal),
			"\033[31m1.11x slower");
	cr_expect(!strchr(sh_ok("NO_COLOR=1 TERM=xterm %s", on_a_terminal), '\033'));
	cr_expect(!strchr(report(0, "old new").out, '\033'));
}

Test(formats, names_stay_text)
{
	make_odd_runs();
	assert_contains(report(0, "old new").out, "=1+1,\"a|b\" <i>&\\x1b[2J 測試");
	assert_contains(report(0, "--format csv old new").out, "\n\"'=1+1,\"\"a|b\"\" <i>&");
	assert_contains(report(0, "--samples --format csv old").out, ",\"'=1+1,\"\"a|b\"\" <i>&");
	assert_contains(report(0, "--format markdown old new").out, "\"a\\|b\" &lt;i&gt;&amp;");
	sh_ok("for format in junit pts; do fiotree-report --format $format old new |"
	      " xmllint --noout - || exit; done");
}

Test(formats, every_line_of_markdown_has_the_same_cells)
{
	make_odd_runs();
	cr_expect_str_eq(sh_ok("fiotree-report --format markdown old new | sed 's/\\\\|//g' |"
			       " awk -F '|' '/^\\|/ { print NF - 2 }' | xargs"),
			 "6 6 6 6");
}

Test(formats, csv_has_a_line_for_each_cell)
{
	make_runs("old", 6, 1000);
	make_runs("new", 6, 900);
	cr_expect_str_eq(
		sh_ok("fiotree-report --format csv old new | cut -d, -f1-3,8,10-12,16,18 | sed -n '1p;3p'"),
		"job,direction,label,n,median,low,high,p,verdict\n"
		"plain,read,new,6,902.5,900,905,0.00216450216450216,worse");
}

Test(formats, junit_fails_what_the_gate_fails)
{
	static const char counts[] = "xmllint --xpath 'concat(count(//testcase), count(//failure),"
				     " //testsuite/@failures, count(//error))' out.xml";

	make_runs("old", 6, 1000);
	make_runs("new", 6, 900);
	report(1, "--format junit --fail-slower 5 old new >out.xml");
	cr_expect_str_eq(sh_ok("%s", counts), "4110");
	report(3, "--format junit --fail-slower 5 old new/900.json >out.xml");
	cr_expect_str_eq(sh_ok("%s", counts), "4002");
}

Test(formats, benchstat_has_a_line_for_each_repeat)
{
	make_runs("'a b-2'", 2, 1000);
	make_runs("c", 1, 900);
	assert_contains(report(0, "--format benchstat a* c").out,
			"Unit IO/s better=higher\n"
			"BenchmarkFio/direction=read/job=plain/label=a_b_2 1 1000 IO/s\n"
			"BenchmarkFio/direction=read/job=plain/label=a_b_2 1 1001 IO/s\n");
}

Test(formats, pts_has_a_system_for_each_configuration_and_a_result_for_each_phase)
{
	report(0, "--format pts " FORMAT_1 " >composite.xml");
	cr_expect_str_eq(
		sh_ok("xmllint --xpath 'concat(count(//System), count(//Result),"
		      " count(//Entry[Identifier = //System/Identifier]), //Proportion, //Scale)'"
		      " composite.xml"),
		"224LIBSeconds");
	cr_expect_str_eq(sh_ok("xmllint --xpath 'round(//Value * 1e6)' composite.xml"),
			 query(0, FORMAT_1, ".cells[0].median / 1e3 | round"));
}

Test(formats, the_c_locale_gets_ascii_that_still_lines_up)
{
	make_odd_runs();
	sh_ok("LC_ALL=C COLUMNS=60 fiotree-report --metric p99 old new >table");
	cr_expect_eq(sh("LC_ALL=C grep '[^ -~]' table").status, 1);
	cr_expect_leq(sh_number("wc -L <table"), 60);
	assert_contains(sh_ok("LC_ALL=C fiotree-report old new"), "\\u6e2c\\u8a66");
	assert_contains(sh_ok("LC_ALL=C fiotree-report --full old new"), "+-0%");
	assert_contains(sh_ok("LC_ALL=en_GB.utf8 fiotree-report --full old new"), "±0%");
}

Test(formats, email_is_ascii_in_72_columns_with_changes_in_percent)
{
	make_odd_runs();
	sh_ok("mv new new-$(printf '%%090d' 7) && fiotree-report --format email old new-* >mail");
	cr_expect_eq(sh("LC_ALL=C grep -E '[^ -~]| $|^---' mail").status, 1);
	cr_expect_leq(sh_number("wc -L <mail"), 72);
	sh_ok("grep -E ' 1.00k/s +90[23]/s +10.0%% slower' mail");
}

/* The first configuration of the released fixture is the faster; this makes it unsafe. */
static void make_unsafe_run(void)
{
	sh_ok("cp -r " FORMAT_1 " r");
	edit_json("r/samples/c001-r01/sample.json", ".crash.consistent = false");
}

Test(formats, every_format_for_people_opens_with_the_answer)
{
	static const char *const formats[] = { "text", "markdown", "email", "benchstat" };

	make_unsafe_run();
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		assert_contains(sh_ok("fiotree-report --format %s r | sed -n 1p", formats[i]),
				"Choose ext4 dirsync");
	sh_ok("COLUMNS=80 fiotree-report " FORMAT_1 " >short");
	cr_expect_leq(sh_number("wc -l <short"), 30);
	cr_expect_leq(sh_number("LC_ALL=C.UTF-8 wc -L <short"), 80);
}

Test(formats, an_unsafe_cell_is_marked_in_every_format_for_programs)
{
	make_unsafe_run();
	cr_expect_str_eq(
		query(0, "r", "[.answer | .best, .tied, .sure], [.cells[].safety]"),
		"[\"ext4 dirsync\",[],false]\n[\"unsafe\",\"unsafe\",\"no promise\",null]");
	assert_contains(report(0, "--format csv r").out, ",no promise,best,extract,2,0,0,2,");
	report(0, "--format junit r >out.xml");
	cr_expect_str_eq(
		sh_ok("xmllint --xpath 'count(//failure[starts-with(@message, \"unsafe\")])' out.xml"),
		"2");
	assert_contains(report(0, "--format pts r").out, "<Identifier>ext4 defaults (unsafe)<");
	assert_contains(report(0, "--format benchstat r").out, "\n# unsafe: ext4 defaults\n");
	assert_contains(report(0, "--format bencher r").out,
			"\"extract: fs=ext4 mode=defaults (unsafe)\"");
	cr_expect_str_eq(query(1, "--require safe r", "[.limits[] | .outcome, .metric]"),
			 "[\"broken\",null,\"cannot tell\",null]");
}

Test(formats, round_trips_are_no_warning_where_only_drive_time_counts)
{
	static const char count[] = "[.warnings[] | select(test(\"round trip\"))] | length";

	sh_ok("cp -r $TOP/tests/results/fixtures/second-release r");
	cr_expect_str_eq(query(0, "r", count), "2");
	cr_expect_str_eq(query(0, "--metric drive-time r", count), "0");
	cr_expect_str_eq(query(0, "--metric drive-time,total r", count), "2");
	cr_expect_str_eq(query(3, "--metric drive-time --require 'total<=1h' r", count), "2");
}

Test(formats, a_job_of_the_first_release_that_fsynced_made_a_promise)
{
	sh_ok("cp -r " FORMAT_1 " r && for job in r/samples/c002-*/1-extract.fio; do"
	      " echo tree_fsync=dir >>$job; done");
	cr_expect_str_eq(query(0, "r", "[.answer.best, .ranking.configurations[].safety]"),
			 "[\"ext4 dirsync\",\"no promise\",\"safe?\"]");
}

Test(formats, trackers_get_figures_under_names_that_stay_the_same)
{
	const char *estimate = query(0, FORMAT_1, ".cells[0].estimate");

	sh_ok("cp -r " FORMAT_1 " monday && fiotree-report --format bencher monday >bencher.json &&"
	      " fiotree-report --format bencher " FORMAT_1 " | cmp - bencher.json");
	cr_expect_str_eq(
		sh_ok("jq '.[\"extract: fs=ext4 mode=defaults\"][\"Total time (ns)\"].value' bencher.json"),
		estimate);
	report(0, "--format github-action --metric total,writes monday >action.json");
	cr_expect_str_eq(sh_ok("jq '.[0].value' action.json"), estimate);
	cr_expect_eq(
		sh_number(
			"jq 'map(select(.unit and .value >= 0).name) | unique | length' action.json"),
		2 * (4 + 2));
	assert_contains(report(2, "--format github-action --metric total,iops monday").err,
			"a file each");
}
