/* Timelines, histograms and operations, from fio's logs and from side files. */
#include <math.h>
#include <string.h>

#include "results/read/read.h"
#include "tests/support/support.h"

#define COPY_FIXTURE "cp -r \"$TOP\"/tests/results/fixtures/format-1 r"
#define NULL_JOB "$FIO --output-format=json+ --ioengine=null "

static struct dataset *data;

static void leave(void)
{
	dataset_free(data);
	scratch_leave();
}

TestSuite(curves, .init = scratch_enter, .fini = leave);

/* Returns the first error, or NULL. */
static const char *try_path(char *path)
{
	struct reader reader = { 0 };

	dataset_free(data);
	reader.data = data = dataset_new();
	name_inputs(data, &path, 1);
	return read_inputs(&reader) ? NULL : reader.errors.items[0];
}

static void read_path(char *path)
{
	const char *error = try_path(path);

	cr_assert(!error, "%s", error);
}

/* Gives the fixture's first phase two side files, each with more keys. */
static void make_two_jobs(const char *one, const char *other)
{
	sh_ok(COPY_FIXTURE " && cd r/samples/c001-r01 && jq '. + %s' 1-extract.stats.json >a &&"
			   " jq '. + %s' 1-extract.stats.json >b &&"
			   " sed -i 's/\"1-extract.stats.json\"/\"a\", \"b\"/' sample.json",
	      one, other);
}

static const struct timeline *timeline(size_t series, enum metric_id metric)
{
	for (size_t i = 0; i < data->series[series]->timeline_count; i++)
		if (data->series[series]->timelines[i].metric == metric)
			return &data->series[series]->timelines[i];
	cr_assert_fail("no timeline of %s", metrics[metric].name);
	return NULL;
}

/* The last interval may be cut short, so the area is right to within that one. */
static void expect_area(const struct timeline *line, double amount)
{
	double area = 0, largest = 0;

	for (size_t i = 0; i < line->count; i++) {
		area += line->points[i].value * line->interval_ns / 1e9;
		largest = fmax(largest, line->points[i].value * line->interval_ns / 1e9);
	}
	cr_expect(fabs(area - amount) <= largest, "%g against %g", area, amount);
}

Test(curves, logs_of_each_io_add_up_to_their_job)
{
	double binned = 0, latency = 0;

	sh_ok("mkdir runs && cd runs && " NULL_JOB "--rate_iops=1000 --write_iops_log=x"
	      " --write_bw_log=x --write_lat_log=x --log_unix_epoch=1 --name=a --size=400k"
	      " --numjobs=2 --name=b --size=200k --rw=write >out.json && gzip x_bw.1.log");
	read_path("runs");
	expect_area(timeline(0, METRIC_IOPS), 200);
	expect_area(timeline(0, METRIC_BANDWIDTH), 800 * 1024);
	expect_area(timeline(1, METRIC_IOPS), 50);
	for (size_t i = 0; i < timeline(1, METRIC_LATENCY)->count; i++)
		latency = fmax(latency, timeline(1, METRIC_LATENCY)->points[i].value);
	cr_expect(latency > 0);
	for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
		binned += data->series[0]->histogram->counts[i];
	cr_expect_eq(binned, 200);
	cr_expect_eq(data->warnings.count, 0, "%s", data->warnings.items[0]);
}

Test(curves, a_window_without_a_line_is_a_stall)
{
	static const double rates[] = { 1000, 1000, 0, 0, 500, 1000 };
	const struct timeline *line;

	sh_ok("mkdir logs && printf '%%s, 0, 0, 0\\r\\n' '500, 1000' '1000, 1000' '2500, 500'"
	      " '3000, 1000' >logs/a_iops.1.log");
	read_path("logs");
	line = timeline(0, METRIC_IOPS);
	cr_assert(line->count == COUNT_OF(rates) && line->interval_ns == 500e6);
	for (size_t i = 0; i < line->count; i++)
		cr_expect_eq(line->points[i].value, rates[i]);
	cr_expect_eq(round(data->series[0]->observations[0]->values[METRIC_IOPS]), 583);
	sh_ok("echo torn >>logs/a_iops.1.log");
	assert_contains(try_path("logs"), "a_iops.1.log: not a log of fio's, or damaged");
}

