/* The page as a whole: offline, safe with any name, and readable everywhere. */
#include <string.h>

#include "tests/results/e2e/html_browser.h"
#include "tests/results/e2e/inputs.h"

SCRATCH_SUITE(html_page);

#define SECTIONS "all('section').map(section => section.id).join(' ')"

Test(html_page, is_one_file_and_names_stay_text)
{
	static const char shown[] =
		"</title></pre><img src=x><script>hit=1</script>'\"&amp;%s\\x1b\\xffé";
	static const char *const places[] = { "/title",	  "/h1",    "/answer", "/chart",
					      "/warning", "/row",   "/phase",  "/axis",
					      "/picture", "/setup", "/matrix", "/facts" };
	struct json_object *page;

	html_make_folder(&(struct html_folder){
		"run", 2, 3, 1, 400, true, false, 4, 5,
		"</title></pre><img src=x><script>hit=1</script>'\\\"&amp;%s\\u001b\xffé" });
	html_render(1, "run");
	sh_ok("iconv -f UTF-8 -t UTF-8 report.html");
	cr_assert_eq(
		sh("grep -Ei '://|@import|url[(][^#]|[[:cntrl:]]\\[|\x1b' <(tr -d '\\t' <report.html)")
			.status,
		1);
	page = html_ask(
		"",
		"{"
		"sections: " SECTIONS ", hit: 'hit' in window, scripts: all('script').length,"
		"outside: all('img, link, iframe, object, [src], [href]:not([href^=\"#\"])').length,"
		"broken: all('a').filter(a => !document.querySelector(a.hash)).length,"
		"title: document.title, h1: texts('h1'), answer: texts('.answer'), chart: texts('.main-chart title'),"
		"warning: texts('.warning li'), row: texts('#bars tbody .name'),"
		"phase: texts('#bars h3'), "
		"axis: texts('#comparison thead'), picture: texts('figcaption'),"
		"setup: texts('.setups td'), matrix: texts('pre'), facts: texts('#method dd'),"
		"overflow: overflow() }");
	cr_assert_str_eq(
		html_text(page, "/sections"),
		"answer ranking crash findings bars heat comparison latency writes seeks space calls method");
	cr_assert_not(json_object_get_boolean(json_at(page, "/hit")));
	cr_assert_eq(json_int(page, "/scripts"), 2, "only the page's own, and the probe");
	cr_assert_eq(json_int(page, "/outside"), 0);
	cr_assert_eq(json_int(page, "/broken"), 0);
	cr_assert_eq(json_int(page, "/overflow"), 0);
	for (size_t i = 0; i < sizeof(places) / sizeof(*places); i++)
		assert_contains(html_text(page, places[i]), shown);
	assert_contains(html_text(page, "/matrix"), "[matrix]\n\trepeats = 7");
}

/* Hosts share their storage, so what each saw of it has no total to chart. */
Test(html_page, with_hosts_no_section_is_empty_and_their_names_stay_text)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "run", 1, 2, 1, 400, true, true, .text = "<i>" });
	html_render(0, "run");
	page = html_ask("", "[" SECTIONS ", texts('#hosts .part .name'), all('i').length]");
	cr_assert_str_eq(
		html_text(page, "/0"),
		"answer ranking crash findings bars comparison hosts latency calls method");
	assert_contains(html_text(page, "/1"), "beta<i>");
	cr_assert_eq(json_int(page, "/2"), 0);
}

