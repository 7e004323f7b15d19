/* The page's graphs, read off their axes in a browser. */
#include <math.h>
#include <stdio.h>

#include "tests/results/e2e/html_browser.h"
#include "tests/results/e2e/inputs.h"

SCRATCH_SUITE(html_graphs);

static void assert_heights(struct json_object *answer, const double *expected, size_t count)
{
	char pointer[32];

	cr_assert_eq(json_object_array_length(json_at(answer, "/heights")), count);
	for (size_t i = 0; i < count; i++) {
		snprintf(pointer, sizeof(pointer), "/heights/%zu", i);
		cr_assert(fabs(html_number(answer, pointer) / expected[i] - 1) < 0.02,
			  "point %zu is drawn at %g, not %g", i, html_number(answer, pointer),
			  expected[i]);
	}
}

static void make_plain_run(const char *path, int iops, const char *filter)
{
	sh_ok("jq '.jobs |= [.[0] | .read.iops = %d] | %s' " FIO_FILES "/plain.json >%s", iops,
	      filter, path);
}

Test(html_graphs, a_trend_is_in_the_order_of_dates_and_not_of_names)
{
	struct json_object *page;

	make_plain_run("a.json", 300, ".timestamp = 1767400000 | .timestamp_ms = 1767400000000");
	make_plain_run("b.json", 100, ".timestamp = 1767200000 | .timestamp_ms = 1767200000000");
	make_plain_run("c.json", 500, ".timestamp = 1767500000 | .timestamp_ms = 1767500000000");
	make_plain_run("d.json", 200, ".timestamp = 1767300000 | .timestamp_ms = 1767300000000");
	html_render(0, "--title 'A <b> title' a.json b.json c.json d.json");
	page = html_ask(
		"",
		"{ heights: heights('#trend figure', 'circle'), title: texts('h1'),"
		"names: texts('#trend .pictures > :first-child text.x'), span: texts('#trend summary') }");
	assert_heights(page, (double[]){ 100, 200, 300, 500 }, 4);
	cr_assert_str_eq(html_text(page, "/names"), "b|d|a|c");
	cr_assert_str_eq(html_text(page, "/title"), "A <b> title");
	assert_contains(html_text(page, "/span"), "from 2025-12-31 to 2026-01-04");
}

Test(html_graphs, a_sweep_is_drawn_against_its_option)
{
	struct json_object *page;

	sh_ok("mkdir sweep");
	make_plain_run("sweep/a.json", 500, ".jobs[0].\"job options\".iodepth = \"16\"");
	make_plain_run("sweep/b.json", 100, ".jobs[0].\"job options\".iodepth = \"2\"");
	make_plain_run("sweep/c.json", 400, ".jobs[0].\"job options\".iodepth = \"4\"");
	html_render(0, "sweep");
	page = html_ask("", "{ heights: heights('#scaling figure', 'circle'),"
			    "names: texts('#scaling .pictures > :first-child text.x') }");
	assert_heights(page, (double[]){ 100, 400, 500 }, 3);
	cr_assert_str_eq(html_text(page, "/names"), "2|4|16");
}

/* Four tenths of a second of work, with no entry in the third, and then one tenth to settle. */
Test(html_graphs, a_stall_and_the_settle_step_stand_where_they_happened)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "run", 1, 1, 1, .work_ms = 400 });
	edit_json(
		"run/samples/*/alpha",
		".series = {interval_ns: 100000000, count: [400, 400, 0, 200], bytes: [0, 0, 0, 0],"
		"total_ns: [1e8, 1e8, 0, 2e8], max_ns: [1e6, 1e6, 0, 1e8]} | .operations.flag ="
		"{count: 4, total_ns: 8000, p50_ns: 1000, p99_ns: 5000, max_ns: 5000,"
		"bins: [[1000, 3], [5000, 1]]}");
	html_render(0, "run");
	page = html_ask("", "{ rate: drawsAt('#over-time figure .mean',"
			    "  [[0.1, 1], [0.3, 1], [0.5, 0], [0.7, 0.5], [0.5, 1]]),"
			    "settle: ['x', 'width'].map(name =>"
			    "  all('#over-time .settling')[0].getAttribute(name)).join(' '),"
			    "operation: texts('#operations tbody tr > :not(:first-child)') }");
	cr_assert_str_eq(html_text(page, "/rate"), "yes yes yes yes no");
	cr_assert_str_eq(html_text(page, "/settle"), "80.00% 20.00%");
	cr_assert_str_eq(html_text(page, "/operation"), "flag|4|2.00 µs|1.00 µs|5.00 µs|5.00 µs");
}

/* The second of three repeats falls from 6,000 to 200 operations a second. No bytes are moved. */
Test(html_graphs, a_stall_in_a_later_repeat_is_drawn_in_front_and_named)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "run", 1, 1, 3, .work_ms = 390 });
	edit_json(
		"run/samples/*/alpha",
		".work_ns = 4e8 | .settle_ns = 0 | .series = {interval_ns: 100000000, count: [600, 600, 600, 600],"
		"bytes: [0, 0, 0, 0], total_ns: [1e8, 1e8, 1e8, 1e8], max_ns: [1e6, 1e6, 1e6, 1e6]}");
	edit_json("run/samples/*r02/alpha", ".series.count[2] = 20");
	html_render(0, "run");
	page = html_ask(
		"",
		"{ worst: drawsAt('#over-time .graph .mean', [[0.625, 200 / 6000], [0.625, 1]]),"
		"others: all('.graph .other', all('#over-time figure')[0]).length,"
		"keys: all('#over-time .legend')[0].innerText.replaceAll('\\n', '|'),"
		"titles: texts('#over-time .title'), idle: idleKeys().length }");
	cr_assert_str_eq(html_text(page, "/worst"), "yes no");
	cr_assert_eq(json_int(page, "/others"), 2);
	cr_assert_str_eq(html_text(page, "/keys"), "repeat 2, the worst of 3|2 others");
	cr_assert_str_eq(
		html_text(page, "/titles"),
		"operations per second|time from the start|latency (logarithmic)|time from the start");
	cr_assert_eq(json_int(page, "/idle"), 0);
}

Test(html_graphs, a_histogram_has_a_column_for_each_group_of_latencies)
{
	struct json_object *page;

	make_plain_run("a.json", 100,
		       ".jobs[0].read |= (.total_ios = 100 | .clat_ns.N = 100 |"
		       " .clat_ns.bins = {\"2000\": 90, \"3000000\": 10})");
	html_render(0, "a.json");
	page = html_ask("", "{ caption: texts('#histograms figcaption'), columns:"
			    "all('#histograms rect.first').map(column => ['x', 'height'].map("
			    "  name => parseFloat(column.getAttribute(name)))) }");
	assert_contains(html_text(page, "/caption"), "100 I/Os");
	cr_assert_eq(json_object_array_length(json_at(page, "/columns")), 2);
	cr_assert_lt(html_number(page, "/columns/0/0"), html_number(page, "/columns/1/0"));
	cr_assert_gt(html_number(page, "/columns/0/1"), html_number(page, "/columns/1/1"));
}
