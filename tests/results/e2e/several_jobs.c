/* Job files with several jobs, run by real fio and held against two other witnesses. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/random.h"
#include "tests/results/e2e/inputs.h"

SCRATCH_SUITE(several_jobs);

static double number(const char *text)
{
	return strcmp(text, "null") != 0 ? strtod(text, NULL) : NAN;
}

/* "Run status group" is what group_reporting would have printed for the very same run. */
Test(several_jobs, their_rate_is_that_of_fios_own_group)
{
	uint64_t seed = 9;
	struct arena arena = { 0 };

	for (int round = 0; round < 5; round++) {
		const char *jobs = "";
		double ours, fios;

		for (uint64_t i = 1 + random_below(&seed, 3); i--;)
			jobs = arena_printf(&arena, "%s --name=a --startdelay=0", jobs);
		sh_ok("$FIO --output-format=normal,json --significant_figures=9 --ioengine=null"
		      " --size=%dk --numjobs=%d --rate_iops=1000 --rate_process=poisson"
		      " --randrepeat=0 %s | sed '/job_start/d' >out",
		      100 + 4 * (int)random_below(&seed, 50), 2 + (int)random_below(&seed, 2),
		      jobs);
		ours = number(query(0, "--metric MB/s out", ".cells[0].median"));
		fios = number(sh_ok("sed -n 's/^ *READ: bw=[^(]*(\\([0-9.]*\\)B.s.*/\\1/p' out"));
		cr_expect(fabs(ours / fios - 1) < 1e-4, "%g against fio's %g", ours, fios);
	}
	arena_free(&arena);
}

static void write_job_file(int file, uint64_t *seed)
{
	static const char *const starts[] = { "", "stonewall", "new_group", "wait_for=job0" };
	struct arena arena = { 0 };
	const char *text = arena_printf(
		&arena,
		"[global]\ndirectory=${FIOTREE_DIR}\nioengine=null\nrate_iops=200\nlog_unix_epoch=1\n%s\n",
		file >= 4 && file % 2 ? "group_reporting" : "");

	for (int job = 0; job < 2 + (file >= 4); job++)
		text = arena_printf(
			&arena, "%s[job%d]\nwrite_iops_log=clock\nsize=%dk\nnumjobs=%d\n%s\n", text,
			job, 4 * (60 + (int)random_below(seed, 40)), 1 + (int)random_below(seed, 2),
			job ? starts[file < 4 ? (uint64_t)file : random_below(seed, 4)] : "");
	write_file(arena_printf(&arena, "f%d.fio", file), text);
	arena_free(&arena);
}

/* The stopwatch is the wall-clock time of each I/O: how long was at least one job at work? */
static double stopwatch_ms(int file)
{
	return number(sh_ok(
		"for log in r/samples/*/*-f%d.clock_iops.*.log; do"
		" awk -F, 'NR == 1 { first = $1 } END { print first, $1 }' $log; done | sort -n |"
		" awk '{ if ($1 > end) end = $1; if ($2 > end) { sum += $2 - end; end = $2 } }"
		" END { print sum }'",
		file));
}

Test(several_jobs, the_time_of_a_phase_is_that_of_a_stopwatch_or_null)
{
	enum {
		FILES = 8
	};
	struct arena arena = { 0 };
	uint64_t seed = 3;

	for (int file = 0; file < FILES; file++)
		write_job_file(file, &seed);
	sh_ok("mkdir d && fiotree-run --directory d --repeats 1 -o r --set \"phases=$(echo f?.fio)\"");
	for (int file = 0; file < FILES; file++) {
		const char *filter = arena_printf(
			&arena, ".cells[] | select(.column == \"f%d\") | .median", file);
		double ours = number(query(0, "--metric work r", filter)) / 1e6;
		double ios = number(query(0, "--metric ios r", filter));
		double rate = number(query(0, "--metric iops r", filter));
		double watch = stopwatch_ms(file);

		cr_expect(file >= 4 || !isnan(ours), "f%d has no time", file);
		cr_expect(!(fabs(ours - watch) > 0.25 * watch), "f%d: %g ms against %g ms", file,
			  ours, watch);
		cr_expect(isnan(ours) ? isnan(rate) : fabs(rate * ours / 1000 - ios) < 1);
	}
	arena_free(&arena);
}

Test(several_jobs, unlike_jobs_of_a_phase_are_kept_apart)
{
	write_file("two.fio", "[global]\ndirectory=${FIOTREE_DIR}\nioengine=null\nrate_iops=500\n"
			      "[stream]\nbs=1m\nsize=10m\n[small]\nsize=200k\n");
	write_file("last.fio", "[a]\ndirectory=${FIOTREE_DIR}\nioengine=null\nsize=4k\n");
	sh_ok("mkdir d && fiotree-run --directory d --repeats 1 -o r --set 'phases=two.fio last.fio'");
	cr_expect_str_eq(query(0, "--metric ios r", "[.cells[] | .column, .median]"),
			 "[\"two\",null,\"two: stream\",10,\"two: small\",50,\"last\",1]");
	cr_expect_str_eq(query(0, "--metric iops r", "[.cells[0,1,2].median > 0]"),
			 "[false,true,true]");
}

Test(several_jobs, one_name_for_unlike_jobs_makes_two_rows)
{
	sh_ok("$FIO --output-format=json --ioengine=null --size=1m --name=a --name=a --bs=64k >out");
	cr_expect_str_eq(query(0, "--metric ios out", "[.cells[] | .row, .median]"),
			 "[\"a\",256,\"a (job 2)\",16]");
}

Test(several_jobs, no_appended_run_is_dropped)
{
	static const char *const jobs[] = {
		"--size=4k --name=a",
		"--size=100k --rate_iops=100 --name=a --name=b --new_group --name=c --new_group",
	};

	for (size_t i = 0; i < COUNT_OF(jobs); i++) {
		sh_ok("for i in 1 2 3; do $FIO --output-format=json --ioengine=null %s; done >log",
		      jobs[i]);
		cr_expect_str_eq(query(0, "--metric ios log", "[.cells[].n] | unique"), "[3]");
	}
}
