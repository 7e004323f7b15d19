/* What one phase leaves in its sample, and what is checked after it. */
#include "tests/plugins/matrix/e2e/running.h"

#define IN_FOLDER SMALL "directory = .\n"
#define ON_IMAGE SMALL "type = ext4\nimage = 64M\n"

SCRATCH_SUITE(phases);

Test(phases, each_keeps_its_own_logs)
{
	run_matrix(IN_FOLDER "phases = extract read\nfio = write_lat_log=x\n", "", 0);
	assert_jq(".phases[].other_files[0]", FIRST "sample.json",
		  "1-extract.x_clat.1.log 2-read.x_clat.1.log");
	cr_assert_str_eq(sh_ok("cat " FIRST "1-extract.x_clat.1.log | cut -d, -f3 | uniq | xargs"),
			 "1");
	cr_assert_str_eq(sh_ok("cat " FIRST "2-read.x_clat.1.log | cut -d, -f3 | uniq | xargs"),
			 "0");
}

Test(phases, perf_gives_a_kernel_profile_of_each)
{
	need_root();
	run_matrix(ON_IMAGE "phases = extract delete\nwrap = perf record -N -F 10000 -g --\n", "",
		   0);
	assert_jq(".phases[].other_files[]", FIRST "sample.json",
		  "1-extract.perf.data 2-delete.perf.data");
	sh_ok("perf script -i " FIRST
	      "1-extract.perf.data -F ip,sym >calls && grep -q ext4_create calls");
	assert_nothing_left();
}

Test(phases, the_stopwatch_holds_jobs_that_run_in_turn)
{
	write_file("two.fio", "[global]\nioengine=null\nsize=1m\ntime_based\nruntime=300ms\n"
			      "rate_iops=100\n[a]\n[b]\nstonewall\n");
	run_matrix(IN_FOLDER "phases = two.fio\n", "", 0);
	assert_jq(".phases[0].wall_ns >= 6e8", FIRST "sample.json", "true");
}

Test(phases, files_that_a_job_reads_are_written_before_the_count)
{
	need_root();
	write_file(
		"r.fio",
		"[r]\ndirectory=${FIOTREE_DIR}\nrw=randrw\nrwmixread=90\nsize=16m\nunlink=1\nwrite_bw_log=x\n"
		"direct=1\nbs=64k\n");
	run_matrix(ON_IMAGE "phases = r.fio\n", "", 0);
	assert_jq(".device.write_bytes | . > 500000 and . < 4000000", FIRST "1-r.stats.json",
		  "true");
	assert_jq(".phases[0].other_files", FIRST "sample.json", "[\"1-r.x_bw.1.log\"]");
}

Test(phases, a_job_without_statistics_can_prepare_but_not_be_timed)
{
	write_file("fill.fio", "[f]\ndirectory=${FIOTREE_DIR}\nrw=write\nsize=64k\nstats=0\n");
	run_matrix(IN_FOLDER "phases = fill extract\n[phase fill]\njob = fill.fio\ntimed = no\n",
		   "", 0);
	sh_ok("rm -r out");
	assert_contains(sh(RUN " m.ini -o out --set phases=fill.fio").err, "stats=0");
	assert_jq(".status", FIRST "sample.json", "failed");
}

Test(phases, their_files_hold_no_secret)
{
	write_file("c.fio", "[c]\nioengine=libfiotree-command.so\n"
			    "tree_command=echo \"a b\" password=hunter2 >&2\n");
	run_matrix(IN_FOLDER "phases = c.fio\n", "", 0);
	sh_ok("! grep -r hunter2 out && jq . " FIRST "*.json");
	assert_contains(sh_ok("cat " FIRST "1-c.output"), "password=***");
}

Test(phases, a_commands_background_processes_do_not_hold_the_mount)
{
	need_root();
	write_file("c.fio", "[c]\nioengine=libfiotree-command.so\n"
			    "tree_command=sleep 600 >a & setsid sleep 600 >b & sleep 0.05\n");
	run_matrix(SMALL "type = xfs\nimage = 320M\nphases = c.fio\n", "--repeats 3", 0);
	assert_nothing_left();
}

