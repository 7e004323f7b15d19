/* The crash check on modelled drives: many cuts from one run of the job. */
#ifndef PLUGINS_MATRIX_SAMPLE_POWER_CUTS_H
#define PLUGINS_MATRIX_SAMPLE_POWER_CUTS_H

#include "plugins/matrix/crash/recording.h"
#include "plugins/matrix/sample/steps.h"

/*
 * After the job has run and the volume is unmounted. The recording needs only its claim; `source`
 * is as for recording_save(). Sets the record's `crash`.
 */
int power_cuts_try(struct sample *sample, struct recording *recording, const char *times_path,
		   const char *source, struct fault *fault);

#endif
