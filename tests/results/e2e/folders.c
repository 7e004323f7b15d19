/* Result folders. The fixture is format 1 as fiotree-run wrote it, and is never to be changed. */
#include <string.h>

#include "tests/results/e2e/inputs.h"

#define SIDE "r/samples/c001-r01/1-extract.stats.json"

static void copy_fixture(void)
{
	scratch_enter();
	sh_ok("cp -r " FORMAT_1 " r");
}

TestSuite(folders, .init = copy_fixture, .fini = scratch_leave);

Test(folders, format_1_reads_as_its_side_files_say)
{
	cr_expect_str_eq(
		query(0, "r", "[.rows[].title], [.columns[].title], .baseline"),
		"[\"ext4 defaults\",\"ext4 dirsync\"]\n[\"extract\",\"delete\"]\nmode=defaults");
	cr_expect_str_eq(
		query(0, "r", ".cells[3] | [.median, .work_ns, .settle_ns]"),
		sh_ok("jq -sc '[map(.work_ns + .settle_ns), map(.work_ns), map(.settle_ns)]"
		      " | map(add / 2)' r/samples/c002-*/2-delete.stats.json"));
	cr_expect_str_eq(
		query(0, "--samples r", "length, (.[0] | [.cell, .phase, .repeat, .total_ios])"),
		"8\n[{\"fs\":\"ext4\",\"mode\":\"defaults\"},\"extract\",1,200]");
	cr_expect_str_eq(query(0, "--samples r", ".[0] | [.work_ns, .settle_ns, .device_writes]"),
			 sh_ok("jq -c '[.work_ns, .settle_ns, .device.writes]' " SIDE));
}

Test(folders, each_measure_is_a_metric)
{
	static const char *const cases[][2] = {
		{ "writes", ".device.writes" },
		{ "flushes", ".device.flushes" },
		{ "system", ".cpu.system_ns" },
		{ "entries/s", ".entries.total * 1e9 / (.work_ns + .settle_ns)" },
		{ "MB/s", ".bytes * 1e9 / (.work_ns + .settle_ns)" },
		{ "amplification", ".device.write_bytes / .bytes" },
		{ "sync-writes", ".requests.sync_writes" },
		{ "seeks", ".seeks.nonsequential / .seeks.requests" },
		{ "backward-seeks", ".seeks.backward / .seeks.requests" },
		{ "space-per-byte", ".space.used_bytes / .bytes" },
		{ "call-mkdir", ".calls.mkdir.total_ns" },
	};

	sh_ok("rm -r r/samples/*-r02");
	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++)
		sh_ok("fiotree-report --format json --metric %s r | jq -e --slurpfile side " SIDE
		      " '($side[0] | %s) as $want | (.cells[0].median - $want | fabs) <= $want * 1e-9'",
		      cases[i][0], cases[i][1]);
}

Test(folders, only_stored_bytes_have_a_space_per_byte)
{
	edit_json("r/samples/c001-*/1-extract.stats.json", ".engine = \"read\"");
	edit_json("r/samples/c002-*/1-extract.stats.json", ".space.used_bytes = 0");
	edit_json("r/samples/c001-*/2-delete.stats.json", ".bytes = 100 | .space.used_bytes = 150");
	cr_expect_str_eq(query(0, "--metric space-per-byte r", "[.cells[].median]"),
			 "[null,1.5,null,null]");
}

Test(folders, the_crash_outcome_stands_beside_the_speed)
{
	edit_json("r/samples/c001-*/sample.json",
		  ".crash += {finished: 500, whole: 100, empty: 399, partial: 0, missing: 1}"
		  " | .crash.consistent = (.repeat == 1)");
	sh_ok("COLUMNS=160 fiotree-report --full r |"
	      " grep -E '^ext4 +defaults .*base.* unsafe +1/2 +needs fsck +20%% +80%% +0%% +<1%% +1,000 +0$'");
	assert_contains(report(0, "r").out,
			"unsafe: 1 of 2 crashes in extract left the filesystem inconsistent");
}

Test(folders, no_phase_counts_in_a_sample_that_does_not_say_where_it_failed)
{
	edit_json("r/samples/c002-r01/sample.json",
		  ".status = \"failed\" | .reason = \"disk full\"");
	sh_ok("echo torn >r/samples/c002-r01/2-delete.json");
	cr_expect_str_eq(query(1, "r", "[.cells[].n], .cells[2].reason"), "[2,2,1,1]\ndisk full");
	cr_expect_str_eq(query(1, "--samples r", "map(select(.status == \"failed\") | .work_ns)"),
			 "[null]");
	edit_json(SIDE, ".error = \"stopped early\"");
	cr_expect_str_eq(query(1, "r", ".cells[0] | [.n, .reason]"), "[1,\"stopped early\"]");
}

