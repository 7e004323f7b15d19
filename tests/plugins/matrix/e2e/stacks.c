/* Filesystems that commands describe, and those that lie on another. */
#include "tests/plugins/matrix/e2e/running.h"

SCRATCH_SUITE(stacks);

#define STACK FORTY_ENTRIES "image = 64M\n"
#define BINDFS STACK "over = ext4\nmount_command = bindfs $FIOTREE_LOWER $FIOTREE_MOUNT"

Test(stacks, the_shipped_ones_get_what_ext4_gets_and_sync_nothing_else)
{
	need_root();
	sh_ok("strace -f --seccomp-bpf -e trace=sync -e signal=none -qq -o syncs " RUN
	      " --fs overlay,fuse-overlayfs,mergerfs,gocryptfs --repeats 1 --set image=64M"
	      " --set 'phases=extract read' --source gen:source,entries=40 -o out");
	cr_assert_str_eq(sh_ok("sed -n /sync/p syncs"), "");
	assert_jq(
		"[.phases[].cache, .phases[0].verified, .volume.version != null] | join(\"-\")",
		ALL_SAMPLES,
		"cold-cold-true-true cold-cold-true-true cold-cold-true-true cold-cold-true-true");
	assert_jq(".phases[0].daemon_cpu_ns | if . then . > 0 else . end", ALL_SAMPLES,
		  "null true true true");
	assert_jq(".device.write_bytes >= .bytes and .filesystem.journal_commits > 0 and"
		  " .settle_note == null",
		  "out/samples/*/1-extract.stats.json", "true true true true");
	assert_jq(".device.read_bytes >= .bytes", "out/samples/*/2-read.stats.json",
		  "true true true true");
	assert_nothing_left();
}

Test(stacks, rclone_is_settled_and_skips_the_phases_that_it_cannot_do)
{
	need_root();
	run_matrix(STACK "type = rclone\nmount = vfs-write-back=200ms\n"
			 "phases = extract package stored delete\n"
			 "[phase stored]\ncommand = find /run/fiotree/mnt/lower/data/store/fiotree"
			 " -type f ! -name '.fiotree*' >$FIOTREE_HOME/stored\n",
		   ">table", 0);
	assert_jq(".phases[].status", FIRST "sample.json", "ok skipped ok ok");
	cr_assert_eq(sh_number("wc -l <stored"),
		     sh_number("jq .entries.file " FIRST "1-extract.stats.json"));
	assert_contains(sh_ok("cat table"), "cannot keep a hard link");
}

Test(stacks, the_settle_command_and_the_daemons_end_are_on_the_clock)
{
	need_root();
	run_matrix(BINDFS "\nphases = extract\n"
			  "[wait settle]\nsettle_command = sleep 0.5\n"
			  "[wait unmount]\nunmount_command = sleep 0.5; umount $FIOTREE_MOUNT\n",
		   "", 0);
	assert_jq(".settle_ns >= 5e8", "out/samples/*/1-extract.stats.json", "true true");
}

Test(stacks, a_directory_takes_a_settle_command)
{
	sh_ok("mkdir d");
	run_matrix(ONE_PHASE
		   "directory = d\nsettle_command = find $FIOTREE_MOUNT/fiotree -mindepth 1"
		   " ! -name '.fiotree*' >seen 2>&1 || true\n",
		   "", 0);
	cr_assert_eq(sh_number("wc -l <seen"), 40);
}

Test(stacks, a_daemon_may_detach_or_go_to_the_background_or_stay)
{
	need_root();
	run_matrix(STACK
		   "over = ext4\nphases = extract\n"
		   "[start late]\nmount_command = (sleep 0.3; exec bindfs -f $FIOTREE_LOWER"
		   " $FIOTREE_MOUNT) & sleep 1000 &\n"
		   "[start foreground]\nmount_command = bindfs -f $FIOTREE_LOWER $FIOTREE_MOUNT\n",
		   "", 0);
	assert_jq(".phases[0].verified", ALL_SAMPLES, "true true");
	assert_nothing_left();
}

Test(stacks, a_command_that_does_not_do_its_part_is_named)
{
	const char *said;

	need_root();
	said = run_matrix(
		STACK
		"phases = extract\n"
		"[fault idle]\nover = ext4\nmount_command = true\n"
		"[fault refusing]\nover = ext4\nmount_command = echo no key >&2; exit 3\n"
		"[fault absent]\nover = ext4\nmount_command = no-such-program\n"
		"[fault elsewhere]\nmkfs_command = true\nmount_command = true\n"
		"[fault beside]\nover = ext4\nmount_command = mkdir -p d; bindfs d $FIOTREE_MOUNT\n"
		"[fault unsettled]\ntype = overlay\nsettle_command = exit 4\n",
		"", 1);
	assert_contains(said, "mount_command mounted nothing");
	assert_contains(said, "mount_command failed with status 3: no key");
	assert_contains(said, "skipped fault=absent");
	assert_contains(said, "mkfs_command wrote nothing to $FIOTREE_DEVICES");
	assert_contains(said, "took no space in $FIOTREE_LOWER");
	assert_contains(said, "settle_command failed with status 4");
	assert_nothing_left();
}

Test(stacks, no_daemon_outlives_a_killed_run)
{
	need_root();
	write_file("m.ini",
		   BINDFS " && (trap '' TERM; setsid sleep 1000 &)\n"
			  "mkfs_command = cd / && setsid sleep 1000 &\nphases = wait\n"
			  "[phase wait]\ncommand = touch $FIOTREE_HOME/started; sleep 1000\n");
	sh_ok(RUN " m.ini -o out >said 2>&1 & runner=$!;" AWAIT(
		"test -e started") " && kill -9 $runner");
	assert_nothing_left();
}

Test(stacks, a_new_version_is_named_between_runs)
{
	need_root();
	write_file("m.ini", BINDFS "\nphases = extract\nversion_command = cat version\n");
	sh_ok("for run in old new; do echo \"myfs $run\" >version && " RUN
	      " m.ini -o $run || exit; done");
	assert_contains(sh_ok("fiotree-report old new | tr '\\n' ' '"), "myfs new");
}
