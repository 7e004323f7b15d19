/* Plain fio output whose files differ in their options, job names or subfolders. */
#include "base/arena.h"
#include "tests/results/e2e/inputs.h"

SCRATCH_SUITE(sweeps);

#define ROWS "[.rows[].title] | join(\"; \")"

/* A run of the job "plain" that only reads. `options` is JSON, and `edit` a jq filter for the job.
 */
static void make_run(const char *path, int iops, const char *options, const char *edit)
{
	static int made;

	sh_ok("mkdir -p \"$(dirname %s)\" && jq '.timestamp_ms += %d | .jobs[] |= (.write = .trim"
	      " | .read.iops = %d | .\"job options\" = {rw: \"randread\"} + %s | %s)' " FIO_FILES
	      "/plain.json >%s",
	      path, ++made * 5000, iops, options, edit, path);
}

Test(sweeps, options_that_vary_become_axes_in_numeric_order)
{
	make_run("s/a.json", 10, "{bs: \"128k\", filename: \"a\", randseed: \"1\"}", ".");
	make_run("s/b.json", 20, "{blocksize: \"16K\", write_bw_log: \"b\"}", ".");
	make_run("s/c.json", 30, "{bs: 16384, iodepth: \"1\", directory: \"/c\"}", ".");
	make_run("s/d.json", 50, "{}", ".");
	make_run("s/e.json", 5, "{bs: \"1m\"}", ".");
	cr_expect_str_eq(query(0, "s", ROWS), "4k; 16K; 128k; 1m");
	cr_expect_str_eq(query(0, "s", "[.baseline, .warnings, (.cells[] | .n, .median)]"),
			 "[\"bs=4k\",[],1,50,2,25,1,10,1,5]");
	cr_expect_str_eq(query(0, "--columns bs --baseline bs=1m s", "[.cells[].ratio]"),
			 "[10,5,2,1]");
	cr_expect_str_eq(query(0, "s/[abde].json", "[.cells[].axes.bs]"),
			 "[\"4k\",\"16K\",\"128k\",\"1m\"]");
}

Test(sweeps, a_sweep_that_is_slower_at_each_point_never_passes)
{
	struct arena arena = { 0 };

	for (int depth = 1; depth <= 32; depth *= 2) {
		const char *options = arena_printf(&arena, "{iodepth: \"%d\"}", depth);

		make_run(arena_printf(&arena, "old/%d.json", depth), 1000 * depth, options, ".");
		make_run(arena_printf(&arena, "new/%d.json", depth), 500 * depth, options, ".");
	}
	cr_expect_str_eq(
		query(3, "--fail-slower 10 old new", "([.cells[].ratio] | unique), (" ROWS ")"),
		"[0.5,1]\n1; 2; 4; 8; 16; 32");
	sh_ok("rm old/{1,2,4}.json new/{8,16,32}.json");
	report(1, "--fail-slower 10 old new");
	arena_free(&arena);
}

Test(sweeps, jobs_named_after_their_point_make_a_sweep_and_unrelated_jobs_do_not)
{
	make_run("s/a.json", 10, "{iodepth: \"16\"}", ".jobname = \"qd16\"");
	make_run("s/b.json", 20, "{iodepth: \"2\"}", ".jobname = \"qd2\"");
	cr_expect_str_eq(query(0, "s", ".baseline, (" ROWS ")"), "iodepth=2\n2; 16");
	make_run("u/a.json", 10, "{bs: \"4k\"}", ".jobname = \"db\"");
	make_run("u/b.json", 20, "{bs: \"1m\", rw: \"read\"}", ".jobname = \"backup\"");
	cr_expect_str_eq(query(0, "u", ".baseline, (" ROWS ")"), "null\ndb; backup");
}

Test(sweeps, a_job_is_kept_apart_by_what_ran_beside_it)
{
	static const char two_jobs[] = ".jobs += [.jobs[0] | .jobname = \"victim\""
				       " | .\"job options\" = {rw: \"randread\"}]";

	make_run("s/a.json", 10, "{rate_iops: \"100\"}", ".");
	make_run("s/b.json", 20, "{rate_iops: \"20\"}", ".");
	edit_json("s/*.json", two_jobs);
	cr_expect_str_eq(query(0, "s", ".baseline, (" ROWS ")"),
			 "plain.rate_iops=20\n20 plain; 20 victim; 100 plain; 100 victim");
	make_run("t/alone.json", 10, "{}", ".");
	make_run("t/beside.json", 10, "{}", ".");
	edit_json("t/beside.json", two_jobs);
	cr_expect_str_eq(query(0, "t", "[.cells[].n] | max"), "1");
}

Test(sweeps, more_varying_options_than_axes_pool_nothing)
{
	struct arena arena = { 0 };

	for (int i = 0; i < 23; i++)
		make_run(arena_printf(&arena, "s/%02d.json", i), 10,
			 arena_printf(&arena, "{option%d: \"1\"}", i), ".");
	cr_expect_str_eq(query(0, "s", "[.cells[].n] | [add, max]"), "[23,1]");
	arena_free(&arena);
}

Test(sweeps, labels_whose_jobs_differ_only_in_name_are_compared)
{
	make_run("old/a.json", 100, "{filename: \"/dev/a\"}", ".jobname = \"ext4\"");
	make_run("new/a.json", 50, "{filename: \"/dev/b\"}", ".jobname = \"xfs\"");
	cr_expect_str_eq(query(0, "old new", "[.cells[].ratio]"), "[1,0.5]");
	assert_contains(query(0, "old new", ".warnings[]"), "ext4 stands for xfs in new");
	assert_contains(query(0, "old new", ".warnings[]"), "device: /dev/a in old, /dev/b in new");
	make_run("other/a.json", 50, "{bs: \"1m\"}", ".jobname = \"xfs\"");
	cr_expect_str_eq(query(0, "old other", ".comparisons"), "0");
}

Test(sweeps, subfolders_are_repeats_only_if_they_are_numbered)
{
	make_run("s/xfs/depth-8/run1/out", 80, "{iodepth: \"8\"}", ".");
	make_run("s/ext4/depth-8/run1/out", 8, "{iodepth: \"8\"}", ".");
	make_run("s/ext4/depth-1/run1/out", 1, "{iodepth: \"1\"}", ".");
	make_run("s/ext4/depth-1/run2/out", 3, "{iodepth: \"1\"}", ".");
	sh_ok("ln -s .. s/xfs/loop");
	cr_expect_str_eq(query(0, "s", "[.cells[] | .row, .median]"),
			 "[\"ext4 1\",2,\"ext4 8\",8,\"xfs 8\",80]");
	make_run("s/top.json", 5, "{}", ".");
	assert_contains(query(0, "s", ".warnings[]"), "s/ext4/, s/xfs/");
}

Test(sweeps, the_gate_does_not_pass_on_the_time_of_other_work)
{
	static const char *const edits[] = {
		".jobs[0].read |= (.io_bytes /= 50 | .total_ios = 2)",
		".jobs[0].\"job options\".fsync = \"1\"",
		".jobs[0].\"job options\".runtime = \"64ms\"",
	};

	make_runs("old", 6, 100);
	make_runs("same", 6, 100);
	edit_json("same/*", ".jobs[0].\"job options\" += {iodepth: \"8\", filename: \"x\"}");
	report(0, "--metric total --fail-slower 10 old same");
	for (size_t i = 0; i < COUNT_OF(edits); i++) {
		make_runs("new", 6, 100);
		edit_json("new/*", edits[i]);
		report(3, "--metric total --fail-slower 10 old new");
	}
}
