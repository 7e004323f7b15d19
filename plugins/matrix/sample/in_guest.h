/* Runs a sample under another kernel: the host's images or devices are the guest's disks. */
#ifndef PLUGINS_MATRIX_SAMPLE_IN_GUEST_H
#define PLUGINS_MATRIX_SAMPLE_IN_GUEST_H

#include "plugins/matrix/guest/guest.h"
#include "plugins/matrix/sample/sample.h"

/* As sample_run(). A panic, an oops or a hang is a failed sample, and no reason to stop. */
int sample_run_in_guest(const struct guest *guest, const struct sample_spec *spec,
			struct guard *guard, const char *folder, struct fault *fault);

#endif
