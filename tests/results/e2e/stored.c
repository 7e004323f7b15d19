/* What the report takes from a manifest and from side files. The fixtures must never change. */
#include <string.h>

#include "tests/results/e2e/inputs.h"

#define SAMPLE "r/samples/c001-r01/"
#define FIRST_FIGURE ".cells[0].median"

static void copy_fixture(void)
{
	scratch_enter();
	sh_ok("cp -r \"$TOP\"/tests/results/fixtures/second-release r");
}

TestSuite(stored, .init = copy_fixture, .fini = scratch_leave);

/* Gives the first phase two jobs, whose side files get these changes. */
static void make_two_jobs(const char *one, const char *other)
{
	sh_ok("cd " SAMPLE " && jq '%s' 1-extract.stats.json >a && jq '%s' 1-extract.stats.json >b",
	      one, other);
	edit_json(SAMPLE "sample.json", ".phases[0].side_files = [\"a\", \"b\"]");
}

static void expect_figure(const char *metric, const char *expected)
{
	const char *figure = query(0, sh_ok("echo --metric %s r", metric), FIRST_FIGURE);

	cr_expect_str_eq(figure, expected, "%s is %s, not %s", metric, figure, expected);
}

Test(stored, the_second_release_opens_whole)
{
	cr_expect_str_eq(query(0, "r", "[.cells[] | select(.row == \"a b\") | [.column, .n]]"),
			 "[[\"extract\",1],[\"stat\",1],[\"pair\",1]]");
	cr_expect_str_eq(query(0, "r", ".cells[0] | [.modelled_drive, .crash_cuts]"),
			 "[\"hdd\",2]");
	expect_figure("drive-time", sh_ok("jq .phases[0].drive.busy_ns " SAMPLE "sample.json"));
	/* Only the job file says that these two ran one after the other. */
	cr_expect_str_eq(query(0, "r", ".cells[2].work_ns"),
			 sh_ok("jq '[.jobs[].write.runtime] | add * 1e6' " SAMPLE "3-pair.json"));
}

/* FreeBSD counted its sync and async writes, and the host all the writes that reached the drive. */
Test(stored, a_run_on_ffs_keeps_its_counts_and_its_cuts)
{
	static const char *const counts[][2] = {
		{ "sync-writes", "[141,126,2,2,30,5]" },
		{ "async-writes", "[58,6,68,7,59,14]" },
		{ "writes", "[199,132,70,9,89,19]" },
	};

	sh_ok("cp -r \"$TOP\"/tests/results/fixtures/ffs .");
	for (size_t i = 0; i < sizeof(counts) / sizeof(*counts); i++)
		cr_expect_str_eq(
			query(0, sh_ok("echo --metric %s ffs", counts[i][0]), "[.cells[].median]"),
			counts[i][1]);
	cr_expect_str_eq(query(0, "ffs", "[.answer.best, .cells[2].row, .cells[2].safety]"),
			 "[\"soft-updates\",\"async\",\"unsafe\"]");
}

Test(stored, the_manifest_says_how_the_jobs_were_grouped)
{
	edit_json("r/manifest.json",
		  ".cells[].work.pair.groups = [{stonewall: false}, {stonewall: false}]");
	cr_expect_str_eq(query(0, "r", ".cells[2].work_ns"),
			 sh_ok("jq '[.jobs[].write.runtime] | max * 1e6' " SAMPLE "3-pair.json"));
}

Test(stored, cells_with_other_settings_are_not_repeats)
{
	sh_ok("cp -r r same && cp -r r other");
	edit_json("same/manifest.json", ".matrix.text += \"[v d]\\n\"");
	edit_json("other/manifest.json", ".cells[0].settings += {wrap: [\"nice\"], over: \"xfs\"}");
	cr_expect_str_eq(query(0, "a=r a=other a=same", "[.cells[] | [.axes.label, .n]] | unique"),
			 "[[\"a\",2],[\"a (other)\",1]]");
	cr_expect_str_eq(query(0, "r other", ".warnings[] | select(test(\"differ in\"))"),
			 "r and other differ in wrap: nice -n 1 in r, nice in other.\n"
			 "r and other differ in over: unset in r, xfs in other.");
}

Test(stored, another_program_is_other_work_from_its_phase_on)
{
	static const char *const changes[][2] = {
		{ "command = \"b\"", "the command of phase stat (b in new, a in r)" },
		{ "env = [\"A=1\", \"B=3\"]",
		  "the environment of phase stat (B=3 in new, B=2 in r)" },
		{ "input[0].content = \"2\"", "(q.sql changed)" },
	};

	edit_json("r/manifest.json",
		  ".cells[].work.stat += {command: \"a\", env: [\"A=1\", \"B=2\"],"
		  " input: [{name: \"q.sql\", content: \"1\"}]}");
	sh_ok("cp -r r new");
	edit_json("new/manifest.json", ".cells[].work.stat.input[0].name = \"moved/q.sql\"");
	cr_expect_str_eq(query(0, "r new", ".comparisons"), "6");
	for (size_t i = 0; i < sizeof(changes) / sizeof(changes[0]); i++) {
		sh_ok("jq '.cells[].work.stat.%s' r/manifest.json >new/manifest.json",
		      changes[i][0]);
		cr_expect_str_eq(query(0, "r new", ".comparisons"), "2");
		cr_expect_str_eq(query(0, "--metric iops r new", ".comparisons"), "2");
		assert_contains(query(0, "r new", ".warnings[]"), changes[i][1]);
	}
}

