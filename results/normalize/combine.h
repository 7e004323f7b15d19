/* Jobs that ran together make one observation. */
#ifndef RESULTS_NORMALIZE_COMBINE_H
#define RESULTS_NORMALIZE_COMBINE_H

#include "results/model/dataset.h"
#include "results/normalize/run.h"

/* The sum of what was measured: NAN only if both are. */
double add_measured(double a, double b);

/* From fio's figures alone. There is at least one record, and each has a direction. */
struct observation combine_records(const struct job_record *const *records, size_t count);
/* Notes on the series what a reader must know about these records, and adds to its histogram. */
void describe_series(struct arena *arena, struct series *series,
		     const struct job_record *const *records, size_t count);
/* Can their I/Os be counted together? Not those of different engines or block sizes. */
bool have_like_ios(const struct job_record *const *records, size_t count);
/* Clears every figure that counts or times single I/Os. */
void forget_ios(struct observation *observation);
/* The bytes that the records wrote while the device's counters ran; NAN if fio cannot tell. */
double payload_written(const struct job_record *const *records, size_t count);

/*
 * The side files of one host's jobs. A work time in `observation` stands if they have none.
 * `written` is from payload_written().
 */
void combine_sides(struct observation *observation, struct json_object *const *sides, size_t count,
		   double written);
/* Lays the side figures of all hosts over what fio says of the phase. */
void combine_hosts(struct observation *phase, const struct observation *hosts, size_t count);

#endif