Test(folders, skipped_and_unfinished_cells_are_shown_and_fail_a_gate)
{
	sh_ok("mv r/samples/c002-r01 r/samples/.c002-r01 && rm -r r/samples/c002-r02");
	cr_expect_str_eq(query(0, "r", ".cells[2].status"), "missing");
	assert_contains(report(1, "--fail-slower 5 r").out, "unfinished: 4 of 8");
	edit_json("r/manifest.json", ".cells[1].skipped = \"no mkfs.ext4\"");
	assert_contains(report(0, "r").out, "ext4 dirsync was skipped: no mkfs.ext4");
	report(1, "--fail-slower 5 " FORMAT_1 " r");
	sh_ok("rm -r r/samples");
	assert_contains(report(0, "r").out, "missing");
}

Test(folders, joined_folders_name_what_else_differs)
{
	static const char *const differences[] = { "in kernel", "in fio", "in tree", "in machine",
						   "in firmware" };
	const char *text;

	sh_ok("cp -r r new");
	cr_expect_str_eq(
		query(3, "--fail-slower 5 r new",
		      "[.baseline, .comparisons, (.warnings | map(select(test(\"differ\"))))]"),
		"[\"r\",4,[]]");
	edit_json("r/manifest.json", ".cells[1].devices[0].firmware = \"A\"");
	edit_json(
		"new/manifest.json",
		".machine += {kernel: \"7.0\", hostname: \"b\"} | .fio = \"fio-3.41\" | .cells |= reverse"
		" | .cells[0].tree.fingerprint = \"1\" | .cells[0].devices[0].firmware = \"B\"");
	text = report(0, "--full before=r after=new").out;
	for (size_t i = 0; i < sizeof(differences) / sizeof(differences[0]); i++)
		assert_contains(text, differences[i]);
}

Test(folders, a_folder_or_sample_met_twice_counts_once)
{
	sh_ok("cp -r r/samples/c001-r01 'r/samples/c001-r01 (copy)'");
	cr_expect_str_eq(query(0, "a=r a=./r/", "[.cells[].n]"), "[2,2,2,2]");
}

Test(folders, jobs_and_hosts_add_up_to_the_slowest)
{
	sh_ok("rm -r r/samples/*-r02 && side() { jq \"$2\" " SIDE " >r/samples/c001-r01/$1; } &&"
	      " side a0 '. + {host: \"a\", work_ns: 10, settle_ns: 50}' &&"
	      " side a1 '. + {host: \"a\", work_ns: 30, settle_ns: null, job_index: 1}' &&"
	      " side b0 '. + {host: \"b\", work_ns: 60, settle_ns: 5}'");
	edit_json("r/samples/c001-r01/sample.json",
		  ".phases[0].side_files = [\"a0\", \"a1\", \"b0\"]");
	cr_expect_str_eq(
		query(0, "r",
		      "[.cells[] | select(.column == \"extract\") | .axes.host, .median][:6]"),
		"[\"all\",80,\"a\",80,\"b\",65]");
	cr_expect_str_eq(query(0, "--metric entries --columns host r", "[.cells[0,1,2].median]"),
			 "[600,400,200]");
	cr_expect_str_eq(query(0, "r", ".comparisons"), "2");
}

Test(folders, a_newer_format_is_refused_by_name)
{
	edit_json(SIDE, ".format = 3");
	assert_refused("r", "1-extract.stats.json: format 3 is newer");
	edit_json("r/manifest.json", ".format = 2");
	assert_refused("r", "r/manifest.json: format 2 is newer");
}

