#include "plugins/matrix/target/layers.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "core/side/settle.h"
#include "plugins/matrix/target/hooks.h"
#include "plugins/matrix/target/in_machine.h"

#define DAEMON_SECONDS 300.0
#define BACKGROUND_SECONDS 60.0
/* A command that still runs this long after its mount has appeared is the daemon itself. */
#define FOREGROUND_NS 2000000000

static int mount_lower(const struct volume *volume, const char *options, struct fault *fault)
{
	const int status = volume->target->over
				   ? mount_filesystem(volume->devices.item[0], LOWER_POINT,
						      volume->target->over,
						      volume_options(volume, options), fault)
				   : 0;

	/* A folder of its own is empty, as the filesystem's root with its lost+found is not. */
	if (!status && volume->target->over && mkdir(LOWER_FOLDER, 0755) && errno != EEXIST)
		return fault_errno(fault, "cannot make %s", LOWER_FOLDER);
	return status;
}

static int sync_lower(struct settling *settling, struct fault *fault)
{
	const int folder = open(LOWER_POINT, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int status;

	if (folder < 0)
		return fault_errno(fault, "cannot open %s", LOWER_POINT);
	status = settle_sync(settling, folder, LOWER_POINT, fault);
	close(folder);
	return status;
}

/* A daemon writes to its devices through the page cache. */
static int sync_storage(const struct layers *layers, struct fault *fault)
{
	const struct volume *volume = layers->volume;

	if (volume->target->over)
		return sync_lower(&(struct settling){ 0 }, fault);
	for (size_t i = 0; layers->is_fuse && i < volume->devices.count; i++)
		if (file_sync(volume->devices.item[i], fault))
			return -1;
	return 0;
}

static double at_most(double seconds, double timeout)
{
	return timeout > 0 ? MIN(timeout, seconds) : seconds;
}

/* Daemons are started in three ways: they detach, they are put in the background, or neither. */
static int mount_by_command(const struct layers *layers, const char *options, struct fault *fault)
{
	const struct volume *volume = layers->volume;
	struct command command = hook_command(volume, &volume->target->commands.mount,
					      "mount_command", layers->point, options);
	struct running_program program;
	/* Less than the timeout, so that this message comes before the runner's. */
	const double patience = at_most(BACKGROUND_SECONDS, 0.9 * volume->target->timeout);
	const uint64_t start_ns = now_ns();
	uint64_t mounted_ns = 0;
	int status = command_start(&command, &program, fault);

	while (!status && !interrupted) {
		const bool has_ended = command_has_ended(&command, &program);

		if (!mounted_ns && mount_table_has(layers->point))
			mounted_ns = now_ns();
		if (has_ended && command.status)
			return command_judge(&command, &program, fault) &&
					       command.status == NOT_INSTALLED
				       ? CANNOT_MAKE
				       : -1;
		if (mounted_ns && (has_ended || now_ns() - mounted_ns > FOREGROUND_NS))
			return 0;
		if (has_ended &&
		    (!keeper_has_daemons() || (double)(now_ns() - start_ns) / 1e9 > patience) &&
		    !mount_table_has(layers->point)) {
			command_judge(&command, &program, fault);
			return fault_set(fault, EIO,
					 "mount_command mounted nothing at $FIOTREE_MOUNT%s%s",
					 *command_complaint(&command) ? ": " : "",
					 command_complaint(&command));
		}
		usleep(2000);
	}
	return status ? -1 : fault_set(fault, EINTR, "interrupted");
}

/* A stack is never mounted read-only, as many cannot be. Reading must still change no times. */
static int mount_layers(struct layers *layers, struct fault *fault)
{
	const struct volume *volume = layers->volume;
	const struct target *target = volume->target;
	const char *options = target->over ? target->mount_options : layers->options;
	struct mount_facts facts;
	int status = 0;

	if (layers->point) {
		const struct words asked = words_split(layers->options, ",");

		status = mount_lower(volume, words_have(&asked, "ro") ? "noatime" : "defaults",
				     fault);
	}
	if (!status && layers->point)
		status = target->commands.mount.command
				 ? mount_by_command(layers, options, fault)
				 : mount_filesystem(volume->devices.count ? volume->devices.item[0]
									  : target->place,
						    layers->point, target->type,
						    volume_options(volume, options), fault);
	if (status)
		return status;
	if (mount_describe(layers->point ? layers->point : volume->folder, &facts, fault))
		return -1;
	layers->is_fuse = starts_with(facts.type, "fuse");
	/* A plain mount of the kernel's needs no keeper, and outlives this one. */
	layers->is_mounted = layers->point && (layers->is_fuse || target_is_described(target));
	keeper_find_servers();
	return 0;
}

static int settle_layers(const struct layers *layers, struct keeper_message *message)
{
	const struct volume *volume = layers->volume;
	const struct hook *settle = &volume->target->commands.settle;
	struct command command =
		hook_command(volume, settle, "settle_command",
			     layers->point ? layers->point : volume->folder, layers->options);

	message->doubt = layers->is_fuse && !settle->command ? DOUBT_DAEMON : DOUBT_NONE;
	if (settle->command && command_run(&command, &message->fault))
		return -1;
	return sync_storage(layers, &message->fault);
}

static int unmount_top(const struct layers *layers, struct fault *fault)
{
	const struct volume *volume = layers->volume;
	const struct hook *hook = &volume->target->commands.unmount;
	struct command command =
		hook_command(volume, hook, "unmount_command", layers->point, layers->options);

	/* The job's folder in an export is a mount of its own. */
	if (strcmp(layers->point, TARGET_POINT) != 0 && unmount(TARGET_POINT, fault))
		return -1;
	if (hook->command && command_run(&command, fault))
		return -1;
	return unmount(layers->point, fault);
}

static int unmount_layers(struct layers *layers, struct keeper_message *message)
{
	const struct target *target = layers->volume->target;
	const double patience = at_most(DAEMON_SECONDS, target->timeout);
	struct settling lower = { 0 };

	if (!layers->is_mounted)
		return 0;
	layers->is_mounted = false;
	if (unmount_top(layers, &message->fault) || keeper_end_daemons(patience, &message->fault))
		return -1;
	if (target->over ? sync_lower(&lower, &message->fault) ||
				   settle_unmount(&lower, LOWER_POINT, &message->fault)
			 : sync_storage(layers, &message->fault))
		return -1;
	if (lower.note.reason)
		message->doubt = DOUBT_OTHER_MOUNT;
	else if (layers->is_fuse && !target->kind->formats && !target->commands.settle.command)
		message->doubt = DOUBT_DAEMON;
	return 0;
}

int layers_serve(void *context, struct keeper_message *message)
{
	if (message->request == KEEPER_START)
		return mount_layers(context, &message->fault);
	if (message->request == KEEPER_SYNC)
		return settle_layers(context, message);
	return unmount_layers(context, message);
}

int layers_below(const struct volume *volume, int (*function)(void *context, struct fault *fault),
		 void *context, struct fault *fault)
{
	int status = mount_lower(volume, "defaults", fault);

	if (!status)
		status = function(context, fault);
	return volume->target->over && unmount(LOWER_POINT, fault) ? -1 : status;
}

int layers_run_mkfs(void *context, struct fault *fault)
{
	struct volume *volume = context;
	const struct target *target = volume->target;
	struct command command = hook_command(volume, &target->commands.mkfs, "mkfs_command",
					      TARGET_POINT, target->mount_options);

	words_add(&command.argv, command.label);
	if (!target->over)
		words_add_all(&command.argv, &target->mkfs);
	if (volume_run(volume, &command, fault))
		return command.status == NOT_INSTALLED ? CANNOT_MAKE : -1;
	/* Some tools, such as zpool, mount what they have made. */
	return unmount(TARGET_POINT, fault);
}

int layers_make(void *context, struct keeper_message *message)
{
	const struct volume *volume = ((struct layers *)context)->volume;

	if (message->request != KEEPER_START)
		return 0;
	return layers_below(volume, layers_run_mkfs, (void *)volume, &message->fault);
}
