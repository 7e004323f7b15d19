/* Plain fio output, as people have it. */
#include "tests/results/e2e/inputs.h"

SCRATCH_SUITE(plain);

Test(plain, samples_hold_the_figures_of_each_kind_of_file)
{
	static const char *const cases[][2] = {
		{ "plain.json", "[[\"read\",128,2000,764],[\"write\",128,2000,612]]" },
		{ "normal-plus-json.txt", "[[\"read\",128,2000,310],[\"write\",128,2000,362]]" },
		{ "unified-both.json", "[[\"read\",128,2000,410],[\"write\",128,2000,612]]" },
		{ "status-interval.json", "[[\"read\",501,500.4995,1288]]" },
		{ "client-2servers.json", "[[\"read\",256,2000,996],[\"read\",256,2000,860]]" },
		{ "gtod-reduce.json", "[[\"read\",256,2000,null]]" },
		{ "3.41-name-raw-tab-and-latin1.json",
		  "[[\"read\",256,2000,302],[\"read\",256,2000,330]]" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		sh_ok("cp " FIO_FILES "/%s input", cases[i][0]);
		cr_expect_str_eq(query(0, "--samples input",
				       "map([.direction, .total_ios, .iops, .clat_p99_ns])"),
				 cases[i][1]);
	}
	cr_expect_str_eq(query(0, "--samples " FIO_FILES "/3.41-lat-percentiles.json",
			       ".[0].clat_p99_ns > 0"),
			 "true");
}

Test(plain, a_file_as_windows_saves_it_reads_the_same_or_names_the_cause)
{
	sh_ok("cp " FIO_FILES
	      "/plain.json . && { printf '\\xef\\xbb\\xbf'; sed 's/$/\\r/' plain.json; } >crlf"
	      " && iconv -t UTF-16 plain.json >wide.json");
	cr_expect_str_eq(report(0, "--samples - <crlf").out,
			 report(0, "--samples - <plain.json").out);
	assert_refused("wide.json", "wide.json: not text in UTF-8: it may be UTF-16");
}

Test(plain, jobs_that_ran_together_are_one_repeat)
{
	cr_expect_str_eq(query(0, FIO_FILES "/numjobs3-ungrouped.json",
			       ".metric, (.cells[] | [.n, (.median | round)])"),
			 "iops\n[1,5953]");
	cr_expect_str_eq(
		query(0, FIO_FILES "/client-2servers.json", "[.cells[] | .axes.host, .median]"),
		"[\"all\",4000,\"node1:18333\",2000,\"node2:19333\",2000]");
}

Test(plain, one_name_after_a_stonewall_is_another_job)
{
	sh_ok("$FIO --output-format=json --ioengine=null --size=64k --rate_iops=500"
	      " --name=a --name=a --stonewall >two.json");
	cr_expect_str_eq(query(0, "two.json", "[.cells[] | .axes.job, .n]"),
			 "[\"a\",1,\"a (group 1)\",1]");
}

Test(plain, runs_appended_to_one_file_are_repeats)
{
	sh_ok("for i in 1 2 3; do $FIO --output-format=json --ioengine=null --size=64k"
	      " --rate_iops=500 --name=a; done >log");
	cr_expect_str_eq(query(0, "log", "[.cells[].n]"), "[3]");
}

Test(plain, failed_runs_are_marked_and_left_out)
{
	make_runs("runs", 3, 100);
	edit_json("runs/102.json", ".jobs[0].error = 28");
	sh_ok("sed -i '1i fio: terminating on signal 2' runs/101.json && cp runs/100.json runs/idle.json");
	edit_json("runs/idle.json", ".jobs[0] |= (.read = .trim | .write = .trim)");
	cr_expect_str_eq(query(1, "runs", ".cells[0] | [.n, .failed, .median]"), "[1,3,100]");
	cr_expect_str_eq(query(1, "--samples " FIO_FILES "/sigint.json", ".[0].status"), "failed");
	assert_contains(report(1, FIO_FILES "/error-after-io.json").out, "error 84");
}

Test(plain, the_made_up_bandwidth_of_file_engines_is_never_shown)
{
	assert_refused("--metric MB/s " FIO_FILES "/filecreate.json", "make their bytes up");
	cr_expect_str_eq(query(0, "--metric MB/s " FIO_FILES "/{filecreate,plain}.json",
			       ".cells[0] | [.status, .median]"),
			 "[\"unmeasured\",null]");
}

Test(plain, a_file_given_twice_counts_once_and_a_copy_is_pointed_out)
{
	make_runs("runs", 2, 100);
	sh_ok("ln -s runs/100.json link.json && cp runs/100.json copy.json");
	cr_expect_str_eq(query(0, "a=runs a=runs/101.json a=link.json", ".cells[0].n"), "2");
	assert_contains(report(0, "a=runs a=copy.json").out, "Exact copies count as repeats");
}

Test(plain, files_of_one_name_in_two_folders_are_not_repeats)
{
	make_runs("a", 1, 100);
	make_runs("bs=4k", 1, 100);
	cr_expect_str_eq(query(0, "a/100.json bs=4k/100.json", "[.columns[].title]"),
			 "[\"a/100.json\",\"bs=4k/100.json\"]");
}

Test(plain, files_with_no_job_in_common_make_a_list)
{
	cr_expect_str_eq(query(0, FIO_FILES "/{filecreate,gtod-reduce,status-interval}.json",
			       "[.baseline, (.rows, .columns | length)]"),
			 "[null,3,1]");
}

Test(plain, other_files_in_a_folder_are_passed_over_but_not_damaged_results)
{
	make_runs("runs", 2, 100);
	sh_ok("echo '[job]' >runs/job.fio && head -c 99999 /dev/zero >runs/data.0.0"
	      " && cp " FORMAT_1 "/samples/*1-r01/1-extract.stats.json runs");
	cr_expect_str_eq(query(0, "runs", ".cells[0].n"), "2");
	assert_contains(query(0, "runs", ".warnings[]"),
			"runs/1-extract.stats.json, runs/data.0.0, runs/job.fio.");
	sh_ok("head -c 900 runs/100.json >runs/third.log");
	assert_refused("runs", "runs/third.log: the JSON that starts on line 1 is cut off");
}

Test(plain, the_gate_has_three_outcomes)
{
	make_runs("old", 6, 1000);
	make_runs("new", 6, 900);
	make_runs("few", 2, 500);
	assert_contains(report(1, "--fail-slower 5 old new").out, "new, plain read: 1.11x slower");
	assert_contains(report(0, "--fail-slower 15% old new").out, "Gate passed");
	assert_contains(report(0, "--fail-slower 5 --baseline new old new").out, "Gate passed");
	assert_contains(report(3, "--fail-slower 5 old few").out, "5 a side are needed");
	assert_contains(report(1, "--fail-slower 5 --format csv old new").err, "Gate failed");
}

Test(plain, our_engines_show_total_work_and_settle)
{
	sh_ok("$FIO --output-format=json --name=x --ioengine=libfiotree-extract.so --directory=."
	      " --tree_source=gen:source,entries=500 --output=x.json");
	cr_expect_str_eq(
		query(0, "x.json", ".metric, (.cells[0] | .median, .settle_ns, .work_ns > 0)"),
		sh_ok("jq -r '.jobs[0] | \"total\", .write.runtime * 1e6, .sync.lat_ns.max, true' x.json"));
}

Test(plain, bad_input_and_usage_name_the_cause)
{
	static const char *const cases[][2] = {
		{ "", "give a result folder" },
		{ "absent.json", "absent.json: No such file" },
		{ "a.json huge.json", "huge.json: larger than the limit" },
		{ "- </dev/null", "standard input: the file is empty" },
		{ "outer", "outer: no manifest.json and no fio output here" },
		{ FIO_FILES "/error-no-io.json", "error-no-io.json: no job did any I/O" },
		{ FIO_FILES "/client-2servers-status-interval.json", "--status-interval" },
		{ "--colour a.json", "unknown option '--colour'" },
		{ "a.json --metric", "--metric needs a value" },
		{ "--metric speed a.json", "unknown metric 'speed'" },
		{ "--metric flushes a.json", "flushes was not measured" },
		{ "--format pdf a.json", "unknown format 'pdf'" },
		{ "--rows fs a.json", "unknown axis 'fs'" },
		{ "--rows job --columns job a.json", "named twice" },
		{ "--baseline b a.json", "the baseline 'b' is not a label (a)" },
		{ "--baseline job=x a.json", "the values of job are plain" },
		{ "--fail-slower 2,5 a.json", "needs a percentage" },
		{ "--fail-slower nan a.json", "needs a percentage" },
		{ "--fail-slower 5 a.json", "nothing to compare" },
		{ "--samples --fail-slower 5 a.json", "compares nothing" },
		{ "a.json >/dev/full", "No space left" },
	};

	sh_ok("cp " FIO_FILES
	      "/plain.json a.json && truncate -s 1G huge.json && mkdir -p outer/inner");
	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++)
		assert_refused(cases[i][0], cases[i][1]);
	assert_contains(report(0, "--version").out, sh_ok("cat \"$TOP\"/VERSION"));
	assert_contains(report(0, "--help").out, "--fail-slower PCT");
}

