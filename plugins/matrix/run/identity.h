/* A cell's entry in the manifest: all that its figures depend on. */
#ifndef PLUGINS_MATRIX_RUN_IDENTITY_H
#define PLUGINS_MATRIX_RUN_IDENTITY_H

#include "plugins/matrix/run/run.h"

/* The manifest's `cells`. What only a mounted sample can tell is still null. */
struct json_object *cells_describe(struct run *run);

#endif
