/* Whatever goes wrong gives one message and a non-zero exit, never a plausible number. */
#include <stdio.h>
#include <string.h>

#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(failures);

Test(failures, stock_options_that_would_mislead_are_refused_by_name)
{
	static const char *const options[] = {
		"filename=x",
		"size=1m",
		"rw=randwrite",
		"bsrange=4k-8k",
		"loops=2",
		"rate=1m",
		"io_size=1m",
		"ramp_time=1",
		"verify=md5",
		"fsync=1",
		"gtod_reduce=1",
		"direct=1",
		"iodepth=4",
		"nrfiles=3",
		"unlink=1",
		"io_submit_mode=offload",
		"create_serialize=0",
		"continue_on_error=all",
		"sync=1",
		"buffered=0",
		"fallocate=posix",
		"refill_buffers",
	};

	for (size_t i = 0; i < sizeof(options) / sizeof(*options); i++) {
		char option[64], name[64];

		snprintf(option, sizeof(option), "--%s", options[i]);
		snprintf(name, sizeof(name), "'%.*s'", (int)strcspn(options[i], "="), options[i]);
		assert_engine_fails("extract", option, name);
	}
	assert_engine_fails("extract", "--readonly", "--readonly");
	assert_engine_fails("delete", "--readonly --numjobs=2", "--readonly");
	sh_ok("rmdir t");
}

Test(failures, all_that_is_wrong_is_said_at_once_and_the_advice_works)
{
	struct outcome run;

	write_file("x.fio", "[global]\ndirectory=t\nioengine=libaio\nrw=randrw\nsize=1g\ndirect=1\n"
			    "iodepth=32\nruntime=60\ntime_based\nramp_time=5\nloops=2\nrate=1m\n"
			    "end_fsync=1\ngroup_reporting\nbs=4k\n"
			    "[x]\nioengine=libfiotree-spool.so\ntree_files=0\n");
	run = sh("mkdir t; $FIO x.fio 2>err");
	cr_assert_neq(run.status, 0);
	cr_assert_str_eq(sh_ok("grep -oP \"option '\\K\\w+\" err | LC_ALL=C sort | xargs"),
			 "direct end_fsync iodepth loops ramp_time rate rw size time_based");
	assert_contains(sh_ok("cat err"), "tree_files=0");
	sh_ok("grep -oP '\\w+=\\w+(?= undoes it)' err >>x.fio; echo tree_files=9 >>x.fio; $FIO x.fio");
	cr_assert_eq(count_entries("t/fiotree"), 10);
}

Test(failures, a_job_without_a_directory_says_where_it_works)
{
	const char *job = "$FIO --output-format=json --output=out --name=x "
			  "--ioengine=libfiotree-spool.so --tree_files=1";

	assert_contains(sh("%s", job).err, "works in the current folder");
	sh_ok("jq . out");
	cr_assert_str_empty(sh("FIOTREE_DIR=. %s 2>&1 | grep folder", job).out);
}

Test(failures, harmless_stock_options_are_accepted)
{
	struct json_object *job = run_engine(
		"extract",
		"--tree_source=gen:flat,entries=9 --rw=write --direct=0 --buffered=1 --iodepth=1 "
		"--randrepeat=0 --randseed=3 --norandommap --random_generator=lfsr --invalidate=0 "
		"--fadvise_hint=0 --fallocate=none --sync=0 --verify=0 --runtime=0 --ramp_time=0 "
		"--continue_on_error=none --io_submit_mode=inline");

	cr_assert_eq(job_figure(job, "total_ios"), 9);
}

Test(failures, bad_tree_options_leave_nothing_behind)
{
	assert_engine_fails("extract", "--tree_source=none.tar", "none.tar: No such file");
	assert_engine_fails("extract", "--tree_source=none.tar --numjobs=3", "none.tar");
	assert_engine_fails("extract", "--tree_name=../x --numjobs=2", "one path component");
	assert_engine_fails("extract", "--tree_host=../x", "one path component");
	assert_engine_fails("extract", "--tree_preserve=mode,acl", "'acl'");
	assert_engine_fails("extract", "--tree_settle=umount", "needs a mount point");
	assert_engine_fails("extract", "--tree_stats=no/side", "tree_stats=no/side");
	assert_engine_fails("extract", "--tree_shared=1 --numjobs=2", "cannot share");
	assert_engine_fails("copy", "", "needs tree_from or tree_source");
	assert_engine_fails("copy", "--tree_source=.", "into itself");
	assert_engine_fails("copy", "--tree_from=none", "t/none: No such file");
	assert_engine_fails("read", "", "t/fiotree: No such file");
	assert_engine_fails("command", "", "needs tree_command");
	assert_engine_fails("command", "--tree_command='echo $FIOTREE_FROM'", "needs tree_from");
	sh_ok("rmdir t");
}

