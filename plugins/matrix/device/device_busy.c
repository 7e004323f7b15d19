/* Whether anything else uses a device. The exclusive open decides; the rest names the user. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libmount.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "core/probe/sysfs.h"
#include "plugins/matrix/device/device.h"
#include "plugins/matrix/device/exclusive.h"

/* Whether `path` is a block device that overlaps `device`; it is then described in `other`. */
static bool path_overlaps(const char *path, const struct block_device *device,
			  struct block_device *other)
{
	struct stat status;

	if (!path || path[0] != '/' || stat(path, &status) || !S_ISBLK(status.st_mode))
		return false;
	other->number = status.st_rdev;
	return sysfs_name(other->number, other->name, sizeof(other->name)) &&
	       sysfs_disk(other->number, &other->disk) && device_overlaps(device, other);
}

static int check_table(const struct block_device *device,
		       int (*parse)(struct libmnt_table *table, const char *file), const char *file,
		       struct fault *fault)
{
	struct libmnt_table *table = mnt_new_table();
	struct libmnt_iter *walk = mnt_new_iter(MNT_ITER_FORWARD);
	struct block_device other;
	struct libmnt_fs *use;
	int result = 0;

	if (!table || !walk || (!access(file, F_OK) && parse(table, file)))
		result = fault_set(fault, EIO, "cannot read %s", file);
	while (!result && !mnt_table_next_fs(table, walk, &use)) {
		const char *target = mnt_fs_get_target(use);

		if (path_overlaps(mnt_fs_get_srcpath(use), device, &other))
			result = fault_set(fault, EBUSY, "%s is in use: %s is %s%s", device->path,
					   other.name, target ? "mounted on " : "swap",
					   target ? target : "");
	}
	mnt_free_iter(walk);
	mnt_unref_table(table);
	return result;
}

static int check_holders(const struct block_device *device, struct fault *fault)
{
	char pattern[96];
	glob_t found;

	snprintf(pattern, sizeof(pattern), "/sys/dev/block/%u:%u/{.,*[0-9]}/holders/*",
		 major(device->number), minor(device->number));
	if (glob(pattern, GLOB_BRACE, NULL, &found))
		return 0;
	fault_set(fault, EBUSY, "%s is in use: %s holds it or one of its partitions", device->path,
		  strrchr(found.gl_pathv[0], '/') + 1);
	globfree(&found);
	return -1;
}

struct loop_window {
	char path[PATH_MAX];
	struct stat file;
	uint64_t start;
	uint64_t end;
};

static bool read_window(dev_t loop, struct loop_window *window)
{
	uint64_t sectors;

	/* A file that is mounted nowhere, as a modelled drive's is, shows as the folder "/". */
	if (!sysfs_text(loop, "loop/backing_file", window->path, sizeof(window->path)) ||
	    stat(window->path, &window->file) || S_ISDIR(window->file.st_mode) ||
	    !sysfs_number(loop, "loop/offset", &window->start) ||
	    !sysfs_number(loop, "size", &sectors))
		return false;
	window->end = window->start + sectors * 512;
	return true;
}

static bool windows_overlap(const struct loop_window *one, const struct loop_window *other)
{
	return one->file.st_dev == other->file.st_dev && one->file.st_ino == other->file.st_ino &&
	       one->start < other->end && other->start < one->end;
}

/* A loop device takes no exclusive hold on what is behind it, so the open would not notice. */
static int check_loop(const struct block_device *device, const char *number_file,
		      struct fault *fault)
{
	struct loop_window theirs, ours;
	struct block_device other;
	char name[64];
	dev_t loop;

	if (!read_device_number(number_file, &loop) || loop == device->disk ||
	    !read_window(loop, &theirs) || !sysfs_name(loop, name, sizeof(name)))
		return 0;
	if (path_overlaps(theirs.path, device, &other))
		return fault_set(fault, EBUSY, "%s is in use: %s backs the loop device %s",
				 device->path, other.name, name);
	if (read_window(device->disk, &ours) && windows_overlap(&ours, &theirs))
		return fault_set(fault, EBUSY, "%s is in use: its file %s also backs %s",
				 device->path, ours.path, name);
	return 0;
}

static int check_loops(const struct block_device *device, struct fault *fault)
{
	glob_t found;
	int result = 0;

	if (glob("/sys/block/loop*/dev", 0, NULL, &found))
		return 0;
	for (size_t i = 0; !result && i < found.gl_pathc; i++)
		result = check_loop(device, found.gl_pathv[i], fault);
	globfree(&found);
	return result;
}

int device_check_unused(const struct block_device *device, struct fault *fault)
{
	uint64_t value;
	int fd;

	if (check_table(device, mnt_table_parse_file, "/proc/self/mountinfo", fault) ||
	    check_table(device, mnt_table_parse_swaps, "/proc/swaps", fault) ||
	    check_holders(device, fault) || check_loops(device, fault))
		return -1;
	if (sysfs_number(device->number, "ro", &value) && value)
		return fault_set(fault, EROFS, "%s is read-only", device->path);
	if (sysfs_number(device->number, "size", &value) && !value)
		return fault_set(fault, ENOMEDIUM, "%s has a size of 0", device->path);
	fd = open_exclusively(device->path, O_RDONLY, fault);
	if (fd < 0)
		return -1;
	close(fd);
	return 0;
}

/* Each disk has one lock file, in which a partition locks the range of its own sectors. */
int device_lock(const struct block_device *device, struct fault *fault)
{
	struct flock range = { .l_type = F_WRLCK };
	uint64_t start = 0, sectors = 0;
	char path[64];
	int fd;

	if (device->disk != device->number && (!sysfs_number(device->number, "start", &start) ||
					       !sysfs_number(device->number, "size", &sectors)))
		return fault_errno(fault, "cannot find %s on its disk", device->path);
	range.l_start = (off_t)start;
	range.l_len = (off_t)sectors;
	snprintf(path, sizeof(path), "/run/fiotree-%u:%u.lock", major(device->disk),
		 minor(device->disk));
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		return fault_errno(fault, "cannot open %s", path);
	if (!fcntl(fd, F_OFD_SETLK, &range))
		return fd;
	if (errno == EAGAIN || errno == EACCES)
		fault_set(fault, EBUSY, "%s is in use by another fiotree-run", device->path);
	else
		fault_errno(fault, "cannot lock %s", path);
	close(fd);
	return -1;
}
