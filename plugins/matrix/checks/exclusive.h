#ifndef PLUGINS_MATRIX_CHECKS_EXCLUSIVE_H
#define PLUGINS_MATRIX_CHECKS_EXCLUSIVE_H

#include "engines/base/fault.h"

/* Opens a block device that nothing has mounted or claimed, and claims it. -1 on failure. */
int open_exclusively(const char *device, int flags, struct fault *fault);

#endif
