#include "plugins/matrix/crash/rollback.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/loop.h>
#include <stdalign.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/probe/sysfs.h"
#include "plugins/matrix/device/exclusive.h"

#define LARGEST_PAGE 65536

#ifndef SYS_cachestat
#define SYS_cachestat 451
#endif

/* Or -1. mincore(2) will not do: it overlooks pages that were filled one buffer at a time. */
static int64_t cached_pages(int fd, off_t start, off_t end)
{
	uint64_t range[2] = { (uint64_t)start, (uint64_t)(end - start) }, counts[5] = { 0 };

	return syscall(SYS_cachestat, fd, range, counts, 0) ? -1 : (int64_t)counts[0];
}

/* A disk and its partition have a page cache each. */
static int open_disk(struct rollback *rollback, const struct block_device *partition,
		     struct fault *fault)
{
	char name[64], path[80];
	uint64_t start;

	if (!sysfs_name(partition->disk, name, sizeof(name)) ||
	    !sysfs_number(partition->number, "start", &start))
		return fault_errno(fault, "cannot find the disk of %s", partition->path);
	snprintf(path, sizeof(path), "/dev/%s", name);
	rollback->medium_offset = (off_t)start * 512;
	rollback->medium = open(path, O_RDONLY | O_DIRECT | O_CLOEXEC);
	return rollback->medium < 0 ? fault_errno(fault, "cannot open %s", path) : 0;
}

static int open_image(struct rollback *rollback, const char *image, struct fault *fault)
{
	struct loop_info64 loop = { 0 };
	struct stat status;

	rollback->medium = open(image, O_RDONLY | O_CLOEXEC);
	if (rollback->medium < 0 || fstat(rollback->medium, &status))
		return fault_errno(fault, "cannot open %s", image);
	if (ioctl(rollback->device, LOOP_GET_STATUS64, &loop) || loop.lo_inode != status.st_ino ||
	    loop.lo_device != status.st_dev)
		return fault_set(fault, EINVAL, "%s is not the image of %s", image, rollback->path);
	rollback->medium_offset = (off_t)loop.lo_offset;
	return 0;
}

int rollback_open(struct rollback *rollback, const struct block_device *device, const char *image,
		  struct fault *fault)
{
	*rollback = (struct rollback){ .path = device->path, .medium = -1, .saved = tmpfile() };
	rollback->device = open(device->path, O_RDONLY | O_CLOEXEC);
	if (!rollback->saved || rollback->device < 0)
		return fault_errno(fault, "cannot prepare to cut off %s", device->path);
	if (cached_pages(rollback->device, 0, 1) < 0) {
		fault_errno(
			fault,
			"cutting off a filesystem with no journal needs cachestat, of Linux 6.5");
		return 1;
	}
	if (device->disk != device->number)
		return open_disk(rollback, device, fault);
	if (image)
		return open_image(rollback, image, fault);
	fault_set(
		fault, ENOTSUP,
		"a filesystem with no journal can be cut off on an image or a partition, but not on the whole device %s",
		device->path);
	return 1;
}

static size_t page_length(off_t offset, off_t device_size)
{
	off_t page = sysconf(_SC_PAGESIZE);

	return (size_t)(device_size - offset < page ? device_size - offset : page);
}

static bool save_page(struct rollback *rollback, off_t offset, size_t length)
{
	alignas(4096) char page[LARGEST_PAGE];

	return pread(rollback->medium, page, length, rollback->medium_offset + offset) ==
		       (ssize_t)length &&
	       fwrite(&offset, sizeof(offset), 1, rollback->saved) &&
	       fwrite(page, length, 1, rollback->saved);
}

/* Halves the range down to the cached pages. */
static bool save_cached(struct rollback *rollback, off_t start, off_t end)
{
	off_t page = sysconf(_SC_PAGESIZE),
	      middle = start + (end - start + page - 1) / page / 2 * page;
	int64_t cached = cached_pages(rollback->device, start, end);

	if (cached <= 0)
		return !cached;
	if (end - start <= page)
		return save_page(rollback, start, (size_t)(end - start));
	return save_cached(rollback, start, middle) && save_cached(rollback, middle, end);
}

int rollback_save(struct rollback *rollback, struct fault *fault)
{
	off_t size = lseek(rollback->device, 0, SEEK_END);

	if (size <= 0 || !save_cached(rollback, 0, size) || fflush(rollback->saved))
		return fault_errno(fault, "cannot save what %s held at the cut", rollback->path);
	return 0;
}

int rollback_restore(struct rollback *rollback, struct fault *fault)
{
	int fd = open_exclusively(rollback->path, O_WRONLY, fault);
	char page[LARGEST_PAGE];
	off_t size, offset;
	bool fine;

	if (fd < 0)
		return -1;
	size = lseek(fd, 0, SEEK_END);
	fine = size > 0 && !fseeko(rollback->saved, 0, SEEK_SET);
	while (fine && fread(&offset, sizeof(offset), 1, rollback->saved)) {
		size_t length = page_length(offset, size);

		fine = fread(page, length, 1, rollback->saved) &&
		       pwrite(fd, page, length, offset) == (ssize_t)length;
	}
	fine = fine && !ferror(rollback->saved) && !fsync(fd);
	if (!fine)
		fault_errno(fault, "cannot put back what %s held at the cut", rollback->path);
	close(fd);
	return fine ? 0 : -1;
}

void rollback_close(struct rollback *rollback)
{
	if (rollback->saved)
		fclose(rollback->saved);
	if (rollback->device >= 0)
		close(rollback->device);
	if (rollback->medium >= 0)
		close(rollback->medium);
}
