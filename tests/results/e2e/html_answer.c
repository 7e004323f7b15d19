/* The first screen and its chart, in the page and as a file. */
#include <math.h>

#include "tests/results/e2e/html_browser.h"
#include "tests/results/e2e/inputs.h"

SCRATCH_SUITE(html_answer);

#define CUTS                                                                                        \
	".crash = {phase: \"extract\", cuts: 4, safety: \"safe\", checked_cuts: 4, unsafe_cuts: 0," \
	" promising_cuts: 4, consistent: true, consistent_cuts: 4}"

static void assert_near(struct json_object *page, const char *pointer, double expected)
{
	cr_assert(fabs(html_number(page, pointer) - expected) <= expected / 100, "%s is %g, not %g",
		  pointer, html_number(page, pointer), expected);
}

/* Of 530, 930, 1330 and 1730 ms, the fastest fails 3 cuts in 4. A fifth cell is skipped. */
static void make_checked_folder(void)
{
	html_make_folder(&(struct html_folder){ "run", 1, 5, 9, 400, .skipped = 5 });
	edit_json("run/manifest.json", ".matrix.set = [\"cuts=4\", \"mount=a b\"]");
	edit_json("run/samples/*/sample.json", CUTS " | .crash.check = \"verify\"");
	edit_json("run/samples/c001-*/sample.json",
		  ".crash += {safety: \"unsafe\", unsafe_cuts: 3, causes: {check_failed: 3},"
		  " first_failure: {cause: \"check_failed\", output: \"row <7> is gone\", done: 9,"
		  " lost: {number: 7, text: \"insert 7\"}}}");
}

Test(html_answer, with_cuts_the_fastest_safe_point_is_marked_and_the_unsafe_one_is_never_better)
{
	struct json_object *page;

	make_checked_folder();
	html_render(0, "--baseline mode=m3 run");
	page = html_ask(
		"",
		"{ answer: all('.answer')[0].textContent, warning: texts('#answer .warning li'),"
		"folds: all('#answer details').length,"
		"seen: all('#answer :is(.answer, .callout, figure)').every("
		"  part => part.getBoundingClientRect().bottom < 768),"
		"chosen: placesOf('#answer .broad .chosen path:last-child')[0],"
		"unsafe: placesOf('#answer .broad .spot .in-bad')[0], names: all('#answer .broad .label').map(g => g.textContent.trim()).sort().join('|'),"
		"words: texts('#answer .broad text'), collisions: collisions().join(),"
		"praised: all(':is(.better, .best)').map(e => e.closest('tr').cells[0].textContent).join(),"
		"row: texts('#ranking .broad .bar:has(.in-bad) text'),"
		"blue: all('#ranking .bar:has(.in-bad) .in-good').length,"
		"crash: texts('#crash h3, #crash tbody .name'), cut: texts('#crash li'),"
		"method: texts('#method code, #method [open] pre') }");
	cr_assert_str_eq(
		html_text(page, "/answer"),
		sh_ok("fiotree-report --baseline mode=m3 run | sed '/^$/,$d' | paste -sd' ' | tr -d '\\n'"));
	assert_contains(html_text(page, "/answer"), "Choose fsA m2");
	assert_contains(html_text(page, "/warning"), "no driver");
	cr_assert_eq(json_int(page, "/folds"), 0);
	cr_assert(json_object_get_boolean(json_at(page, "/seen")));
	assert_near(page, "/chosen/x", 940);
	assert_near(page, "/chosen/y", 100);
	assert_near(page, "/unsafe/x", 540);
	assert_near(page, "/unsafe/y", 25);
	cr_assert_str_eq(html_text(page, "/names"), "The answer: fsA m2|fsA m1|fsA m3|fsA m4");
	assert_contains(html_text(page, "/words"), "survival of power cuts in extract");
	assert_contains(html_text(page, "/words"),
			"|Power cuts that passed the checks|total time|");
	cr_assert_str_empty(html_text(page, "/collisions"));
	cr_assert_str_eq(html_text(page, "/praised"), "fsA m2,fsA");
	cr_assert_str_eq(html_text(page, "/row"), "fsA m1|540 ms|1.74x faster|unsafe: lost data");
	cr_assert_eq(json_int(page, "/blue"), 0);
	cr_assert_str_eq(html_text(page, "/crash"),
			 "Power cuts in extract|fsA m2|fsA m3|fsA m4|fsA m1|Failed cuts");
	assert_contains(html_text(page, "/cut"), "row <7> is gone");
	assert_contains(html_text(page, "/cut"), "insert 7");
	cr_assert_str_eq(
		html_text(page, "/method"),
		"--set cuts=4|--set mount=a b|fiotree-run ./study.ini --set cuts=4 --set 'mount=a b'");
}

