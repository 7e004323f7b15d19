/* Entries that are done between the turns of fio's loop must be booked as fio books its own. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(bursts);

#define ENTRIES 3000

static double number(const char *filter)
{
	return strtod(sh_ok("jq '.jobs[0] | %s' fio.json", filter), NULL);
}

static void assert_near(double found, double expected, double share)
{
	cr_assert_leq(fabs(found - expected), expected * share, "%g is not %g", found, expected);
}

Test(bursts, every_figure_agrees_with_the_bins_and_the_side_file)
{
	const char *latencies = "[.read.clat_ns.bins | to_entries[] | (.key | tonumber) as $ns |"
				"range(.value) | $ns]";
	char filter[512];

	run_engine("extract", "--tree_source=gen:source,entries=3000,size=100");
	sh_ok(FIO_JOB " --output-format=json+ --output=fio.json --tree_stats=side.json", "read");
	cr_assert_eq(number(".read.total_ios"), ENTRIES);
	cr_assert_eq(number(".read.clat_ns.N"), ENTRIES);
	cr_assert_eq(number(".read.lat_ns.N"), ENTRIES);
	cr_assert_eq(number(".read.clat_ns.bins | add"), ENTRIES);
	cr_assert_eq(number(".read.io_bytes"),
		     100 * sh_number("find t/fiotree -type f " NO_TOKEN " | wc -l"));
	cr_assert_geq(number(".iodepth_level[\"1\"]"), 100);
	cr_assert_eq(number(".iodepth_submit[\"4\"]"), 100);
	cr_assert_eq(number(".iodepth_complete[\"4\"]"), 100);
	/* A bin is 1/64 of its latency wide. */
	snprintf(filter, sizeof(filter), "%s | add / length", latencies);
	assert_near(number(".read.clat_ns.mean"), number(filter), 0.02);
	snprintf(filter, sizeof(filter),
		 "%s | (add / length) as $mean | map(pow(. - $mean; 2)) | add / length | sqrt",
		 latencies);
	assert_near(number(".read.clat_ns.stddev"), number(filter), 0.04);
	snprintf(filter, sizeof(filter), "%s | max", latencies);
	assert_near(number(".read.clat_ns.max"), number(filter), 0.02);
	snprintf(filter, sizeof(filter), "%s | min", latencies);
	assert_near(number(".read.clat_ns.min"), number(filter), 0.02);
	assert_near(number("[.latency_ns[], .latency_us[], .latency_ms[]] | add"), 100, 0.002);
	cr_assert_eq(sh_number("jq '.series.count | add' side.json"), ENTRIES);
	cr_assert_geq(number(".read.clat_ns | .mean * .N") * 1.02,
		      sh_number("jq '.series.total_ns | add' side.json"));
}

Test(bursts, a_log_still_has_every_entry)
{
	run_engine("extract", "--tree_source=gen:flat,entries=500 --write_lat_log=a");
	run_engine("read", "--write_iops_log=b");
	cr_assert_eq(sh_number("grep -c ', 1, ' a_clat.1.log"), 500);
	cr_assert_eq(sh_number("grep -c ', 1, 0, ' b_iops.1.log"), 500);
}
