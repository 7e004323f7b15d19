#include "plugins/matrix/target/image.h"

#include <fcntl.h>
#include <unistd.h>

int image_take(const char *folder, uint64_t bytes, struct fault *fault)
{
	int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	if (fd >= 0 && !ftruncate(fd, (off_t)bytes))
		return fd;
	fault_errno(fault, "cannot make an image in %s (image_dir names another folder)", folder);
	if (fd >= 0)
		close(fd);
	return -1;
}

void image_give_back(int image)
{
	close(image);
}
