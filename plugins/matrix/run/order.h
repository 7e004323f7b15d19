/* Which cells each round has, and in what order. The manifest's `order` is the record of it. */
#ifndef PLUGINS_MATRIX_RUN_ORDER_H
#define PLUGINS_MATRIX_RUN_ORDER_H

#include "plugins/matrix/run/run.h"

/* Fills `order` with 0 to count - 1. Rounds count from 1. */
void order_balanced(uint64_t seed, unsigned int round, size_t count, size_t *order);
/* Cuts or extends the manifest's `order` to the run's rounds. Rounds that it has do not change. */
void order_update(const struct run *run);
/* Fills `cells` with the indexes of that round's cells, less the skipped. Returns their number. */
size_t order_of_round(const struct run *run, unsigned int round, size_t *cells);
/* The index of the cell with that id; the number of cells if there is none. */
size_t cell_index(const struct plan *plan, const char *id);
bool is_dropped(const struct run *run, size_t index);

#endif
