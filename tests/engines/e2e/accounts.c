/* fio's own numbers, and the side file's, are true. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(accounts);

#define SMALL "--tree_source=gen:source,entries=500 "

static void assert_consistent(struct json_object *job, int64_t entries, int64_t bytes)
{
	struct json_object *side = read_json("side.json");
	int64_t total_ns = json_int(side, "/work_ns") + json_int(side, "/settle_ns");
	int64_t runtime_ms = job_figure(job, "runtime");

	cr_assert_eq(job_figure(job, "total_ios"), entries);
	cr_assert_eq(job_figure(job, "clat_ns/N"), entries);
	cr_assert_eq(json_int(side, "/entries/total"), entries);
	cr_assert_eq(job_figure(job, "io_bytes"), bytes);
	cr_assert_eq(json_int(side, "/bytes"), bytes);
	cr_assert_eq(json_int(job, "/sync/total_ios"), 1);
	cr_assert_leq(llabs(job_figure(job, "iops") - entries * 1000 / runtime_ms), 1);
	/* fio's clock is calibrated against ours, to about a percent. */
	cr_assert_geq(runtime_ms * 1030000, total_ns);
	cr_assert_geq(json_int(job, "/sync/lat_ns/max") * 103, json_int(side, "/settle_ns") * 100);
}

Test(accounts, counts_match_find_in_every_phase)
{
	struct json_object *job = run_engine("extract", SMALL "--tree_stats=side.json");
	int64_t bytes = sh_number("find t/fiotree -type f -exec cat {} + | wc -c");

	cr_assert_eq(count_entries("t/fiotree"), 500);
	assert_consistent(job, 500, bytes);
	cr_assert_eq(json_int(read_json("side.json"), "/entries/folder"),
		     sh_number("find t/fiotree/* -type d | wc -l"));
	assert_consistent(
		run_engine("copy", "--tree_from=fiotree --tree_name=b --tree_stats=side.json"), 500,
		bytes);
	assert_consistent(run_engine("read", "--readonly --tree_stats=side.json"), 500, bytes);
	assert_consistent(run_engine("delete", "--tree_stats=side.json"), 500, 0);
}

Test(accounts, an_empty_tree_has_no_phantom_entry)
{
	sh_ok("mkdir empty");
	cr_assert_eq(job_figure(run_engine("copy", "--tree_source=empty"), "total_ios"), 0);
	cr_assert_eq(job_figure(run_engine("delete", ""), "total_ios"), 0);
	sh_ok("rmdir t");
}

Test(accounts, number_ios_ends_early_and_still_settles)
{
	struct json_object *job = run_engine("extract", SMALL "--number_ios=123");

	cr_assert_eq(job_figure(job, "total_ios"), 123);
	cr_assert_eq(count_entries("t/fiotree"), 123);
	cr_assert_eq(json_int(job, "/sync/total_ios"), 1);
}

Test(accounts, a_job_that_moves_no_bytes_has_its_rate_in_every_format)
{
	const char *job = "$FIO --name=x --directory=t --ioengine";

	sh_ok("mkdir t");
	for (const char *const *engine = (const char *[]){ "spool", "read", "delete", NULL };
	     *engine; engine++) {
		const char *text = sh_ok(
			"%s=libfiotree-%s.so --tree_files=9 --tree_data=none --numjobs=2 --group_reporting",
			job, *engine);
		const char *rate = strstr(text, "IOPS=");

		cr_assert_not_null(rate, "%s", text);
		cr_assert_eq(strtol(rate + strlen("IOPS="), NULL, 10),
			     2 * 10 * 1000 /
				     strtol(strstr(rate, "(0B/") + strlen("(0B/"), NULL, 10));
		assert_contains(text, "clat percentiles");
	}
	run_engine("spool", "--tree_files=9");
	/* Fields 47 and 49 are the KiB and the IOPS of writes. */
	cr_assert_str_eq(
		sh_ok("%s=libfiotree-delete.so --minimal | awk -F';' '{ print $47, ($49 > 0) }'",
		      job),
		"0 1");
}

Test(accounts, logs_and_rate_iops_count_entries)
{
	run_engine("extract", SMALL "--write_lat_log=x --tree_settle=none");
	cr_assert_eq(sh_number("wc -l <x_clat.1.log"), 500);
	cr_assert_geq(job_figure(run_engine("delete", "--rate_iops=1000"), "runtime"), 450);
}

