#include "plugins/matrix/crash/shutdown.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/probe/members.h"
#include "core/probe/sysfs.h"
#include "plugins/matrix/crash/kinds.h"
#include "plugins/matrix/crash/rollback.h"

/* XFS_IOC_GOINGDOWN, which ext4 and btrfs have adopted with its flags. */
#define SHUTDOWN_IOCTL _IOR('X', 125, uint32_t)
#define SHUTDOWN_WITHOUT_LOG_FLUSH 2

struct cut {
	const char *mount_point;
	const struct crash_kind *kind;
	struct block_device device;
	int root;
};

/* Asks about the very descriptor that gets the ioctl, so that no change of mounts can slip in. */
static int check_target(const struct cut *cut, struct fault *fault)
{
	struct statfs filesystem;
	struct fault cause = { 0 };
	struct members members;
	struct statx status;

	if (fstatfs(cut->root, &filesystem) || statx(cut->root, "", AT_EMPTY_PATH, 0, &status))
		return fault_errno(fault, "cannot examine %s", cut->mount_point);
	if ((status.stx_attributes & STATX_ATTR_MOUNT_ROOT) &&
	    (uint32_t)filesystem.f_type == cut->kind->magic &&
	    !members_find_at(cut->root, &members, &cause))
		for (size_t i = 0; i < members.count; i++)
			if (members.devices[i].number == cut->device.number)
				return 0;
	return fault_set(fault, EXDEV, "will not cut off %s: it is not the mount of %s on %s",
			 cut->mount_point, cut->kind->type, cut->device.path);
}

static bool has_no_journal(const struct cut *cut)
{
	char path[128], task[32];

	snprintf(path, sizeof(path), "/sys/fs/ext4/%s/journal_task", cut->device.name);
	return read_small_file(path, task, sizeof(task)) && !strcmp(task, "<none>");
}

static int shut_down(const struct cut *cut, struct fault *fault)
{
	uint32_t how = SHUTDOWN_WITHOUT_LOG_FLUSH;

	if (!ioctl(cut->root, SHUTDOWN_IOCTL, &how))
		return 0;
	if (errno != ENOTTY && errno != EOPNOTSUPP)
		return fault_errno(fault, "cannot shut down %s", cut->mount_point);
	fault_set(fault, ENOTSUP, "this kernel's %s has no shutdown ioctl", cut->kind->type);
	return 1;
}

static int unmount(struct cut *cut, struct fault *fault)
{
	close(cut->root);
	cut->root = -1;
	if (umount2(cut->mount_point, 0))
		return fault_errno(fault, "cannot unmount %s", cut->mount_point);
	return 0;
}

static int cut_with_rollback(struct cut *cut, const char *image, struct fault *fault)
{
	struct rollback rollback;
	int result = rollback_open(&rollback, &cut->device, image, fault);

	if (!result)
		result = shut_down(cut, fault);
	if (!result && (rollback_save(&rollback, fault) || unmount(cut, fault) ||
			rollback_restore(&rollback, fault)))
		result = -1;
	rollback_close(&rollback);
	return result;
}

static int cut_checked(struct cut *cut, const char *image, struct fault *fault)
{
	int result;

	if (check_target(cut, fault))
		return -1;
	if (has_no_journal(cut))
		return cut_with_rollback(cut, image, fault);
	result = shut_down(cut, fault);
	return result ? result : unmount(cut, fault);
}

int crash_shut_down(const char *mount_point, const struct crash_volume *volume, struct fault *fault)
{
	struct cut cut = { .mount_point = mount_point, .kind = crash_kind(volume->type, fault) };
	int result;

	if (!cut.kind)
		return 1;
	if (device_resolve(volume->device, &cut.device, fault))
		return -1;
	cut.root = open(mount_point, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (cut.root < 0)
		return fault_errno(fault, "cannot open %s", mount_point);
	result = cut_checked(&cut, volume->image, fault);
	if (cut.root >= 0)
		close(cut.root);
	return result;
}
