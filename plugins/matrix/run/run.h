/* One invocation: its plan, what it found of the machine, and its result folder. */
#ifndef PLUGINS_MATRIX_RUN_RUN_H
#define PLUGINS_MATRIX_RUN_RUN_H

#include "base/files.h"
#include "plugins/matrix/plan/plan.h"
#include "plugins/matrix/target/guard.h"

struct run {
	struct plan plan;
	struct guard guard;
	const char *fio; /* an absolute path */
	const char *fio_version;
	const char *results;
	struct json_object *manifest;
	uint64_t seed;
	uint64_t id; /* names the run's own folder in a directory or an export */
	bool is_resumed;
};

/* Sets the run's `fio` and `fio_version`. */
int fio_find(struct run *run, struct fault *fault);
/* Has fio parse every different job of the run. */
int fio_check_jobs(const struct run *run, struct fault *fault);
/* Checks all that can be checked before anything is written, and marks the cells to skip. */
int preflight(struct run *run, struct fault *fault);
void dry_run_print(const struct run *run);
/* NULL, or a sentence on why the repeats cannot reach significance. */
const char *too_few_repeats(const struct plan *plan);
/* Runs every missing sample. Returns how many of all samples have failed, or -1. */
int rounds_run(struct run *run, struct fault *fault);

#endif
