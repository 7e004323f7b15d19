/* Going on with a stored run. */
#ifndef PLUGINS_MATRIX_RUN_RESUME_H
#define PLUGINS_MATRIX_RUN_RESUME_H

#include "plugins/matrix/run/run.h"

/* Takes over the stored manifest, unless anything that the figures depend on has changed. */
int resume_manifest(struct run *run, struct fault *fault);
/*
 * Holds the run's id until the process ends. If a run of a copy of the result folder holds it, this
 * run takes another, so that the two never work in one folder of a directory or an export.
 */
int run_claim_id(struct run *run, struct fault *fault);

#endif
