/* The run's own mount namespace: its mounts go when it does, and it keeps no others alive. */
#ifndef PLUGINS_MATRIX_TARGET_NAMESPACE_H
#define PLUGINS_MATRIX_TARGET_NAMESPACE_H

#include "base/fault.h"

/*
 * Makes the machine's `umount` of the filesystem that holds `path`, or will hold it, say that it is
 * busy for as long as the run lasts. Call it before namespace_enter(). NULL does nothing.
 */
void namespace_hold(const char *path);
/* Moves this process into a mount namespace of its own, with the mount points of mounts.h. */
int namespace_enter(struct fault *fault);

#endif
