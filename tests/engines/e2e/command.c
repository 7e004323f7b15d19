/* The command engine: its text, its output, and the lines of $FIOTREE_DONE. */
#include <stdio.h>

#include "tests/engines/e2e/engine.h"

#define SIDE " --tree_stats=side.json"
#define NO_LITTER "! test -e \"$(dirname \"$(cat path)\")\""

SCRATCH_SUITE(command);

/* Runs the script, which is written out so that it needs no quoting. */
static struct json_object *run_script(const char *script, const char *options)
{
	char all[512];

	write_file("script", script);
	snprintf(all, sizeof(all), "--tree_command='. ../../script' %s" SIDE, options);
	return run_engine("command", all);
}

static void assert_operations(struct json_object *job, int64_t count)
{
	cr_assert_eq(job_figure(job, "total_ios"), count);
	cr_assert_eq(job_figure(job, "clat_ns/N"), count);
	cr_assert_eq(json_int(read_json("side.json"), "/lines/count"), count);
	cr_assert_eq(sh_number("jq '.series.count | add' side.json"), count);
}

Test(command, escaped_text_passes_a_job_file_whole)
{
	sh_ok("mkdir t; cat >job.fio <<'END'\n[job]\ndirectory=t\nioengine=libfiotree-command.so\n"
	      "tree_env=A=1 B=x%%20%%3B%%24{HOME} A=2 HOME=/nowhere\n"
	      "tree_prepare_script=echo %%24A >ready%%3B echo no >>%%24FIOTREE_DONE\n"
	      "tree_script=cat ready%%3B echo %%22%%24B %%23 %%24{HOME}%%22%%0Aecho 5%%25 %%27%%24ncpus%%27 >&2\n"
	      "tree_output=out\ntree_stats=side.json\nEND\n$FIO job.fio");
	cr_assert_str_eq(sh_ok("cat out"), "2\nx ;${HOME} # /nowhere\n5% $ncpus");
	cr_assert_null(json_at(read_json("side.json"), "/lines"));
	assert_engine_fails("command", "--tree_script='echo 5%'", "two hex digits");
	assert_engine_fails("command", "--tree_script=true --tree_env=A", "not NAME=VALUE");
}

Test(command, a_failure_shows_its_last_lines_and_keeps_both_ends)
{
	assert_engine_fails("command",
			    "--tree_output=out --tree_command='seq 1000000 && ls missing'" SIDE,
			    "its last lines: 999997 | 999998 | 999999 | 1000000 | ls: ");
	cr_assert_str_eq(sh_ok("jq -r '.error_reason' side.json"), "command_failed");
	sh_ok("seq 1000000 >all; ls missing 2>>all; cmp -n 32768 all out && "
	      "tail -c 32768 all >end && tail -c 32768 out | cmp - end && "
	      "grep -qx \"\\[$(($(wc -c <all) - 65536)) bytes left out]\" out");
	assert_engine_fails("command", "--tree_prepare_script='exit 4' --tree_command=true" SIDE,
			    "the preparing command 'exit 4' failed with exit status 4");
	cr_assert_str_eq(sh_ok("jq -r '.error_reason' side.json"), "prepare_failed");
}

Test(command, every_line_is_an_operation)
{
	struct json_object *job = run_script(
		"long=$(head -c 100000 /dev/zero | tr '\\0' x)\n"
		"for n in 1 2 3 4; do (for i in $(seq 50); do echo $n >>$FIOTREE_DONE; done) & done\n"
		"wait; exec 7>>$FIOTREE_DONE; echo $long >&7; echo >&7; printf last >&7\n"
		"cp $FIOTREE_DONE ../../copy; echo $FIOTREE_DONE >../../path",
		"--tree_done=done --tree_times=times --write_lat_log=log");

	assert_operations(job, 203);
	cr_assert_eq(sh_number("wc -c <times"), 204 * 8);
	cr_assert_eq(sh_number("grep -c ', 1, ' log_clat.1.log"), 203);
	sh_ok("echo >>copy; cmp copy done && " NO_LITTER);
}

Test(command, lines_in_batches_have_a_count_and_a_mean_but_no_percentiles)
{
	struct json_object *job = run_script("seq 3000000 >>$FIOTREE_DONE", "");

	assert_operations(job, 3000000);
	cr_assert_null(json_object_object_get(json_at(job, "/write/clat_ns"), "percentile"));
	cr_assert_null(json_at(read_json("side.json"), "/lines/latency"));
	cr_assert_not_null(json_at(read_json("side.json"), "/lines/latency_reason"));
}

