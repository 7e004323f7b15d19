/* Running fio, and deciding whether it really did the job. */
#ifndef PLUGINS_MATRIX_SAMPLE_FIO_H
#define PLUGINS_MATRIX_SAMPLE_FIO_H

#include "plugins/matrix/process/process.h"

/* fio with its surroundings, ready for its arguments. `wrap` may be NULL. */
struct command fio_command(const char *fio, const char *engines, const struct words *wrap);
/* fio exits with 0 after some failures, so this reads what it wrote. */
int fio_check_output(const char *output, bool must_do_io, struct fault *fault);

#endif
