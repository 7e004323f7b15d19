#include "plugins/matrix/target/loop.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/loop.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/files.h"

#define ATTACH_ATTEMPTS 100
#define LARGEST_SECTOR_BYTES 4096

/* Fails with EBUSY or ENXIO when another program takes or removes the free device first. */
static int try_attach(int control, int image, struct loop *loop)
{
	struct loop_config config = { .fd = (uint32_t)image,
				      .block_size = LOOP_SECTOR_BYTES,
				      .info = { .lo_flags = LO_FLAGS_AUTOCLEAR | LO_FLAGS_DIRECT_IO,
						.lo_file_name = "fiotree" } };
	int number = ioctl(control, LOOP_CTL_GET_FREE), error;

	if (number < 0)
		return errno;
	snprintf(loop->path, sizeof(loop->path), "/dev/loop%d", number);
	loop->fd = open(loop->path, O_RDWR | O_CLOEXEC);
	if (loop->fd < 0)
		return errno;
	if (!ioctl(loop->fd, LOOP_CONFIGURE, &config) &&
	    !ioctl(loop->fd, LOOP_GET_STATUS64, &config.info)) {
		loop->is_direct = config.info.lo_flags & LO_FLAGS_DIRECT_IO;
		return 0;
	}
	error = errno;
	close(loop->fd);
	return error;
}

int loop_attach(int image, struct loop *loop, struct fault *fault)
{
	int control = open("/dev/loop-control", O_RDWR | O_CLOEXEC), error = errno;

	loop->image = image;
	loop->sector_bytes = LOOP_SECTOR_BYTES;
	if (control >= 0) {
		for (int attempt = 0; attempt < ATTACH_ATTEMPTS; attempt++) {
			error = try_attach(control, image, loop);
			if (error != EBUSY && error != ENXIO)
				break;
			usleep(10000);
		}
		close(control);
	}
	if (!error)
		return 0;
	fault_set(fault, error, "cannot make a loop device: %s", strerror(error));
	return control < 0 ? 1 : -1;
}

void loop_fit_sectors_to_host(struct loop *loop)
{
	for (unsigned long bytes = 2UL * LOOP_SECTOR_BYTES;
	     !loop->is_direct && bytes <= LARGEST_SECTOR_BYTES; bytes *= 2) {
		if (ioctl(loop->fd, LOOP_SET_BLOCK_SIZE, bytes))
			break;
		loop->sector_bytes = (unsigned int)bytes;
		loop->is_direct = !ioctl(loop->fd, LOOP_SET_DIRECT_IO, 1UL);
	}
	if (!loop->is_direct &&
	    !ioctl(loop->fd, LOOP_SET_BLOCK_SIZE, (unsigned long)LOOP_SECTOR_BYTES))
		loop->sector_bytes = LOOP_SECTOR_BYTES;
}

int loop_forget_image(const struct loop *loop, struct fault *fault)
{
	if (loop->is_direct)
		return 0;
	errno = fsync(loop->fd) ? errno : posix_fadvise(loop->image, 0, 0, POSIX_FADV_DONTNEED);
	return errno ? fault_errno(fault, "cannot drop the cache of %s", loop->path) : 0;
}

void loop_release(struct loop *loop)
{
	close(loop->fd);
}

int block_device_forget(const char *path, struct fault *fault)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), status = 0;

	if (fd < 0 || ioctl(fd, BLKFLSBUF, 0))
		status = fault_errno(fault, "cannot drop the cache of %s", path);
	if (fd >= 0)
		close(fd);
	return status;
}

static struct words devices_below(const char *name)
{
	const char *folder = pool_printf("/sys/class/block/%s", name);
	const char *backing = file_peek(pool_printf("%s/loop/backing_file", folder));
	struct words below = folder_list(pool_printf("%s/slaves", folder), "*");

	if (!strcmp(path_folder(backing), "/dev"))
		words_add(&below, basename(backing));
	if (*file_peek(pool_printf("%s/partition", folder))) {
		char *path = realpath(folder, NULL);

		if (path)
			words_add(&below, basename(path_folder(path)));
		free(path);
	}
	return below;
}

bool block_device_is_built_on(const char *name, const struct words *names)
{
	struct words below = devices_below(name);

	if (words_have(names, name))
		return true;
	for (size_t i = 0; i < below.count; i++)
		if (!block_device_is_built_on(below.item[i], names))
			return false;
	return below.count;
}