LinuxTest(command, a_line_has_the_time_since_the_one_before_and_is_never_early)
{
	struct json_object *job = run_script(
		"perl -MTime::HiRes=clock_gettime,CLOCK_MONOTONIC,sleep -e '$| = 1; for (1..3) "
		"{ sleep 0.3; printf \"%.0f\\n\", clock_gettime(CLOCK_MONOTONIC) * 1e9 }' >>$FIOTREE_DONE",
		"--tree_done=done --tree_times=times");

	assert_operations(job, 3);
	cr_assert_geq(job_figure(job, "clat_ns/mean"), 299000000);
	cr_assert_geq(json_int(read_json("side.json"), "/lines/latency/max_ns"), 300000000);
	sh_ok("od -An -v -w8 -j8 -tu8 times | paste - done | awk '$1 < $2 { exit 1 }'");
}

Test(command, runtime_keeps_the_whole_lines_and_each_job_has_its_own)
{
	sh_ok("mkdir t; " FIO_JOB " --runtime=1 --numjobs=2 --tree_done=done --tree_times=times "
	      "--tree_command='printf \"${PWD##*.}\\nhalf\" >>$FIOTREE_DONE && sleep 300' >out.json",
	      "command");
	cr_assert_str_eq(sh_ok("jq -r '.jobs[].write.total_ios' out.json"), "1\n1");
	cr_assert_str_eq(sh_ok("cat done done.1; wc -c <times.1"), "0\n1\n16");
}

Test(command, overwriting_the_lines_fails_the_job)
{
	assert_engine_fails(
		"command",
		"--tree_script='echo 1 >$FIOTREE_DONE%3B sleep 1%3B echo 2 >$FIOTREE_DONE'",
		"append to it");
	assert_engine_fails("command", "--tree_command='rm $FIOTREE_DONE && echo 1 >$FIOTREE_DONE'",
			    "append to it");
}

Test(command, a_program_that_drops_root_can_append)
{
	need_root();
	assert_operations(run_script("setpriv --reuid=65534 sh -c 'echo 1 >>$FIOTREE_DONE'", ""),
			  1);
}

Test(command, the_lines_of_a_killed_job_are_removed)
{
	assert_engine_fails("command", "--tree_command=false", "exit status 1");
	sh(FIO_JOB " --tree_command='echo $FIOTREE_DONE >../../path && kill -9 $PPID 0'",
	   "command");
	run_engine("command", "--tree_command=true");
	sh_ok("test -s path && " NO_LITTER);
}

LinuxTest(command, its_own_fsync_calls_are_timed_and_no_others)
{
	struct json_object *side;

	mount_image("t", "mkfs.ext4 -q", "64M", "");
	/* The two jobs make 3 and 6 calls at once, in children and in a PID namespace. */
	write_file("script",
		   "for i in 1 2 3; do dd if=/dev/zero of=$i count=9 conv=fsync & done; wait\n"
		   "case $PWD in *1) sync -d 1 2; unshare -pf sync -f .; esac");
	sh_ok("unshare -pf " FIO_JOB " --numjobs=2 --tree_host=h --tree_time_syncs=1 "
	      "--tree_command='. ../../script'" SIDE,
	      "command");
	cr_assert_eq(json_int(read_json("side.json.h.0"), "/fsync/count"), 3);
	side = read_json("side.json.h.1");
	cr_assert_eq(json_int(side, "/fsync/count"), 6);
	cr_assert_geq(json_int(side, "/fsync/busy_ns"), json_int(side, "/fsync/max_ns"));
	cr_assert_leq(json_int(side, "/fsync/busy_ns"), json_int(side, "/fsync/total_ns"));
	cr_assert_leq(json_int(side, "/fsync/busy_ns"), json_int(side, "/work_ns"));
}

LinuxTest(command, without_root_its_fsync_calls_are_null_with_the_reason)
{
	drop_root();
	run_engine("command", "--tree_time_syncs=1 --tree_command=true" SIDE);
	cr_assert_str_eq(sh_ok("jq -r '.fsync, .fsync_reason' side.json"), "null\nno_permission");
}

Test(command, it_cannot_write_into_the_output_of_fio)
{
	sh_ok("mkdir t; " FIO_JOB " --output=out.json --tree_command='! echo no >&3'", "command");
}

LinuxTest(command, processes_that_it_leaves_running_are_counted)
{
	run_script("sleep 300 & setsid sleep 300 & true | true", "");
	cr_assert_eq(json_int(read_json("side.json"), "/killed_processes"), 2);
	run_script("true & wait", "");
	cr_assert_eq(json_int(read_json("side.json"), "/killed_processes"), 0);
}
