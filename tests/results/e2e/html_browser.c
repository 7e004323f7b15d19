#include "tests/results/e2e/html_browser.h"

#include <stdio.h>
#include <unistd.h>

static char *browse(const char *flags, const char *page)
{
	skip_unless(!sh("command -v chromium || command -v chromium-browser").status,
		    "needs Chromium");
	return sh_ok(
		"timeout 180 $(command -v chromium || command -v chromium-browser) --headless "
		"--disable-gpu --disable-quic --no-first-run --disable-background-networking "
		"--disable-component-update --disable-sync --user-data-dir=\"$(mktemp -d -p .)\" "
		"--window-size=1200,900 %s %s \"file://$PWD/%s\"",
		geteuid() == 0 ? "--no-sandbox" : "", flags, page);
}

void html_render(int status, const char *arguments)
{
	struct outcome outcome = sh("fiotree-report --format html %s >report.html", arguments);

	cr_assert_eq(outcome.status, status, "status %d: %s", outcome.status, outcome.err);
}

struct json_object *html_ask(const char *browser_flags, const char *expression)
{
	char flags[256];

	write_file("question.js", expression);
	sh_ok("{ cat report.html; echo '<script>'; cat \"$TOP/tests/results/e2e/html_probe.js\";"
	      "  echo 'answer('; cat question.js; echo ')</script>'; } >probed.html");
	snprintf(flags, sizeof(flags), "%s --dump-dom", browser_flags);
	return parse_json(browse(flags, "probed.html"));
}

void html_print(void)
{
	browse("--no-pdf-header-footer --print-to-pdf=report.pdf", "report.html");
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
