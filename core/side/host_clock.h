/* How an engine in a guest tells the host when its clock starts and stops. */
#ifndef CORE_SIDE_HOST_CLOCK_H
#define CORE_SIDE_HOST_CLOCK_H

#include "base/fault.h"

/* Names a descriptor. It takes the mark and a line with now_ns(), and the host answers a line. */
#define HOST_CLOCK_VARIABLE "FIOTREE_HOST_CLOCK"
#define HOST_CLOCK_MARK '\005'
#define HOST_CLOCK_DIGITS 20

/* Returns once the host has answered, or at once where there is no host. */
int host_clock_tell(struct fault *fault);

#endif
