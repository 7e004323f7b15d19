/* fio's logs, alone and beside its JSON, in the cases that random jobs do not reach. */
#include "tests/results/e2e/inputs.h"

SCRATCH_SUITE(logs);

#define NULL_JOB "$FIO --output-format=json --ioengine=null --output=run.json "
#define RATES \
	"[.[] | \"\\(.job) \\(.direction) \\(.iops | if . then round else . end)\"] | join(\", \")"

/* Each word of `lines` is a line, with commas between its fields. */
static void write_log(const char *path, const char *lines)
{
	sh_ok("mkdir -p $(dirname %s) && printf '%%s\\n' %s | sed 's/,/, /g' >%s", path, lines,
	      path);
}

static void expect_rates(const char *lines, const char *expected)
{
	write_log("x_iops.1.log", lines);
	cr_expect_str_eq(query(0, "--samples x_iops.1.log", RATES), expected, "%s", lines);
}

static void expect_warning(const char *path, const char *part)
{
	assert_contains(query(0, path, ".warnings[]"), part);
}

Test(logs, every_layout_of_columns_gives_the_same_rate)
{
	expect_rates("{1,2,3}000,70,1,0", "x write 70");
	expect_rates("{1,2,3}000,70,1,0,0x4004", "x write 70");
	expect_rates("{1,2,3}000,70,1,0,0,0,0", "x write 70");
	expect_rates("{1,2,3}000,70,70,1,0,0", "x write 70");
	expect_rates("{1,2,3}000,70,70,0,0,0,0x0000,0", "x read 70");
	expect_rates("{0..999},1,0,2,4096,0", "x trim 1001");
	expect_rates("{0..999},1,0,4096,8192,0", "x read 1001");
}

Test(logs, the_origin_of_the_clock_does_not_matter)
{
	expect_rates("179852015{1,2,3}755,70,0,0,0", "x read 70");
	expect_rates("8640{1,2,3}000,70,0,0,0", "x read 70");
	expect_rates("6{1,2,3}000,70,0,0", "x read 70");
	expect_warning("x_iops.1.log", "not as a stall");
}

Test(logs, a_line_counts_for_as_long_as_its_window_lasted)
{
	expect_rates("{1,2,3}000,70,0,0,0 3000,9000,0,0,0", "x read 70");
	expect_rates("{1,2,3,7,11,15,19,20}00,100,0,0,0", "x read 40");
	expect_rates("{1,2,3}000,70,1,0,0 {4,5}000,300,0,0,0", "x read 300, x write 70");
	/* Before 2.10, fio took a rate after half a second or more, and named the block size. */
	expect_rates("600,100,0,4096 1200,100,0,4096 3000,50,0,4096", "x read 70");
}

Test(logs, a_rate_that_the_lines_cannot_tell_is_null_with_the_reason)
{
	expect_rates("137,7,0,0,0 {4,8,12,16,20}45,10,0,0,0", "x read null");
	expect_warning("x_iops.1.log", "do not show how long a window is");
	expect_rates("{1,2,3}000,1,0,0,0", "x read null");
	expect_warning("x_iops.1.log", "compressed");
	expect_rates("{1,2,3}001,2,0,0,0", "x read null");
	/* I/Os that finish in bursts, with a window of one second. */
	expect_rates("{1,6,10,14,18,22}000,30,0,0", "x read null");
	expect_rates("17985201{10,15,19,23,28,32,36}000,30,0,0,0", "x read null");
	write_log("y_iops.log", "17985{2,3}015{1,2,3,4}755,70,0,0,0");
	expect_warning("y_iops.log", "between two runs");
}

