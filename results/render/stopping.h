/* The part of the JSON report by which fiotree-run steers its rounds. */
#ifndef RESULTS_RENDER_STOPPING_H
#define RESULTS_RENDER_STOPPING_H

#include "results/compare/comparison.h"

/* Adds `until` and `best`. Each is null unless the run had that key. */
void put_stopping(struct json_object *top, const struct comparison *table);

#endif
