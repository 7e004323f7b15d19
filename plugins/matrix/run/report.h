/* What the runner asks of fiotree-report, which holds all the statistics. */
#ifndef PLUGINS_MATRIX_RUN_REPORT_H
#define PLUGINS_MATRIX_RUN_REPORT_H

#include "plugins/matrix/run/run.h"

/* Fails if the report is missing, or refuses the matrix's metric. Sets `repeats_needed`. */
int report_check(struct run *run, struct fault *fault);
/* The JSON report of the result folder, which the caller frees; or NULL. */
struct json_object *report_as_json(const struct run *run, struct fault *fault);
/* Prints the table of the result folder. */
int report_print(const struct run *run, struct fault *fault);

#endif
