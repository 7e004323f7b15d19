#ifndef PLUGINS_MATRIX_DEVICE_EXCLUSIVE_H
#define PLUGINS_MATRIX_DEVICE_EXCLUSIVE_H

#include "base/fault.h"

/* Opens a block device that nothing has mounted or claimed, and claims it. -1 on failure. */
int open_exclusively(const char *device, int flags, struct fault *fault);

#endif
