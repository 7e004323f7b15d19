/* A temporary folder that goes with this process, also after kill -9. */
#ifndef PLUGINS_MATRIX_GUEST_WORKSPACE_H
#define PLUGINS_MATRIX_GUEST_WORKSPACE_H

#include "base/fault.h"

/* Makes the folder `name` in it, unless it is there. Returns its absolute path, or NULL. */
const char *workspace_folder(const char *name, struct fault *fault);
/* Removes those of runs that were killed together with their clean-up, or by a power cut. */
void workspaces_remove_abandoned(void);

#endif
