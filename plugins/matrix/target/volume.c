#include "plugins/matrix/target/volume.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/filesystems.h"
#include "plugins/matrix/target/hooks.h"
#include "plugins/matrix/target/mounts.h"

#define CLEAN_UP_SECONDS 300

static bool dies_with_its_mount(const struct cell *cell)
{
	return is_one_of(cell->type, "tmpfs ramfs");
}

bool volume_can_remount(const struct volume *volume)
{
	return volume->cell->target != TARGET_DIRECTORY && !volume->is_shared &&
	       !dies_with_its_mount(volume->cell);
}

const char *volume_options(const struct volume *volume, const char *options)
{
	for (size_t i = 0; volume->devices.count > 1 && i < volume->devices.count; i++)
		options = pool_printf("%s,device=%s", options, volume->devices.item[i]);
	return options;
}

/* A short timeout for phases must not cut the clean-up short. */
static double clean_up_timeout(const struct volume *volume)
{
	const double timeout = volume->cell->timeout;

	return timeout > 0 && timeout < CLEAN_UP_SECONDS ? CLEAN_UP_SECONDS : timeout;
}

/* Whatever is in it is the run's. Trees can be deeper than any path, and have closed folders. */
static int remove_own_folder(const struct volume *volume, const char *parent, struct fault *fault)
{
	static const char script[] =
		"rm -rf --one-file-system \"$0\" 2>/dev/null || {"
		" PATH=/usr/bin:/bin find \"$0\" -xdev -type d ! -perm -700 -execdir chmod u+rwx {} ';';"
		" rm -rf --one-file-system \"$0\"; }";
	const char *path = pool_printf("%s/%s", parent, volume->own_name);
	struct command command = { .argv = words_split("sh -c", " "),
				   .label = pool_printf("removing %s", path),
				   .timeout = clean_up_timeout(volume),
				   .is_clean_up = true };

	if (access(path, F_OK) && errno == ENOENT)
		return 0;
	words_add(&command.argv, script);
	words_add(&command.argv, path);
	return command_run(&command, fault);
}

static int make_own_folder(struct volume *volume, const char *parent, struct fault *fault)
{
	const char *path = pool_printf("%s/%s", parent, volume->own_name);
	struct stat status;

	/* A run that was killed and resumed finds its own leftovers. */
	if (remove_own_folder(volume, parent, fault))
		return -1;
	if (stat(parent, &status) || mkdir(path, 0755))
		return fault_errno(fault, "cannot make a folder in %s", volume->cell->place);
	volume->has_own_folder = true;
	/* Other hosts may come as other users. */
	if (volume->cell->hosts.count && chmod(path, status.st_mode & 07777))
		return fault_errno(fault, "cannot open %s to other hosts", path);
	return 0;
}

struct mounting {
	const char *source, *point, *type, *options;
};

static int mount_in_child(void *context, struct fault *fault)
{
	const struct mounting *mounting = context;

	return mount_filesystem(mounting->source, mounting->point, mounting->type,
				mounting->options, fault);
}

static int mount_at(const struct volume *volume, const char *point, const char *options,
		    bool is_clean_up, struct fault *fault)
{
	const struct cell *cell = volume->cell;
	struct mounting mounting = { volume->devices.count ? volume->devices.item[0] : cell->place,
				     point, cell->type, volume_options(volume, options) };
	const struct call call = {
		mount_in_child, &mounting, 0, "mount", cell->timeout, is_clean_up
	};

	return call_in_child(&call, fault);
}

static int unmount_in_child(void *point, struct fault *fault)
{
	return unmount(point, fault);
}

static int unmount_at(const struct volume *volume, const char *point, struct fault *fault)
{
	const struct call call = { unmount_in_child,	     (void *)point, 0, "umount",
				   clean_up_timeout(volume), true };

	if (!call_in_child(&call, fault))
		return 0;
	mount_detach(point);
	return -1;
}

/* Only the run's own folder stays mounted, so a job's unmount is that of the whole export. */
static int mount_export(struct volume *volume, const char *options, struct fault *fault)
{
	int status = mount_at(volume, EXPORT_POINT, options, false, fault);

	if (!status && !volume->has_own_folder) {
		volume->is_shared = mount_is_shared(EXPORT_POINT);
		status = make_own_folder(volume, EXPORT_POINT, fault);
	}
	if (!status)
		status = mount_bind(pool_printf("%s/%s", EXPORT_POINT, volume->own_name),
				    TARGET_POINT, fault);
	return unmount_at(volume, EXPORT_POINT, fault) ? -1 : status;
}

