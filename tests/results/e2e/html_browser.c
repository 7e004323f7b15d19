#include "tests/results/e2e/html_browser.h"

#include <unistd.h>

/* The browser's command line stands between the two texts. */
static char *browse(const char *before, const char *flags, const char *after)
{
	skip_unless(!sh("command -v chromium || command -v chromium-browser").status,
		    "needs Chromium");
	return sh_ok(
		"timeout 180 %s $(command -v chromium || command -v chromium-browser) --headless "
		"--disable-gpu --disable-quic --no-first-run --disable-background-networking "
		"--disable-component-update --disable-sync --user-data-dir=\"$(mktemp -d -p .)\" "
		"--window-size=1200,900 %s %s %s",
		before, geteuid() == 0 ? "--no-sandbox" : "", flags, after);
}

void html_render(int status, const char *arguments)
{
	struct outcome outcome = sh("fiotree-report --format html %s >report.html", arguments);

	cr_assert_eq(outcome.status, status, "status %d: %s", outcome.status, outcome.err);
}

struct json_object *html_ask(const char *browser_flags, const char *expression)
{
	write_file("question.js", expression);
	sh_ok("{ cat report.html; echo '<script>'; cat \"$TOP/tests/results/e2e/html_probe.js\";"
	      "  echo 'answer('; cat question.js; echo ')</script>'; } >probed.html");
	return parse_json(browse("", browser_flags, "--dump-dom \"file://$PWD/probed.html\""));
}

struct json_object *html_paste(const char *browser_flags, const char *script)
{
	write_file("question.js", script);
	sh_ok("cat \"$TOP/tests/results/e2e/html_probe.js\" question.js >script.js");
	return parse_json(browse(
		"\"$TOP/tests/results/e2e/html_paste.sh\" \"file://$PWD/report.html\" script.js",
		browser_flags, ""));
}

void html_print(void)
{
	browse("", "--no-pdf-header-footer --print-to-pdf=report.pdf",
	       "\"file://$PWD/report.html\"");
}

const char *html_text(struct json_object *answer, const char *pointer)
{
	struct json_object *value = json_at(answer, pointer);

	cr_assert(json_object_is_type(value, json_type_string), "%s is not a text", pointer);
	return json_object_get_string(value);
}

double html_number(struct json_object *answer, const char *pointer)
{
	struct json_object *value = json_at(answer, pointer);

	cr_assert(value, "%s is null", pointer);
	return json_object_get_double(value);
}
