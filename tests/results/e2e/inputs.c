#include "tests/results/e2e/inputs.h"

void make_runs(const char *folder, int count, int first)
{
	sh_ok("mkdir -p %s && for i in $(seq %d %d); do"
	      " sed '0,/\"iops\" : 2000.000000/s//\"iops\" : '$i/ " FIO_FILES "/plain.json"
	      " >%s/$i.json; done",
	      folder, first, first + count - 1, folder);
}

void edit_json(const char *pattern, const char *filter)
{
	sh_ok("for file in %s; do jq '%s' $file >edited && mv edited $file || exit; done", pattern,
	      filter);
}

struct outcome report(int status, const char *arguments)
{
	struct outcome outcome = sh("env -u COLUMNS fiotree-report %s", arguments);

	cr_assert_eq(outcome.status, status, "%s: status %d\n%s%s", arguments, outcome.status,
		     outcome.out, outcome.err);
	return outcome;
}

char *query(int status, const char *arguments, const char *filter)
{
	struct outcome outcome = sh("fiotree-report --format json %s >report.json", arguments);

	cr_assert_eq(outcome.status, status, "%s: status %d\n%s", arguments, outcome.status,
		     outcome.err);
	return sh_ok("jq -rc '%s' report.json", filter);
}

void assert_refused(const char *arguments, const char *cause)
{
	struct outcome outcome = report(2, arguments);

	assert_contains(outcome.err, cause);
	cr_assert_str_empty(outcome.out);
}
