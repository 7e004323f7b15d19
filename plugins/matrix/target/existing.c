/* The kinds of target that hold a user's files: the run keeps to a folder of its own in them. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/tree/erase.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/mounts.h"
#include "plugins/matrix/target/volume.h"

static int erase_in_child(void *path, struct fault *fault)
{
	return folder_erase(path, fault);
}

/* Whatever is in it is the run's. */
static int remove_own_folder(const struct volume *volume, const char *parent, struct fault *fault)
{
	char *path = pool_printf("%s/%s", parent, volume->target->own_name);
	const struct call call = { .function = erase_in_child,
				   .context = path,
				   .label = pool_printf("removing %s", path),
				   .timeout = volume_clean_up_timeout(volume),
				   .is_clean_up = true };

	return access(path, F_OK) && errno == ENOENT ? 0 : call_in_child(&call, fault);
}

static int make_own_folder(struct volume *volume, const char *parent, struct fault *fault)
{
	const char *path = pool_printf("%s/%s", parent, volume->target->own_name);
	struct stat status;

	/* A run that was killed and resumed finds its own leftovers. */
	if (remove_own_folder(volume, parent, fault))
		return -1;
	if (stat(parent, &status) || mkdir(path, 0755))
		return fault_errno(fault, "cannot make a folder in %s", volume->target->place);
	volume->has_own_folder = true;
	/* Other hosts may come as other users. The parent's owner may have put a link here. */
	if (volume->target->is_open_to_hosts &&
	    fchmodat(AT_FDCWD, path, status.st_mode & 07777, AT_SYMLINK_NOFOLLOW))
		return fault_errno(fault, "cannot open %s to other hosts", path);
	return 0;
}

/* Without a keeper only the run's folder stays mounted, so a job unmounts the whole export. */
static int mount_export(struct volume *volume, const char *options, struct fault *fault)
{
	int status = volume_mount_at(volume, EXPORT_POINT, options, false, fault);

	if (!status && !volume->has_own_folder) {
		volume->is_shared = mount_is_shared(EXPORT_POINT);
		status = make_own_folder(volume, EXPORT_POINT, fault);
	}
	if (!status)
		status = mount_bind(pool_printf("%s/%s", EXPORT_POINT, volume->target->own_name),
				    TARGET_POINT, fault);
	if (!status && !volume_settles_by_keeper(volume))
		status = unmount(EXPORT_POINT, fault);
	return status;
}

static int clear_export(struct volume *volume, struct fault *fault)
{
	int status;

	if (!volume->has_own_folder || volume_is_in_memory(volume))
		return 0;
	if (volume_mount_at(volume, EXPORT_POINT, volume->target->mount_options, true, fault))
		return -1;
	status = remove_own_folder(volume, EXPORT_POINT, fault);
	return volume_unmount_at(volume, EXPORT_POINT, fault) ? -1 : status;
}

static int make_in_directory(struct volume *volume, struct fault *fault)
{
	const struct target *target = volume->target;

	volume->folder = pool_printf("%s/%s", target->place_alias, target->own_name);
	volume->is_mounted = true;
	return make_own_folder(volume, target->place, fault);
}

static int clear_directory(struct volume *volume, struct fault *fault)
{
	return volume->has_own_folder ? remove_own_folder(volume, volume->target->place, fault) : 0;
}

const struct target_kind target_export = {
	.name = "export",
	.mounts = true,
	.make = volume_run_mkfs_command,
	.mount = mount_export,
	.clear = clear_export,
};

const struct target_kind target_directory = {
	.name = "directory",
	.make = make_in_directory,
	.clear = clear_directory,
};
