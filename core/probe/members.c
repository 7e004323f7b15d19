#include "core/probe/members.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/btrfs.h>
#include <linux/magic.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/keeper/link.h"
#include "core/probe/sysfs.h"

#define EXT_JOURNAL_DEV_OFFSET (1024 + 0xe4) /* s_journal_dev of the superblock */

static int add_device(struct members *members, dev_t number, struct fault *fault)
{
	struct member_device *device = &members->devices[members->count];

	if (members->count == VOLUME_MAX_DEVICES)
		return fault_set(fault, E2BIG, "the filesystem has more than %d devices",
				 VOLUME_MAX_DEVICES);
	*device = (struct member_device){ .number = number };
	if (!sysfs_name(number, device->name, sizeof(device->name)) ||
	    !sysfs_disk(number, &device->disk) || !sysfs_number(number, "size", &device->sectors) ||
	    (device->disk != number && !sysfs_number(number, "start", &device->first_sector)))
		return fault_errno(fault, "cannot read /sys/dev/block/%u:%u", major(number),
				   minor(number));
	device->has_request_queue = sysfs_has(device->disk, "mq");
	members->count++;
	return 0;
}

/* The st_dev of btrfs is anonymous; sysfs lists the devices under the filesystem's UUID. */
static int add_btrfs_devices(struct members *members, int folder, struct fault *fault)
{
	struct btrfs_ioctl_fs_info_args info = { 0 };
	char pattern[128], *uuid = members->kernel_name, *end = uuid;
	glob_t found;
	dev_t number;
	int result = 0;

	if (ioctl(folder, BTRFS_IOC_FS_INFO, &info))
		return fault_errno(fault, "cannot ask btrfs for its UUID");
	for (int i = 0; i < BTRFS_FSID_SIZE; i++)
		end += sprintf(end, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
			       info.fsid[i]);
	snprintf(pattern, sizeof(pattern), "/sys/fs/btrfs/%s/devices/*/dev", uuid);
	if (glob(pattern, 0, NULL, &found))
		return fault_set(fault, ENOENT, "/sys/fs/btrfs/%s lists no device", uuid);
	for (size_t i = 0; !result && i < found.gl_pathc; i++)
		result = read_device_number(found.gl_pathv[i], &number)
				 ? add_device(members, number, fault)
				 : fault_errno(fault, "cannot read %s", found.gl_pathv[i]);
	globfree(&found);
	return result;
}

static int add_device_of_option(struct members *members, const struct mntent *mount,
				const char *option, struct fault *fault)
{
	const char *value = hasmntopt(mount, option);
	char path[PATH_MAX];
	struct stat status;

	if (!value)
		return 0;
	value += strlen(option) + 1;
	snprintf(path, sizeof(path), "%.*s", (int)strcspn(value, ","), value);
	if (stat(path, &status))
		return fault_errno(fault, "cannot find the filesystem's %s, %s", option, path);
	return add_device(members, status.st_rdev, fault);
}

static int add_xfs_extras(struct members *members, struct fault *fault)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	char line[3 * PATH_MAX];
	struct mntent mount;
	struct stat status;
	int result = 0;

	if (!table)
		return fault_errno(fault, "cannot read /proc/self/mounts");
	while (getmntent_r(table, &mount, line, sizeof(line))) {
		if (strcmp(mount.mnt_type, "xfs") != 0 || stat(mount.mnt_dir, &status) ||
		    status.st_dev != members->devices[0].number)
			continue;
		if (add_device_of_option(members, &mount, "logdev", fault) ||
		    add_device_of_option(members, &mount, "rtdev", fault))
			result = -1;
		break;
	}
	endmntent(table);
	return result;
}

static int add_external_journal(struct members *members, struct fault *fault)
{
	uint32_t number = 0;
	char path[80];
	int fd, result = 0;

	snprintf(path, sizeof(path), "/dev/%s", members->devices[0].name);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 || pread(fd, &number, sizeof(number), EXT_JOURNAL_DEV_OFFSET) != sizeof(number))
		result = fault_errno(fault, "cannot find the external journal of %s", path);
	if (fd >= 0)
		close(fd);
	if (result || !number)
		return result;
	if (add_device(members, le32toh(number), fault))
		return -1;
	snprintf(members->journal_name, sizeof(members->journal_name), "%s",
		 members->devices[1].name);
	return 0;
}

/* jbd2 names an internal journal DEVICE-INODE, and an external one after its own device. */
static int add_ext_journal(struct members *members, struct fault *fault)
{
	char path[128], task[32];
	glob_t found;

	snprintf(path, sizeof(path), "/sys/fs/ext4/%s/journal_task", members->kernel_name);
	if (!read_small_file(path, task, sizeof(task)) || !strcmp(task, "<none>"))
		return 0;
	snprintf(path, sizeof(path), "/proc/fs/jbd2/%s-[0-9]*", members->kernel_name);
	if (glob(path, 0, NULL, &found))
		return add_external_journal(members, fault);
	snprintf(members->journal_name, sizeof(members->journal_name), "%s",
		 basename(found.gl_pathv[0]));
	globfree(&found);
	return 0;
}

/* The runner knows where the data of a stacked or a pooled filesystem ends up. */
int members_add_paths(struct members *members, char *paths, struct fault *fault)
{
	for (const char *path; (path = strsep(&paths, " "));) {
		struct stat status;

		if (stat(path, &status))
			return fault_errno(fault, "cannot examine %s", path);
		if (S_ISDIR(status.st_mode))
			return members_find(path, members, fault);
		if (add_device(members, status.st_rdev, fault))
			return -1;
	}
	return 0;
}

int members_find_at(int folder, struct members *members, struct fault *fault)
{
	struct keeper_link keeper;
	struct statfs filesystem;
	struct stat status;

	members->count = 0;
	*members->kernel_name = *members->journal_name = '\0';
	if (fstat(folder, &status) || fstatfs(folder, &filesystem))
		return fault_errno(fault, "cannot examine the filesystem");
	if ((uint32_t)filesystem.f_type == BTRFS_SUPER_MAGIC)
		return add_btrfs_devices(members, folder, fault);
	if (!major(status.st_dev) && keeper_find(folder, &keeper) && *keeper.storage)
		return members_add_paths(members, keeper.storage, fault);
	if (!major(status.st_dev))
		return fault_set(fault, ENOTBLK, "the filesystem has no block device of its own");
	if (add_device(members, status.st_dev, fault))
		return -1;
	memcpy(members->kernel_name, members->devices[0].name, sizeof(members->kernel_name));
	if (filesystem.f_type == XFS_SUPER_MAGIC)
		return add_xfs_extras(members, fault);
	return filesystem.f_type == EXT4_SUPER_MAGIC ? add_ext_journal(members, fault) : 0;
}

int members_find(const char *folder, struct members *members, struct fault *fault)
{
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), result;

	if (fd < 0)
		return fault_errno(fault, "cannot open %s", folder);
	result = members_find_at(fd, members, fault);
	close(fd);
	return result;
}
