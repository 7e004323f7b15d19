/* The finder and the normalizer, on text. */
#include <math.h>
#include <string.h>

#include "results/normalize/combine.h"
#include "results/read/file.h"
#include "tests/support/support.h"

#define FIGURES "\"io_bytes\":4096,\"io_kbytes\":4,\"iops\":50,\"runtime\":20,\"total_ios\":1"
#define JOB(more) "{\"jobname\":\"j\",\"error\":0,\"read\":{" FIGURES more "}}"
#define DOCUMENT(jobs) "{\"fio version\":\"fio-3.33\",\"jobs\":[" jobs "]}"

static struct arena arena;

struct found {
	size_t runs;
	struct job_record last;
	struct observation sum;
	const char *error;
};

static void free_arena(void)
{
	arena_free(&arena);
}

TestSuite(documents, .fini = free_arena);

static void take(void *context, const struct fio_run *run)
{
	const struct job_record *records[4];
	struct found *found = context;

	cr_assert(run->count && run->count <= COUNT_OF(records));
	for (size_t i = 0; i < run->count; i++)
		records[i] = &run->records[i];
	found->runs++;
	found->last = run->records[run->count - 1];
	found->sum = combine_records(records, run->count);
}

static struct found find(const char *text)
{
	struct file_contents file = { .text = text, .size = strlen(text) };
	struct found found = { 0 };

	for_each_run(&arena, &file, take, &found);
	found.error = file.error;
	return found;
}

static void assert_refused(const char *text, const char *cause)
{
	const char *error = find(text).error;

	cr_assert(error, "accepted: %.200s", text);
	assert_contains(error, cause);
}

Test(documents, text_around_the_json_is_passed_over)
{
	static const char *const texts[] = {
		"note: {odd} \"x\n" DOCUMENT(JOB("")) "\n}{ trailing",
		"Jobs: 1 [R(1)][eta 00m:01s]\r" DOCUMENT(JOB("")) "3;fio-3.33;j",
		"\xef\xbb\xbf" DOCUMENT(JOB("")),
		"{\"other\": \"tool\"}\n" DOCUMENT(JOB("")),
		"fiotree-stats: {\"format\": 1}\n" DOCUMENT(JOB("")),
		"{name}: (g=0): rw=read\n[" DOCUMENT(JOB("")) "]",
		DOCUMENT(JOB(",\"bw_dev\":-nan,\"bw_agg\":inf")),
	};

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		struct found found = find(texts[i]);

		cr_assert(!found.error, "%s: %s", texts[i], found.error);
		cr_expect(found.runs == 1 && found.last.iops == 50);
	}
}

Test(documents, every_cut_of_a_document_is_refused)
{
	static const char whole[] = DOCUMENT(JOB(",\"slat_ns\":{\"a\\\"}\":1}"));

	cr_assert(!find(whole).error);
	for (size_t length = 1; length < strlen(whole); length++) {
		assert_refused(arena_copy(&arena, whole, length), "cut off");
		assert_refused(arena_printf(&arena, "%s\n%.*s", whole, (int)length, whole),
			       "line 2 is cut off");
	}
}

Test(documents, damage_is_named)
{
	assert_refused(" \n", "empty");
	assert_refused("fio: engine not loadable", "--output-format=json");
	assert_refused("{\"a\":1}", "not fio's");
	assert_refused(DOCUMENT(""), "no jobs");
	assert_refused(DOCUMENT("{\"read\":{}}"), "no jobname");
	assert_refused(DOCUMENT(JOB(",\"iops\":12 34")), "damaged near");
	assert_refused(DOCUMENT(JOB(",\"iops\":\"50\"")), "read.iops");
	assert_refused(DOCUMENT(JOB(",\"runtime\":-1")), "read.runtime");
	assert_refused(DOCUMENT(JOB(",\"iops\":1e999")), "read.iops");
}

Test(documents, limits_are_kept)
{
	size_t size = 4100000;
	char *text = arena_alloc(&arena, size + 1, 1), *rest = stpcpy(text, "{\"jobs\":[");

	memset(rest, '[', size - 9);
	assert_refused(text, "32 levels");
	for (size_t i = 0; i < size - 9; i++)
		rest[i] = "0,"[i % 2];
	assert_refused(text, "2,000,000 values");
}

