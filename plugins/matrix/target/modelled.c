/* Images behind modelled drives, each with a head and a cache of its own. */
#include "plugins/matrix/target/modelled.h"

#include <errno.h>
#include <unistd.h>

#include "plugins/matrix/target/image.h"

static const struct loop no_file = { .fd = -1, .image = -1 };

/* The file grows only after its loop device has taken its size, so nothing can be read there. */
static int make_file(const char *folder, uint64_t bytes, struct loop *holder, struct fault *fault)
{
	const int file = image_take(folder, 0, fault);
	const int status = file < 0 ? -1 : loop_attach(file, holder, fault);

	if (status) {
		if (file >= 0)
			image_give_back(file);
		*holder = no_file;
		return status;
	}
	if (ftruncate(file, (off_t)bytes))
		return fault_errno(fault, "cannot make an image in %s", folder);
	return 0;
}

static void drop_files(struct modelled_drive *one)
{
	struct loop *const holders[] = { &one->image, &one->log };

	for (size_t i = 0; i < COUNT_OF(holders); i++)
		if (holders[i]->image >= 0) {
			loop_release(holders[i]);
			image_give_back(holders[i]->image);
		}
}

static int attach_one(struct volume *volume, struct fault *fault)
{
	const struct drive_parameters *parameters = &volume->drives->parameters;
	struct modelled_drive *one = &volume->drives->item[volume->loop_count];
	struct loop *loop = &volume->loops[volume->loop_count];
	const struct target *target = volume->target;
	int status;

	*one = (struct modelled_drive){ .drive.file = -1, .image = no_file, .log = no_file };
	status = make_file(target->place, target->image_bytes, &one->image, fault);
	if (!status && volume->logs_writes)
		status = make_file(target->place, 0, &one->log, fault);
	if (!status)
		status = drive_start(&one->drive, parameters, one->image.image, one->log.image,
				     target->timeout, fault);
	if (!status)
		status = loop_attach(one->drive.file, loop, fault);
	if (status) {
		drive_stop(&one->drive, fault);
		drop_files(one);
		return status;
	}
	volume->loop_count++;
	words_add(&volume->members, loop->path);
	/* A buffered loop device would answer from the page cache, and pass on one request at a
	 * time. */
	if (!loop->is_direct) {
		fault_set(fault, ENOTSUP, "this kernel's loop device has no direct I/O to FUSE");
		return CANNOT_MAKE;
	}
	return drive_adopt_loop(&one->drive, parameters, loop->path, fault);
}

static int attach_drives(struct volume *volume, struct fault *fault)
{
	int status;

	volume->drives = pool_alloc(sizeof(*volume->drives));
	status = drive_parse(volume->target->drive, &volume->drives->parameters, fault);
	while (!status && volume->loop_count < volume->target->image_count)
		status = attach_one(volume, fault);
	return status;
}

static int detach_drives(struct volume *volume, struct fault *fault)
{
	int status = 0;

	while (volume->loop_count) {
		struct modelled_drive *one = &volume->drives->item[--volume->loop_count];

		loop_release(&volume->loops[volume->loop_count]);
		if (drive_stop(&one->drive, fault))
			status = -1;
		drop_files(one);
	}
	volume->drives = NULL;
	return status;
}

const struct target_kind target_modelled = {
	.name = "drive",
	.formats = true,
	.mounts = true,
	.attach = attach_drives,
	.make = volume_format,
	.mount = volume_mount_devices,
	.detach = detach_drives,
};
