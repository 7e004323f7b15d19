/* Side files, apart from the figures that are compared: see combine_jobs(). */
#ifndef RESULTS_READ_SIDE_H
#define RESULTS_READ_SIDE_H

#include "results/read/logs.h"

/* Keeps what the series lacks of curves, operations and seeks, and the reasons for nulls. */
void keep_side_details(struct dataset *data, struct series *series,
		       struct json_object *const *sides, size_t count);
/* The same for plain fio output, from the side files that this record's job wrote beside it. */
void read_side_shapes(const struct companions *files, struct series *series,
		      const struct job_record *record);

#endif
