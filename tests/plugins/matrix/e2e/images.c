/* Whole runs on loop images. */
#include <fcntl.h>
#include <sys/file.h>

#include "tests/plugins/matrix/e2e/running.h"

SCRATCH_SUITE(images);

Test(images, short_flags_give_a_result_folder_and_a_table)
{
	const char *table;

	need_root();
	table = sh_ok(RUN " --fs ext4,xfs --mode sync,noatime --source gen:source,entries=60 "
			  "--repeats 1 --output out");
	assert_contains(table, "xfs");
	assert_contains(table, "delete");
	assert_jq("[.format, .phases, (.order[0] | sort)]", "out/manifest.json",
		  "[1,[\"extract\",\"copy\",\"read\",\"delete\"],[\"c001\",\"c002\"]]");
	assert_jq(
		".cells[] | [.mkfs[0], .geometry.block_size, .tree.entries, (.mount_effective | test(\"noatime.*,sync\"))]",
		"out/manifest.json", "[\"mkfs.ext4\",4096,60,true] [\"mkfs.xfs\",4096,60,true]");
	assert_jq(".phases[] | [.cache, .verified]", FIRST "sample.json",
		  "[\"cold\",true] [\"cold\",true] [\"cold\",null] [\"cold\",true]");
	assert_jq("[.settle, .entries.total]", FIRST "*.stats.json",
		  "[\"umount\",60] [\"umount\",60] [\"umount\",60] [\"umount\",60]");
	/* Verification came before the read, and left nothing in the cache. */
	assert_jq(".device.read_bytes >= .bytes", FIRST "3-read.stats.json", "true");
	assert_nothing_left();
}

Test(images, skipped_and_failed_cells_do_not_stop_the_rest)
{
	need_root();
	run_matrix(SMALL "phases = extract\nimage = 64M\ntype = ext4\n[c absent]\ntype = nosuchfs\n"
			 "[c mkfs]\nmkfs = -O nonsense\n[c mount]\nmount = nonsense\n[c inodes]\n"
			 "mkfs = -N 16\n[c fine]\ntype = ext2\n",
		   "", 1);
	assert_jq(".cells[].skipped | . and true", "out/manifest.json",
		  "true false false true false");
	assert_contains(sh_ok("jq .cells[].skipped out/manifest.json"), "not enough inodes");
	assert_jq(".status", "out/samples/*/sample.json", "failed failed ok");
	assert_contains(sh_ok("jq .reason out/samples/c002-r01/sample.json"), "nonsense");
	assert_nothing_left();
}

Test(images, phases_can_be_untimed_or_warm)
{
	need_root();
	run_matrix(
		SMALL
		"type = xfs\nimage = 320M\nphases = seed spool again\nfio = tree_files=40\ntrace = writes\n"
		"[phase seed]\njob = extract\ntimed = no\nfio = numjobs=2\n"
		"[phase again]\njob = spool\nremount = no\nfio = tree_fsync=file\n",
		"", 0);
	assert_jq(".phases[] | [.name, .cache, .verified]", FIRST "sample.json",
		  "[\"spool\",\"cold\",true] [\"again\",\"warm\",true]");
	assert_jq("[.settle, .calls.fsync.count]", FIRST "[23]-*.stats.json",
		  "[\"syncfs\",0] [\"umount\",40]");
	sh_ok("grep -x tree_trace=writes " FIRST "3-again.fio");
}

Test(images, an_archive_is_decoded_once_under_any_name)
{
	need_root();
	sh_ok("mkdir -p in/a && echo x >in/a/f && ln in/a/f in/g && tar cz -C in a g >'a;#:${x}.tgz'");
	run_matrix(
		"[matrix]\nrepeats = 1\ntype = ext4\nimage = 64M\nsource = \"a;#:${x}.tgz\"\nphases = extract\n"
		"[decode before]\n[decode inline]\nfio = tree_decode=inline\n",
		"", 0);
	assert_jq(".entries.total", "out/samples/*/*.stats.json", "3 3");
}

Test(images, several_images_make_one_btrfs)
{
	need_root();
	assert_contains(run_matrix(SMALL
				   "type = btrfs\nimage = 512M\ndevices = 4\nmount = dirsync\n"
				   "mkfs = -d raid10 -m raid10\nphases = extract\n",
				   "", 0),
			"dirsync is not in effect");
	assert_jq("[(.device.names | length), .device.write_bytes > 2 * .bytes]",
		  FIRST "*.stats.json", "[4,true]");
	assert_nothing_left();
}

Test(images, setup_makes_the_volume_and_teardown_drops_it)
{
	need_root();
	run_matrix(
		SMALL
		"type = ext4\nimage = 64M\ndevices = 2\nphases = extract\n[raid-level one]\n"
		"setup = set -- $FIOTREE_DEVICES ; losetup -f --show --sizelimit 32M $2\n"
		"teardown = losetup -d $FIOTREE_VOLUME ; echo $FIOTREE_AXIS_RAID_LEVEL >>dropped\n",
		"", 0);
	cr_assert_str_eq(sh_ok("cat dropped"), "one");
	assert_jq(".cells[0].geometry | .blocks * .block_size < 33554432", "out/manifest.json",
		  "true");
	assert_nothing_left();
}

