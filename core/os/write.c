#include <errno.h>
#include <unistd.h>

#include "core/os/os.h"

int os_write_all(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		const ssize_t written = write(fd, (const char *)bytes + done, size - done);

		if (written >= 0)
			done += (size_t)written;
		else if (errno != EINTR)
			return -1;
	}
	return 0;
}
