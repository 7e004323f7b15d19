/* The modelled drives' part in one run of a job. Without such drives these do nothing. */
#ifndef PLUGINS_MATRIX_SAMPLE_DRIVE_TIME_H
#define PLUGINS_MATRIX_SAMPLE_DRIVE_TIME_H

#include "plugins/matrix/sample/steps.h"

/* Only timed and recorded jobs wait for the model. All else is answered at once. */
void drives_before_job(struct sample *sample, const struct attempt *attempt);
void drives_after_job(struct sample *sample);
/* A phase's `drive` in sample.json, for the job that ran last; or NULL. */
struct json_object *drives_describe_job(struct sample *sample, const struct attempt *attempt);

#endif
