/* What the plan expects of a workload is what its engine does. */
#include "tests/plugins/matrix/e2e/running.h"

#define THIRTY "[matrix]\ndirectory = .\nrepeats = 1\nsource = gen:flat,entries=30\n"

SCRATCH_SUITE(planned);

Test(planned, a_command_that_deletes_files_fails_the_read_after_it)
{
	write_file("c.fio", "[c]\nioengine=libfiotree-command.so\n"
			    "tree_command=ls | head -n 20 | xargs rm\n");
	assert_contains(run_matrix(THIRTY "phases = extract c.fio read\n", "", 1),
			"read: verification failed");
	sh_ok("rm -r out");
	run_matrix(THIRTY "phases = extract c.fio read\n[phase read]\nverify = no\n", "", 0);
}

Test(planned, a_size_with_fios_suffix_verifies)
{
	run_matrix(THIRTY "phases = spool\nfio = tree_files=10 tree_file_size=4KiB\n", "", 0);
	assert_jq(".phases[0].verified", FIRST "sample.json", "true");
	assert_jq(".bytes", FIRST "1-spool.stats.json", "40000");
	assert_jq(".cells[0].tree.bytes", "out/manifest.json", "40000");
}

Test(planned, a_dry_run_refuses_an_option_of_fios_that_the_engine_would)
{
	const char *said = run_matrix(THIRTY "fio = fsync=1 direct=1\n", "--dry-run", 2);

	assert_contains(said, "m.ini:5: phase extract: ");
	assert_contains(said, "use tree_fsync");
	assert_contains(said, "'direct'");
	run_matrix(THIRTY "fio = direct=0 exec_prerun='touch ran' write_bw_log=x\n", "--dry-run",
		   0);
	cr_assert_str_eq(sh_ok("ls"), "m.ini");
}

Test(planned, the_manifest_says_what_each_cell_measured)
{
	run_matrix(THIRTY
		   "phases = extract read\ncontrol = a=plain\nfio = bs=8k\n[a plain]\n"
		   "[a own]\nfio = bs = 4k\nwrap = env A=1\n[phase read]\nfio = tree_data=none\n",
		   "", 0);
	assert_jq(".cells[] | [.control, .settings.fio, .settings.wrap]", "out/manifest.json",
		  "[true,[\"bs=8k\"],[]] [false,[\"bs=4k\"],[\"env\",\"A=1\"]]");
	assert_jq(".cells[1].work.read | .engine, .options[-2:], .tree.entries",
		  "out/manifest.json", "read [\"bs=4k\",\"tree_data=none\"] 30");
}

Test(planned, a_run_without_a_table_does_not_exit_with_0)
{
	const char *no_trace = THIRTY "phases = extract\nmetric = seek-distance\n";

	assert_contains(run_matrix(THIRTY "metric = colour\n", "--dry-run", 2), "m.ini:5: ");
	assert_contains(run_matrix(no_trace, "", 2), "made no table; the samples are in out");
	assert_contains(sh_ok(RUN " m.ini -o out --resume --set metric=entries/s"), "Entry rate");
}

Test(planned, a_dry_run_finds_a_queue_file_that_no_image_will_have)
{
	need_root();
	write_file("m.ini", SMALL "type = ext4\n[q fine]\nsysfs = queue/read_ahead_kb=64\n"
				  "[q typo]\nsysfs = queue/readahead_kb=64\n");
	assert_contains(sh_ok(RUN " m.ini --dry-run"),
			"1 cell x 1 repeat = 1 sample; 1 more skipped");
}

Test(planned, a_password_reaches_no_output_and_no_result)
{
	need_root();
	write_file("m.ini", SMALL "phases = extract\ntype = tmpfs\nexport = none\n"
				  "setup = true --password hunter2\n"
				  "[mode plain]\n[mode user=me,password=hunter2]\n"
				  "mount = user=me,password=\"hunter2 hunter2\"\n"
				  "[mode commas]\nmount = pass=hunter2,,hunter2\n");
	sh_ok("{ " RUN " m.ini --dry-run; " RUN " m.ini -o out; " RUN
	      " m.ini -o out --resume --repeats 2; " RUN
	      " m.ini --set 'mount=password=\"hunter2'; fiotree-report --format html out; true; } >said 2>&1");
	assert_jq(".repeats", "out/manifest.json", "2");
	assert_contains(sh_ok("cat said"), "password=***");
	cr_assert_str_empty(sh("grep -r hunter2 said out").out);
}
