#include "tests/plugins/matrix/e2e/running.h"

const char *run_matrix(const char *text, const char *flags, int status)
{
	struct outcome outcome;

	write_file("m.ini", text);
	outcome = sh(RUN " m.ini --output out %s", flags);
	cr_assert(outcome.status == status, "status %d\n%s", outcome.status, outcome.err);
	return outcome.err;
}

void assert_jq(const char *filter, const char *files, const char *expected)
{
	const char *actual = sh_ok("jq -rc '%s' %s | paste -sd ' '", filter, files);

	cr_assert_str_eq(actual, expected, "%s\ngave     %s\nexpected %s", filter, actual,
			 expected);
}

void assert_nothing_left(void)
{
	sh_ok("left() { grep -lsxzF \"RUN_MARK=$PWD\" /proc/[0-9]*/environ;"
	      "  grep -sF \"$PWD/#\" /sys/block/loop*/loop/backing_file;"
	      "  grep /run/fiotree /proc/self/mounts; true; };" AWAIT(
		      "[ -z \"$(left)\" ]") " || { left; false; }");
}
