/* Runs the engines under the real fio, with "t" as their directory. */
#ifndef TESTS_ENGINES_E2E_ENGINE_H
#define TESTS_ENGINES_E2E_ENGINE_H

#include "tests/support/support.h"

/* The start of a fio command line for one job; the engine's name is a format argument. */
#define FIO_JOB "$FIO --output-format=json --name=job --directory=t --ioengine=libfiotree-%s.so"

/* A test of what the POSIX build does not offer, or of Linux's exact calls. */
#ifdef TEST_OS_posix
#define LinuxTest(suite, name) static __attribute__((unused)) void left_out_##name(void)
#else
#define LinuxTest Test
#endif

/* Asserts success and returns the first job of fio's JSON. */
struct json_object *run_engine(const char *engine, const char *options);
/* Asserts a non-zero exit with one message of ours that has `cause`. */
void assert_engine_fails(const char *engine, const char *options, const char *cause);
/* A figure of the job's one direction, such as "total_ios" or "clat_ns/N". */
int64_t job_figure(struct json_object *job, const char *key);

/* Later runs have no privileges, and own the test's folder. */
void drop_root(void);
/* Later runs start with this shell text, such as "ulimit -n 40;" or "strace". */
void prefix_runs(const char *prefix);

int64_t count_entries(const char *tree);
/* Names, types, modes, owners, times, links, device numbers and bytes. */
void assert_same_tree(const char *ours, const char *theirs);

#endif
