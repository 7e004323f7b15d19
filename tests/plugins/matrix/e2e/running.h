/* Runs fiotree-run on small trees, with its images in the test's own folder. */
#ifndef TESTS_PLUGINS_MATRIX_E2E_RUNNING_H
#define TESTS_PLUGINS_MATRIX_E2E_RUNNING_H

#include "tests/support/support.h"

/* The mark lets assert_nothing_left() tell this test's processes from others. */
#define RUN "env RUN_MARK=$PWD TMPDIR=$PWD fiotree-run"
#define SMALL "[matrix]\nrepeats = 1\nsource = gen:source,entries=120\n"
#define FORTY_ENTRIES "[matrix]\nrepeats = 1\nsource = gen:source,entries=40\n"
#define ONE_PHASE FORTY_ENTRIES "phases = extract\n"
#define FIRST "out/samples/c001-r01/"
#define ALL_SAMPLES "out/samples/*/sample.json"

/* Writes m.ini, runs it into out/, asserts the exit status and returns stderr. */
const char *run_matrix(const char *text, const char *flags, int status);
void assert_jq(const char *filter, const char *files, const char *expected);
/* No process, loop device or mount of this test's runs. */
void assert_nothing_left(void);

#endif
