/* Jobs that share a tree, or spread over several folders. */
#include <stdio.h>

#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(several_jobs);

Test(several_jobs, a_shared_delete_removes_each_entry_once)
{
	static const char *const trees[] = { "flat", "pkgsrc", "deep,depth=30", "source" };

	for (size_t i = 0; i < sizeof(trees) / sizeof(*trees); i++) {
		char options[200];

		snprintf(options, sizeof(options), "--tree_source=gen:%s,entries=900,size=1",
			 trees[i]);
		run_engine("extract", options);
		snprintf(options, sizeof(options),
			 "--numjobs=3 --tree_shared=1 --group_reporting --tree_stats=side %s",
			 i % 2 ? "--thread" : "--tree_reclaim=1");
		cr_assert_eq(job_figure(run_engine("delete", options), "total_ios"), 900);
		cr_assert_gt(sh_number("jq -s 'map(.entries.file) | min' side.*"), 100);
		cr_assert_eq(
			sh_number(
				"jq -s 'map(.calls | .unlink.count + .rmdir.count) | add' side.*"),
			900 + 1);
		sh_ok("rmdir t");
	}
}

Test(several_jobs, a_shared_delete_that_stops_early_can_be_finished)
{
	const char *options = "--numjobs=3 --tree_shared=1 --group_reporting --number_ios=50";

	run_engine("extract", "--tree_source=gen:pkgsrc,entries=400");
	cr_assert_eq(job_figure(run_engine("delete", options), "total_ios"), 150);
	cr_assert_eq(job_figure(run_engine("delete", ""), "total_ios"), 250);
}

Test(several_jobs, a_list_of_directories_spreads_the_jobs_and_each_filesystem_settles_once)
{
	const char *options = "--directory='a:b\\:c:a/d' --numjobs=4 --tree_host=h --tree_files=9 "
			      "--tree_stats=side --group_reporting";

	need_root();
	sh_ok("mkdir -p a/d b:c; mount -t tmpfs none b:c");
	cr_assert_eq(json_int(run_engine("spool", options), "/sync/total_ios"), 2);
	cr_assert_str_eq(sh_ok("echo {a,b:c,a/d}/fiotree*"),
			 "a/fiotree.h.0 a/fiotree.h.3 b:c/fiotree.h.1 a/d/fiotree.h.2");
	cr_assert_str_eq(sh_ok("jq -sc 'map(.settle_ns != null)' side.h.?"),
			 "[true,true,false,false]");
	cr_assert_eq(job_figure(run_engine("delete", options), "total_ios"), 4 * 10);
	assert_engine_fails("spool", "--directory=a:a/d --numjobs=2 --tree_shared=1", "one folder");
}

#define HOST_JOB(host)                   \
	"(" FIO_JOB " --tree_host=" host \
	" --tree_start_folder=start --tree_stats=side --tree_command=true "

/* Nothing here depends on speed: a host can be late, but never early. */
Test(several_jobs, a_host_waits_until_the_others_are_ready)
{
	sh_ok("mkdir t start; touch start/a start/b; " HOST_JOB("a") ") & " HOST_JOB(
		      "b") "--tree_prepare_script='sleep 1' ) && wait $!",
	      "command", "command");
	cr_assert_geq(json_int(read_json("side.a.0"), "/start_ns"),
		      sh_number("sed 's/^0*//' start/b") - 1000000);
}

Test(several_jobs, a_host_that_fails_ends_the_wait_of_the_others)
{
	struct outcome run = sh("mkdir t start; touch start/a start/b; " HOST_JOB(
					"b") "--tree_prepare_script=false ) & " HOST_JOB("a") ")",
				"command", "command");

	cr_assert_neq(run.status, 0);
	assert_contains(run.err, "the job of b failed");
}
