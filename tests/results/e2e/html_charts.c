/* What the browser draws is what was measured. */
#include <math.h>
#include <stdio.h>

#include "tests/results/e2e/html_browser.h"

SCRATCH_SUITE(html_charts);

static void assert_span(struct json_object *answer, const char *key, double from, double to)
{
	double expected[] = { from, to };
	char pointer[64];

	for (int i = 0; i < 2; i++) {
		snprintf(pointer, sizeof(pointer), "/%s/%d", key, i);
		cr_assert(fabs(html_number(answer, pointer) - expected[i]) <= to / 200,
			  "%s is drawn at %g, not %g", pointer, html_number(answer, pointer),
			  expected[i]);
	}
}

static void assert_point(struct json_object *answer, const char *key, double at)
{
	struct json_object *ends = json_object_object_get(answer, key);
	double middle = sqrt(html_number(ends, "/0") * html_number(ends, "/1"));

	cr_assert(fabs(middle / at - 1) < 0.02, "%s is drawn at %g, not %g", key, middle, at);
}

Test(html_charts, marks_stand_where_the_axis_says)
{
	static const char *const windows[] = { "", "--window-size=500,900" };

	html_make_folder(&(struct html_folder){ "run", 2, 2, 7, 400, .traced = true });
	html_render(0, "run");
	for (int i = 0; i < 2; i++) {
		struct json_object *page = html_ask(
			windows[i],
			"{"
			"work: readOff('bars', 'fsB m1', 'first'),"
			"settle: readOff('bars', 'fsB m1', 'second'),"
			"interval: readOff('bars', 'fsB m1', 'interval'),"
			"short: readOff('bars', 'fsA m1', 'first'),"
			"p50: readOff('latency', 'fsA m1', 'dot'),"
			"p99: readOff('latency', 'fsA m1', 'diamond'),"
			"p999: readOff('latency', 'fsA m1', 'ring'),"
			"sync: readOff('writes', 'fsA m1', 'first'),"
			"async: readOff('writes', 'fsA m1', 'second'),"
			"metadata: readOff('writes', 'fsA m1', 'thin'),"
			"seeks: readOff('seeks', 'fsA m1', 'first'),"
			"backward: readOff('seeks', 'fsA m1', 'thin'),"
			"space: readOff('space', 'fsA m1', 'first'),"
			"whole: readOff('crash', 'fsA m1', 'first'),"
			"damaged: readOff('crash', 'fsA m1', 'second'),"
			"lost: readOff('crash', 'fsA m1', 'lost'), overflow: overflow() }");

		assert_span(page, "work", 0, 1230);
		assert_span(page, "settle", 1230, 1330);
		assert_span(page, "interval", 1300, 1360);
		assert_span(page, "short", 0, 430);
		assert_point(page, "p50", 0.02);
		assert_point(page, "p99", 0.5);
		assert_point(page, "p999", 8);
		assert_span(page, "sync", 0, 600);
		assert_span(page, "async", 600, 900);
		assert_span(page, "metadata", 0, 150);
		assert_span(page, "seeks", 0, 40);
		assert_span(page, "backward", 0, 10);
		assert_span(page, "space", 0, 1.5);
		assert_span(page, "whole", 0, 50);
		assert_span(page, "damaged", 50, 75);
		assert_span(page, "lost", 75, 100);
		cr_assert_eq(json_int(page, "/overflow"), 0);
	}
}

