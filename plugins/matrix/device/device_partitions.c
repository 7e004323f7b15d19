/* Takes the partitions off a disk that is to be used whole. */
#include <blkid.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/blkpg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/probe/sysfs.h"
#include "plugins/matrix/device/device.h"
#include "plugins/matrix/device/exclusive.h"

/* udev opens a partition for a moment to look at it. */
#define ATTEMPTS 40
#define PAUSE_US 50000

/* Most mkfs leave GPT's copy at the end of the disk, from which tools would restore the table. */
static int wipe_tables(int fd, const char *path, struct fault *fault)
{
	blkid_probe probe = must(blkid_new_probe());
	int state = blkid_probe_set_device(probe, fd, 0, 0);

	blkid_probe_enable_superblocks(probe, 0);
	blkid_probe_enable_partitions(probe, 1);
	blkid_probe_set_partitions_flags(probe, BLKID_PARTS_MAGIC | BLKID_PARTS_FORCE_GPT);
	while (!state && !(state = blkid_do_probe(probe)))
		state = blkid_do_wipe(probe, 0);
	blkid_free_probe(probe);
	return state < 0 ? fault_set(fault, EIO, "cannot wipe the partition table of %s", path) : 0;
}

static int forget_partition(int fd, const char *folder, struct fault *fault)
{
	struct blkpg_partition partition = {
		.pno = (int)strtol(file_peek(path_from(folder, "partition")), NULL, 10)
	};
	struct blkpg_ioctl_arg request = { .op = BLKPG_DEL_PARTITION,
					   .datalen = sizeof(partition),
					   .data = &partition };

	for (int attempt = 1; ioctl(fd, BLKPG, &request) && errno != ENXIO; attempt++) {
		if (errno != EBUSY || attempt == ATTEMPTS)
			return fault_errno(fault, "cannot remove the old partition %s",
					   basename(folder));
		usleep(PAUSE_US);
	}
	return 0;
}

/* The kernel's list goes first: that fails while a program has a partition open. */
int device_erase_partitions(const struct block_device *device, struct fault *fault)
{
	glob_t partitions;
	int fd, result;

	if (!sysfs_partitions(device->number, &partitions))
		return 0;
	fd = open_exclusively(device->path, O_RDWR, fault);
	result = fd < 0 ? -1 : 0;
	for (size_t i = 0; !result && i < partitions.gl_pathc; i++)
		result = forget_partition(fd, partitions.gl_pathv[i], fault);
	globfree(&partitions);
	if (!result)
		result = wipe_tables(fd, device->path, fault);
	if (fd >= 0)
		close(fd);
	return result;
}
