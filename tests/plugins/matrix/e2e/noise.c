/* What the runner does against noise, and how it notices what is left. */
#include <string.h>

#include "tests/plugins/matrix/e2e/running.h"

#define EXTRACT SMALL "type = ext4\nimage = 64M\nphases = extract\n"
#define DEVICE "/dev/$(basename $(readlink /sys/dev/block/$(mountpoint -d $FIOTREE_DIR)))"

SCRATCH_SUITE(noise);

/* Runs before each job, and appends what it prints to the file `seen`. */
static void look_before_jobs(const char *command)
{
	write_file("look",
		   sh_ok("cat <<'EOF'\n{ %s; } >>$RUN_MARK/seen; exec \"$@\"\nEOF", command));
	sh_ok("chmod +x look");
}

Test(noise, an_image_is_written_in_full_and_kept_but_a_crash_gets_a_blank_one)
{
	need_root();
	look_before_jobs("for f in /proc/$(ps -o ppid= -p $PPID | tr -d ' ')/fd/*; do "
			 "readlink $f | grep -q \"^$RUN_MARK/#\" && stat -Lc '%i %b' $f; done | "
			 "sort -u | awk '{ print $1, ($2 >= 131072) }'");
	sh_ok("mkdir host && mount -t tmpfs -o size=300M x host");
	write_file("m.ini", EXTRACT "wrap = ./look\n[c one]\n[c two]\nmount = sync\n");
	sh_ok(RUN " m.ini -o out");
	assert_jq(".volume.images", "out/samples/*/sample.json", "written written");
	cr_assert_str_eq(sh_ok("cut -d' ' -f2 seen | xargs"), "1 1");
	sh_ok(RUN " m.ini -o crash --set crash=yes --set wrap= --set only=c=one");
	assert_jq(".crash | .whole < .finished", "crash/samples/*/sample.json", "true");
	sh_ok(RUN " m.ini -o tight --set image_dir=host --set image=200M --set wrap=");
	assert_jq("[.status, .volume.images]", "tight/samples/c001-r01/sample.json",
		  "[\"ok\",\"sparse\"]");
	assert_nothing_left();
}

Test(noise, mkfs_draws_the_same_in_a_round_and_anew_in_the_next)
{
	need_root();
	look_before_jobs("dumpe2fs -h " DEVICE
			 " 2>&1 | awk '/UUID:|Hash Seed:/ { print $NF }' | xargs");
	run_matrix(EXTRACT "wrap = ./look\n[c plain]\n[c other]\nmkfs = -E stride=4\n",
		   "--repeats 2", 0);
	cr_assert_str_eq(sh_ok("uniq -c seen | awk '{ print $1, NF }' | xargs"), "2 3 2 3");
	cr_assert_eq(sh_number("xargs -n1 <seen | sort -u | wc -l"), 4);
	/* Or two runs would seem to differ in their options. */
	sh_ok("! grep -e hash_seed -e '\"-U' out/manifest.json && rm -r out seen");
	run_matrix(EXTRACT "wrap = ./look\nmkfs = -U 11111111-2222-3333-4444-555555555555\n", "",
		   0);
	assert_contains(sh_ok("cat seen"), "11111111-2222");
}

Test(noise, the_writes_of_other_programs_are_noticed)
{
	write_file("m.ini", SMALL "directory = .\nphases = extract\nwrap = ./meet\n");
	write_file("meet", "echo >$RUN_MARK/go; cat $RUN_MARK/done; exec \"$@\"\n");
	sh_ok("chmod +x meet; mkfifo go done; { cat go; head -c 256M /dev/zero >big; echo >done; } &" RUN
	      " m.ini -o out; wait");
	assert_jq(".phases[0] | [.noise.others_io_bytes >= 268435456, .noise.stolen_ns >= 0]",
		  FIRST "sample.json", "[true,true]");
	/* Heavy is a rate, which a stalled machine may not reach. */
	assert_jq("(.warnings | any(test(\"wrote much\"))) or .phases[0].wall_ns > 2e10",
		  FIRST "sample.json", "true");
}

Test(noise, small_blocks_work_on_a_host_with_large_sectors)
{
	need_root();
	sh_ok("truncate -s 1G disk && mkdir host && d=$(losetup -f --show -b 4096 disk) &&"
	      "{ mkfs.ext4 -q $d && mount $d host; s=$?; losetup -d $d; exit $s; }");
	run_matrix(SMALL "type = ext4\nimage = 64M\nimage_dir = host\nphases = extract read\n"
			 "[b 1k]\nmkfs = -b 1024\n[b 2k]\nmkfs = -b 2048\n[b 4k]\nmkfs = -b 4096\n"
			 "[b xfs]\ntype = xfs\nimage = 320M\nmkfs = -b size=1k\n",
		   "", 0);
	assert_jq(
		"[.volume.geometry.block_size, (.warnings | any(test(\"direct I/O in blocks\")))]",
		"out/samples/*/sample.json", "[1024,true] [2048,true] [4096,false] [1024,true]");
	sh_ok("umount host");
}
