/* What this machine is. */
#ifndef PLUGINS_MATRIX_RUN_MACHINE_H
#define PLUGINS_MATRIX_RUN_MACHINE_H

struct json_object;

/* The manifest's `machine`. */
struct json_object *machine_describe(void);

#endif
