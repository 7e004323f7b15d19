/* fio's time options give true numbers, and every job still settles. */
#include <stdlib.h>

#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(time);

#define SIDE " --tree_stats=side.json"
#define SECOND 1000000000L

static struct json_object *assert_stopped(struct json_object *job, const char *option)
{
	struct json_object *side = read_json("side.json");

	cr_assert_str_eq(json_object_get_string(json_at(side, "/stopped_by")), option);
	cr_assert_eq(job_figure(job, "total_ios"), json_int(side, "/entries/total"));
	cr_assert_eq(job_figure(job, "clat_ns/N"), json_int(side, "/entries/total"));
	cr_assert_eq(job_figure(job, "io_bytes"), json_int(side, "/bytes"));
	cr_assert_eq(sh_number("jq '.series.count | add' side.json"), job_figure(job, "total_ios"));
	cr_assert_eq(json_int(job, "/sync/total_ios"), 1);
	cr_assert_geq(job_figure(job, "runtime") * 1030000, json_int(side, "/total_ns"));
	return side;
}

Test(time, runtime_stops_each_engine_and_then_settles)
{
	static const char *const runs[][2] = {
		{ "copy", "--tree_from=fiotree --tree_name=b --rate_iops=50 --runtime=300ms" SIDE },
		{ "extract", "--tree_name=c --rate_iops=50 --runtime=300ms" SIDE },
		{ "spool", "--tree_name=d --rate_iops=50 --runtime=300ms" SIDE },
		{ "read", "--rate_iops=50 --runtime=300ms" SIDE },
		{ "delete", "--rate_iops=50 --runtime=300ms" SIDE },
	};
	int64_t deleted = 0;

	run_engine("extract", "--tree_source=gen:pkgsrc,entries=300 --runtime=600" SIDE);
	cr_assert_null(json_at(read_json("side.json"), "/stopped_by"));
	for (size_t i = 0; i < sizeof(runs) / sizeof(*runs); i++) {
		struct json_object *job = run_engine(runs[i][0], runs[i][1]);

		cr_assert_geq(json_int(assert_stopped(job, "runtime"), "/work_ns"),
			      SECOND * 3 / 10);
		deleted = job_figure(job, "total_ios");
	}
	cr_assert_eq(count_entries("t/fiotree"), 300 - deleted);
	cr_assert_eq(job_figure(run_engine("delete", ""), "total_ios"), 300 - deleted);
}

Test(time, a_command_that_runtime_ends_counts_as_no_operation)
{
	struct json_object *job =
		run_engine("command", "--runtime=200ms --tree_command='sleep 300'" SIDE);

	cr_assert_eq(job_figure(job, "total_ios"), 0);
	cr_assert_eq(json_int(job, "/sync/total_ios"), 1);
	cr_assert_str_eq(sh_ok("jq -r .stopped_by side.json"), "runtime");
}

Test(time, loops_and_time_based_repeat_and_a_ramp_is_not_counted)
{
	struct json_object *job, *side;

	run_engine("spool", "--tree_files=19 --tree_file_size=100");
	job = run_engine("read", "--loops=3 --ramp_time=100ms" SIDE);
	side = read_json("side.json");
	cr_assert_eq(job_figure(job, "total_ios"), 3 * 20);
	cr_assert_eq(job_figure(job, "io_bytes"), 3 * 1900);
	cr_assert_eq(json_int(side, "/bytes"), 3 * 1900);
	cr_assert_eq(json_int(side, "/calls/read/count"), 3 * 19);
	cr_assert_eq(json_int(side, "/passes"), 3);
	cr_assert_geq(json_int(side, "/ramp_ns"), SECOND / 10);
	job = run_engine("read", "--time_based --runtime=500ms --ramp_time=100ms" SIDE);
	cr_assert_geq(json_int(assert_stopped(job, "runtime"), "/work_ns"), SECOND / 2);
}

Test(time, time_based_ends_on_an_empty_tree)
{
	sh_ok("mkdir -p t/fiotree");
	cr_assert_eq(job_figure(run_engine("read", "--time_based --runtime=600"), "total_ios"), 0);
}

Test(time, a_steady_state_ends_the_job_and_it_still_settles)
{
	struct json_object *job;

	run_engine("spool", "--tree_files=19");
	job = run_engine("read", "--time_based --runtime=600 --rate_iops=100 "
				 "--steadystate=iops:100000 --steadystate_duration=2" SIDE);
	assert_stopped(job, "steadystate");
	cr_assert_eq(json_int(job, "/steadystate/attained"), 1);
}

Test(time, tree_times_has_the_start_and_each_entry)
{
	run_engine("spool", "--tree_files=19 --tree_times=times");
	cr_assert_eq(sh_number("od -An -v -w8 -tu8 times | sort -nuc && stat -c %%s times"),
		     21 * 8);
	assert_engine_fails("spool", "--tree_files=19 --tree_times=/dev/full", "No space left");
}

Test(time, every_fsync_is_in_the_histogram_and_cpu_time_is_split)
{
	run_engine("spool", "--tree_files=19 --tree_fsync=file" SIDE);
	cr_assert_str_eq(sh_ok("jq -c '[.fsync.count, ([.fsync.bins[][1]] | add), "
			       ".fsync.total_ns == .calls.fsync.total_ns, "
			       ".fsync.p50_ns <= .fsync.p99_ns, .fsync.p99_ns <= .fsync.max_ns, "
			       "(.cpu | .in_work_ns + .in_settle_ns == .user_ns + .system_ns), "
			       ".total_ns >= .work_ns + .settle_ns]' side.json"),
			 "[19,19,true,true,true,true,true]");
}
