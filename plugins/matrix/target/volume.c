#include "plugins/matrix/target/volume.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/hooks.h"
#include "plugins/matrix/target/mounts.h"

#define CLEAN_UP_SECONDS 300

const struct target_kind *target_kind_find(const char *name)
{
	static const struct target_kind *const kinds[] = { &target_image, &target_device,
							   &target_modelled, &target_export,
							   &target_directory };

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (!strcmp(kinds[i]->name, name))
			return kinds[i];
	return NULL;
}

bool volume_is_in_memory(const struct volume *volume)
{
	return is_one_of(volume->target->type, "tmpfs ramfs");
}

bool volume_can_remount(const struct volume *volume)
{
	return volume->target->kind->mounts && !volume->is_shared && !volume_is_in_memory(volume);
}

bool volume_mounts_cold(const struct volume *volume)
{
	return volume_can_remount(volume) && !volume->is_stacked;
}

const char *volume_options(const struct volume *volume, const char *options)
{
	for (size_t i = 0; volume->devices.count > 1 && i < volume->devices.count; i++)
		options = pool_printf("%s,device=%s", options, volume->devices.item[i]);
	return options;
}

double volume_clean_up_timeout(const struct volume *volume)
{
	const double timeout = volume->target->timeout;

	return timeout > 0 && timeout < CLEAN_UP_SECONDS ? CLEAN_UP_SECONDS : timeout;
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

int volume_mount_at(const struct volume *volume, const char *point, const char *options,
		    bool is_clean_up, struct fault *fault)
{
	const struct target *target = volume->target;
	struct mounting mounting = { volume->devices.count ? volume->devices.item[0]
							   : target->place,
				     point, target->type, volume_options(volume, options) };
	const struct call call = { mount_in_child, &mounting,	    0,
				   "mount",	   target->timeout, is_clean_up };

	return call_in_child(&call, fault);
}

static int unmount_in_child(void *point, struct fault *fault)
{
	return unmount(point, fault);
}

int volume_unmount_at(const struct volume *volume, const char *point, struct fault *fault)
{
	const struct call call = {
		unmount_in_child, (void *)point, 0, "umount", volume_clean_up_timeout(volume), true
	};

	if (!call_in_child(&call, fault))
		return 0;
	mount_detach(point);
	return -1;
}

/*
 * A FUSE daemon would keep the run's mount namespace, and so its own mount, alive after a kill -9.
 * This shell waits for the end of its input, which is the end of the run.
 */
static int unmount_at_end_of_run(struct fault *fault)
{
	static const char script[] =
		"cd / && exec setsid sh -c 'read -r line; umount -l -c " TARGET_POINT
		" " EXPORT_POINT "' >/dev/null 2>&1";
	static FILE *lifeline;

	if (!lifeline)
		lifeline = popen(script, "we"); /* NOLINT(cert-env33-c): a constant. */
	return lifeline ? 0 : fault_errno(fault, "cannot start a shell");
}

static int note_type(struct volume *volume, struct fault *fault)
{
	struct mount_facts facts;

	if (mount_describe(volume->folder, &facts, fault))
		return -1;
	volume->is_fuse = starts_with(facts.type, "fuse");
	volume->has_daemon = volume->is_fuse && volume->target->kind->formats;
	volume->is_stacked = (volume->is_fuse && !volume->has_daemon) ||
			     is_one_of(facts.type, "overlay ecryptfs");
	return volume->is_fuse && volume->target->kind->mounts ? unmount_at_end_of_run(fault) : 0;
}

int volume_mount(struct volume *volume, const char *options, struct fault *fault)
{
	int ends[2], status;

	if (volume->is_mounted)
		return 0;
	/* A daemon that the mount starts inherits the writing end. */
	if (pipe(ends))
		return fault_errno(fault, "cannot make a pipe");
	status = volume->target->kind->mount(volume, options, fault);
	close(ends[1]);
	if (!status)
		status = note_type(volume, fault);
	if (volume->has_daemon)
		volume->daemon_watch = ends[0];
	else
		close(ends[0]);
	/* A mount that was cut short may have happened. */
	if (status)
		mount_detach(TARGET_POINT);
	volume->is_mounted = !status;
	return status;
}

/* A FUSE daemon may write its last after the unmount has returned. */
static int await_daemon(struct volume *volume, int seconds, struct fault *fault)
{
	struct pollfd watch = { .fd = volume->daemon_watch };
	int ended;

	if (!volume->has_daemon)
		return 0;
	volume->has_daemon = false;
	do
		ended = poll(&watch, 1, seconds * 1000);
	while (ended < 0 && errno == EINTR);
	close(watch.fd);
	if (ended > 0)
		return 0;
	return fault_set(fault, ETIMEDOUT, "the FUSE daemon still runs %d s after the unmount",
			 seconds);
}

static int unmount_target(struct volume *volume, struct fault *fault)
{
	const int status = volume_unmount_at(volume, TARGET_POINT, fault);

	volume->is_mounted = false;
	return await_daemon(volume, status ? 0 : CLEAN_UP_SECONDS, fault) ? -1 : status;
}

int volume_unmount(struct volume *volume, struct fault *fault)
{
	return volume->is_mounted && volume_can_remount(volume) ? unmount_target(volume, fault) : 0;
}

static int make_once(struct volume *volume, struct fault *fault)
{
	const struct target_kind *kind = volume->target->kind;
	const bool setup_comes_first = guard_must_wait_for_setup(volume->target);
	struct device_list *real = pool_alloc(sizeof(*real));
	int status;

	volume->folder = TARGET_POINT;
	if ((setup_comes_first && hook_setup(volume, fault)) ||
	    guard_admit_target(volume->guard, volume->target, real, fault))
		return -1;
	for (size_t i = 0; i < real->members; i++)
		words_add(&volume->members, real->item[i].path);
	status = kind->attach ? kind->attach(volume, fault) : 0;
	if (status)
		return status;
	volume->devices = (struct words){ 0 };
	words_add_all(&volume->devices, &volume->members);
	if (!setup_comes_first && hook_setup(volume, fault))
		return -1;
	status = kind->make ? kind->make(volume, fault) : 0;
	return status || !volume->is_mounted ? status : note_type(volume, fault);
}

int volume_make(struct volume *volume, struct fault *fault)
{
	struct fault cause = { 0 };
	int status;

	volume->mkfs = (struct words){ 0 };
	status = make_once(volume, &cause);
	/* A filesystem's blocks cannot be smaller than the sectors, and only mkfs knows their size.
	 */
	if (cause.code == EIO && volume->mkfs.count && volume->loop_count &&
	    volume->loops->sector_bytes > LOOP_SECTOR_BYTES) {
		volume->needs_small_sectors = true;
		return volume_drop(volume, fault) ? -1 : make_once(volume, fault);
	}
	if (status)
		fault_set(fault, cause.code, "%s", cause.text);
	return status;
}

int volume_drop(struct volume *volume, struct fault *fault)
{
	const struct target_kind *kind = volume->target->kind;
	struct fault cause = { 0 };

	if (volume->is_mounted && kind->mounts)
		unmount_target(volume, &cause);
	if (kind->clear)
		kind->clear(volume, &cause);
	hook_teardown(volume, &cause);
	if (kind->detach)
		kind->detach(volume, &cause);
	volume->is_mounted = volume->has_own_folder = false;
	volume->members = volume->devices = (struct words){ 0 };
	return cause.code ? fault_set(fault, cause.code, "%s", cause.text) : 0;
}