Test(html_page, joined_folders_show_the_gate_and_what_differs)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "before", 1, 2, 7, .work_ms = 400 });
	html_make_folder(&(struct html_folder){ "after", 1, 2, 7, .work_ms = 600 });
	html_render(1, "--fail-slower 10 before after");
	page = html_ask("", "[" SECTIONS ", texts('h1'), texts('.callout.fail strong'),"
			    "texts('.answer'), texts('#bars tbody .name'), texts('#method .input'),"
			    "texts('.broad .bar text')]");
	cr_assert_str_eq(html_text(page, "/0"),
			 "answer findings bars heat comparison latency method");
	cr_assert_str_eq(html_text(page, "/1"), "before and after");
	assert_contains(html_text(page, "/2"), "✗ Gate failed on 2 cells");
	assert_contains(html_text(page, "/3"), "kernel-after");
	cr_assert_str_eq(html_text(page, "/4"),
			 "fsA m1 before|fsA m1 after|fsA m2 before|fsA m2 after");
	cr_assert_str_eq(html_text(page, "/5"), "before|after");
	assert_contains(
		html_text(page, "/6"),
		"fsA m1 before, extract|530 ms|base|fsA m1 after, extract|730 ms|1.38x slower");
	html_render(0, "--fail-slower 90 before after");
	sh_ok("grep -q '✓ Gate passed' report.html");
}

Test(html_page, plain_fio_output_shows_iops_and_no_settle)
{
	struct json_object *page;

	sh_ok("for bs in 4k 64k; do $FIO --name=job --size=1m --rw=write --bs=$bs --rate_iops=2000 "
	      "--output-format=json --output=$bs.json; done");
	html_render(0, "4k.json 64k.json");
	page = html_ask("", "[texts('#bars h2'), /settle/i.test(texts('main')),"
			    "all('#bars .second').length, all('#latency tbody .dot').length,"
			    "Math.max(...all('#bars td.main').map(td => td.dataset.value))]");
	cr_assert_str_eq(html_text(page, "/0"), "IOPS");
	cr_assert_not(json_object_get_boolean(json_at(page, "/1")));
	cr_assert_eq(json_int(page, "/2"), 0);
	cr_assert_eq(json_int(page, "/3"), 2);
	cr_assert_eq((int64_t)html_number(page, "/4"),
		     sh_number("jq -s 'map(.jobs[0].write.iops) | max | floor' 4k.json 64k.json"));
}

Test(html_page, text_is_legible_and_shades_keep_their_order_in_light_and_dark)
{
	static const char *const schemes[] = { "--blink-settings=preferredColorScheme=1",
					       "--blink-settings=preferredColorScheme=0" };

	html_make_folder(&(struct html_folder){ "run", 3, 5, 9, 400, .traced = true, .failed = 3 });
	html_render(1, "--fail-slower 10 run");
	for (int dark = 0; dark < 2; dark++) {
		struct json_object *page =
			html_ask(schemes[dark], "[ground(document.body),"
						"leastContrast(), all('.scale span').map(ground)]");
		struct json_object *shades = json_at(page, "/2");

		cr_assert_eq(html_number(page, "/0") < 0.5, dark);
		cr_assert_geq(html_number(page, "/1"), 4.5, "contrast %g", html_number(page, "/1"));
		cr_assert_eq(json_object_array_length(shades), 7);
		for (size_t i = 1; i < 7; i++)
			cr_assert_eq(json_object_get_double(json_object_array_get_idx(shades, i)) >
					     json_object_get_double(
						     json_object_array_get_idx(shades, i - 1)),
				     dark);
	}
}

Test(html_page, two_hundred_cells_fit_the_window_and_print_whole)
{
	struct json_object *page;

	skip_unless(!sh("command -v pdftotext").status, "needs pdftotext");
	html_make_folder(&(struct html_folder){ "run", 10, 20, 1, 400, .traced = true });
	html_render(0, "run");
	page = html_ask("",
			"[all('#bars details[open] tbody tr').length, all('#heat td').length,"
			"overflow(), all('#latency details[open]').length,"
			"all('.scroll').filter(box => box.scrollWidth > box.clientWidth).length]");
	cr_assert_eq(json_int(page, "/0"), 200);
	cr_assert_eq(json_int(page, "/1"), 200);
	cr_assert_eq(json_int(page, "/2"), 0);
	cr_assert_eq(json_int(page, "/3"), 0, "a long chart of details starts folded");
	cr_assert_eq(json_int(page, "/4"), 0, "no table is cut off");
	html_print();
	sh_ok("pdftotext -layout report.pdf");
	cr_assert_eq(sh_number("grep -cE 'fs[A-J] m[0-9]+ .*20.0 µs +500 µs +8.00 ms' report.txt"),
		     200);
	cr_assert_geq(sh_number("grep -cE 'mean +p50 +p99 +p99.9' report.txt"), 3,
		      "each page repeats the headings");
}

