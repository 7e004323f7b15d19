/* How many repeats a comparison needs before any difference can count as real. */
#ifndef PLUGINS_MATRIX_PLAN_SIGNIFICANCE_H
#define PLUGINS_MATRIX_PLAN_SIGNIFICANCE_H

#include <stddef.h>

/*
 * The least n for which the smallest two-sided p of an exact Mann-Whitney test, 2 / C(2n, n),
 * passes the first step of Holm's correction at 0.05.
 */
unsigned int repeats_for_significance(size_t comparisons);

#endif
