/* --require, and gates on several metrics. */
#include <math.h>

#include "results/compare/request.h"
#include "tests/results/comparing.h"

TestSuite(limits, .init = begin_data, .fini = end_data);

Test(limits, a_limit_is_read_with_its_unit)
{
	static const struct {
		const char *text;
		double limit;
	} cases[] = {
		{ "p99<=5ms", 5e6 },	     { " delete : p99 <= 250 µs ", 25e4 },
		{ "total<=1.5m", 90e9 },     { "entries/s>=20000", 2e4 },
		{ "iops>=20k/s", 2e4 },	     { "flushes<=0", 0 },
		{ "MB/s>=200", 2e8 },	     { "bw>=1GiB/s", 0x1p30 },
		{ "write-bytes<=2MB", 2e6 }, { "seeks<=25%", 0.25 },
		{ "bw>=800Mbit/s", 1e8 },    { "bytes>=4KB", 4e3 },
		{ "amplification<=2x", 2 },  { "a: b:sync-p99.5<=1e1ms", 1e7 },
	};
	static const char *const refused[] = {
		"p99<=5",     "p99<5ms",      "p99",	   "p99<=",
		"p99<=5kB",   "iops>=20,000", "iops>=nan", "iops>=0x10",
		"speed<=5ms", "bw>=200Mb/s",  "Mb/s>=200", "write-bytes<=2gb",
		"iops>=5m",   "total<=5Ms",   "bw>=200",   "p99<=5ms,p50<=1ms"
	};
	struct requirement requirement;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		cr_expect_null(parse_requirement(&data->arena, cases[i].text, &requirement), "%s",
			       cases[i].text);
		cr_expect_eq(requirement.limit, cases[i].limit, "%s", cases[i].text);
	}
	cr_expect_str_eq(requirement.phase, "a: b");
	for (size_t i = 0; i < COUNT_OF(refused); i++)
		cr_expect_not_null(parse_requirement(&data->arena, refused[i], &requirement), "%s",
				   refused[i]);
}

static enum gate require(const char *text)
{
	compare((struct request){ .require = { &text, 1 } });
	return table ? table->gate : GATE_OFF;
}

Test(limits, a_limit_is_judged_by_the_whole_interval)
{
	for (int i = 1; i <= 6; i++)
		add_one("r a x delete", i, 0);
	cr_expect_eq(require("total<=6s"), GATE_PASS);
	cr_expect_eq(require("total<=5.9s"), GATE_UNDECIDED);
	cr_expect_eq(require("total<=1s"), GATE_UNDECIDED);
	cr_expect_eq(require("total<=999ms"), GATE_FAIL);
	assert_contains(
		text_of(&table->gate_reasons),
		"a x, delete: total<=999ms: broken: total time is 3.50 s (1.00 s to 6.00 s)");
	cr_expect_eq(require("iops>=1"), GATE_PASS);
	cr_expect_eq(require("iops>=2"), GATE_UNDECIDED);
	cr_expect_eq(require("iops>=7"), GATE_FAIL);
}

Test(limits, a_limit_is_never_met_without_evidence)
{
	struct series *series = add("r a x delete", 6, 1, 0);

	add("r a x read", 5, 1, 0);
	cr_expect_eq(require("delete:total<=9s"), GATE_PASS);
	cr_expect_eq(require("total<=9s"), GATE_UNDECIDED);
	assert_contains(text_of(&table->gate_reasons), "an interval needs 6 repeats");
	require("delet:total<=9s");
	assert_contains(refusal, "no phase or job is called 'delet'; there are: delete, read");
	require("p99<=9s");
	assert_contains(refusal, "p99 was not measured");
	set_all(series, METRIC_P99, 17112760320);
	cr_expect_eq(require("p99<=20s"), GATE_UNDECIDED);
	assert_contains(text_of(&table->warnings), "p99<=20s leaves out read");
	require("read:p99<=20s");
	assert_contains(refusal, "p99 was not measured in read");
	series->planned = 7;
	cr_expect_eq(require("delete:total<=9s"), GATE_UNDECIDED);
	series_named("r b x delete")->skipped = "no mkfs";
	cr_expect_eq(require("delete:total<=9s"), GATE_FAIL);
}

Test(limits, a_failed_gate_counts_each_kind_of_failure_and_says_each_reason_once)
{
	add("old a x read", 8, 10, 0);
	add("new a x read", 8, 20, 0);
	series_named("old b x read")->skipped = series_named("new b x read")->skipped = "no mkfs";
	cr_expect_eq(gate("total,work", 5), GATE_FAIL);
	assert_contains(table->gate_reasons.items[0],
			"on 2 cells that got slower and 2 that were skipped");
	assert_contains(text_of(&table->gate_reasons),
			"b x old, read; b x new, read: skipped: no mkfs");
	cr_expect_eq(table->gate_reasons.count, 3);
}

Test(limits, every_metric_and_every_limit_can_fail_the_gate)
{
	const char *limit = "total<=1s";

	add("old a x read", 8, 10, 0);
	set_all(add("new a x read", 8, 10, 0), METRIC_FLUSHES, 20);
	cr_expect_eq(gate("total,iops", 5), GATE_PASS);
	cr_expect_eq(gate("flushes,total", 5), GATE_FAIL);
	cr_expect_eq(gate("total, flushes,time", 5), GATE_FAIL);
	cr_expect(table->next && !table->next->next);
	assert_contains(table->gate_reasons.items[1],
			"a x new, read, device flushes: 2.00x higher");
	compare((struct request){ .gate = true, .fail_slower = 5, .require = { &limit, 1 } });
	cr_expect_str_eq(table->gate_reasons.items[0], "Gate failed on its limits: 2 broken.");
}
