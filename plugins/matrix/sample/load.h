/* What else the machine is doing. */
#ifndef PLUGINS_MATRIX_SAMPLE_LOAD_H
#define PLUGINS_MATRIX_SAMPLE_LOAD_H

#include <stdbool.h>

/* Seconds so far. System time is left out, as a filesystem's own threads would count. */
struct load {
	double wall;
	double user_of_others;
};

struct load load_now(void);
bool load_was_heavy(const struct load *before, const struct load *after);

#endif