int volume_mount(struct volume *volume, const char *options, struct fault *fault)
{
	int status;

	if (volume->is_mounted)
		return 0;
	for (size_t i = 0; i < volume->devices.count; i++)
		if (block_device_forget(volume->devices.item[i], fault))
			return -1;
	if (volume->cell->target == TARGET_EXPORT)
		status = mount_export(volume, options, fault);
	else
		status = mount_at(volume, TARGET_POINT, options, false, fault);
	/* A mount that was cut short may have happened. */
	if (status)
		mount_detach(TARGET_POINT);
	volume->is_mounted = !status;
	return status;
}

int volume_unmount(struct volume *volume, struct fault *fault)
{
	if (!volume->is_mounted || !volume_can_remount(volume))
		return 0;
	volume->is_mounted = false;
	return unmount_at(volume, TARGET_POINT, fault);
}

static int attach_images(struct volume *volume, struct fault *fault)
{
	const struct cell *cell = volume->cell;

	for (; volume->loop_count < cell->image_count; volume->loop_count++) {
		struct loop *loop = &volume->loops[volume->loop_count];
		int status = loop_create(cell->place, cell->image_bytes, loop, fault);

		if (status)
			return status;
		words_add(&volume->members, loop->path);
	}
	return 0;
}

static int gather_members(struct volume *volume, struct fault *fault)
{
	struct device_list *real = pool_alloc(sizeof(*real));
	int status;

	if (guard_admit_cell(volume->guard, volume->cell, real, fault))
		return -1;
	for (size_t i = 0; i < real->members; i++)
		words_add(&volume->members, real->item[i].path);
	status = attach_images(volume, fault);
	volume->devices = (struct words){ 0 };
	words_add_all(&volume->devices, &volume->members);
	return status;
}

static int format(struct volume *volume, struct fault *fault)
{
	const struct cell *cell = volume->cell;
	const struct words arguments = settings_words(&cell->settings, "mkfs");
	struct command command = { .timeout = cell->timeout };
	struct block_device device;

	if (volume->devices.count > 1 && !filesystem_find(cell->type)->spans_devices)
		return fault_set(
			fault, EINVAL,
			"%s takes one device: setup must print the path of the volume that it made",
			cell->type);
	for (size_t i = 0; i < volume->devices.count; i++)
		if (device_resolve(volume->devices.item[i], &device, fault) ||
		    guard_check_unused(volume->guard, &device, fault))
			return -1;
	volume->mkfs = mkfs_command(cell->type, &arguments, cell->discard, &volume->devices);
	words_add_all(&command.argv, &volume->mkfs);
	command.label = volume->mkfs.item[0];
	command.argv.item[0] = program_find(command.label);
	if (!command.argv.item[0])
		return fault_set(fault, ENOENT, "%s is not installed", command.label);
	return command_run(&command, fault);
}

int volume_make(struct volume *volume, struct fault *fault)
{
	const struct cell *cell = volume->cell;
	const bool setup_comes_first = guard_must_wait_for_setup(cell);
	int status;

	volume->folder = TARGET_POINT;
	if (setup_comes_first && hook_setup(volume, fault))
		return -1;
	status = gather_members(volume, fault);
	if (status)
		return status;
	if (!setup_comes_first && hook_setup(volume, fault))
		return -1;
	if (cell->target == TARGET_DIRECTORY) {
		volume->folder = pool_printf("%s/%s", volume->directory, volume->own_name);
		volume->is_mounted = true;
		return make_own_folder(volume, cell->place, fault);
	}
	return cell->target == TARGET_EXPORT ? 0 : format(volume, fault);
}

static void clear_export(struct volume *volume, struct fault *fault)
{
	if (mount_at(volume, EXPORT_POINT, volume->cell->mount_options, true, fault))
		return;
	remove_own_folder(volume, EXPORT_POINT, fault);
	unmount_at(volume, EXPORT_POINT, fault);
}

int volume_drop(struct volume *volume, struct fault *fault)
{
	const struct cell *cell = volume->cell;
	struct fault cause = { 0 };

	if (volume->is_mounted && cell->target != TARGET_DIRECTORY)
		unmount_at(volume, TARGET_POINT, &cause);
	if (volume->has_own_folder && cell->target == TARGET_DIRECTORY)
		remove_own_folder(volume, cell->place, &cause);
	else if (volume->has_own_folder && !dies_with_its_mount(cell))
		clear_export(volume, &cause);
	hook_teardown(volume, &cause);
	while (volume->loop_count)
		loop_release(&volume->loops[--volume->loop_count]);
	volume->is_mounted = volume->has_own_folder = false;
	volume->members = volume->devices = (struct words){ 0 };
	return cause.code ? fault_set(fault, cause.code, "%s", cause.text) : 0;
}