Test(phases, one_is_not_called_cold_when_another_mount_kept_the_cache)
{
	need_root();
	write_file("hold", "[ -e $RUN_MARK/held/fiotree ] && exec \"$@\"\n"
			   "mount --bind $FIOTREE_DIR $RUN_MARK/held; exec \"$@\"\n");
	sh_ok("chmod +x hold; mkdir held");
	run_matrix(ON_IMAGE
		   "phases = extract read\nverify = no\nwrap = ./hold\nteardown = umount held\n",
		   "", 0);
	assert_jq("[.phases[].cache, (.warnings | any(test(\"another mount\")))]",
		  FIRST "sample.json", "[\"cold\",\"warm\",true]");
}

Test(phases, fuse_on_an_image_is_settled_and_verified_for_what_it_keeps)
{
	need_root();
	run_alone();
	write_file("w.fio",
		   "[w]\ndirectory=${FIOTREE_DIR}\nrw=write\nsize=8m\nbs=1m\nfallocate=none\n");
	sh_ok("mkdir -p bin in/a && ln -s $(PATH=$PATH:/sbin command -v mkfs.exfat) bin/mkfs.exfat-fuse &&"
	      "seq 999999 >in/a/f && ln -s a/f in/l && ln in/a/f in/h && echo z >in/z && tar cf in.tar in/a in/l in/h in/z");
	write_file("m.ini",
		   "[matrix]\nrepeats = 1\ntype = exfat-fuse\nimage = 64M\nsource = in.tar\n"
		   "phases = extract copy w.fio read delete\n");
	sh_ok("PATH=$PWD/bin:$PATH " RUN " m.ini -o out");
	assert_jq("[.phases[] | select(.cache == \"cold\").verified]", FIRST "sample.json",
		  "[true,true,null,true,true]");
	assert_jq(".device.write_bytes > 6000000", FIRST "[123]-*.stats.json", "true true true");
	assert_jq(".device.read_bytes > 6000000", FIRST "4-read.stats.json", "true");
	assert_contains(sh_ok("jq .warnings " FIRST "sample.json"), "symlink, hardlink");
	assert_nothing_left();
}

Test(phases, a_changed_tree_is_verified_and_damage_to_it_is_found)
{
	write_file(
		"damage",
		"\"$@\" || exit\ncase \"$*\" in *-chmod.*) find $FIOTREE_DIR/fiotree -type f -size +1 |"
		" head -1 | xargs truncate -s 3; esac\n");
	sh_ok("chmod +x damage");
	assert_contains(
		run_matrix(
			IN_FOLDER
			"phases = rename copy chmod package delete\n[c whole]\n[c damaged]\nwrap = ./damage\n",
			"", 1),
		"has 3 bytes");
	assert_jq("[.phases[].verified]", "out/samples/*/sample.json",
		  "[true,true,true,true,true] [true,true,false]");
}

Test(phases, a_job_that_stopped_early_is_verified_as_far_as_it_came)
{
	run_matrix(IN_FOLDER
		   "phases = extract copy delete\n[phase extract]\nfio = runtime=1 rate_iops=40\n"
		   "[phase delete]\nfio = number_ios=5\n",
		   "", 0);
	assert_jq(".stopped_by", FIRST "*.stats.json", "runtime null number_ios");
	assert_jq("[.phases[].verified]", FIRST "sample.json", "[true,true,null]");
}

Test(phases, a_killed_run_leaves_no_fuse_daemon)
{
	need_root();
	run_alone();
	write_file("hang", "touch $RUN_MARK/started; exec sleep 600\n");
	write_file("m.ini", SMALL "type = fuse.bindfs\nphases = extract\nwrap = ./hang\n");
	sh_ok("chmod +x hang; mkdir below; " RUN
	      " m.ini -o out --set export=$PWD/below >log 2>&1 &" AWAIT(
		      "[ -e started ]") " && kill -9 $!");
	assert_nothing_left();
}

Test(phases, on_fuse_over_another_filesystem_none_is_called_cold)
{
	need_root();
	run_alone();
	sh_ok("mkdir below");
	run_matrix(SMALL "type = fuse.bindfs\nphases = extract read\n", "--set export=$PWD/below",
		   0);
	assert_jq("[.phases[].cache, (.warnings | any(test(\"start warm\")))]", FIRST "sample.json",
		  "[\"warm\",\"warm\",true]");
	assert_nothing_left();
}