Test(plain, percentiles_of_jobs_that_ran_together_are_pooled)
{
	static const char *const p50 = ".cells[0].median, (.notes | any(test(\"upper bound\")))";

	sh_ok("cp " FIO_FILES "/numjobs3-ungrouped.json a.json");
	edit_json(
		"a.json",
		".jobs[].read = .jobs[0].trim | .jobs[].write |= (.total_ios = 1000 | .clat_ns.percentile = "
		"{\"10.000000\": 5, \"50.000000\": 10, \"99.000000\": 20}) | "
		".jobs[2].write |= (.total_ios = 10 | .clat_ns.percentile[] *= 100)");
	cr_expect_str_eq(query(0, "--metric p50 a.json", p50), "20\ntrue");
	assert_refused("--metric p99.9 a.json", "was not measured");
	edit_json("a.json", ".jobs[0,1].write.clat_ns.bins = {\"5\": 100, \"10\": 400, \"12\": 3, "
			    "\"20\": 497} | .jobs[2].write.clat_ns.bins = {\"1000\": 10}");
	cr_expect_str_eq(query(0, "--metric p50 a.json", p50), "12\nfalse");
	sh_ok("$FIO --output-format=json+ --name=a --ioengine=null --size=1m --numjobs=3 >b.json");
	cr_expect_str_eq(
		query(0, "--metric p99 b.json", ".cells[0].median"),
		sh_ok("jq '[.jobs[].read.clat_ns.bins | to_entries[] | .key as $ns | range(.value) | $ns | tonumber] | sort | .[(length * 0.99 | ceil) - 1]' b.json"));
}

