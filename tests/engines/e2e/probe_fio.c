/* The probe inside real fio jobs. */
#include "tests/support/loop.h"
#include "tests/support/support.h"

SCRATCH_SUITE(probe_fio);

#define JOB "$FIO --name=x --ioengine=libfiotree-extract.so --directory=m --tree_trace=seeks "
#define WRITES "awk '{ print $5 }' /sys/block/${A#/dev/}/stat"
/*
 * Before the clock, a job makes its root and marker and tries what the target can keep. That is
 * 12 changes to a folder. Each is a commit of about two requests, so this leaves room for five.
 */
#define SETUP_WRITES 60

static void mount_dirsync(void)
{
	attach_loop("A", "128M");
	sh_ok("mkfs.ext4 -q -E lazy_itable_init=0 $A && mkdir m && mount -o dirsync $A m && sync -f m");
}

static void assert_two_jobs_are_traced(const char *options)
{
	struct json_object *side;
	int64_t writes, traced;

	mount_dirsync();
	writes = sh_number(WRITES);
	sh_ok(JOB "--tree_source=gen:source,entries=300 --numjobs=2 --tree_host=h "
		  "--tree_settle=umount --tree_stats=side %s",
	      options);
	writes = sh_number(WRITES) - writes;
	side = read_json("side.h.0");
	traced = json_int(side, "/requests/sync_writes") + json_int(side, "/requests/async_writes");
	cr_assert_leq(json_int(side, "/device/writes"), writes);
	cr_assert_geq(json_int(side, "/device/writes"), writes - 2 * SETUP_WRITES);
	cr_assert_leq(traced, json_int(side, "/device/writes"));
	cr_assert_geq(json_int(side, "/requests/sync_writes"), 600);
	cr_assert_geq(json_int(side, "/seeks/requests") + json_int(side, "/seeks/lost"), traced);
	cr_assert_gt(json_int(side, "/seeks/backward"), 0);
}

Test(probe_fio, jobs_as_processes)
{
	assert_two_jobs_are_traced("");
}

Test(probe_fio, jobs_as_threads)
{
	assert_two_jobs_are_traced("--thread");
}

/* Every change to ftrace's switches or to the mounts would outlive a kill -9. */
Test(probe_fio, a_running_job_has_changed_no_global_state)
{
	const char *state = "cat t/{set_event,tracing_on,events/block/block_rq_issue/filter}; "
			    "ls t/instances; grep -c tracefs /proc/self/mountinfo";
	const char *before;

	mount_dirsync();
	before = sh_ok("mkdir t && mount -t tracefs none t; %s", state);
	cr_assert_str_eq(
		sh_ok(JOB
		      "--thread --rate_iops=20 --number_ios=600 --tree_stats=side >out & trap \"kill -9 $!\" EXIT;"
		      "until ls -l /proc/$!/fd | grep perf_event >/dev/null; do "
		      "kill -0 $! || exit; sleep 0.05; done; %s",
		      state),
		before);
}
