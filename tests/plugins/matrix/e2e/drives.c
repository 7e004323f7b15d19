/* Cells on modelled drives. No test has an upper limit on a time, so load cannot fail one. */
#include "tests/plugins/matrix/e2e/running.h"

#define ON_A_DISK SMALL "type = ext4\nimage = 64M\ndrive = hdd\n"
#define CUTS ONE_PHASE "seed = 1\nimage = 320M\ndrive = ssd\ncrash = extract\n"
#define FSYNC "fio = tree_fsync=file\n"

static void enter(void)
{
	scratch_enter();
	need_root();
}

TestSuite(drives, .init = enter, .fini = scratch_leave);

Test(drives, a_phase_takes_at_least_what_its_drive_needs)
{
	run_matrix(ON_A_DISK "phases = extract read\n[rate full]\n[rate low]\ndrive = rate=1MB/s\n",
		   "", 0);
	assert_jq("[.phases[] | .verified, .drive.busy_ns > 0]", ALL_SAMPLES,
		  "[true,true,null,true] [true,true,null,true]");
	sh_ok("cd out/samples/c002-r01 && jq -se '.[0].phases[0].drive.busy_ns as $busy | .[1] |"
	      "$busy >= .bytes * 1000 and $busy <= .work_ns + .settle_ns + 5e7' "
	      "sample.json 1-extract.stats.json");
	cr_assert_eq(sh_number("fiotree-report --format json --metric drive-time out |"
			       "jq '[.cells[].median | numbers] | length'"),
		     4);
	assert_contains(sh_ok("fiotree-report out"), "odelled");
	assert_nothing_left();
}

Test(drives, what_a_job_prepares_is_not_in_its_drive_time)
{
	run_matrix(ON_A_DISK "drive = rate=1MB/s\nphases = idle\n[phase idle]\njob = build\n"
			     "fio = tree_prepare=gen:source,entries=120 tree_command=true\n",
		   "", 0);
	assert_jq(".phases[0].drive.busy_ns < 5e8", ALL_SAMPLES, "true");
}

Test(drives, each_device_has_a_drive_that_rotates)
{
	run_matrix(SMALL "type = btrfs\nimage = 256M\ndevices = 2\ndrive = hdd\nphases = extract\n"
			 "mkfs = -d raid1 -m raid1\n",
		   "", 0);
	assert_jq(
		".phases[0].drive | (.each_busy_ns | map(. > 0)), .busy_ns == (.each_busy_ns | max)",
		ALL_SAMPLES, "[true,true] true");
	assert_jq(".volume.mount_effective | test(\"ssd\")", ALL_SAMPLES, "false");
}

Test(drives, a_drive_faster_than_its_round_trip_is_warned_of)
{
	write_file("random.fio", "[random]\ndirectory=${FIOTREE_DIR}\nrw=write\nsize=4k\n"
				 "direct=1\nloops=20000\ninvalidate=0\n");
	assert_contains(run_matrix(SMALL "type = ext4\nimage = 64M\nphases = random.fio\n"
					 "drive = ssd,write_latency=0\n",
				   "", 0),
			"warning: over a fifth of the time of random is the round trip");
	assert_contains(sh_ok("jq .warnings " FIRST "sample.json"),
			"round trip to the modelled drive");
}

Test(drives, without_fuse_the_cell_is_skipped)
{
	sh_ok("mount -t tmpfs none /dev/shm && mknod /dev/shm/none c 10 3 &&"
	      "mount --bind /dev/shm/none /dev/fuse");
	assert_contains(run_matrix(SMALL "type = ext4\nimage = 64M\nphases = extract\n"
					 "[drive none]\n[drive hdd]\ndrive = hdd\n",
				   "", 0),
			"skipped drive=hdd: a modelled drive needs FUSE");
}

