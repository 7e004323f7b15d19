/* Running fio, and deciding whether it really did the job. */
#ifndef PLUGINS_MATRIX_SAMPLE_FIO_H
#define PLUGINS_MATRIX_SAMPLE_FIO_H

#include "plugins/matrix/process/process.h"
#include "plugins/matrix/run/run.h"

/* Sets the run's `fio` and `fio_version`. */
int fio_find(struct run *run, struct fault *fault);
/* Has fio parse every different job of the run. */
int fio_check_jobs(const struct run *run, struct fault *fault);
/* The words that stand before fio. */
struct words fio_wrap(const struct cell *cell);
/* fio with its surroundings, ready for its arguments. `cell` may be NULL. */
struct command fio_command(const struct run *run, const struct cell *cell);
/* fio exits with 0 after some failures, so this reads what it wrote. */
int fio_check_output(const char *output, bool must_do_io, struct fault *fault);

#endif