Test(logs, any_log_of_single_ios_gives_both_rates)
{
	write_log("x_clat.1.log", "1798520151{00..99}0,5000,0,4096,0");
	cr_expect_str_eq(query(0, "--samples x_clat.1.log",
			       "[.[0] | .iops, .bytes_per_second / 4096 | round]"),
			 "[100,100]");
	expect_warning("x_clat.1.log", "from its first I/O to its last");
	expect_rates("1798520151{0,3,6,9}0{0..9},1,0,4096,0", "x read null");
	expect_rates("17985201{10,14,18,22,26}000,30,0,0,0", "x read null");
	write_log("y_bw.1.log", "{1,2,3}000,40000000,0,0,0");
	expect_warning("y_bw.1.log", "compressed");
	write_log("z_clat.1.log", "{0..49},{1..8}000,1,0,0");
	cr_expect_str_eq(query(0, "--metric p50 z_clat.1.log", ".cells[0].median"), "4000");
}

Test(logs, latencies_of_appended_runs_are_not_pooled)
{
	write_log("x_clat.log", "179852015{1,3}{000..999},5000,0,4096,0");
	assert_refused("--metric p99 x_clat.log", "between two runs");
	sh_ok("sed -i '1001s/ 5000/ 1000000000/' x_clat.log");
	cr_expect_str_eq(query(0, "--metric p99 x_clat.log", ".cells[0].median"), "5000");
}

Test(logs, folders_are_an_axis_unless_they_number_repeats)
{
	write_log("d/fast/run1/x_iops.1.log", "{1,2,3}000,900,0,0,0");
	write_log("d/fast/run2/x_iops.1.log", "{1,2,3}000,1100,0,0,0");
	write_log("d/slow/run1/x_iops.1.log", "{1,2,3}000,100,0,0,0");
	cr_expect_str_eq(query(0, "d", "[.cells[] | .n, .median]"), "[2,1000,1,100]");
	cr_expect_str_eq(query(0, "d/*/*/*.log", "[.cells[] | .n, .median]"), "[2,1000,1,100]");
}

Test(logs, only_logs_that_may_have_run_together_are_added_up)
{
	write_log("a/x_iops.1.log.host1", "{1,2,3}000,500,0,0,0");
	write_log("a/x_iops.1.log.10.0.0.2", "{1,2,3,4}000,500,0,0,0");
	sh_ok("cp a/x_iops.1.log.host1 a/x_iops.1.log.host1.bak");
	cr_expect_str_eq(query(0, "--samples a", RATES), "x read 1000");
	expect_warning("a", "sum of 2 logs, taken as simultaneous");
	write_log("b/x_iops.1.log", "{1,2,3}000,500,0,0,0");
	write_log("b/x_iops.2.log", "{1,2,3}000,9000,0,0,0");
	cr_expect_str_eq(query(0, "--samples b", RATES), "x (1) read 500, x (2) read 9000");
	write_log("c/x_iops.log", "{1,2,3}000,500,0,0,0 {1,2,3}000,510,0,0,0");
	cr_expect_str_eq(query(0, "--samples c", RATES),
			 "x (part 1) read 500, x (part 2) read 510");
	write_log("e/x_iops.1.log", "179852015{1,2,3}000,500,0,0,0");
	write_log("e/x_iops.2.log", "179852015{4,5,6}200,500,0,0,0");
	cr_expect_str_eq(query(0, "--samples e", RATES), "x (1) read 500, x (2) read 500");
}

Test(logs, percentiles_come_from_single_ios_and_from_bins)
{
	sh_ok("seq 1200000 | awk '{ print int($1 / 1000) \", \" $1 \", 0, 4096, 0\" }' >b_clat.1.log"
	      " && head -n 200 b_clat.1.log >a_clat.1.log");
	cr_expect_str_eq(query(0, "--metric p99 a_clat.1.log", ".cells[0].median"), "198");
	cr_expect_str_eq(query(0, "--metric p99 b_clat.1.log", ".cells[0].median / 1000 | round"),
			 "1188");
	/* The bin with the number 640 starts at 2^15. Old releases have 1216, of microseconds. */
	for (int i = 0; i < 3; i++) {
		sh_ok("awk 'BEGIN { printf \"500, 0, 4096\"; for (i = 0; i < %d; i++)"
		      " printf \", %%d\", i == %d; print \"\" }' >h_clat_hist.1.log",
		      (int[]){ 1856, 1216, 232 }[i], (int[]){ 640, 640, 80 }[i]);
		cr_expect_str_eq(query(0, "--metric p99 h_clat_hist.1.log", ".cells[0].median"),
				 ((const char *[]){ "33024", "33024000", "34816" })[i]);
	}
	expect_warning("h_clat_hist.1.log", "off by 6%");
}