static void assert_three_jobs(const char *how)
{
	char options[200];
	struct json_object *job;

	snprintf(options, sizeof(options),
		 SMALL "--numjobs=3 --group_reporting --tree_stats=side %s", how);
	job = run_engine("extract", options);
	cr_assert_eq(job_figure(job, "total_ios"), 1500);
	cr_assert_eq(json_int(job, "/sync/total_ios"), 1);
	cr_assert_eq(count_entries("t/fiotree.$(uname -n).{0,1,2}"), 1500);
	cr_assert_str_eq(sh_ok("jq -sc 'map(.settle_ns != null)' side.$(uname -n).?"),
			 "[true,false,false]");
	cr_assert_eq(job_figure(run_engine("delete", options), "total_ios"), 1500);
	sh_ok("rmdir t");
}

Test(accounts, numjobs_works_as_processes_and_threads)
{
	assert_three_jobs("");
	assert_three_jobs("--thread");
}

Test(accounts, umount_settles_once_and_a_later_job_fails)
{
	struct json_object *side;
	struct outcome later;

	mount_image("t", "mkfs.ext4 -q", "128M", "rw");
	later = sh(FIO_JOB " " SMALL "--numjobs=2 --tree_settle=umount --tree_stats=side "
			   "--tree_host=h --name=later --stonewall --directory=t "
			   "--ioengine=libfiotree-extract.so",
		   "extract");
	cr_assert_neq(later.status, 0);
	assert_contains(later.err, "later: the filesystem of t is no longer mounted");
	sh_ok("! mountpoint -q t && rmdir t && e2fsck -fn t.img");
	side = read_json("side.h.0");
	cr_assert_gt(json_int(side, "/settle_ns"), 0);
#ifdef TEST_OS_linux
	cr_assert_geq(json_int(side, "/device/write_bytes"), 2 * json_int(side, "/bytes"));
#endif
}

LinuxTest(accounts, umount_says_when_another_mount_keeps_the_filesystem_up)
{
	const char *options = "--tree_files=9 --tree_settle=umount --tree_stats=side.json";

	mount_image("t", "mkfs.ext4 -q", "128M", "rw");
	sh_ok("mkdir second; mount --bind t second");
	assert_contains(sh(FIO_JOB " %s", "spool", options).err, "another mount keeps");
	cr_assert_not_null(json_at(read_json("side.json"), "/settle_note"));
	sh_ok("mount --move second t");
	run_engine("spool", options);
	cr_assert_null(json_at(read_json("side.json"), "/settle_note"));
}

LinuxTest(accounts, what_a_command_leaves_running_is_gone_before_the_unmount)
{
	mount_image("t", "mkfs.xfs -q", "320M", "rw");
	run_engine("command",
		   "--tree_settle=umount --tree_command='for n in 1 2 3; do "
		   "sleep 300 >$n & done; setsid sh -c \"sleep 300 & touch ready; wait\" & "
		   "until test -e ready; do sleep 0.01; done'");
	sh_ok("! mountpoint -q t");
}

static int64_t used_by_df(void)
{
	return sh_number("sync -f t; df -B1 --output=used t | tail -1");
}

Test(accounts, space_agrees_with_df)
{
	int64_t before, full;
	struct json_object *side;

	mount_image("t", "mkfs.ext4 -q -b 4096", "128M", "rw");
	before = used_by_df();
	run_engine("extract", SMALL "--tree_stats=side.json");
	full = used_by_df();
	side = read_json("side.json");
	/* The root and the marker, a block each, are made before the clock. */
	cr_assert_eq(json_int(side, "/space/used_bytes"), full - before - 2 * 4096);
	cr_assert_null(json_at(side, "/space/reclaim_ns"));
	run_engine("delete", "--tree_stats=side.json --tree_reclaim=20");
	side = read_json("side.json");
	cr_assert_eq(json_int(side, "/space/used_bytes"), before - full);
	cr_assert_eq(json_int(side, "/space/reclaim_ns"), 0);
}

/* btrfs keeps tiny files in its metadata, and frees that at the time that `commit` sets. */
Test(accounts, reclaim_sees_space_that_comes_back_late)
{
	const char *tiny_files = "--tree_source=gen:flat,entries=1000,size=1500";

	/* In the POSIX build, any other test's settle step would make btrfs commit. */
	run_alone();
	mount_image("t", "mkfs.btrfs -q", "256M", "commit=300");
	run_engine("extract", tiny_files);
	run_engine("delete", "--tree_stats=side.json");
	cr_assert_null(json_at(read_json("side.json"), "/space/reclaim_ns"));
	sh_ok("umount t; mount -o loop,commit=2 t.img t");
	run_engine("extract", tiny_files);
	run_engine("delete", "--tree_stats=side.json --tree_reclaim=30");
	cr_assert_gt(json_int(read_json("side.json"), "/space/reclaim_ns"), 0);
}

