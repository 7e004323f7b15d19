/* The `guest` key, with a Linux disk image that make-image has built. */
#include "tests/plugins/matrix/e2e/running.h"

SCRATCH_SUITE(images);

#define IMAGE TEST_BUILD "/linux.img"
#define GUEST "guest = " IMAGE "\naccel = emulate\nmemory = 400m\nimage = 64M\n"
#define EXT4 GUEST "type = ext4\n"
#define SAMPLE(cell) "out/samples/c00" #cell "-r01/"

Test(images, the_host_measures_and_cuts_the_drives_of_a_guest)
{
	const char *before = sh_ok("cksum <" IMAGE);

	need_root();
	sh_ok("mkdir -p tree/folder && cd tree && for n in $(seq 30); do seq $n >folder/é$n; done &&"
	      " ln folder/é1 link && ln -s nowhere symlink && tar czf ../tree.tar.gz .");
	run_matrix(
		"[matrix]\nrepeats = 1\nphases = extract copy delete\nsource = tree.tar.gz\n" GUEST
		"drive = hdd\ntrace = seeks\ncrash = extract\ncuts = 3\nfio = tree_fsync=file\n"
		"[fs ext4]\ntype = ext4\n[fs lying]\ntype = ext4\ndrive = ignore_flushes=on\n",
		">table", 1);
	assert_jq(".status, .phases[].verified, .phases[].cache, .crash.cuts, .crash.fsynced_lost",
		  SAMPLE(1) "sample.json", "ok true true true cold cold cold 3 0");
	assert_jq(".guest.kernel", SAMPLE(1) "sample.json",
		  sh_ok("echo Linux $(ls " TEST_BUILD "/debian/kernel/lib/modules)"));
	/* Each fsync waits for the disk to turn, which takes over a millisecond. */
	assert_jq(".phases[0].drive.busy_ns > 30e6", SAMPLE(1) "sample.json", "true");
	assert_jq(
		"(.device.names[0] | test(\"^loop\")), .device.flushes >= 30, .seeks.requests >= 60",
		SAMPLE(1) "1-extract.stats.json", "true true true");
	assert_jq(".crash.fsynced_lost > 0", SAMPLE(2) "sample.json", "true");
	sh_ok(RUN " --replay-cut " SAMPLE(2) " $(jq .crash.first_failure.seed " SAMPLE(
		2) "sample.json) >replayed; test $? = 1 && test -d cut-*.tree");
	cr_assert_str_eq(sh_ok("cksum <" IMAGE), before);
	assert_nothing_left();
}

Test(images, a_program_and_its_check_run_in_the_guest_with_their_inputs)
{
	need_root();
	write_file(
		"save",
		"test $(ls /sys/class/net) = lo && test $(cat /proc/sys/vm/swappiness) = 7 &&\n"
		"for n in 1 2 3 4 5; do echo $n >$n && sync $n . && echo $n >>$FIOTREE_DONE; done\n");
	run_matrix(
		"[matrix]\nrepeats = 1\nphases = save\n" EXT4 "sysctl = vm.swappiness=7\ncuts = 3\n"
		"[phase save]\ninput = save\nenv = SCRIPT=$FIOTREE_HOME/save\ncommand = sh \"$SCRIPT\"\n"
		"check = while read n; do test $(cat $n) = $n || exit; done <$FIOTREE_DONE\n",
		"", 0);
	assert_jq(".safety, .crash.cuts", FIRST "sample.json", "safe 3");
	assert_jq(".lines.count", FIRST "1-save.stats.json", "5");
}

Test(images, a_panic_or_a_hang_fails_one_sample_with_the_last_lines)
{
	need_root();
	run_matrix(ONE_PHASE EXT4
		   "[end panic]\nage = echo c >/proc/sysrq-trigger\n"
		   "[end hang]\ntimeout = 40\nage = echo '<2>last words' >/dev/kmsg; halt -nf\n"
		   "[end well]\n",
		   "", 1);
	assert_jq(".status", ALL_SAMPLES, "failed failed ok");
	assert_contains(sh_ok("jq -r .reason " SAMPLE(1) "sample.json"),
			"kernel crashed: Kernel panic - not syncing: sysrq triggered crash");
	assert_contains(sh_ok("cat " SAMPLE(1) "console.log"), "Call Trace");
	assert_contains(sh_ok("jq -r .reason " SAMPLE(2) "sample.json"), "last words");
	assert_nothing_left();
}

Test(images, what_cannot_work_is_refused_with_its_cause)
{
	static const char *const cases[][2] = {
		{ "guest = packed.xz\n", "unpack it with unxz" },
		{ "guest = missing\n", "cannot read the guest's image" },
		{ "guest = blank\naccel = emulate\n", "no boot loader" },
		{ "guest = blank\nsetup = true\n", "setup does not work with guest" },
		{ "guest = blank\nage = 50%\n", "age must be a command" },
		{ "guest = blank\ncrash = yes\n", "needs a modelled drive" },
	};

	need_root();
	sh_ok("truncate -s 1M blank && xz <blank >packed.xz");
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
		assert_contains(run_matrix(sh_ok("printf %%s \"" ONE_PHASE "type = ext4\n%s\"",
						 cases[i][0]),
					   "", 2),
				cases[i][1]);
}