Test(plain, a_label_may_look_like_a_job_option)
{
	make_runs("bs=4k", 1, 100);
	make_runs("bs=64k", 1, 200);
	edit_json("bs=64k/*", ".jobs[0].\"job options\".bs = \"64k\"");
	cr_expect_str_eq(query(0, "--baseline bs=64k bs=4k bs=64k", ".cells[0].ratio"), "0.5");
	cr_expect_str_eq(query(0, "qd=1=bs=4k qd=2=- <bs=64k/200.json", "[.columns[].title]"),
			 "[\"qd=1\",\"qd=2\"]");
}

Test(plain, a_side_that_was_spared_its_flushes_is_pointed_out)
{
	make_runs("old", 1, 100);
	make_runs("new", 1, 200);
	edit_json("old/*", ".jobs[0].\"job options\".fdatasync = \"1\"");
	assert_contains(report(0, "old new").out, "fdatasync=1 in old, unset in new");
}

Test(plain, the_settle_step_counts_whichever_job_ends_last)
{
	sh_ok("$FIO --output-format=json --name=x --ioengine=libfiotree-extract.so --directory=."
	      " --tree_source=gen:source,entries=50 --numjobs=2 --output=x.json");
	edit_json("x.json", ".jobs[0] |= (.write.runtime = 87 | .sync.lat_ns.max = 48e6) | "
			    ".jobs[1].write.runtime = 89");
	cr_expect_str_eq(
		query(0, "x.json", ".cells[0] | [.median, .work_ns, .settle_ns] | map(. / 1e6)"),
		"[89,41,48]");
	cr_expect_str_eq(query(0, "--samples x.json", "map(.work_ns / 1e6)"), "[39,41]");
}

