/* The Phoronix profile's scripts, called as the suite calls them. */
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

SCRATCH_SUITE(phoronix);

#define PROFILE "\"$TOP\"/plugins/phoronix/fiotree"
#define INSTALL "mkdir home && cd home && HOME=$PWD bash " PROFILE "/install.sh"
#define RUN "cd home && HOME=$PWD LOG_FILE=$PWD/../log ./fiotree "
#define MENU(identifier)                                                                   \
	"xmllint --xpath '//Option[Identifier=\"" identifier "\"]//Value/text()' " PROFILE \
	"/test-definition.xml"

/* The one number in the log that fits the template of results-definition.xml for this figure. */
static double result(const char *figure)
{
	char *text =
		sh_ok("t=$(xmllint --xpath 'string(//OutputTemplate[contains(., \"%s\")])' " PROFILE
		      "/results-definition.xml) && "
		      "sed -n \"s/^${t/\\#_RESULT_\\#/\\\\([0-9.]*\\\\)}$/\\\\1/p\" log",
		      figure);
	char *end;
	double value = strtod(text, &end);

	cr_assert(end != text && !*end, "no single %s result in:\n%s", figure, sh_ok("cat log"));
	return value;
}

static void assert_results_match_the_side_file(const char *workload)
{
	struct json_object *side =
		parse_json(sh_ok("cat home/last-result/samples/*/*-%s.stats.json", workload));
	double work = (double)json_int(side, "/work_ns") / 1e6;
	double settle = (double)json_int(side, "/settle_ns") / 1e6;

	cr_assert_float_eq(result("work"), work, 0.001);
	cr_assert_float_eq(result("settle"), settle, 0.001);
	cr_assert_float_eq(result("total"), work + settle, 0.001);
	cr_assert_eq(sh_number("cat home/test-exit-status"), 0);
}

Test(phoronix, each_workload_gives_its_result_lines_and_leaves_nothing)
{
	char *menu = sh_ok(MENU("workload")), *workload;
	int count = 0;

	sh_ok("mkdir 'my disk' && " INSTALL);
	cr_assert_eq(sh_number("cat home/install-exit-status"), 0);
	for (; (workload = strsep(&menu, "\n")); count++) {
		sh_ok(RUN "%s gen:source,entries=60 ../my disk || ! cat ../log", workload);
		assert_results_match_the_side_file(workload);
		cr_assert_str_empty(sh_ok("ls -A 'my disk'"));
	}
	cr_assert_eq(count, 10);
}

Test(phoronix, each_tree_runs_in_the_default_folder)
{
	char *menu = sh_ok(MENU("tree") " | sed 's/entries=[0-9]*/entries=60/' | uniq"), *tree;

	sh_ok(INSTALL);
	while ((tree = strsep(&menu, "\n"))) {
		sh_ok(RUN "extract %s || ! cat ../log", tree);
		assert_results_match_the_side_file("extract");
	}
}

static void assert_fails(const char *arguments, const char *cause)
{
	cr_assert_neq(sh(RUN "%s", arguments).status, 0);
	cr_assert_neq(sh_number("cat home/test-exit-status"), 0);
	assert_contains(sh_ok("cat log"), cause);
	cr_assert_neq(sh("grep '^fiotree total' log").status, 0);
}

Test(phoronix, a_failure_gives_a_status_and_no_result)
{
	sh_ok(INSTALL);
	assert_fails("shred gen:source", "unknown workload 'shred'");
	assert_fails("extract gen:nonesuch", "nonesuch");
	assert_fails("extract gen:source ../absent", "absent");
}

Test(phoronix, a_preset_mount_point_that_the_suite_ignored_is_an_error)
{
	sh_ok("mkdir disk && " INSTALL);
	cr_assert_eq(setenv("PRESET_OPTIONS_VALUES", "fiotree.auto-disk-mount-points=../disk", 1),
		     0);
	assert_fails("extract gen:source,entries=60", "ignored the mount point ../disk");
	assert_fails("extract gen:source,entries=60 ..", "RunAllTestCombinations");
	sh_ok(RUN "extract gen:source,entries=60 ../disk || ! cat ../log");
	assert_results_match_the_side_file("extract");
}

Test(phoronix, installing_without_fiotree_says_so)
{
	struct outcome outcome = sh(
		"mkdir bin && ln -s $(type -P dirname realpath) bin && cp -r " PROFILE " copy && "
		"HOME=$PWD PATH=$PWD/bin /bin/bash copy/install.sh");

	cr_assert_eq(outcome.status, 2);
	cr_assert_eq(sh_number("cat install-exit-status"), 2);
	assert_contains(outcome.err, "fiotree-run is not on PATH");
}