Test(drives, nothing_is_left_after_ctrl_c_or_kill)
{
	write_file("stall", "touch $RUN_MARK/started; while echo >>f && sync f; do :; done");
	write_file("m.ini", ON_A_DISK "phases = stall\n[phase stall]\njob = build\n"
				      "fio = tree_prepare=gen:flat,entries=1\n"
				      "fio = tree_command=\"sh ${RUN_MARK}/stall\"\n");
	for (const char *const *signal = (const char *[]){ "INT", "KILL", NULL }; *signal;
	     signal++) {
		sh("rm -rf started out; set -m; " RUN
		   " m.ini -o out & " AWAIT("[ -e started ]") " && kill -%s -- -$!; wait $!",
		   *signal);
		sh_ok("test -e started");
		assert_nothing_left();
	}
}

Test(drives, a_drive_that_hangs_as_it_starts_costs_the_timeout)
{
	write_file("stop.c",
		   "#include <signal.h>\nint mlockall(int f) { return raise(SIGSTOP); }\n");
	write_file("m.ini", ON_A_DISK "phases = extract\ntimeout = 2\n");
	sh_ok("cc -shared -fPIC stop.c -o stop.so");
	cr_assert_eq(sh("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/stop.so " RUN
			" m.ini -o out")
			     .status,
		     1);
	assert_jq(".reason", ALL_SAMPLES, "the modelled drive timed out after 2 s");
	assert_nothing_left();
}

Test(drives, fsynced_files_survive_every_cut)
{
	run_matrix(CUTS FSYNC "cuts = 12\n[fs ext4]\ntype = ext4\n[fs xfs]\ntype = xfs\n"
			      "[fs btrfs]\ntype = btrfs\n[fs raid1]\ntype = btrfs\ndevices = 2\n"
			      "mkfs = -d raid1 -m raid1\n",
		   "", 0);
	assert_jq(".crash | [.cuts, .inconsistent_cuts, .fsynced_lost, .fsynced > 0 and "
		  ".fsynced == .files.whole and .finished < 12 * 40]",
		  ALL_SAMPLES, "[12,0,0,true] [12,0,0,true] [12,0,0,true] [12,0,0,true]");
	sh_ok("! ls -d out/samples/*/cuts");
	assert_nothing_left();
}

Test(drives, a_missing_flush_and_an_ignored_one_are_caught)
{
	assert_contains(run_matrix(CUTS FSYNC "type = ext4\ncuts = 12\n[fault host]\n"
					      "mount = barrier=0\n[fault drive]\n"
					      "drive = ignore_flushes=on\n",
				   "", 1),
			"--replay-cut samples/c002-r01 ");
	assert_jq("[.status, .crash.fsynced_lost > 0]", ALL_SAMPLES,
		  "[\"failed\",true] [\"failed\",true]");
}

Test(drives, an_upgraded_file_is_wholly_old_or_wholly_new)
{
	run_matrix(SMALL "phases = extract package\ntype = ext4\nimage = 64M\ncrash = package\n"
			 "seed = 1\n"
			 "[by shutdown]\n[by cuts]\ndrive = ssd\ncuts = 12\n"
			 "[by lying]\ndrive = ssd,ignore_flushes=on\ncuts = 200\n",
		   "", 1);
	assert_jq(".crash | [.fsynced / (.cuts // 1), .whole == .fsynced]",
		  "out/samples/c00[12]*/sample.json", "[120,true] [120,true]");
	assert_jq(".status", ALL_SAMPLES, "ok ok failed");
	assert_jq("[.safety, .crash.fsynced_lost > 0, (.reason | test(\"fsynced entr.* lost\"))]",
		  "out/samples/c003*/sample.json", "[\"unsafe\",true,true]");
}

Test(drives, without_a_cache_no_flush_is_needed)
{
	run_matrix(CUTS FSYNC "type = ext4\ncuts = 12\nmount = barrier=0\ndrive = cache=off\n", "",
		   0);
	assert_jq(".crash | [.inconsistent_cuts, .fsynced > 0]", ALL_SAMPLES, "[0,true]");
}

Test(drives, ext2_needs_repair_and_promises_nothing)
{
	run_matrix(CUTS "type = ext2\ncuts = 40\n", "", 0);
	assert_jq(
		".crash | [.consistent, .inconsistent_cuts > 0, .fsynced, .failed_cuts, (.causes | keys)]",
		ALL_SAMPLES, "[false,true,0,[],[\"needs_repair\"]]");
}
