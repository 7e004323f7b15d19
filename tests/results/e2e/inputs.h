/* Inputs for the end-to-end tests, all made from real output of fio and fiotree-run. */
#ifndef TESTS_RESULTS_E2E_INPUTS_H
#define TESTS_RESULTS_E2E_INPUTS_H

#include "tests/support/support.h"

#define FIO_FILES "\"$TOP\"/tests/results/fixtures/fio"
#define FORMAT_1 "\"$TOP\"/tests/results/fixtures/format-1"

/* A folder of runs of the job "plain", with read IOPS of first, first + 1 and so on. */
void make_runs(const char *folder, int count, int first);
/* Rewrites the JSON files that the pattern matches. */
void edit_json(const char *pattern, const char *filter);

/* Runs fiotree-report and asserts its exit status. */
struct outcome report(int status, const char *arguments);
/* The same with --format json, through a jq filter. */
char *query(int status, const char *arguments, const char *filter);
void assert_refused(const char *arguments, const char *cause);

#endif
