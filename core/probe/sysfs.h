/* What /sys/dev/block says about a block device. */
#ifndef CORE_PROBE_SYSFS_H
#define CORE_PROBE_SYSFS_H

#include <glob.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/files.h"

/* Each is false, with errno set, where the device or the attribute is missing. */

/* Parses a file that holds MAJOR:MINOR. */
bool read_device_number(const char *path, dev_t *number);

bool sysfs_has(dev_t device, const char *attribute);
bool sysfs_text(dev_t device, const char *attribute, char *text, size_t size);
bool sysfs_number(dev_t device, const char *attribute, uint64_t *number);
/* The device's name below /dev. */
bool sysfs_name(dev_t device, char *name, size_t size);
/* The disk of a partition; any other device is its own. */
bool sysfs_disk(dev_t device, dev_t *disk);
/*
 * Lists the hidden path devices of a multipath NVMe disk, as /sys/block/NAME. False for any other
 * disk; otherwise call globfree().
 */
bool sysfs_nvme_paths(dev_t disk, glob_t *paths);
/* Lists a disk's partitions, as their folders. False when it has none; otherwise call globfree().
 */
bool sysfs_partitions(dev_t disk, glob_t *partitions);

#endif