Test(documents, old_releases_count_in_kib_and_microseconds)
{
	struct job_record record =
		find(DOCUMENT("{\"jobname\":\"j\",\"write\":{\"io_bytes\":8,\"bw\":2,\"iops\":3,"
			      "\"runtime\":9,\"clat\":{\"max\":9,\"mean\":1.5,"
			      "\"percentile\":{\"99.000000\":7}},\"lat\":{\"max\":0,\"mean\":0}}}"))
			.last;

	cr_expect(record.io_bytes == 8192 && record.bytes_per_second == 2048);
	cr_expect(record.clat_mean_ns == 1500 && record.clat_p99_ns == 7000);
	cr_expect(isnan(record.total_ios) && isnan(record.lat_mean_ns) &&
		  isnan(record.clat_p50_ns));
}

Test(documents, a_run_under_a_millisecond_has_no_rate)
{
	cr_expect(isnan(find(DOCUMENT(JOB(",\"runtime\":0,\"iops\":0"))).last.iops));
}

static const char *report_at(int timestamp_ms, int elapsed, int runtime_ms)
{
	return arena_printf(
		&arena,
		"{\"fio version\":\"fio-3.33\",\"timestamp_ms\":%d,\"jobs\":[{\"jobname\":"
		"\"j\",\"elapsed\":%d,\"read\":{" FIGURES ",\"runtime\":%d,\"total_ios\":%d}}]}\n",
		timestamp_ms, elapsed, runtime_ms, runtime_ms);
}