Test(folders, a_damaged_sample_is_left_out_by_name)
{
	static const char *const cases[][2] = {
		{ "rm 1-extract.stats.json", "1-extract.stats.json: No such file" },
		{ "truncate -s 99 2-delete.json", "2-delete.json: the JSON that starts on line 1" },
		{ ": >sample.json", "sample.json: not a JSON object" },
		{ "sed -i s/c001/c9/ sample.json", "sample.json: it has no repeat, or a cell" },
		{ "sed -i s,2-delete.json,../x, sample.json", "sample.json: it does not name" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		sh_ok("rm -rf d && cp -r r d && cd d/samples/c001-r01 && %s", cases[i][0]);
		cr_expect_str_eq(query(1, "d", "[.cells[].n]"), "[1,1,2,2]");
		assert_contains(
			query(1, "d", ".warnings[] | select(test(\"d/samples/c001-r01/\"))"),
			cases[i][1]);
	}
}

Test(folders, damage_that_leaves_nothing_is_refused_with_the_file)
{
	sh_ok("cp -r r a && rm r/samples/*/1-extract.stats.json && truncate -s 99 a/manifest.json");
	assert_refused("r", "c001-r01/1-extract.stats.json: No such file");
	assert_refused("a", "a/manifest.json: the JSON that starts on line 1 is cut off");
}

Test(folders, the_table_fits_each_width_and_120_columns_of_a_pipe)
{
	sh_ok("export LC_ALL=C.UTF-8; for width in 40 47 60 80 200; do "
	      "test $(COLUMNS=$width fiotree-report " FORMAT_1
	      " | wc -L) -le $width || exit; done; "
	      "test $(env -u COLUMNS fiotree-report " FORMAT_1 " | grep ' base' | wc -L) -le 120");
}

Test(folders, differences_between_labels_are_named_in_words)
{
	static const char *const words[] = {
		"in tree: 200 entries, fingerprint 7859c8e9b0c7c1b3 in r, 1,500 entries, fingerprint 1 in new.",
		"in the matrix: unset in r, sysctl = vm.swappiness=1 ; why | [fs  ext4] |",
		"| MKFS=-b 4096 | sysfs = queue/read_ahead_kb=64 | setup = login password=*** | precondition=yes in new.",
		"in mkfs version: mke2fs 1.46 in r, mke2fs 1.47 in new.",
		"in geometry: block_size=1024 in r, block_size=4096 in new.",
		"in mount options: relatime in r, noatime in new.",
		"in fio options: unset in r, tree_data=none in new.",
	};
	const char *text;

	edit_json("r/manifest.json", ".cells[] += {mkfs_version: \"mke2fs 1.46\","
				     " guest: {kernel: \"6.1\", memory_bytes: 1000e6}}");
	sh_ok("cp -r r new");
	edit_json(
		"new/manifest.json",
		".matrix.text += \"sysctl = vm.swappiness=1 ; why\\r\\n[fs  ext4]\\nMKFS=-b 4096\\n"
		"sysfs = queue/read_ahead_kb=64\\nsetup = login password=hunter2\\n\""
		" | .matrix.overrides = [\"precondition=yes\"]"
		" | .cells[] |= (.tree += {entries: 1500, fingerprint: \"1\"}"
		" | .mkfs_version = \"mke2fs 1.47\" | .geometry.block_size = 4096"
		" | .guest.memory_bytes = 996e6 | .mount_effective |= sub(\"rel\"; \"no\"))");
	edit_json("new/samples/*/1-extract.json", ".jobs[0].\"job options\".tree_data = \"none\"");
	text = query(0, "r new", ".warnings[]");
	for (size_t i = 0; i < sizeof(words) / sizeof(words[0]); i++)
		assert_contains(text, words[i]);
	cr_expect(!strstr(text, "memory") && !strstr(text, "hunter2"), "%s", text);
}

Test(folders, folders_of_one_label_are_repeats_only_if_they_measured_the_same)
{
	sh_ok("cp -r r again && cp -r r other");
	edit_json("again/manifest.json",
		  ".matrix.overrides = [\"seed=4\"] | .matrix.jobs[] += \"#\"");
	edit_json("other/manifest.json", ".matrix.overrides = [\"fio=tree_fsync=file\"]");
	cr_expect_str_eq(query(0, "a=r a=other a=again", "[.cells[] | [.axes.label, .n]] | unique"),
			 "[[\"a\",4],[\"a (other)\",2]]");
}

Test(folders, a_folder_of_result_folders_stands_for_them)
{
	sh_ok("mkdir all && cp -r r all/one && cp -r r all/two && touch all/notes.txt");
	cr_expect_str_eq(query(0, "all", "[.cells[].axes.label] | unique"), "[\"one\",\"two\"]");
	assert_contains(query(0, "all", ".warnings[]"), "all/notes.txt");
}

Test(folders, the_time_on_the_cpu_and_waiting_make_the_total)
{
	sh_ok("rm -r r/samples/*-r02");
	edit_json(SIDE, ". + {work_ns: 70, settle_ns: 30, cpu: {user_ns: 5, system_ns: 20},"
			" filesystem: {journal_commits: 7}, fsync: {bins: [[10, 98], [900, 2]]}}");
	edit_json("r/samples/c001-r01/sample.json", ".phases[0].drive.busy_ns = 60");
	cr_expect_str_eq(query(0, "--metric on-cpu r", ".cells[0].median"), "25");
	cr_expect_str_eq(query(0, "--metric waiting r", ".cells[0].median"), "75");
	cr_expect_str_eq(query(0, "--metric journal-commits r", "[.cells[0,1].median]"),
			 "[7,null]");
	cr_expect_str_eq(query(0, "--metric drive-time r", "[.cells[0,1].median]"), "[60,null]");
	cr_expect_str_eq(query(0, "--metric sync-p99 r", "[.cells[0,1].median]"), "[900,null]");
}

Test(folders, amplification_is_over_the_bytes_written)
{
	static const char *const output = "r/samples/c001-r01/1-extract.json";
	static const char *const arguments = "--metric amplification r";

	sh_ok("rm -r r/samples/*-r02");
	edit_json(SIDE,
		  ". + {engine: null, work_ns: null, bytes: null} | .device.write_bytes = 5e6");
	edit_json(output, ".jobs[0] |= (.\"job options\" = {rw: \"rw\"} | .write.io_bytes = 5e6"
			  " | .read = .write | .read.io_bytes = 45e6)");
	cr_expect_str_eq(query(0, arguments, ".cells[0].median"), "1");
	edit_json(output, ".jobs[0].\"job options\".ramp_time = \"2\"");
	cr_expect_str_eq(query(0, arguments, ".cells[0].median"), "null");
}