Test(curves, maxima_are_not_drawn_as_means_nor_a_doubled_last_line_as_a_spike)
{
	const struct timeline *line;

	sh_ok("printf '%%s, 0, 0, 0\\n' '500, 10, 30' '1000, 10, 30' '1001, 900, 900' >a_clat.log");
	read_path("a_clat.log");
	line = timeline(0, METRIC_LATENCY);
	cr_expect(line->points[1].value == 10 && line->points[1].max == 30 && !line->maybe_maxima);
	cr_expect(!(line->points[line->count - 1].value > 10));
	sh_ok("printf '%%s, 10, 0, 0, 0\\n' 500 1000 >a_clat.log");
	read_path("a_clat.log");
	cr_expect(timeline(0, METRIC_LATENCY)->maybe_maxima);
	sh_ok(NULL_JOB "--name=b --size=400k --rate_iops=500 --write_lat_log=b --log_avg_msec=50"
		       " --log_max_value=1 >b.json");
	read_path("b.json");
	line = timeline(0, METRIC_LATENCY);
	for (size_t i = 0; i < line->count; i++)
		cr_expect(isnan(line->points[i].value));
}

Test(curves, a_long_log_is_bounded)
{
	sh_ok("seq 100000 | sed 's/$/000, 10, 1, 0/' >a_iops.log");
	read_path("a_iops.log");
	cr_expect(timeline(0, METRIC_IOPS)->count <= MAX_TIMELINE_POINTS);
	expect_area(timeline(0, METRIC_IOPS), 1e6);
}

Test(curves, a_log_that_a_later_run_overwrote_is_drawn_for_that_run_only)
{
	sh_ok("mkdir runs && cd runs && for depth in 1 2; do " NULL_JOB "--name=a --size=200k"
	      " --rate_iops=1000 --write_iops_log=x --iodepth=$depth >$depth.json; done");
	read_path("runs");
	cr_expect(!data->series[0]->timeline_count && data->series[1]->timeline_count);
	sh_ok("sed -i '20,$d' runs/x_iops.1.log");
	read_path("runs/2.json");
	assert_contains(data->warnings.items[0], "x_iops.1.log is not drawn");
}

Test(curves, the_side_files_of_several_jobs_make_one_curve_with_its_settle_step)
{
	const struct timeline *line;

	make_two_jobs(
		"{work_ns: 3500, settle_ns: 900, series: {interval_ns: 1000, count: [1, 2, 0, 3],"
		" total_ns: [10, 20, 0, 90], max_ns: [10, 15, 0, 50]}}",
		"{work_ns: 2000, settle_ns: null, series: {interval_ns: 2000, count: [5],"
		" total_ns: [130], max_ns: [70]}}");
	read_path("r");
	line = timeline(0, METRIC_IOPS);
	cr_assert(line->interval_ns == 2000 && line->count == 2);
	cr_expect(line->points[0].value == 4e6 && line->points[1].value == 2e6);
	cr_expect(line->settle_start_ns == 3500 && line->settle_end_ns == 4400);
	line = timeline(0, METRIC_LATENCY);
	cr_expect(line->points[0].value == 20 && line->points[0].max == 70);
	cr_expect(line->points[1].value == 30 && line->points[1].max == 50);
}

Test(curves, operations_are_pooled_over_the_jobs)
{
	const struct operation *rename;

	make_two_jobs(
		"{operations: {rename: {count: 9, total_ns: 90, max_ns: 11, bins: [[10, 9]]}}}",
		"{operations: {rename: {count: 1, total_ns: 490, max_ns: 490, bins: [[500, 1]]}}}");
	read_path("r");
	rename = data->series[0]->operations;
	cr_assert(data->series[0]->operation_count == 1 && !strcmp(rename->name, "rename"));
	cr_expect(rename->count == 10 && rename->mean_ns == 58);
	cr_expect(rename->p50_ns == 10 && rename->p99_ns == 490);
}

Test(curves, a_stored_folder_gives_rounds_and_a_date_but_nothing_that_it_lacks)
{
	const struct series *series;

	sh_ok(COPY_FIXTURE
	      " && sed -i 's/\"reclaim_note\": *null/\"reclaim_note\": \"the space came"
	      " back only in the settle step\"/' r/samples/c001-*/2-delete.stats.json");
	read_path("r");
	series = data->series[0];
	cr_expect(series->observations[0]->round == 1 && series->observations[1]->round == 2);
	cr_expect_eq(data->inputs[0]->date, sh_number("date -d 2026-12-25T10:05:01Z +%%s"));
	cr_expect(isnan(series->crash.fsynced) && isnan(series->crash.files.whole));
	cr_expect(isnan(series->observations[0]->reference[REFERENCE_CPU]));
	cr_expect(!series->timeline_count && !series->histogram && !series->drive);
	cr_expect(!series->reclaim_at_unmount && data->series[1]->reclaim_at_unmount);
}
