/* Whatever options of fio's own a job has, it gives true figures or is refused. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(stock_options);

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define QUICK_START "FIOTREE_QUICK_START"
#define OPERATIONS 20 /* in one pass of each of `jobs` */

static const char *const jobs[][2] = {
	{ "extract", "--tree_source=gen:pkgsrc,entries=20" },
	{ "spool", "--tree_files=19" },
	{ "copy", "--tree_source=origin/fiotree" },
	{ "read", "--tree_name=old --tree_shared=1" },
	{ "meta", "--tree_op=stat --tree_prepare=gen:pkgsrc,entries=20" },
	{ "delete", "--tree_name=old --tree_shared=1" },
	{ "command", "--tree_command='seq 20 >>$FIOTREE_DONE'" },
};

/* clang-format off */
static const char *const accepted[] = {
	"rate_iops=2000", "rate_iops=2000,0", "rate_iops=,3000,", "rate_iops=5000000",
	"rate_process=poisson", "rate_process=poisson --rate_iops=3000", "thinktime=100",
	"thinktime=200 --thinktime_spin=100 --thinktime_blocks=3", "number_ios=7", "runtime=5ms",
	"runtime=600", "loops=3", "time_based --runtime=20ms", "ramp_time=10ms", "numjobs=2", "thread",
	"group_reporting", "bs=512", "bs=1k,2k,4k", "max_latency=600s", "lat_percentiles=1",
	"clat_percentiles=0", "percentile_list=50:99.9", "write_lat_log=log", "write_iops_log=log",
	"write_bw_log=log --log_avg_msec=5", "write_hist_log=log --log_hist_msec=5", "disk_util=0",
	"disable_slat=1", "clocksource=gettimeofday", "clocksource=cpu", "startdelay=1ms", "nice=1",
	"kb_base=1000", "stonewall", "exitall", "invalidate=1", "direct=0", "norandommap",
	"exec_prerun=true", "log_unix_epoch=1",
};
static const char *const doubtful[] = {
	"rate=1m", "rate_min=1k", "rate_iops_min=1", "rate_cycle=10", "rate_ignore_thinktime=1",
	"thinktime_iotime=1ms", "thinktime_blocks_type=issue", "io_size=4k", "size=1m", "iodepth=4",
	"direct=1", "fsync=1", "end_fsync=1", "verify=crc32c", "gtod_reduce=1", "disable_lat=1",
	"disable_clat=1", "io_submit_mode=offload", "bssplit=4k/50:8k/50", "bsrange=1k-4k",
	"rw=randrw", "latency_target=1ms --latency_window=1s", "flow=1", "continue_on_error=all",
	"create_serialize=0", "nrfiles=3", "offset=4k",
};
/* clang-format on */

/* Compares fio's figures with the side files; prints the operations, or null if any were cut off.
 */
static const char check[] =
	"def sum(f): map(f) | add;"
	"def need(what; holds): if holds then . else error(what) end;"
	"[inputs] as $sides | .jobs as $jobs | [$jobs[] | .read, .write, .trim] as $io |"
	"($sides | sum(.entries.total // .lines.count // 0)) as $count |"
	"need(\"errors\"; ($jobs | sum(.error)) == 0) |"
	"need(\"count\"; ($io | sum(.total_ios)) == $count) |"
	"need(\"latencies\"; ($io | sum(.clat_ns.N)) == $count and ($io | sum(.lat_ns.N)) == $count) |"
	"need(\"bytes\"; ($io | sum(.io_bytes)) == ($sides | sum(.bytes // 0))) |"
	"need(\"settle\"; ($jobs | sum(.sync.total_ios)) == 1 and ($jobs | sum(.sync.lat_ns.N)) == 1) |"
	"need(\"runtime\"; ($io | map(.runtime) | max) + 1 >= ($sides | map(.total_ns) | min) / 1.01e6) |"
	"need(\"latency within runtime\"; all($io[]; .clat_ns.max / 1.01e6 <= .runtime + 1)) |"
	"need(\"due\"; all($sides[]; .target_iops == null or .entries.total == 0 or"
	"  .due_latency.count == .entries.total)) |"
	"if any($sides[]; .stopped_by) then null else $count end";

static bool has(const char *options, const char *option)
{
	return strstr(options, option);
}

static int expected_operations(const char *engine, const char *options)
{
	const bool has_two_trees = has(options, "numjobs") && strcmp(engine, "delete") != 0;

	return OPERATIONS * (has(options, "loops") ? 3 : 1) * (has_two_trees ? 2 : 1);
}

