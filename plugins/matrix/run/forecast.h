/* What can be said of a run's length before its first sample. */
#ifndef PLUGINS_MATRIX_RUN_FORECAST_H
#define PLUGINS_MATRIX_RUN_FORECAST_H

#include "plugins/matrix/run/run.h"

/* A sentence on how long it will take at the least, from the sizes of its trees. */
const char *run_duration(const struct run *run);
/* NULL, or a sentence on why its budget may not reach a verdict. */
const char *budget_warning(const struct run *run);

#endif