Test(documents, snapshots_are_one_run_and_appended_runs_are_repeats)
{
	static const struct {
		int first[3], second[3];
		size_t runs;
	} cases[] = {
		{ { 300, 1, 200 }, { 600, 1, 500 }, 1 },
		{ { 5000, 5, 4800 }, { 10000, 10, 9800 }, 1 },
		{ { 5000, 5, 4800 }, { 5010, 6, 4800 }, 1 },
		{ { 400, 1, 100 }, { 800, 1, 101 }, 2 },
		{ { 5300, 6, 5000 }, { 10600, 6, 5001 }, 2 },
		{ { 2300, 3, 2000 }, { 9600, 8, 7000 }, 2 },
		{ { 9000, 3, 2000 }, { 3000, 3, 2001 }, 2 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const int *a = cases[i].first, *b = cases[i].second;
		struct found found = find(arena_printf(&arena, "%s%s", report_at(a[0], a[1], a[2]),
						       report_at(b[0], b[1], b[2])));

		cr_expect_eq(found.runs, cases[i].runs, "case %zu", i);
		cr_expect_eq(found.last.runtime_ms, b[2]);
	}
}

Test(documents, the_end_of_a_ramp_does_not_start_another_run)
{
	static const char ramp[] = "{\"global options\":{\"ramp_time\":\"500ms\"},";
	const char *ramping = arena_printf(&arena, "%s%s", ramp, report_at(600, 1, 478) + 1);
	const char *done = arena_printf(&arena, "%s%s", ramp, report_at(900, 1, 136) + 1);
	const char *again = arena_printf(&arena, "%s%s", ramp, report_at(1850, 1, 137) + 1);

	cr_expect_eq(find(arena_printf(&arena, "%s%s", ramping, done)).runs, 1);
	cr_expect_eq(find(arena_printf(&arena, "%s%s%s", ramping, done, again)).runs, 2);
}

Test(documents, a_signal_voids_the_run_but_a_job_name_does_not)
{
	cr_expect(find("fio: terminating on signal 2\n" DOCUMENT(JOB(""))).last.failure);
	cr_expect(find(DOCUMENT(JOB("")) "\nfio: terminating on signal 2\n").last.failure);
	cr_expect(!find(DOCUMENT(JOB(",\"x\":\"terminating on signal\""))).last.failure);
}

#define TREE_JOB(runtime, more)                                                              \
	"{\"jobname\":\"j\",\"job options\":{\"ioengine\":\"lib/libfiotree-copy.so\"}," more \
	"\"write\":{" FIGURES ",\"total_ios\":100,\"runtime\":" #runtime "}}"
#define SETTLE "\"sync\":{\"lat_ns\":{\"N\":1,\"max\":100000000}},"

Test(documents, tree_jobs_that_ran_together_share_one_settle)
{
	struct found found = find(DOCUMENT(TREE_JOB(400, SETTLE) "," TREE_JOB(100, "")));
	const double *values = found.sum.values;

	cr_expect(values[METRIC_TOTAL] == 400e6 && values[METRIC_SETTLE] == 100e6);
	cr_expect(values[METRIC_WORK] == 300e6 && values[METRIC_ENTRY_RATE] == 500);
}

Test(documents, mean_latency_is_weighted_and_a_percentile_is_the_worst)
{
	struct found found = find(DOCUMENT(
		JOB(",\"total_ios\":3,\"clat_ns\":{\"N\":3,\"mean\":10,\"percentile\":{\"99.000000\":12}}") "," JOB(
			",\"clat_ns\":{\"N\":1,\"mean\":50,\"percentile\":{\"99.000000\":51}}")));

	cr_expect_eq(found.sum.values[METRIC_LATENCY], 20);
	cr_expect_eq(found.sum.values[METRIC_P99], 51);
	cr_expect_eq(found.sum.values[METRIC_IOPS], 100);
}

#define AT(timestamp_ms, more, figures)                                                            \
	"{\"fio version\":\"fio-3.33\",\"timestamp_ms\":" #timestamp_ms ",\"jobs\":[{\"jobname\":" \
	"\"j\",\"elapsed\":11," more "\"read\":{" FIGURES figures "}}]}\n"
#define SLOWEST(ns) ",\"clat_ns\":{\"N\":1,\"mean\":5,\"min\":1,\"max\":" #ns "}"

Test(documents, appended_runs_are_kept_though_they_overlapped_or_took_no_time)
{
	static const struct {
		const char *text;
		size_t runs;
	} cases[] = {
		{ AT(100, "", ",\"runtime\":0") AT(10500, "", ",\"runtime\":0"), 2 },
		{ AT(10000, "", ",\"runtime\":10000")
			  AT(10050, "", ",\"runtime\":10001,\"io_bytes\":5000"),
		  2 },
		{ AT(10000, "", ",\"runtime\":9000" SLOWEST(9))
			  AT(10500, "", ",\"runtime\":9500" SLOWEST(8)),
		  2 },
		{ AT(10000, "", ",\"runtime\":9000" SLOWEST(9))
			  AT(10500, "", ",\"runtime\":9500" SLOWEST(9)),
		  1 },
		{ AT(900, "\"job_start\":1,", ",\"runtime\":800")
			  AT(990, "\"job_start\":90,", ",\"runtime\":890"),
		  2 },
		{ AT(900, "\"job_start\":1,", ",\"runtime\":800")
			  AT(990, "\"job_start\":1,", ",\"runtime\":890"),
		  1 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_expect_eq(find(cases[i].text).runs, cases[i].runs, "case %zu", i);
}

static const char *timed_job(char name, int group, int runtime_ms, const char *options,
			     int start_ms)
{
	return arena_printf(
		&arena,
		"{\"jobname\":\"%c\",\"groupid\":%d,\"job_start\":%d,\"job options\":{%s},"
		"\"read\":{" FIGURES ",\"runtime\":%d}}",
		name, group, start_ms, options, runtime_ms);
}

Test(documents, the_span_of_several_jobs_is_exact_or_unknown)
{
	/* Beside the job a of 500 ms, and b, there is a job c. */
	static const struct {
		const char *options;
		int group, start_ms, c_ms;
		double span_ms;
	} cases[] = {
		{ "", 0, 0, 1, 500 },
		{ "\"new_group\":\"\"", 1, 0, 1, 500 },
		{ "\"stonewall\":\"\"", 1, 0, 700, 1200 },
		{ "\"wait_for_previous\":\"1\"", 1, 0, 1, 1000 },
		{ "\"wait_for\":\"a\"", 0, 0, 1, 1000 },
		{ "\"wait_for\":\"a\"", 0, 0, 2000, 2000 },
		{ "\"wait_for\":\"a\"", 0, 0, 800, NAN },
		{ "\"wait_for\":\"a\"", 0, 650, 800, 1150 },
		{ "\"wait_for\":\"hidden\"", 0, 0, 1, NAN },
		{ "\"wait_for\":\"b\",\"group_reporting\":\"\"", 0, 650, 1, NAN },
		{ "\"startdelay\":\"10s\"", 0, 0, 1, 10550 },
		{ "\"startdelay\":\"300ms\"", 0, 0, 1, NAN },
		{ "\"startdelay\":\"10-20\"", 0, 0, 1, NAN },
		{ "\"startdelay\":\"1\"", 0, 1020, 1, 1520 },
		{ "\"ramp_time\":\"200ms\"", 0, 0, 1, 700 },
		{ "", 1, 0, 1, NAN },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		int first = cases[i].start_ms ? 1000 : 0;
		double span_ms =
			find(arena_printf(&arena, DOCUMENT("%s,%s,%s"),
					  timed_job('a', 0, 500, "", first),
					  timed_job('c', 0, cases[i].c_ms, "", first),
					  timed_job('b', cases[i].group, 500, cases[i].options,
						    first + cases[i].start_ms)))
				.sum.values[METRIC_TOTAL] /
			1e6;

		cr_expect(isnan(cases[i].span_ms) ? isnan(span_ms) : span_ms == cases[i].span_ms,
			  "case %zu: %g", i, span_ms);
	}
}