Test(plain, gzip_reads_as_the_plain_file_and_its_damage_is_named)
{
	make_runs("runs", 3, 100);
	sh_ok("gzip runs/10[12].json");
	cr_expect_str_eq(query(0, "runs", ".cells[0] | [.n, .median]"), "[3,101]");
	cr_expect_str_eq(query(0, "runs/101.json.gz", ".columns[0].title"), "101");
	cr_expect_str_eq(query(0, "- <runs/101.json.gz", ".cells[0].median"), "101");
	sh_ok("truncate -s -9 runs/102.json.gz && printf %%1048576s | gzip >part && for i in $(seq 257); do echo part; done | xargs cat >large.gz");
	assert_refused("runs", "102.json.gz: its gzip data is cut off or damaged");
	assert_refused("large.gz", "larger than the limit");
}

Test(plain, json_that_another_tool_rewrote_reads_the_same)
{
	static const char *const filters[] = {
		"{host: \"a\", result: {fio: .}}",
		"[{id: 1, output: .}]",
		"{jobs: [{name: \"x\", data: .}]}",
		"{rc: 0, stdout: (\"note: x\\n\" + tojson)}",
		"[{stdout: tojson}]",
		"walk(if type == \"object\" then with_entries(select(.value != 0)) else . end)",
		"walk((objects | with_entries(select(.value | . != 0 and . != {}))) // .)",
	};
	const char *clean = report(0, "--samples - <" FIO_FILES "/plain.json").out;

	for (size_t i = 0; i < sizeof(filters) / sizeof(filters[0]); i++) {
		sh_ok("jq '%s' " FIO_FILES "/plain.json >wide && jq -cS . wide >tight", filters[i]);
		cr_expect_str_eq(report(0, "--samples - <wide").out, clean, "%s", filters[i]);
		cr_expect_str_eq(report(0, "--samples - <tight").out, clean, "%s", filters[i]);
	}
	sh_ok("jq '{ext4: [., .timestamp_ms += 9000], xfs: [.]}' " FIO_FILES "/plain.json >both");
	cr_expect_str_eq(query(0, "both", "[.cells[0,2] | .axes.path, .n]"),
			 "[\"ext4\",2,\"xfs\",1]");
}

Test(plain, a_job_without_statistics_is_named_and_left_out)
{
	sh_ok("$FIO --output-format=json --ioengine=null --size=1m --name=noise --stats=0"
	      " --name=measured --new_group >a.json");
	cr_expect_str_eq(query(0, "--metric ios a.json", "[.cells[] | .axes.job, .median]"),
			 "[\"measured\",256]");
	assert_contains(report(0, "a.json").out, "1 job with stats=0 left out");
}

Test(plain, the_total_of_a_mixed_job_stands_beside_its_directions)
{
	cr_expect_str_eq(
		query(0, FIO_FILES "/unified-both.json", "[.cells[] | .axes.direction, .median]"),
		"[\"read\",2000,\"write\",2000,\"mixed\",4000]");
}

Test(plain, any_percentile_and_the_latency_of_fsync_are_metrics)
{
	static const char *const cases[][2] = {
		{ "--metric p95 a.json", ".write.clat_ns.percentile.\"95.000000\"" },
		{ "--metric sync-p99.95 a.json", ".sync.lat_ns.percentile.\"99.950000\"" },
		{ "--metric sync-latency a.json", ".sync.lat_ns.mean" },
		{ "--metric p100 a.json", ".write.clat_ns.bins | keys | map(tonumber) | max" },
	};

	sh_ok("$FIO --output-format=json+ --name=a --rw=write --size=128k --fdatasync=1 >a.json");
	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++)
		cr_expect_str_eq(query(0, cases[i][0], ".cells[0].median | round"),
				 sh_ok("jq '.jobs[0] | %s | round' a.json", cases[i][1]));
	assert_refused("--metric p97 " FIO_FILES "/plain.json", "was not measured");
}

Test(plain, percentiles_of_total_latency_are_not_called_completion_latency)
{
	sh_ok("$FIO --output-format=json --name=a --ioengine=null --size=1m --clat_percentiles=0"
	      " --lat_percentiles=1 >a.json");
	cr_expect_str_eq(query(0, "--samples a.json", ".[0].clat_p99_ns"), "null");
	cr_expect_str_eq(query(0, "--metric p99 a.json", ".cells[0].median"),
			 sh_ok("jq '.jobs[0].read.lat_ns.percentile.\"99.000000\"' a.json"));
}
