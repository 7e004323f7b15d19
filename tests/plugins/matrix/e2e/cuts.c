/* Power cuts of any phase, and the user's check. */
#include "tests/plugins/matrix/e2e/running.h"

#define EXT4 "[matrix]\nrepeats = 1\nseed = 1\ntype = ext4\nimage = 64M\n"
#define EACH_FILE "check = while read -r f; do grep -q data $f || exit; done <$FIOTREE_DONE\n"
#define SAVES(count)                                                                          \
	"command = for f in $(seq " count "); do echo data >$SYNC$$.$f; $SYNC $SYNC$$.$f .; " \
	"echo $SYNC$$.$f >>$FIOTREE_DONE; done\n" EACH_FILE
#define BOTH_WAYS "[saving synced]\nenv = SYNC=sync\n[saving careless]\nenv = SYNC=true\n"

static void enter(void)
{
	scratch_enter();
	need_root();
}

TestSuite(cuts, .init = enter, .fini = scratch_leave);

static void run_shipped(const char *matrix, const char *only, int cuts)
{
	sh_ok(RUN " %s --repeats 1 --set seed=1 --set cuts=%d --set 'only=fs=ext4 %s' -o out",
	      matrix, cuts, only);
}

Test(cuts, sqlite_without_sync_and_wal_with_normal_are_caught)
{
	run_shipped("sqlite", "journal=wal synchronous=off,normal,full", 12);
	assert_jq("[.status, .safety, .crash.phase, .crash.operations]", ALL_SAMPLES,
		  "[\"ok\",\"unsafe\",\"commit\",100] [\"ok\",\"unsafe\",\"commit\",100] "
		  "[\"ok\",\"safe\",\"commit\",100]");
	assert_jq(".crash.first_failure | [.cause, (.output | test(\"commits are there\")),"
		  ".lost.text == \"\\(.lost.number)\", .lost_count == .done + 1 - .lost.number]",
		  "out/samples/c002*/sample.json", "[\"check_failed\",true,true,true]");
	assert_nothing_left();
}

Test(cuts, git_s_defaults_are_caught)
{
	run_shipped("git", "fsync=default,all method=fsync", 12);
	assert_jq("[.safety, .crash.first_failure.cause]", ALL_SAMPLES,
		  "[\"unsafe\",\"check_failed\"] [\"safe\",null]");
}

Test(cuts, the_first_cut_finds_a_promise_that_comes_one_sync_early)
{
	run_matrix(EXT4 "cuts = 1\n[phase save]\ncommand = for f in a b c; do echo data >$f; "
			"echo $f >>$FIOTREE_DONE; sleep 0.2; sync $f .; done\n" EACH_FILE,
		   "", 0);
	assert_jq(".crash | [.safety, .first_failure.lost_count]", ALL_SAMPLES, "[\"unsafe\",1]");
}

Test(cuts, a_check_gets_the_lines_of_its_own_tree)
{
	run_matrix(EXT4 "cuts = 6\n[phase save]\n" SAVES(
			   "5") "[jobs apart]\nfio = numjobs=2\n"
				"[jobs together]\nfio = numjobs=2 tree_shared=1\n" BOTH_WAYS,
		   "", 0);
	assert_jq("[.safety, .crash.operations]", ALL_SAMPLES,
		  "[\"safe\",10] [\"unsafe\",10] [\"safe\",10] [\"unsafe\",10]");
}

Test(cuts, a_shutdown_runs_the_check_too)
{
	run_matrix(EXT4 "drive = none\n[phase save]\n" SAVES("5") BOTH_WAYS, "", 0);
	assert_jq(".crash | [.safety, .cuts, .promises, .first_failure.lost.number]", ALL_SAMPLES,
		  "[\"safe\",null,5,null] [\"unsafe\",null,5,1]");
}

Test(cuts, each_phase_with_a_check_is_cut)
{
	run_matrix(EXT4 "cuts = 4\n[phase one]\nenv = SYNC=sync\n" SAVES(
			   "5") "[phase two]\nenv = SYNC=true\n" SAVES("5"),
		   "", 0);
	assert_jq(".safety, (.crash, .more_crashes[] | .phase, .safety)", ALL_SAMPLES,
		  "unsafe one safe two unsafe");
	cr_assert_eq(sh("fiotree-run --replay-cut " FIRST
			"$(jq -r '.more_crashes[0].first_failure |"
			"\"\\(.folder) \\(.seed)\"' " ALL_SAMPLES ")")
			     .status,
		     1);
}

Test(cuts, a_check_that_is_wrong_or_hangs_says_so)
{
	run_matrix(EXT4 "cuts = 4\n[phase save]\ncommand = echo data >f; sleep 0.1\ntimeout = 4\n"
			"check = case $CHECK in never) echo typo; false;; strict) cat f;; "
			"hangs) [ -s f ] || sleep 100;; esac\n[check never]\nenv = CHECK=never\n"
			"[check strict]\nenv = CHECK=strict\n[check hangs]\nenv = CHECK=hangs\n"
			"[check idle]\n",
		   "", 1);
	assert_jq("[.status, .safety, .check_fails_uncut, .phases[0].status,"
		  "(.crash.first_failure | .cause, .fails_before_work)]",
		  ALL_SAMPLES,
		  "[\"failed\",null,true,\"ok\",null,null] "
		  "[\"ok\",\"unsafe\",null,\"ok\",\"check_failed\",true] "
		  "[\"ok\",\"unsafe\",null,\"ok\",\"check_hung\",false] "
		  "[\"ok\",\"no promise\",null,\"ok\",null,null]");
	assert_jq(".reason | test(\"no power cut.*typo\")", FIRST "sample.json", "true");
	assert_nothing_left();
}

