/* Jobs that ran together make one observation. */
#ifndef RESULTS_NORMALIZE_COMBINE_H
#define RESULTS_NORMALIZE_COMBINE_H

#include "results/model/dataset.h"
#include "results/normalize/run.h"

/* The sum of what was measured: NAN only if both are. */
double add_measured(double a, double b);

/* From fio's figures alone. There is at least one record, and each has a direction. */
struct observation combine_records(const struct record *const *records, size_t count);
void combine_percentiles(double *values, const struct record *const *records, size_t count);
/* Notes on the series what a reader must know about these records. */
void describe_series(struct series *series, const struct record *const *records, size_t count);

/* The side files of one host's jobs. A work time in `observation` stands if they have none. */
void combine_sides(struct observation *observation, struct json_object *const *sides, size_t count);
/* Lays the side figures of all hosts over what fio says of the phase. */
void combine_hosts(struct observation *phase, const struct observation *hosts, size_t count);

#endif
