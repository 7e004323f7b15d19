#include "plugins/matrix/device/exclusive.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* udev, and a mount namespace that is being torn down, can hold a device for a moment. */
#define ATTEMPTS 20
#define PAUSE_US 50000

int open_exclusively(const char *device, int flags, struct fault *fault)
{
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		int fd = open(device, flags | O_EXCL | O_CLOEXEC);

		if (fd >= 0)
			return fd;
		if (errno != EBUSY)
			return fault_errno(fault, "cannot open %s", device);
		usleep(PAUSE_US);
	}
	return fault_set(
		fault, EBUSY,
		"%s is in use: it is busy, as when mounted in another namespace, part of a volume, or held by a program",
		device);
}