/* The window between the two syncs is a small part of the run, and only some writes show it. */
Test(cuts, all_tries_every_gap_between_flushes)
{
	run_matrix(EXT4 "cuts = all\n[phase save]\nprepare = echo old >a; echo old >b\n"
			"command = for f in a b; do echo new | dd of=$f conv=notrunc,fsync; done\n"
			"check = cmp a b\n",
		   "", 0);
	assert_jq(".crash | [.exhaustive, .flush_gaps > 2, .gaps_cut == .flush_gaps,"
		  ".cuts > 20 + .flush_gaps, any(.failed_cuts[]; . >= 4294967296)]",
		  ALL_SAMPLES, "[true,true,true,true,true]");
}

/* Only a commit between the truncation and the write can leave the file empty. */
Test(cuts, a_neighbour_s_commits_show_an_overwrite_in_place)
{
	run_matrix(EXT4 "cuts = 8\n[phase save]\nprepare = echo old >f\n"
			"command = { sleep 0.5; echo new; } >f; sync f\ncheck = test -s f\n",
		   "--repeats 2", 0);
	assert_jq(".crash | [.neighbour, .first_failure.cause]", "out/samples/c001-r02/sample.json",
		  "[true,\"check_failed\"]");
	cr_assert_eq(sh("fiotree-run --replay-cut out/samples/c001-r02 "
			"$(jq .crash.failed_cuts[0] out/samples/c001-r02/sample.json)")
			     .status,
		     1);
	assert_nothing_left();
}

Test(cuts, all_finds_an_overwrite_in_place_however_quick)
{
	run_matrix(EXT4 "cuts = all\n[phase save]\nprepare = echo old >f\n"
			"command = echo new >f; sync f\ncheck = test -s f\n",
		   "", 0);
	assert_jq(".safety", ALL_SAMPLES, "unsafe");
}

Test(cuts, a_check_that_passes_on_an_untouched_drive_is_warned_of)
{
	assert_contains(run_matrix(EXT4 "cuts = 2\n[phase save]\ncheck = true\n"
					"command = seq 9 >>$FIOTREE_DONE\n",
				   "", 0),
			"passed although");
}

Test(cuts, mixes_single_operations_and_plain_jobs_can_be_cut)
{
	write_file("plain.fio", "[plain]\ndirectory=${FIOTREE_DIR}\nrw=write\nsize=64k\nfsync=2\n");
	run_matrix(EXT4 "source = gen:source,entries=30\ndrive = ssd\ncuts = 4\n"
			"phases = extract rename mail plain\n[phase mail]\njob = maildir\n"
			"fio = tree_files=10\n[phase plain]\njob = plain.fio\n"
			"[cut rename]\ncrash = rename\n[cut mail]\ncrash = mail\n"
			"[cut plain]\ncrash = plain\n",
		   "", 0);
	assert_jq(".crash | [.phase, .safety, .consistent_cuts, .whole, .operations > 0]",
		  ALL_SAMPLES,
		  "[\"rename\",\"no promise\",4,120,true] [\"mail\",\"no promise\",4,120,true] "
		  "[\"plain\",\"no promise\",4,null,false]");
}

Test(cuts, shares_are_taken_at_equal_progress)
{
	run_matrix(ONE_PHASE "seed = 1\nimage = 320M\ndrive = ssd\ncrash = yes\ncuts = 8\n"
			     "fio = numjobs=2\n[fs ext4]\ntype = ext4\n[fs btrfs]\ntype = btrfs\n",
		   "", 0);
	assert_jq(".crash | [.operations, .equal_progress.cuts, .equal_progress.files.whole,"
		  "([.by_progress[].cuts] | add), .by_progress[10].cuts > 0]",
		  ALL_SAMPLES, "[80,4,0,8,true] [80,4,0,8,true]");
	sh_ok("jq -se 'map(.crash.equal_progress.finished) | .[0] > 0 and .[0] == .[1]' " ALL_SAMPLES);
}

Test(cuts, a_stack_is_cut_checked_and_replayed)
{
	run_matrix("[matrix]\nrepeats = 1\nseed = 1\ntype = overlay\nimage = 64M\ncuts = 2\n"
		   "env = SYNC=sync\n[phase save]\n" SAVES(
			   "3") "[fsck sound]\n"
				"fsck_command = test -d $FIOTREE_LOWER/upper\n[fsck damaged]\n"
				"fsck_command = echo broken; false\n",
		   "", 0);
	assert_jq(".crash | [.safety, .consistent_cuts, .first_failure.output]", ALL_SAMPLES,
		  "[\"safe\",2,null] [\"unsafe\",0,\"broken\"]");
	assert_contains(sh("fiotree-run --replay-cut out/samples/c002-r01 1").out,
			"fsck_command: inconsistent");
	assert_nothing_left();
}

Test(cuts, a_cut_whose_checker_died_is_not_checked)
{
	write_file("e2fsck", "#!/bin/sh\n[ -e $RUN_MARK/once ] && kill -9 $$\n: >$RUN_MARK/once\n");
	write_file("m.ini", ONE_PHASE "type = ext4\nimage = 64M\ndrive = ssd\ncrash = yes\n"
				      "cuts = 3\n");
	sh_ok("chmod +x e2fsck && PATH=$PWD:$PATH " RUN " m.ini -o out");
	assert_jq(".crash | [.checked_cuts, .consistent_cuts, .consistent, .unchecked[][]]",
		  ALL_SAMPLES, "[1,1,null,\"checker_killed\",2,\"e2fsck was killed by signal 9\"]");
}
