/* Runs that are killed, resumed or started twice lose nothing. */
#include <sched.h>

#include "base/random.h"
#include "tests/plugins/matrix/e2e/running.h"

#define IN_FOLDER SMALL "directory = .\nphases = extract\n"
#define KILL_POINTS 30
#define TUNABLE "/proc/sys/kernel/msgmni"
#define CHECKSUMS "find out/samples -path '*/c*-r*' -type f -exec cksum {} + 2>/dev/null | sort"

SCRATCH_SUITE(long_runs);

/* With an IPC namespace and a journal of its own, a killed run leaves the machine as it was. */
static void make_tunable_private(void)
{
	need_root();
	cr_assert(!unshare(CLONE_NEWIPC));
	sh_ok("mount -t tmpfs state /run && echo 100 >" TUNABLE);
}

/* Signals a run whose fio is in the middle of a job; returns how the run ended. */
static int64_t signal_during_job(const char *signal, const char *as)
{
	return sh_number("rm -f started; set -m; %s " RUN " m.ini -o out --resume 2>said & " AWAIT(
				 "[ -e started ]") " && kill -%s -- -$!; wait $!; echo $?",
			 as, signal);
}

#define STALLING                                                                              \
	"phases = stall\n[phase stall]\njob = build\nfio = tree_prepare=gen:flat,entries=1\n" \
	"fio = tree_command=\"touch ${RUN_MARK}/started && setsid sleep 600\"\n"

Test(long_runs, ctrl_c_and_kill_leave_nothing)
{
	make_tunable_private();
	write_file("m.ini", SMALL "type = ext4\nsysctl = kernel.msgmni=200\n"
				  "teardown = touch torn-down\n" STALLING);
	cr_assert_eq(signal_during_job("INT", ""), 130);
	assert_contains(sh_ok("cat said"), "--resume");
	cr_assert_str_eq(sh_ok("cat " TUNABLE), "100");
	cr_assert_str_empty(sh_ok("test -e torn-down && ls -A out/samples"));
	assert_nothing_left();
	cr_assert_eq(signal_during_job("KILL", ""), 137);
	assert_nothing_left();
	cr_assert_str_eq(sh_ok("cat " TUNABLE), "200");
	sh_ok(RUN " m.ini --dry-run");
	cr_assert_str_eq(sh_ok("cat " TUNABLE), "100");
}

Test(long_runs, kill_leaves_no_process_without_a_namespace_either)
{
	write_file("m.ini", SMALL "directory = .\n" STALLING);
	cr_assert_eq(signal_during_job(
			     "KILL",
			     sh_ok("[ $(id -u) != 0 ] || echo setpriv --bounding-set=-sys_admin")),
		     137);
	assert_nothing_left();
}

Test(long_runs, thirty_kills_lose_no_sample)
{
	uint64_t state = 30;

	make_tunable_private();
	write_file("m.ini",
		   "[matrix]\nsource = gen:source,entries=60\nrepeats = 6\nphases = extract\n"
		   "image = 32M\nsysctl = kernel.msgmni=200\n[fs ext4]\ntype = ext4\n"
		   "[fs ext2]\ntype = ext2\n");
	for (int point = 0; point < KILL_POINTS; point++) {
		/* Most points count from the first sample's start, so a slow machine reaches them.
		 */
		const char *wait = point % 5 ? AWAIT("grep -q 'samples into' said") : "true";

		sh_ok(CHECKSUMS
		      " >kept; : >said; " RUN " m.ini -o out --resume 2>said & %s;"
		      "sleep 0.%03u; kill -9 $!; wait $!; s=$?; cat said; [ $s = 137 -o $s = 0 ]",
		      wait, (unsigned int)random_below(&state, 700));
		assert_nothing_left();
		cr_assert_str_empty(sh_ok("(" CHECKSUMS "; true) | comm -13 - kept"));
		sh_ok("shopt -s nullglob; for s in out/samples/*; do"
		      " jq -e '.status == \"ok\"' $s/sample.json && jq -e .jobs $s/1-extract.json &&"
		      " jq -e .work_ns $s/1-extract.stats.json || exit; done >/dev/null");
	}
	sh_ok(CHECKSUMS " >kept; " RUN " m.ini -o out --resume");
	cr_assert_str_empty(sh_ok(CHECKSUMS " | comm -13 - kept"));
	cr_assert_eq(sh_number("ls -A out/samples | wc -l"), 12);
	cr_assert_str_eq(sh_ok("cat " TUNABLE), "100");
}

