#include "core/side/host_clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"

int host_clock_tell(struct fault *fault)
{
	const char *named = getenv(HOST_CLOCK_VARIABLE);
	const int fd = named ? (int)strtol(named, NULL, 10) : -1;
	char answer;

	if (named &&
	    (dprintf(fd, "%c%0*" PRIu64 "\n", HOST_CLOCK_MARK, HOST_CLOCK_DIGITS, now_ns()) < 0 ||
	     read(fd, &answer, 1) != 1))
		return fault_errno(fault, "cannot reach the guest's host");
	return 0;
}
