/* The kinds of target that get a new filesystem for each sample: images and devices. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/filesystems.h"
#include "plugins/matrix/target/image.h"
#include "plugins/matrix/target/in_machine.h"

#define SECTORS_WRITTEN_FIELD 6 /* of a block device's stat file */

static int attach_images(struct volume *volume, struct fault *fault)
{
	const struct target *target = volume->target;

	/* What setup builds, such as a RAID, may write at any time, and wants blank devices. */
	volume->has_kept_images =
		!target->has_sparse_images && !volume->needs_zeroed_images &&
		!target->setup.command &&
		image_can_keep(target->place, target->image_bytes, target->image_count);
	for (; volume->loop_count < target->image_count; volume->loop_count++) {
		struct loop *loop = &volume->loops[volume->loop_count];
		const int image = (volume->has_kept_images ? image_take_kept : image_take)(
			target->place, target->image_bytes, fault);
		int status;

		if (image < 0)
			return -1;
		status = loop_attach(image, loop, fault);
		if (status) {
			image_give_back(image);
			return status;
		}
		if (!volume->needs_small_sectors)
			loop_fit_sectors_to_host(loop);
		words_add(&volume->members, loop->path);
	}
	return 0;
}

static int detach_images(struct volume *volume, __attribute__((unused)) struct fault *fault)
{
	while (volume->loop_count) {
		struct loop *loop = &volume->loops[--volume->loop_count];

		loop_release(loop);
		image_give_back(loop->image);
	}
	return 0;
}

/* Of every disk that the command names, an external log's too. */
static int erase_partitions(const struct words *mkfs, struct fault *fault)
{
	struct block_device *devices = pool_alloc(GUARD_MAX_DEVICES * sizeof(*devices));
	const int count = devices_in_arguments(mkfs->item, devices, GUARD_MAX_DEVICES, fault);

	for (int i = 0; i < count; i++)
		if (device_erase_partitions(&devices[i], fault))
			return -1;
	return count < 0 ? -1 : 0;
}

static int run_mkfs(struct volume *volume, struct fault *fault)
{
	const struct target *target = volume->target;
	const char *type = target_lowest_type(target);
	struct command command = { .timeout = target->timeout };
	const struct words arguments = mkfs_seeded(type, &target->mkfs, volume->seed);

	if (volume->devices.count > 1 && !filesystem_find(type)->spans_devices)
		return fault_set(
			fault, EINVAL,
			"%s takes one device: setup must print the path of the volume that it made",
			type);
	volume->mkfs = mkfs_command(type, &target->mkfs, target->discard, &volume->devices);
	/* A discard would only punch holes into a kept image. */
	command.argv = mkfs_command(type, &arguments, target->discard && !volume->has_kept_images,
				    &volume->devices);
	command.label = volume->mkfs.item[0];
	command.argv.item[0] = target->guest ? command.label : program_find(command.label);
	if (!command.argv.item[0])
		return fault_set(fault, ENOENT, "%s is not installed", command.label);
	if (erase_partitions(&volume->mkfs, fault))
		return -1;
	if (volume_run(volume, &command, fault))
		return command.status == NOT_INSTALLED ? CANNOT_MAKE : -1;
	return 0;
}

static int count_writes(const struct volume *volume, uint64_t *sum, struct fault *fault)
{
	*sum = 0;
	for (size_t i = 0; i < volume->devices.count; i++) {
		const char *device = volume->devices.item[i];
		struct words counters;

		if (file_sync(device, fault))
			return -1;
		counters = words_split(
			file_peek(pool_printf("/sys/class/block/%s/stat", basename(device))), " ");
		if (counters.count <= SECTORS_WRITTEN_FIELD)
			return fault_set(fault, ENOENT, "cannot read the counters of %s", device);
		*sum += strtoull(counters.item[SECTORS_WRITTEN_FIELD], NULL, 10);
	}
	return 0;
}

/* A filesystem that lies elsewhere would be called cold, and be shown to write nothing. */
static int run_own_mkfs(struct volume *volume, struct fault *fault)
{
	uint64_t before, after;
	int status;

	if (erase_partitions(&volume->devices, fault) || count_writes(volume, &before, fault))
		return -1;
	status = volume_run_mkfs_command(volume, fault);
	if (status || count_writes(volume, &after, fault))
		return status ? status : -1;
	if (after == before)
		return fault_set(
			fault, EINVAL,
			"mkfs_command wrote nothing to $FIOTREE_DEVICES; use over for a filesystem that lies on another, or export for one that lies elsewhere");
	return 0;
}

int volume_format(struct volume *volume, struct fault *fault)
{
	struct block_device device;
	int status;

	for (size_t i = 0; i < volume->devices.count; i++)
		if (device_resolve(volume->devices.item[i], &device, fault) ||
		    guard_check_unused(volume->guard, &device, fault))
			return -1;
	if (!target_runs_mkfs(volume->target))
		return run_own_mkfs(volume, fault);
	status = run_mkfs(volume, fault);
	return status ? status : volume_run_mkfs_command(volume, fault);
}

int volume_mount_devices(struct volume *volume, const char *options, struct fault *fault)
{
	for (size_t i = 0; i < volume->devices.count; i++)
		if (block_device_forget(volume->devices.item[i], fault))
			return -1;
	if (volume->target->guest)
		return machine_volume_mount(volume, options, fault);
	return volume_mount_at(volume, TARGET_POINT, options, false, fault);
}

/* mkfs zeroes a journal by asking for a hole, so the images are filled after it. */
static int format_images(struct volume *volume, struct fault *fault)
{
	const int status = volume_format(volume, fault);

	if (status)
		return status;
	for (size_t i = 0; i < volume->loop_count && volume->has_kept_images; i++)
		if (file_sync(volume->loops[i].path, fault) ||
		    image_fill_holes(volume->loops[i].image, fault))
			return -1;
	return 0;
}

static int mount_images(struct volume *volume, const char *options, struct fault *fault)
{
	for (size_t i = 0; i < volume->loop_count; i++)
		if (loop_forget_image(&volume->loops[i], fault))
			return -1;
	return volume_mount_devices(volume, options, fault);
}

const struct target_kind target_image = {
	.name = "image",
	.formats = true,
	.mounts = true,
	.attach = attach_images,
	.make = format_images,
	.mount = mount_images,
	.detach = detach_images,
};

const struct target_kind target_device = {
	.name = "device",
	.formats = true,
	.mounts = true,
	.make = volume_format,
	.mount = volume_mount_devices,
};