Test(accounts, spool_overwrites_and_shares_folders)
{
	const char *shared = "--tree_name=s --tree_files=50 --tree_files_per_folder=7 --numjobs=3 "
			     "--tree_shared=1 --group_reporting --tree_file_size=1k";

	cr_assert_eq(job_figure(run_engine("spool", "--tree_data=none"), "total_ios"), 10100);
	cr_assert_eq(sh_number("find t/fiotree -type f -empty " NO_TOKEN " | wc -l"), 10000);
	run_engine("extract",
		   "--tree_name=e --tree_source=gen:spool,entries=150,per_folder=7,size=1024");
	for (int run = 0; run < 2; run++) {
		struct json_object *job = run_engine("spool", shared);

		cr_assert_eq(job_figure(job, "total_ios"), count_entries("t/s"));
		cr_assert_eq(job_figure(job, "io_bytes"), 150 * 1024);
		sh_ok("diff -r -x '.fiotree-*' t/e t/s && seq 9999 >t/s/group0/1");
	}
	sh_ok("echo mine >mine; ln -f mine t/s/group0/2");
	assert_engine_fails("spool", shared, "t/s/group0/2: File exists");
	cr_assert_str_eq(sh_ok("cat mine"), "mine");
}

Test(accounts, a_command_is_one_operation_with_its_childrens_cpu)
{
	struct json_object *job = run_engine(
		"command",
		"--tree_stats=side.json --tree_command='echo noise && bash -c \""
		"TIMEFORMAT=%U && time awk BEGIN\\{while\\(i++\\<9e6\\)j++\\}\" 2>user'");
	int64_t user_ms = sh_number("tr -d . <t/fiotree/user");
	struct json_object *side = read_json("side.json");

	cr_assert_eq(job_figure(job, "total_ios"), 1);
	cr_assert_null(json_at(side, "/entries"));
	cr_assert_gt(user_ms, 0);
	cr_assert_geq(json_int(side, "/cpu/user_ns"), (user_ms - 10) * 1000000);
	cr_assert_gt(json_object_get_double(json_at(job, "/usr_cpu")), 0);
}

Test(accounts, side_figures_reach_a_client)
{
	sh_ok("mkdir t; $FIO --server=sock:$PWD/s >server.log 2>&1 & server=$!;"
	      "trap 'kill $server' EXIT; sed 's/gen:source/&,entries=50/' $TOP/jobs/extract.fio >x.fio;"
	      "echo directory=$PWD/t >>x.fio; %s;"
	      "$FIO --output-format=json --client=sock:$PWD/s x.fio >client.log",
	      AWAIT("test -S s"));
	cr_assert_eq(sh_number("sed -n 's/.*fiotree-stats: //p' client.log | jq .entries.total"),
		     50);
	cr_assert_eq(count_entries("t/fiotree.$(uname -n).0"), 50);
}

Test(accounts, an_output_file_has_each_line_once)
{
	sh_ok("mkdir t; "
	      "$FIO --output=out --name=job --directory=t --numjobs=2 --ioengine=libfiotree-extract.so " SMALL);
	cr_assert_eq(sh_number("grep -c ^Starting out"), 1);
	cr_assert_eq(sh_number("grep -c '500 entries in' out"), 2);
}

LinuxTest(accounts, prerun_and_postrun_are_not_charged_to_the_job)
{
	struct json_object *side;

	mount_image("t", "mkfs.ext4 -q", "128M", "rw");
	run_engine("spool",
		   "--tree_files=5 --tree_stats=side.json "
		   "--exec_prerun='test ! -e t/fiotree && fallocate -l 9M t/a && echo one' "
		   "--exec_postrun='dd if=/dev/zero of=t/b bs=9M count=1 conv=fsync'");
	side = read_json("side.json");
	cr_assert_lt(json_int(side, "/space/used_bytes"), 1 << 20);
	cr_assert_lt(json_int(side, "/device/write_bytes"), 1 << 20);
	cr_assert_str_eq(sh_ok("test -s t/b && cat job.prerun.txt"), "one");
	assert_engine_fails("spool", "--numjobs=2 --exec_prerun=false", "exec_prerun failed");
}

Test(accounts, status_reports_go_on_while_a_command_runs)
{
	sh_ok("mkdir t; timeout 60 " FIO_JOB " --status-interval=1 --tree_command='until "
	      "test $(grep -c jobname ../../out) -ge 2; do sleep 0.1; done' >out",
	      "command");
	cr_assert_eq(sh_number("jq -s 'last.jobs[0].write.total_ios' out"), 1);
}
