/* The modelled drives' part in one run of a job. Without such drives these do nothing. */
#ifndef PLUGINS_MATRIX_SAMPLE_DRIVE_TIME_H
#define PLUGINS_MATRIX_SAMPLE_DRIVE_TIME_H

#include "plugins/matrix/sample/steps.h"

/* Only timed and recorded jobs wait for the model. All else is answered at once. */
void drives_before_job(struct sample *sample, const struct attempt *attempt);
void drives_after_job(struct sample *sample);
/* When the job's clock started, as now_ns() has it; 0 if its side files do not say. */
uint64_t job_start_ns(const struct sample *sample, const struct attempt *attempt);
/* A phase's `drive` in sample.json, for the job that ran last; or NULL. */
struct json_object *drives_describe_job(struct sample *sample, const struct attempt *attempt);

#endif
