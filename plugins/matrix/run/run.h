/* One invocation: its plan, what it found of the machine, and its result folder. */
#ifndef PLUGINS_MATRIX_RUN_RUN_H
#define PLUGINS_MATRIX_RUN_RUN_H

#include <inttypes.h>

#include "base/files.h"
#include "plugins/matrix/plan/plan.h"
#include "plugins/matrix/target/guard.h"

/* The run's own folder in a directory or an export, from its id. */
#define RUN_FOLDER_FORMAT "fiotree-run.%012" PRIx64

struct run {
	struct plan plan;
	struct guard guard;
	const char *fio; /* an absolute path */
	const char *fio_version;
	const char *results;
	struct json_object *manifest;
	uint64_t seed;
	uint64_t id;
	unsigned int rounds;	 /* that every cell should have by now; `until` adds to them */
	uint64_t repeats_needed; /* before any difference can be significant */
	bool is_resumed;
	bool is_full; /* --full, for the report */
};

/* Sets the run's `fio` and `fio_version`. */
int fio_find(struct run *run, struct fault *fault);
/* Has fio parse every different job of the run. */
int fio_check_jobs(const struct run *run, struct fault *fault);
/* Checks all that can be checked before anything is written, and marks the cells to skip. */
int preflight(struct run *run, struct fault *fault);
/* Unpacks their kernels and tries KVM, which can take a minute. */
int prepare_guests(struct run *run, struct fault *fault);
void dry_run_print(const struct run *run);
/* "40 samples", and what `until` and `budget` make of that. */
const char *run_length(const struct run *run);
/* NULL, or a sentence on why the repeats cannot reach significance. */
const char *too_few_repeats(const struct run *run);
/* Runs every missing sample. Returns how many of all samples have failed, or -1. */
int rounds_run(struct run *run, struct fault *fault);

#endif