Test(html_page, from_a_phone_to_a_small_window_names_stay_whole_and_figures_keep_their_headings)
{
	html_make_folder(
		&(struct html_folder){ "run", 2, 4, 7, 400, true, .failed = 3, .skipped = 5 });
	html_render(1, "--columns mode run");
	cr_assert_str_empty(html_text(
		html_ask("", "[[390, 500, 660, 700, 800, 950].flatMap(spoiltAt).join('|')]"),
		"/0"));
}

Test(html_page, a_table_copied_in_dark_mode_pastes_dark_on_light)
{
	struct json_object *page;

	html_make_folder(&(struct html_folder){ "run", 2, 2, 7, .work_ms = 400 });
	html_render(0, "run");
	page = html_paste(
		"--blink-settings=preferredColorScheme=0",
		"const before = ground(document.body), body = copyForPaste('#comparison .scroll');"
		"const afterPaste = () => [before, body.textContent, Math.min(...all('th, td', body).map(ground)),"
		"Math.max(...all('th, td, td *', body).map(e => luminance(getComputedStyle(e).color)))]");
	cr_assert_lt(html_number(page, "/0"), 0.1);
	assert_contains(html_text(page, "/1"), "530 ms");
	cr_assert_gt(html_number(page, "/2"), 0.9);
	cr_assert_lt(html_number(page, "/3"), 0.18);
}

Test(html_page, every_chart_has_its_titles_and_only_its_own_keys_and_saves_as_a_file)
{
	struct json_object *page, *files;

	html_make_folder(&(struct html_folder){ "run", 2, 2, 3, 400, .traced = true });
	edit_json("run/samples/*/alpha",
		  ".seeks.points = [[0, 0, 1], [500, 2000, 1]] | .settle_ns = 0");
	html_render(0, "run");
	page = html_ask(
		"--blink-settings=preferredColorScheme=0",
		"{ idle: idleKeys().join('|'), keys: texts('#bars .legend span'),"
		"untitled: all('.chart thead .plot').filter(th => !(th.firstChild instanceof Text)).length +"
		"  all('.graph').filter(graph => all('.title', graph).filter(t => t.textContent).length != 2).length,"
		"charts: all('figure, table.chart, table.heat, table.calls').length, files: savedFiles() }");
	cr_assert_str_empty(html_text(page, "/idle"));
	cr_assert_str_eq(html_text(page, "/keys"), "work|range: too few repeats for an interval");
	cr_assert_eq(json_int(page, "/untitled"), 0);
	files = json_at(page, "/files");
	cr_assert_eq((int64_t)json_object_array_length(files), json_int(page, "/charts"));
	for (size_t i = 0; i < json_object_array_length(files); i++) {
		write_file("chart.svg",
			   json_object_get_string(json_object_array_get_idx(files, i)));
		sh_ok("xmllint --xpath 'string(/*[namespace-uri()=\"http://www.w3.org/2000/svg\"])' chart.svg >>words");
		sh_ok("grep -q '<rect [^>]*fill=\"rgb(255, 255, 255)\"' chart.svg && ! grep -E 'foreignObject|var[(]' chart.svg");
	}
	cr_assert_eq(sh_number("grep -c '^study' words"), json_int(page, "/charts"));
	sh_ok("grep -q 'study · Total time.*extract.*work.*fsA m1.*410 ms' words");
	sh_ok("grep -q 'study · Seeks.*fsB m2.*place on the device.*time from the start.*writes$' words");
}