Test(logs, a_histogram_from_a_server_counts_each_io_once)
{
	/* Windows of 9, 9, 9 and 9 fast I/Os, then 20 slow ones, as fio's client writes them. */
	sh_ok("for line in '1 9 0' '2 9 0' '3 18 0' '4 18 0' '5 18 20'; do set -- $line;"
	      " echo \"${1}00, 0, 4096, $2, $3$(printf ', 0%%.0s' {1..27})\"; done >x_clat_hist.1.log.a");
	cr_expect_str_eq(query(0, "--metric p64 x_clat_hist.1.log.a", ".cells[0].median"), "32");
	cr_expect_str_eq(query(0, "--metric p65 x_clat_hist.1.log.a", ".cells[0].median"), "96");
}

Test(logs, latency_needs_single_ios_in_a_known_unit)
{
	write_log("w_clat.1.log", "{1,1,1,1,3,3,3,3}000,5000,0,0,0");
	expect_warning("w_clat.1.log", "a mean or a maximum for each window");
	write_log("us_clat.1.log", "{1..99},950,0,4096");
	assert_refused("--metric p50 us_clat.1.log", "microseconds");
	write_log("ns_clat.1.log", "{1..99},950000,0,4096");
	cr_expect_str_eq(query(0, "--metric p50 ns_clat.1.log", ".cells[0].median"), "950000");
}

Test(logs, they_give_the_percentiles_that_the_json_lacks)
{
	const char *p99;

	sh_ok(NULL_JOB
	      "--name=x --size=400k --rate_iops=2000 --write_lat_log=x --percentile_list=50");
	p99 = sh_ok("cut -d, -f2 x_clat.1.log | sort -n | sed -n '99s/ //p'");
	cr_expect_str_eq(query(0, "--metric p99 run.json", ".cells[0].median"), p99);
	cr_expect_str_eq(query(0, "--samples run.json", ".[0].clat_p99_ns"), p99);
	sh_ok("sed -i '1s/, /, 9/' x_clat.1.log");
	assert_refused("--metric p99 run.json", "percentile_list");
}

Test(logs, a_log_that_fio_stored_compressed_has_every_io)
{
	sh_ok(NULL_JOB "--size=400k --log_store_compressed=1 --write_lat_log=x --name=a --rw=write"
		       " --name=b --size=4m --log_offset=1 --log_compression=4k && rm run.json");
	cr_expect_str_eq(query(0, "--samples *.fz", "[.[] | .direction, .total_ios]"),
			 "[\"write\",100,\"read\",1024]");
	sh_ok("truncate -s -9 x_clat.2.log.fz");
	assert_refused("*.fz", "x_clat.2.log.fz: this compressed log is damaged");
}

Test(logs, a_shared_log_is_divided_among_runs_and_groups)
{
	sh_ok("for run in 1 2; do " NULL_JOB "--per_job_logs=0 --write_lat_log=x --rate_iops=1000"
	      " --name=a --size=200k --numjobs=2 --name=b --stonewall --size=400k; done");
	cr_expect_str_eq(query(0, "--metric p42 run.json",
			       "[(.warnings | map(select(test(\"rate_iops target\") | not))),"
			       " (.cells[] | .median > 0)]"),
			 "[[],true,true]");
}

Test(logs, a_steady_state_that_was_not_reached_is_pointed_out)
{
	sh_ok("cp " FIO_FILES "/plain.json .");
	edit_json("plain.json", ".jobs[0].steadystate = { ss: \"iops:1%\", attained: 0 }");
	expect_warning("plain.json", "job plain did not reach the steady state");
	edit_json("plain.json", ".jobs[0].steadystate.attained = 1");
	cr_expect_str_eq(query(0, "plain.json", ".warnings"), "[]");
}