Test(images, the_runner_settles_a_job_of_another_engine)
{
	need_root();
	write_file("own.fio", "[w]\nfilename=${FIOTREE_DIR}/f\nrw=write\nsize=8m\n");
	run_matrix(SMALL
		   "type = ext4\nimage = 64M\nphases = own.fio\nfio = bs=64k tree_fsync=all\n",
		   "", 0);
	assert_jq(".jobs[0].write.total_ios", FIRST "1-own.json", "128");
	assert_jq("[.engine, .work_ns, .settle, .settle_ns > 0, .device.write_bytes >= 8388608]",
		  FIRST "1-own.stats.json", "[null,null,\"umount\",true,true]");
}

Test(images, age_fills_the_filesystem_first)
{
	int64_t percent;

	need_root();
	run_matrix(SMALL "type = ext4\nimage = 48M\nage = 60%\nphases = look\n[phase look]\n"
			 "job = build\nfio = tree_prepare=gen:flat,entries=1\n"
			 "fio = tree_command=\"df --output=pcent . >${RUN_MARK}/fullness\"\n",
		   "", 0);
	percent = sh_number("tail -1 fullness");
	cr_assert(percent >= 58 && percent <= 63, "%ld", (long)percent);
}

Test(images, a_crash_pass_leaves_the_timed_figures_whole)
{
	need_root();
	run_matrix(SMALL
		   "type = ext4\nimage = 512M\nphases = extract\ncrash = yes\n[mode defaults]\n"
		   "[mode careful]\nfio = tree_fsync=all\n",
		   "", 0);
	assert_jq("[.entries.total, .settle]", "out/samples/*/1-extract.stats.json",
		  "[120,\"umount\"] [120,\"umount\"]");
	assert_jq(
		".crash | [.phase, .consistent, .fsynced_lost, .finished >= 30 and .finished <= 90]",
		"out/samples/*/sample.json", "[\"extract\",true,0,true] [\"extract\",true,0,true]");
	assert_jq(".crash | .whole == .finished", "out/samples/c002-r01/sample.json", "true");
	assert_nothing_left();
}

Test(images, an_export_is_mounted_and_left_as_it_was)
{
	need_root();
	sh_ok("mkdir served && mount -t tmpfs x served && mkdir served/fiotree &&"
	      " echo mine >served/fiotree/file");
	run_matrix(SMALL "phases = extract read\n[via tmpfs]\ntype = tmpfs\nexport = none\n"
			 "mount = size=64m\n[via bind]\ntype = none\nmount = bind\n",
		   "--set export=$PWD/served", 0);
	assert_jq("[.settle, .entries.total]", "out/samples/*/2-read.stats.json",
		  "[\"syncfs\",120] [\"syncfs\",120]");
	assert_jq("[.phases[1].cache, (.warnings | any(test(\"elsewhere\")))]",
		  "out/samples/*/sample.json", "[\"warm\",false] [\"warm\",true]");
	assert_jq(".cells[].mkfs", "out/manifest.json", "null null");
	cr_assert_str_eq(sh_ok("find served -mindepth 1 | xargs"),
			 "served/fiotree served/fiotree/file");
}

/* Its value, once no other copy of the test is changing it. */
static const char *claim_tunable(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	cr_assert(fd >= 0 && !flock(fd, LOCK_EX));
	return sh_ok("cat %s", path);
}

Test(images, tunables_hold_during_a_phase_and_come_back)
{
	const char *ratio = claim_tunable("/proc/sys/vm/overcommit_ratio");
	const char *kbytes = sh_ok("cat /proc/sys/vm/overcommit_kbytes");

	need_root();
	write_file("look", "cat /proc/sys/vm/overcommit_kbytes \\\n"
			   "/sys/dev/block/$(mountpoint -d $FIOTREE_DIR)/queue/read_ahead_kb \\\n"
			   ">$RUN_MARK/seen; exec \"$@\"\n");
	sh_ok("chmod +x look");
	run_matrix(SMALL
		   "type = ext4\nimage = 64M\nphases = extract\nwrap = ./look\n"
		   "sysctl = vm.overcommit_kbytes = 999999999\nsysfs = queue/read_ahead_kb=65\n",
		   "", 0);
	cr_assert_str_eq(sh_ok("xargs <seen"), "999999999 64");
	assert_jq(".warnings[] | select(test(\"kernel\"))", FIRST "sample.json",
		  "the kernel took /sys/class/block/{dev}/queue/read_ahead_kb=65 as 64");
	cr_assert_str_eq(sh_ok("cat /proc/sys/vm/overcommit_ratio"), ratio);
	cr_assert_str_eq(sh_ok("cat /proc/sys/vm/overcommit_kbytes"), kbytes);
}