/* True if the job ran. */
static bool try_options(const char *const job[2], const char *options)
{
	struct outcome run =
		sh("rm -rf t side* log*; mkdir t; ! echo %s | grep -q 'read\\|delete' || " FIO_JOB
		   " --tree_name=old --tree_files=19 >/dev/null; timeout -k 1 120 " FIO_JOB
		   " %s --tree_stats=side --output=out.json %s",
		   job[0], "spool", job[0], job[1], options);
	const char *count;

	if (run.status) {
		cr_assert(run.status == 1 || run.status == 2, "status %d: %s %s", run.status,
			  job[0], options);
		cr_assert(has(run.err, "does not work with this engine") ||
				  has(run.err, "mutually exclusive"),
			  "%s %s: %s", job[0], options, run.err);
		sh_ok("! test -e t/fiotree");
		return false;
	}
	count = sh_ok(": %s %s; sed -i -n '/^{/,$p' out.json; jq -f check.jq out.json side*",
		      job[0], options);
	if (strcmp(count, "null") != 0)
		cr_assert_eq(strtol(count, NULL, 10), expected_operations(job[0], options),
			     "%s operations: %s %s", count, job[0], options);
	return true;
}

static void prepare(void)
{
	write_file("check.jq", check);
	sh_ok("mkdir t origin; " FIO_JOB " --directory=origin --tree_files=19 --tree_settle=none",
	      "spool");
}

/* FIOTREE_TEST_JOBS asks for a longer search. */
Test(stock_options, random_ones_give_true_figures_or_a_refusal)
{
	const char *asked = getenv("FIOTREE_TEST_JOBS");
	const long rounds = asked ? strtol(asked, NULL, 10) : 42;
	uint64_t seed = 1;
	int ran = 0;

	prepare();
	for (long round = 0; round < rounds; round++) {
		char options[512];
		int used = 0;

		cr_assert(!(round % 3 ? setenv(QUICK_START, "1", 1) : unsetenv(QUICK_START)));
		for (uint64_t left = 1 + random_below(&seed, 4); left; left--)
			used += snprintf(options + used, sizeof(options) - (size_t)used, " --%s",
					 random_below(&seed, 12)
						 ? accepted[random_below(&seed, COUNT(accepted))]
						 : doubtful[random_below(&seed, COUNT(doubtful))]);
		ran += try_options(jobs[(size_t)round % COUNT(jobs)], options);
	}
	cr_assert_gt(ran, rounds / 2);
}

Test(stock_options, a_poisson_rate_a_spin_and_a_ramp_work)
{
	prepare();
	cr_assert(try_options(jobs[1], "--rate_iops=1000 --rate_process=poisson"));
	/* A spin that ends late sent fio 3.33 to sleep for ever. */
	cr_assert(try_options(jobs[1], "--thinktime=2 --thinktime_spin=1"));
	cr_assert(try_options(jobs[3], "--ramp_time=10ms --write_lat_log=log"));
	cr_assert_eq(sh_number("grep -c '^[0-9]*, [0-9]*, 0, ' log_clat.1.log"), OPERATIONS);
}

/* thinktime stands in for a filesystem that stalls. */
Test(stock_options, a_stall_counts_against_every_entry_that_was_due_in_it)
{
	struct json_object *side;

	run_engine("spool",
		   "--tree_files=19 --rate_iops=1000 --thinktime=300ms --thinktime_blocks=5 "
		   "--number_ios=9 --tree_stats=side");
	side = read_json("side");
	cr_assert_eq(json_int(side, "/target_iops"), 1000);
	cr_assert_geq(sh_number("jq '[.due_latency.bins[] | select(.[0] > 280e6)[1]] | add' side"),
		      4);
	run_engine("spool", "--tree_files=19 --rate_iops=100 --tree_stats=side");
	cr_assert_geq(json_int(read_json("side"), "/work_ns"), 190000000);
}

LinuxTest(stock_options, stubs_that_fio_exports_are_not_called)
{
	write_file("stubs.c", "int statx(void) { return -1; }\nint syncfs(void) { return -1; }\n");
	sh_ok("cc -shared -fPIC -w -o stubs.so stubs.c");
	prefix_runs("LD_PRELOAD=./stubs.so");
	cr_assert_eq(job_figure(run_engine("spool", "--tree_files=19"), "total_ios"), OPERATIONS);
}

/* The averaged log also shows that fio's helper thread is still alive. */
Test(stock_options, every_clock_is_true_after_a_quick_start)
{
	static const char *const clocks[] = { "", "--clocksource=cpu",
					      "--clocksource=gettimeofday" };

	prefix_runs(QUICK_START "=1");
	for (size_t i = 0; i < COUNT(clocks); i++) {
		char options[256];
		int64_t runtime_ms, total_ms;

		snprintf(options, sizeof(options),
			 "--tree_name=%zu --tree_files=29 --rate_iops=100 --tree_stats=side "
			 "--write_iops_log=log --log_avg_msec=20 %s",
			 i, clocks[i]);
		runtime_ms = job_figure(run_engine("spool", options), "runtime");
		total_ms = json_int(read_json("side"), "/total_ns") / 1000000;
		cr_assert(total_ms >= 290 && runtime_ms >= total_ms * 99 / 100 &&
				  runtime_ms < total_ms * 2,
			  "%s: %ld ms for %ld", clocks[i], (long)runtime_ms, (long)total_ms);
		cr_assert_geq(sh_number("wc -l <log_iops.1.log"), 2);
	}
}
