#include "core/probe/sysfs.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

bool read_device_number(const char *path, dev_t *number)
{
	char text[32], *colon;
	unsigned long high;

	if (!read_small_file(path, text, sizeof(text)))
		return false;
	high = strtoul(text, &colon, 10);
	if (*colon != ':') {
		errno = EINVAL;
		return false;
	}
	*number = makedev(high, strtoul(colon + 1, NULL, 10));
	return true;
}

static const char *attribute_path(dev_t device, const char *attribute, char path[PATH_MAX])
{
	snprintf(path, PATH_MAX, "/sys/dev/block/%u:%u/%s", major(device), minor(device),
		 attribute);
	return path;
}

bool sysfs_has(dev_t device, const char *attribute)
{
	char path[PATH_MAX];

	return !access(attribute_path(device, attribute, path), F_OK);
}

bool sysfs_text(dev_t device, const char *attribute, char *text, size_t size)
{
	char path[PATH_MAX];

	return read_small_file(attribute_path(device, attribute, path), text, size);
}

bool sysfs_number(dev_t device, const char *attribute, uint64_t *number)
{
	char text[32];

	if (!sysfs_text(device, attribute, text, sizeof(text)))
		return false;
	*number = strtoull(text, NULL, 10);
	return true;
}

bool sysfs_name(dev_t device, char *name, size_t size)
{
	static const char key[] = "DEVNAME=";
	char uevent[1024];
	const char *value;

	if (!sysfs_text(device, "uevent", uevent, sizeof(uevent)))
		return false;
	value = strstr(uevent, key);
	if (!value) {
		errno = ENODEV;
		return false;
	}
	value += strlen(key);
	snprintf(name, size, "%.*s", (int)strcspn(value, "\n"), value);
	return true;
}

bool sysfs_disk(dev_t device, dev_t *disk)
{
	const char *attribute = sysfs_has(device, "partition") ? "../dev" : "dev";
	char path[PATH_MAX];

	return read_device_number(attribute_path(device, attribute, path), disk);
}

/* The paths of nvme0n1 are nvme0c0n1, nvme0c1n1 and so on. */
bool sysfs_nvme_paths(dev_t disk, glob_t *paths)
{
	char name[64], pattern[96];
	const char *namespace;

	if (!sysfs_name(disk, name, sizeof(name)) || !starts_with(name, "nvme") ||
	    sysfs_has(disk, "mq"))
		return false;
	namespace = strrchr(name, 'n');
	snprintf(pattern, sizeof(pattern), "/sys/block/%.*sc*%s", (int)(namespace - name), name,
		 namespace);
	return !glob(pattern, 0, NULL, paths);
}

bool sysfs_partitions(dev_t disk, glob_t *partitions)
{
	char pattern[PATH_MAX];

	if (glob(attribute_path(disk, "*/partition", pattern), 0, NULL, partitions))
		return false;
	for (size_t i = 0; i < partitions->gl_pathc; i++)
		*strrchr(partitions->gl_pathv[i], '/') = '\0';
	return true;
}
