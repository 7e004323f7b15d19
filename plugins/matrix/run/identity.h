/* A cell's entry in the manifest: all that its figures depend on. */
#ifndef PLUGINS_MATRIX_RUN_IDENTITY_H
#define PLUGINS_MATRIX_RUN_IDENTITY_H

#include "plugins/matrix/run/run.h"

/* The manifest's `cells`. What only a mounted sample can tell is still null. */
struct json_object *cells_describe(struct run *run, struct fault *fault);
/* What changed with a name from `methods`, in words; NULL for a name of a later release. */
const char *method_change(const char *name);

#endif
