/* The kinds of target that get a new filesystem for each sample: images and devices. */
#include <errno.h>

#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/filesystems.h"
#include "plugins/matrix/target/image.h"
#include "plugins/matrix/target/mounts.h"
#include "plugins/matrix/target/volume.h"

static int attach_images(struct volume *volume, struct fault *fault)
{
	const struct target *target = volume->target;

	for (; volume->loop_count < target->image_count; volume->loop_count++) {
		struct loop *loop = &volume->loops[volume->loop_count];
		const int image = image_take(target->place, target->image_bytes, fault);
		int status;

		if (image < 0)
			return -1;
		status = loop_attach(image, loop, fault);
		if (status) {
			image_give_back(image);
			return status;
		}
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

static int format(struct volume *volume, struct fault *fault)
{
	const struct target *target = volume->target;
	struct command command = { .timeout = target->timeout };
	struct block_device device;

	if (volume->devices.count > 1 && !filesystem_find(target->type)->spans_devices)
		return fault_set(
			fault, EINVAL,
			"%s takes one device: setup must print the path of the volume that it made",
			target->type);
	for (size_t i = 0; i < volume->devices.count; i++)
		if (device_resolve(volume->devices.item[i], &device, fault) ||
		    guard_check_unused(volume->guard, &device, fault))
			return -1;
	volume->mkfs = mkfs_command(target->type, &target->mkfs, target->discard, &volume->devices);
	words_add_all(&command.argv, &volume->mkfs);
	command.label = volume->mkfs.item[0];
	command.argv.item[0] = program_find(command.label);
	if (!command.argv.item[0])
		return fault_set(fault, ENOENT, "%s is not installed", command.label);
	return command_run(&command, fault);
}

static int mount_devices(struct volume *volume, const char *options, struct fault *fault)
{
	for (size_t i = 0; i < volume->devices.count; i++)
		if (block_device_forget(volume->devices.item[i], fault))
			return -1;
	return volume_mount_at(volume, TARGET_POINT, options, false, fault);
}

const struct target_kind target_image = {
	.name = "image",
	.formats = true,
	.mounts = true,
	.attach = attach_images,
	.make = format,
	.mount = mount_devices,
	.detach = detach_images,
};

const struct target_kind target_device = {
	.name = "device",
	.formats = true,
	.mounts = true,
	.make = format,
	.mount = mount_devices,
};
