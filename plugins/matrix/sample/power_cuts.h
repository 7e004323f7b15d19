/* Tries the cuts of one recorded phase, and adds their verdict to the sample's record. */
#ifndef PLUGINS_MATRIX_SAMPLE_POWER_CUTS_H
#define PLUGINS_MATRIX_SAMPLE_POWER_CUTS_H

#include "plugins/matrix/crash/recording.h"
#include "plugins/matrix/sample/steps.h"

/* Takes the unmounted volume, and an indexed recording. Without logs there is the one shutdown. */
int power_cuts_try(struct sample *sample, const struct step *step,
		   const struct recording *recording, struct fault *fault);

#endif
