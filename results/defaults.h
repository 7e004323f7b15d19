/* What a result folder's manifest says about its own report. */
#ifndef RESULTS_DEFAULTS_H
#define RESULTS_DEFAULTS_H

#include "results/compare/comparison.h"

/*
 * Sets `until`, and the layout that the matrix asked for where the command line gives none. Call it
 * before the inputs are read, since the metric may be a percentile that the readers must look for.
 */
void take_defaults(struct dataset *data, struct request *request);

#endif
