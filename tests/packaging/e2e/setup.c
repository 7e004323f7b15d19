/* The scripts behind the build: missing packages, apt sources, fio's headers, test totals. */
#include "tests/support/support.h"

SCRATCH_SUITE(setup);

/* A copy of the set-up script with its own list, and an apt-get that only keeps a log. */
static void stand_in_for_apt(void)
{
	sh_ok("mkdir bin && cp \"$TOP/packaging/setup\" .");
	write_file("packages.txt", "# need kind name package\n"
				   "build command sh dash\n"
				   "build command absent-one first\n\n"
				   "demo library absent-two second\n"
				   "test command absent-three third\n");
	write_file("bin/apt-get", "#!/bin/sh\necho \"$*\" >>apt.log\n");
	write_file("bin/sudo", "#!/bin/sh\nexec \"$@\"\n");
	sh_ok("chmod +x bin/*");
}

Test(setup, a_check_names_what_is_missing_and_installs_nothing)
{
	struct outcome outcome;

	stand_in_for_apt();
	outcome = sh("PATH=$PWD/bin:$PATH ./setup --check demo");
	cr_assert_eq(outcome.status, 1);
	assert_contains(outcome.err, "Missing packages: first second\n");
	sh_ok("test ! -e apt.log");
}

Test(setup, installs_only_what_the_need_lacks_and_looks_again)
{
	stand_in_for_apt();
	cr_assert_eq(sh("PATH=$PWD/bin:$PATH ./setup build").status, 1);
	assert_contains(sh_ok("grep ' install ' apt.log; echo end"), "recommends first\nend");
}

#define DEB_SRC "awk -f \"$TOP/packaging/deb-src.awk\" "

Test(setup, one_line_sources_keep_their_options)
{
	write_file("a.list",
		   "# deb file:/off jammy main\n"
		   "deb [ arch=amd64 signed-by=/k.gpg ] file:/a/ jammy main universe # x\n"
		   "deb-src file:/a jammy main\n"
		   "  deb\tfile:/b stable main\n");
	cr_assert_str_eq(sh_ok(DEB_SRC "a.list"),
			 "deb-src [ arch=amd64 signed-by=/k.gpg ] file:/a/ jammy main universe\n"
			 "deb-src file:/b stable main");
	cr_assert_str_eq(sh_ok(DEB_SRC "-v uris=file:/b -v suite=next a.list"),
			 "deb-src file:/b next main");
}

Test(setup, deb822_sources_keep_their_keys)
{
	write_file("a.sources", "Types: deb deb-src\n# note\nURIs: file:/a/\nSuites: one two\n"
				"Signed-By:\n KEY\n .\n MORE\n\n"
				"Types: deb-src\nURIs: file:/a\nSuites: one\n\n"
				"Types: deb\nURIs: file:/b\nSuites: one\n");
	cr_assert_str_eq(sh_ok(DEB_SRC "-v uris=file:/a -v suite=next a.sources"),
			 "Types: deb-src\nURIs: file:/a/\nSuites: next\n"
			 "Signed-By:\n KEY\n .\n MORE\n");
	cr_assert_eq(sh_number(DEB_SRC "a.sources | grep -c ^Types"), 2);
}

#define HEADERS "FIO_SRC='my fio' \"$TOP/packaging/fio-headers\" out"
#define LISTING "find 'my fio' -printf '%%p %%T@\\n' | sort"

Test(setup, an_unconfigured_source_tree_is_left_untouched)
{
	char *before;

	sh_ok("cp -rH \"$BUILD/fio/include\" 'my fio' && rm -rf 'my fio'/{config-host.*,.git}");
	write_file("my fio/version", "fio-9.1\n");
	before = sh_ok(LISTING);
	assert_contains(sh_ok(HEADERS " 2>&1"), "will refuse these engines");
	cr_assert_str_eq(sh_ok("cat out/version"), "fio-9.1");
	sh_ok("grep -q CONFIG_ out/config-host.h && test -f out/include/fio.h");
	cr_assert_str_eq(sh_ok(LISTING), before);
}

Test(setup, the_stamp_moves_only_with_the_headers)
{
	sh_ok("mkdir 'my fio' && cp \"$BUILD\"/fio/{config-host.h,include/{fio.h,FIO-VERSION-GEN}} "
	      "'my fio'");
	sh_ok(HEADERS " && touch -d @1 out/stamp && " HEADERS);
	cr_assert_eq(sh_number("stat -c %%Y out/stamp"), 1);
	sh_ok("echo >>'my fio/fio.h' && " HEADERS);
	cr_assert_gt(sh_number("stat -c %%Y out/stamp"), 1);
}

Test(setup, a_wrong_source_tree_or_fio_is_named)
{
	struct outcome outcome = sh(HEADERS);

	cr_assert_eq(outcome.status, 1);
	assert_contains(outcome.err, "FIO_SRC=my fio is not a source tree");
	outcome = sh("FIO=./none FIO_SRC= \"$TOP/packaging/fio-headers\" out");
	cr_assert_eq(outcome.status, 1);
	assert_contains(outcome.err, "FIO=./none does not run");
}

/* Runs one stand-in suite, whose standard output is its TAP report. */
static struct outcome run_stand_in(const char *ci, const char *suite, int last_lines)
{
	write_file("body", suite);
	write_file("suite", "#!/bin/sh\nexec sh body >\"${1#--tap=}\"\n");
	return sh("chmod +x suite; CI=%s \"$TOP/packaging/run-tests\" ./suite | tail -n %d", ci,
		  last_lines);
}

static void assert_totals(const char *ci, const char *suite, int status, const char *totals)
{
	struct outcome outcome = run_stand_in(ci, suite, 1);

	cr_assert_eq(outcome.status, status, "%s", suite);
	cr_assert_str_eq(outcome.out, totals);
}

Test(setup, the_totals_hide_no_failure)
{
	const char *skip = "echo ok - a; echo 'ok - b # SKIP no root'";

	assert_totals("true", "echo ok - a", 0, "1 passed, 0 failed\n");
	assert_totals("", "echo ok - a; echo not ok - b", 1, "1 passed, 1 failed\n");
	assert_totals("", "echo ok - a; exit 3", 1, "1 passed, 1 failed\n");
	assert_totals("", "true", 1, "0 passed, 1 failed\n");
	assert_totals("", "echo ok - a; echo leak >${ASAN_OPTIONS#*=}.1", 1,
		      "1 passed, 1 failed\n");
	assert_totals("", skip, 0, "1 passed, 0 failed, 1 skipped\n");
	assert_totals("true", skip, 1, "1 passed, 1 failed\n");
}

Test(setup, the_last_lines_name_each_failed_test)
{
	cr_assert_str_eq(run_stand_in("", "echo not ok - a; echo '  why'; echo ok - b", 4).out,
			 "Failed: ./suite\n  not ok - a\n    why\n1 passed, 1 failed\n");
}