Test(stored, a_phase_that_is_measured_in_a_new_way_is_not_compared_with_the_old)
{
	sh_ok("cp -r r new");
	edit_json("new/manifest.json", ".cells[].work.stat.methods = [\"cold-after-listing\"]");
	cr_expect_str_eq(query(0, "r new", ".comparisons"), "4");
	assert_contains(query(0, "r new", ".warnings[]"), "the way of measuring of phase stat");
}

Test(stored, a_failed_phase_keeps_the_phases_before_it)
{
	edit_json(SAMPLE "sample.json",
		  ". + {status: \"failed\", reason: \"stat: no\"} | del(.phases[2])"
		  " | .phases[1] += {status: \"failed\", reason: \"no\"}");
	cr_expect_str_eq(query(1, "r", "[.cells[0,1,2] | [.status, .reason]]"),
			 "[[\"ok\",null],[\"failed\",\"stat: no\"],[\"failed\",\"stat: no\"]]");
}

Test(stored, a_sample_that_failed_its_cuts_keeps_its_times)
{
	edit_json(SAMPLE "sample.json",
		  ". + {status: \"failed\", reason: \"lost 3\"} | .crash.fsynced_lost = 3");
	cr_expect_str_eq(query(1, "r", "[.cells[0,1,2].n]"), "[1,1,1]");
	assert_contains(query(1, "r", ".warnings[]"), "failed after the timed phases: lost 3");
}

Test(stored, a_skipped_phase_has_its_reason_and_fails_nothing)
{
	edit_json(SAMPLE "sample.json",
		  ".phases[1] = {name: \"stat\", status: \"skipped\", reason: \"no xattrs\"}");
	cr_expect_str_eq(query(0, "r", "[.cells[0,1,2].status], .cells[1].reason"),
			 "[\"ok\",\"skipped\",\"ok\"]\nno xattrs");
}

Test(stored, a_skipped_cell_does_not_make_the_table_modelled)
{
	sh_ok("rm -r r/samples/c002-r01");
	edit_json("r/manifest.json", ".cells[0].drive = null | .cells[1].skipped = \"no FUSE\"");
	edit_json(SAMPLE "sample.json", ".warnings = []");
	cr_expect_not(strstr(report(0, "--full r").out, "odelled"));
}

Test(stored, each_figure_combines_over_jobs_by_its_own_rule)
{
	make_two_jobs(
		".device.writes = 5 | .space += {reclaim_ns: 70, reclaim_note: null} | . + {seeks_note: null, seeks:"
		" {requests: 10, nonsequential: 1, median_distance_bytes: 8, mean_distance_bytes: 100}}",
		".device.writes = 6 | .space += {reclaim_ns: 30, reclaim_note: null} | . + {seeks_note: null, seeks:"
		" {requests: 30, nonsequential: 9, median_distance_bytes: 8, mean_distance_bytes: 200}}");
	edit_json("r/samples/c002-r01/1-extract.stats.json", ".seeks = {median_distance_bytes: 7}");
	expect_figure("writes", "11");
	expect_figure("reclaim", "70");
	expect_figure("seeks", "0.25");
	expect_figure("mean-seek-distance", "190");
	cr_expect_str_eq(query(0, "--metric seek-distance r", "[.cells[0,3].median]"), "[null,7]");
	edit_json(SAMPLE "b", ". + {device: null, device_note: \"no block device\"}");
	expect_figure("writes", "null");
}

Test(stored, a_command_has_operations_fsync_time_and_a_daemon)
{
	const char *command = ". + {engine: \"command\", entries: null, bytes: null, calls: null,"
			      " work_ns: 1e9, settle_ns: 1e9, lines: {count: 50, total_ns: 1e9},"
			      " fsync: {count: 4, total_ns: 6e8, busy_ns: 25e7}}";

	make_two_jobs(command, command);
	edit_json(SAMPLE "sample.json", ".phases[0].daemon_cpu_ns = 12");
	expect_figure("operations", "100");
	expect_figure("rate", "50");
	expect_figure("latency", "20000000");
	expect_figure("fsyncs", "8");
	expect_figure("call-fsync", "500000000");
	expect_figure("fsync-share", "0.25");
	expect_figure("daemon-cpu", "12");
}

Test(stored, a_command_without_lines_has_no_latency)
{
	sh_ok("$FIO --output-format=json --output=out.json --name=a --directory=."
	      " --ioengine=libfiotree-command.so --tree_command=true --tree_settle=none");
	assert_refused("--metric p50 out.json", "p50");
	assert_refused("--metric latency out.json", "latency");
}

Test(stored, latency_from_the_due_time_is_pooled)
{
	make_two_jobs(".due_latency = {count: 97, total_ns: 970, max_ns: 10, bins: [[10, 97]]}",
		      ".due_latency = {count: 3, total_ns: 2730, max_ns: 915, bins: [[900, 3]]}");
	expect_figure("due-latency", "37");
	expect_figure("due-p99", "900");
	expect_figure("due-max", "915");
}

Test(stored, plain_output_has_the_due_latency_of_its_side_file)
{
	sh_ok("$FIO --output-format=json --output=out.json --name=a --ioengine=libfiotree-extract.so"
	      " --directory=. --rate_iops=1000 --tree_source=gen:source,entries=40 --tree_settle=none"
	      " --tree_stats=side.json");
	cr_expect_str_eq(query(0, "--metric due-max out.json", FIRST_FIGURE),
			 sh_ok("jq .due_latency.max_ns side.json"));
}

Test(stored, a_change_of_the_filesystems_version_is_named)
{
	edit_json("r/manifest.json", ".cells[].version = \"2.33\"");
	sh_ok("cp -r r new && sed -i 's/\"2.33\"/\"2.40\"/' new/manifest.json");
	assert_contains(query(0, "r new", ".warnings[]"),
			"r and new differ in filesystem version: 2.33 in r, 2.40 in new.");
}
