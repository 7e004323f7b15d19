/*
 * sysctl and sysfs values that hold for one phase. The old values go into a journal first, so the
 * next start puts them back after a kill -9. The journal's lock makes runs take turns.
 */
#ifndef PLUGINS_MATRIX_TARGET_TUNABLES_H
#define PLUGINS_MATRIX_TARGET_TUNABLES_H

#include "base/fault.h"
#include "base/words.h"

/*
 * Takes PATH=VALUE, where {dev} stands for each of `devices`. Sets `*journal`, to -1 when there is
 * nothing to put back, also when it fails. `altered` gets a sentence for each value that the
 * kernel rounded or capped.
 */
int tunables_apply(const struct words *tunables, const struct words *devices, int *journal,
		   struct words *altered, struct fault *fault);
/* Fails for a file that is missing or cannot be written. With no `devices`, {dev} is not checked.
 */
int tunables_check(const struct words *tunables, const struct words *devices, struct fault *fault);
int tunables_restore(int journal, struct fault *fault);
/* Puts back what a killed run left changed, and says so. */
void tunables_recover(void);

#endif
