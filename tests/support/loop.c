#include "tests/support/loop.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/loop.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tests/support/support.h"

/* False when another process took the free device first. The descriptor stays open. */
static bool try_attach(int control, const struct loop_config *config, char *path, size_t size)
{
	int index = ioctl(control, LOOP_CTL_GET_FREE), device;

	cr_assert(index >= 0);
	snprintf(path, size, "/dev/loop%d", index);
	device = open(path, O_RDWR | O_CLOEXEC);
	if (device >= 0 && !ioctl(device, LOOP_CONFIGURE, config))
		return true;
	cr_assert(errno == EBUSY || errno == ENXIO, "cannot attach %s", path);
	if (device >= 0)
		close(device);
	return false;
}

const char *attach_loop(const char *name, const char *size)
{
	struct loop_config config = { .info.lo_flags = LO_FLAGS_AUTOCLEAR | LO_FLAGS_PARTSCAN };
	int control, image;
	char path[32];

	need_root();
	if (size)
		sh_ok("truncate -s %s %s.img", size, name);
	image = open(sh_ok("echo %s.img", name), O_RDWR | O_CLOEXEC);
	control = open("/dev/loop-control", O_RDWR | O_CLOEXEC);
	cr_assert(image >= 0 && control >= 0);
	config.fd = (unsigned int)image;
	while (!try_attach(control, &config, path, sizeof(path)))
		continue;
	cr_assert(!close(image) && !close(control) && !setenv(name, path, 1));
	return getenv(name);
}

const char *add_partition(const char *name, const char *disk, int number, int first_mib, int mib)
{
	const char *path = sh_ok("addpart $%s %d %d %d && echo ${%s}p%d", disk, number,
				 first_mib * 2048, mib * 2048, disk, number);

	cr_assert(!setenv(name, path, 1));
	return path;
}