/* Over all cuts, the first cell kept the most files, and it has the larger count of whole ones. */
Test(html_answer, files_are_shares_at_equal_progress_and_sort_by_them)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "run", 1, 2, 1, .work_ms = 400 });
	edit_json(
		"run/samples/*/sample.json", CUTS
		" | (if .cell == \"c001\" then [1000, 100, 900] else [50, 40, 1] end) as [$all, $kept, $late] |"
		" {finished: $all, whole: $kept, empty: 0, partial: 0, missing: ($all - $kept)} as $files |"
		" .crash += {finished: $all, whole: $late, equal_progress: ($files + {cuts: 2, files: $files})}");
	html_render(0, "run");
	page = html_ask(
		"", "{ rows: texts('#crash tbody :is(.name, [data-label=whole])'),"
		    "labels: texts('#answer .broad .label'),"
		    "points: placesOf('#answer .broad .spot [transform]:not([transform] + *)') }");
	cr_assert_str_eq(html_text(page, "/rows"), "fsA m2|80%|fsA m1|10%");
	/* One repeat decides nothing. */
	assert_contains(html_text(page, "/labels"), "In the lead: fsA m1");
	assert_near(page, "/points/0/y", 10);
	assert_near(page, "/points/1/y", 80);
}

/* The second phase repeats the first, and the race has dropped all but two of sixty cells. */
Test(html_answer, a_race_of_sixty_shows_its_short_list_and_the_dropped_by_the_sum_of_their_phases)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "run", 6, 10, 3, .work_ms = 2 });
	sh_ok("sed -i 's/\"phases\": \\[\\({[^}]*}\\)/&, \\1/; s/\"extract\"/\"again\"/2' run/samples/*/sample.json");
	edit_json("run/manifest.json", ".phases += [\"again\"] | .best = 0.01 |"
				       " .cells[2:][].dropped = {round: 3, reason: \"slower\"}");
	html_render(0, "run");
	page = html_ask(
		"",
		"{ first: texts('.broad .bar text, .broad > text').replace(/.*Short/, 'Short'),"
		"figures: all('.broad .bar text:nth-of-type(2)').map(t => parseFloat(t.textContent)),"
		"last: placesOf('.broad .bar:last-of-type rect'), keys: texts('.broad .key'),"
		"spoilt: [1100, 390].flatMap(width => (document.body.style.width = `${width}px`,"
		"  collisions())).join() }");
	assert_contains(html_text(page, "/first"),
			"Short list|fsA m1|224 ms|the answer|Dropped from the race|fsA m2");
	assert_contains(html_text(page, "/first"), "228 ms|1.02x slower|at the end|fsA m3");
	assert_contains(html_text(page, "/first"), "2.05x slower|after round 3");
	cr_assert_eq(json_object_array_length(json_at(page, "/figures")), 60);
	for (size_t i = 0; i < 60; i++)
		cr_assert_eq((size_t)json_object_get_int(
				     json_object_array_get_idx(json_at(page, "/figures"), i)),
			     224 + 4 * i);
	assert_near(page, "/last/0/right", 230);
	assert_near(page, "/last/1/right", 460);
	cr_assert_str_eq(html_text(page, "/keys"),
			 "extract|again|range: too few repeats for an interval");
	cr_assert_str_empty(html_text(page, "/spoilt"));
}

Test(html_answer, what_has_no_figure_gets_no_chart)
{
	html_make_folder(&(struct html_folder){ "run", 1, 2, 1, 400, .failed = 1, .skipped = 2 });
	html_render(1, "run");
	sh_ok("grep -q 'Nothing was measured' report.html && ! grep -E '<figure|<text' report.html");
}

Test(html_answer, the_svg_format_is_the_main_chart_with_its_answer_and_needs_nothing_else)
{
	static const char words[] = "xmllint --xpath '//*[local-name()=\"text\"]/text()' chart.svg";

	make_checked_folder();
	assert_contains(report(0, "--format svg --title '<a> & \xff' run >chart.svg").err,
			"no driver");
	assert_contains(sh_ok(words), "&lt;a&gt; &amp; \\xff\nChoose fsA m2");
	assert_contains(sh_ok(words), "Speed against survival");
	assert_contains(sh_ok(words), "The answer: fsA m2");
	sh_ok("grep -q \"^<svg xmlns='http://www.w3.org/2000/svg'\" chart.svg &&"
	      " ! grep -E 'href|url[(]|var[(]|<style|<script|nan|inf' chart.svg");
	report(0, "--format svg " FIO_FILES "/plain.json >chart.svg");
	assert_contains(sh_ok(words), "IOPS");
}
