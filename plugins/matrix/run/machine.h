/* What this machine is, and what else it is doing. */
#ifndef PLUGINS_MATRIX_RUN_MACHINE_H
#define PLUGINS_MATRIX_RUN_MACHINE_H

#include <stdbool.h>

struct json_object;

/* The manifest's `machine`. */
struct json_object *machine_describe(void);

/* Seconds so far. System time is left out, as a filesystem's own threads would count. */
struct load {
	double wall;
	double user_of_others;
};

struct load load_now(void);
bool load_was_heavy(const struct load *before, const struct load *after);

#endif