Test(failures, no_engine_changes_a_folder_it_did_not_make)
{
	sh_ok("mkdir -p t/fiotree; touch t/fiotree/mine");
	assert_engine_fails("spool", "", "no matching marker");
	assert_engine_fails("delete", "", "no matching marker");
	assert_engine_fails("command", "--tree_command='rm mine'", "no matching marker");
	cr_assert_str_eq(sh_ok("find t | xargs"), "t t/fiotree t/fiotree/mine");
}

Test(failures, a_full_or_read_only_target_is_named)
{
	mount_image("t", "mkfs.ext4 -q", "16M", "rw");
	assert_engine_fails("extract", "--tree_stats=side.json", "No space left on device");
	cr_assert_null(json_at(read_json("side.json"), "/work_ns"));
	cr_assert_not_null(json_at(read_json("side.json"), "/error"));
	sh_ok("mount -o remount,ro t");
	assert_engine_fails("extract", "--tree_name=b", "t/b: Read-only file system");
}

Test(failures, a_failed_command_fails_the_job)
{
	assert_engine_fails("command", "--tree_command='exit 3'", "exit status 3");
	assert_engine_fails("command", "--tree_command='kill -9 $$'", "killed by signal 9");
}

Test(failures, a_failed_job_stops_the_rest_of_a_job_file)
{
	sh_ok("mkdir t; sed 's/gen:source/none.tar/' $TOP/jobs/cycle.fio >x.fio");
	cr_assert_eq(sh_number("$FIO --directory=t x.fio 2>&1 | grep -c ^fiotree-; true"), 1);
}

Test(failures, an_interrupted_job_is_an_error)
{
	const char *begun = AWAIT("compgen -G 't/fiotree/*' >/dev/null");
	struct outcome run = sh("mkdir t; " FIO_JOB " --rate_iops=50 --tree_stats=side.json & "
				"%s; kill -TERM $!; wait $!",
				"extract", begun);

	cr_assert_neq(run.status, 0);
	assert_contains(run.err, "stopped early");
	cr_assert_neq(json_int(parse_json(run.out), "/jobs/0/error"), 0);
	cr_assert_null(json_at(read_json("side.json"), "/work_ns"));
}

Test(failures, nothing_outlives_a_killed_fio)
{
	sh_ok("mkdir t; " FIO_JOB " --tree_command='sleep 300 & echo $! $PPID >../../p && wait' & "
	      "%s || exit; kill -9 $!;"
	      "for try in {1..200}; do ps -o stat= -p \"$(<p)\" | grep -qv Z || exit 0; sleep 0.05;"
	      "done; kill $(<p); exit 1",
	      "command", AWAIT("test -s p"));
}

Test(failures, a_killed_job_does_not_leave_the_others_waiting)
{
	struct outcome run = sh("mkdir t; timeout 60 " FIO_JOB " --numjobs=2 "
				"--tree_command='case $PWD in *1) kill -9 $PPID; esac'",
				"command");

	cr_assert(run.status && run.status != 124, "status %d", run.status);
}

Test(failures, an_engine_built_for_another_fio_says_how_to_rebuild)
{
	struct outcome run = sh("v=$($FIO --version); sed \"s/$v/${v/fio-?/fio-0}/g\" "
				"$BUILD/lib/libfiotree-read.so >old.so;"
				"$FIO --name=x --ioengine=./old.so");

	cr_assert(run.status > 0 && run.status < 128);
	assert_contains(run.err, "built for fio-0");
	assert_contains(run.err, "FIO_SRC=");
}

Test(failures, jobs_that_never_began_leave_no_tree)
{
	sh_ok("mkdir -p t/fiotree.h.1");
	assert_engine_fails("extract", "--numjobs=3 --tree_host=h", "already exists");
	cr_assert_str_eq(sh_ok("ls -A t"), "fiotree.h.1");
}

Test(failures, the_side_file_never_replaces_the_source)
{
	sh_ok("touch f; tar cf a.tar f");
	assert_engine_fails("extract", "--tree_source=a.tar --tree_stats=./a.tar",
			    "would overwrite");
	cr_assert_str_eq(sh_ok("tar tf a.tar"), "f");
}

Test(failures, a_side_file_is_utf8_whatever_the_names)
{
	assert_engine_fails("extract",
			    "--tree_source=$'\\xc3\\xbc-\\xe9.tar' --tree_stats=side.json",
			    "\xc3\xbc-?.tar: No such file");
	sh_ok("iconv -f UTF-8 -t UTF-8 side.json");
}