Test(long_runs, resume_refuses_what_has_changed)
{
	run_matrix(IN_FOLDER, "", 0);
	assert_contains(run_matrix(IN_FOLDER, "", 2), "--resume");
	assert_contains(run_matrix(IN_FOLDER, "--dry-run", 2), "out is not empty");
	assert_contains(run_matrix(IN_FOLDER "fio = bs=4k\n", "--resume", 2), "the matrix changed");
	assert_contains(run_matrix(IN_FOLDER, "--resume --scale 2", 2),
			"scale changed from the matrix's own value to 2");
	run_matrix(IN_FOLDER, "--resume --repeats 2", 0);
	assert_contains(run_matrix(IN_FOLDER, "--resume", 2), "repeats changed from 2 to 1");
	sh_ok("cp out/manifest.json good && jq '.machine.kernel = \"2.6\"' good >out/manifest.json");
	assert_contains(run_matrix(IN_FOLDER, "--resume", 2), "the kernel changed from \"2.6\"");
	sh_ok("jq '.fio = \"fio-2.1\"' good >out/manifest.json");
	assert_contains(run_matrix(IN_FOLDER, "--resume", 2), "fio changed");
}

Test(long_runs, a_full_results_disk_stops_the_run_until_there_is_room)
{
	const char *message;
	int64_t done;

	need_root();
	sh_ok("mkdir out && mount -t tmpfs -o size=110k x out");
	message = run_matrix(IN_FOLDER, "--repeats 4", 2);
	assert_contains(message, "No space left");
	assert_contains(message, "--resume");
	done = sh_number("ls -A out/samples | wc -l");
	cr_assert(done > 0 && done < 4, "%ld", (long)done);
	sh_ok("mount -o remount,size=1m out");
	cr_assert_eq(sh_number(RUN " m.ini -o out --repeats 4 --resume 2>&1 | grep -c ': ok in'"),
		     4 - done);
	assert_jq(".status", "out/samples/*/sample.json", "ok ok ok ok");
}

Test(long_runs, two_runs_at_once_do_not_collide)
{
	write_file("m.ini", IN_FOLDER);
	sh_ok(RUN " m.ini & " RUN " m.ini && wait $!");
	assert_jq(".status", "fiotree-results/*/samples/*/sample.json", "ok ok");
	cr_assert_str_eq(sh_ok(RUN " m.ini -o out >/dev/null & " RUN
				   " m.ini -o out >/dev/null; a=$?; wait $!;"
				   "echo $(($? + a))"),
			 "2");
	assert_contains(sh(RUN " m.ini --resume").err, "resuming m");
}

Test(long_runs, two_runs_take_turns_at_a_tunable)
{
	make_tunable_private();
	write_file("look", "\"$@\" && cat " TUNABLE " >>$SEEN\n");
	write_file("m.ini", IN_FOLDER "wrap = ./look\n");
	sh_ok("chmod +x look; run() { SEEN=$PWD/seen$1 " RUN
	      " m.ini --repeats 2 -o out$1 --set sysctl=kernel.msgmni=$1; };"
	      "run 200 & run 300 && wait $!");
	cr_assert_str_eq(sh_ok("cat seen200 seen300 " TUNABLE " | xargs"), "200 200 300 300 100");
}