Test(html_charts, figures_are_right_and_null_is_not_zero)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "run", 2, 2, 7, 400, .traced = true });
	html_render(0, "run");
	page = html_ask(
		"",
		"{"
		"bars: texts('#bars tbody tr:nth-child(2) > :not(.plot)'),"
		"heat: all('#heat td').map(td => `${td.className} ${td.firstChild.data}`).join('|'),"
		"traced: texts('#writes tbody tr:nth-child(1) td'),"
		"untraced: texts('#writes tbody tr:nth-child(2) td'),"
		"marks: all('#writes tbody tr:nth-child(2) rect').length,"
		"crash: texts('#crash tbody tr:nth-child(2) td:not(.plot)'),"
		"calls: texts('#calls tbody tr:nth-child(1) td'),"
		"meter: all('#calls .meter .first')[0].getAttribute('width'),"
		"reclaim: texts('#space details:last-child tbody tr:nth-child(1) .main'),"
		"pictures: texts('#seeks figcaption'), axes: texts('#seeks figure:first-child text'),"
		"writes: drawsAt('#seeks figure:first-child .writes', [[0, 0], [0.5, 1], [1, 0.25]]),"
		"reads: drawsAt('#seeks figure:first-child .reads', [[0, 0], [0.5, 1], [1, 0.25]]) }");
	cr_assert_str_eq(html_text(page, "/bars"),
			 "fsA m2 unsafe|830 ms|100 ms|930 ms|±3%|1.75x slower|1.71x-1.80x");
	cr_assert_str_eq(html_text(page, "/heat"),
			 "heat0 best 530 ms| 930 ms|heat4 1.33 s|heat4 1.73 s");
	cr_assert_str_eq(html_text(page, "/traced"), "|900|600|300|150|0");
	cr_assert_str_eq(html_text(page, "/untraced"), "not measured|–|–|–|–|–");
	cr_assert_eq(json_int(page, "/marks"), 0);
	cr_assert_str_eq(html_text(page, "/crash"), "unsafe (needs fsck)|7 of 7|50%|20%|5%|25%|0");
	cr_assert_str_eq(html_text(page, "/calls"), "25.0 ms|75.0 ms|–|–|–");
	cr_assert_str_eq(html_text(page, "/meter"), "25.00%");
	cr_assert_str_eq(html_text(page, "/reclaim"), "30.0 ms");
	cr_assert_str_eq(html_text(page, "/pictures"), "fsA m1|fsB m1|fsB m2");
	cr_assert_str_eq(html_text(page, "/axes"),
			 "place on the device|time from the start|0|500 kB|1 MB|0|500 µs|1 ms");
	cr_assert_str_eq(html_text(page, "/writes"), "yes yes no");
	cr_assert_str_eq(html_text(page, "/reads"), "no no yes");
}

Test(html_charts, hosts_stand_beside_their_total_and_few_repeats_get_no_interval)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "run", 1, 2, 3, 400, .two_hosts = true });
	html_render(0, "run");
	page = html_ask(
		"",
		"{"
		"ranked: texts('#bars tbody .name'), names: texts('#hosts tbody .name'),"
		"totals: texts('#hosts tbody .main'), entries: texts('#hosts [data-label=entries]'),"
		"beta: readOff('hosts', 'fsA m1 beta', 'first'), intervals: all('.interval').length,"
		"range: readOff('hosts', 'fsA m1 beta', 'range') }");
	cr_assert_str_eq(html_text(page, "/ranked"), "fsA m1|fsA m2");
	cr_assert_str_eq(html_text(page, "/names"),
			 "fsA m1|fsA m1 alpha|fsA m1 beta|fsA m2|fsA m2 alpha|fsA m2 beta");
	cr_assert_str_eq(html_text(page, "/totals"), "920 ms|510 ms|920 ms|1.72 s|910 ms|1.72 s");
	cr_assert_str_eq(html_text(page, "/entries"), "2.00k|1.00k|1.00k|2.00k|1.00k|1.00k");
	assert_span(page, "beta", 0, 820);
	assert_span(page, "range", 900, 940);
	cr_assert_eq(json_int(page, "/intervals"), 0);
}

/* "930 ms" must come before "1.33 s", and m2 before m10. */
Test(html_charts, a_click_sorts_by_value_with_failures_last)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "run", 1, 10, 1, 400, .failed = 4, .skipped = 1 });
	html_render(1, "run");
	page = html_ask("",
			"[click('#bars table', 'total'), click('#bars table', 'total'),"
			"all('#bars [aria-sort]').map(th => th.textContent + th.ariaSort).join(),"
			"click('#bars table', 'fs, mode'), texts('#bars td.text'),"
			"all('#bars td.text svg').length].map(x => `${x}`.replaceAll('fsA ', ''))");
	cr_assert_str_eq(html_text(page, "/0"), "m2|m3|m5|m6|m7|m8|m9|m10|m1|m4");
	cr_assert_str_eq(html_text(page, "/1"), "m10|m9|m8|m7|m6|m5|m3|m2|m1|m4");
	cr_assert_str_eq(html_text(page, "/2"), "totaldescending");
	cr_assert_str_eq(html_text(page, "/3"), "m1|m2|m3|m4|m5|m6|m7|m8|m9|m10");
	cr_assert_str_eq(html_text(page, "/4"), "skipped: no driver|failed: disk full");
	cr_assert_str_eq(html_text(page, "/5"), "0");
}
