#include "plugins/matrix/target/volume.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "plugins/matrix/target/hooks.h"
#include "plugins/matrix/target/in_machine.h"
#include "plugins/matrix/target/layers.h"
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

static int start_keeper(struct volume *volume, struct keeper *keeper, keeper_handler *handler,
			struct layers *layers, bool is_clean_up, struct fault *fault)
{
	struct keeper_question question = { .request = KEEPER_START,
					    .timeout = volume->target->timeout,
					    .interrupted = is_clean_up ? NULL : &interrupted };
	const struct keeper other = volume->maker;

	layers->volume = volume;
	return keeper_start(keeper, handler, layers, &other, &question, fault);
}

int volume_run_mkfs_command(struct volume *volume, struct fault *fault)
{
	if (!volume->target->commands.mkfs.command)
		return 0;
	if (volume->target->guest)
		return layers_run_mkfs(volume, fault);
	return start_keeper(volume, &volume->maker, layers_make, &(struct layers){ 0 }, false,
			    fault);
}

static int unmount_in_child(void *point, struct fault *fault)
{
	return unmount(point, fault);
}

static int unmount_apart(const struct volume *volume, const char *point, struct fault *fault)
{
	const struct call call = {
		unmount_in_child, (void *)point, 0, "umount", volume_clean_up_timeout(volume), true
	};

	if (!mount_table_has(point) || !call_in_child(&call, fault))
		return 0;
	mount_detach(point);
	return -1;
}

/* A keeper that is still busy was left by a job that timed out, and would not answer. */
static int end_keeper(struct volume *volume, struct fault *fault)
{
	struct keeper_question question = { .request = KEEPER_UNMOUNT,
					    .timeout = volume_clean_up_timeout(volume),
					    .interrupted = &interrupted };
	struct keeper *keeper = &volume->keeper;
	const int status = keeper->warden > 0 && !keeper->state->is_busy && !interrupted
				   ? keeper_ask(&keeper->link, &question, fault)
				   : 0;

	keeper_stop(keeper);
	return unsetenv(KEEPER_VARIABLE) ? fault_errno(fault, "cannot unset a variable") : status;
}

int volume_unmount_at(struct volume *volume, const char *point, struct fault *fault)
{
	const char *const points[] = { point, EXPORT_POINT, LOWER_POINT };
	int status = end_keeper(volume, fault);

	if (volume->target->guest)
		return machine_volume_unmount(volume, fault);
	for (size_t i = 0; i < COUNT_OF(points); i++)
		status |= unmount_apart(volume, points[i], fault);
	return status ? -1 : 0;
}

static int note_type(struct volume *volume, const char *folder, struct fault *fault)
{
	struct mount_facts facts;

	if (mount_describe(folder, &facts, fault))
		return -1;
	volume->is_fuse = starts_with(facts.type, "fuse");
	volume->is_stacked = !volume->target->kind->formats &&
			     (volume->is_fuse || is_one_of(facts.type, "overlay ecryptfs"));
	return 0;
}

int volume_mount_at(struct volume *volume, const char *point, const char *options, bool is_clean_up,
		    struct fault *fault)
{
	struct layers layers = { .point = point, .options = options };
	int status =
		start_keeper(volume, &volume->keeper, layers_serve, &layers, is_clean_up, fault);

	if (!status)
		status = note_type(volume, point ? point : volume->folder, fault);
	if (status || !(volume->is_fuse || target_is_described(volume->target)))
		keeper_stop(&volume->keeper);
	/* A mount that was cut short may have happened. */
	if (status && point) {
		mount_detach(point);
		mount_detach(LOWER_POINT);
	}
	return status;
}

/* Nothing is known of where a plain FUSE export keeps its data, so jobs sync everything. */
bool volume_settles_by_keeper(const struct volume *volume)
{
	return volume->keeper.warden &&
	       (volume->target->kind->formats || target_is_described(volume->target));
}

/* Jobs find the keeper in their environment, and so does the runner's own settle step. */
static int announce_keeper(const struct volume *volume, struct fault *fault)
{
	const struct keeper_link *link = &volume->keeper.link;
	struct stat status;

	if (!volume_settles_by_keeper(volume))
		return 0;
	if (stat(volume->folder, &status) ||
	    setenv(KEEPER_VARIABLE,
		   pool_printf(
			   "%ju %s %s %s", (uintmax_t)status.st_dev, link->requests, link->replies,
			   volume->target->over ? LOWER_POINT : words_join(&volume->devices, " ")),
		   1))
		return fault_errno(fault, "the filesystem at %s does not answer", volume->folder);
	return 0;
}

static uint64_t lower_usage(void)
{
	struct statvfs space;

	return statvfs(LOWER_POINT, &space) ? 0 : (uint64_t)space.f_bfree + space.f_ffree;
}

int volume_check_lower_is_used(const struct volume *volume, struct fault *fault)
{
	if (!volume->target->over || lower_usage() != volume->first_lower_usage)
		return 0;
	return fault_set(
		fault, EINVAL,
		"the tree took no space in $FIOTREE_LOWER; for a filesystem that keeps its data elsewhere, use export instead of over");
}

int volume_mount(struct volume *volume, const char *options, struct fault *fault)
{
	int status;

	if (volume->is_mounted)
		return 0;
	status = volume->target->kind->mount(volume, options, fault);
	if (!status)
		status = announce_keeper(volume, fault);
	if (status)
		volume_unmount_at(volume, TARGET_POINT, fault);
	else if (volume->target->over && !volume->first_lower_usage)
		volume->first_lower_usage = lower_usage();
	volume->is_mounted = !status;
	return status;
}

static int unmount_target(struct volume *volume, struct fault *fault)
{
	volume->is_mounted = false;
	return volume_unmount_at(volume, TARGET_POINT, fault);
}

void volume_watch_daemons(struct volume *volume)
{
	if (volume->keeper.warden)
		volume->keeper.state->requests = 0;
}

double volume_daemon_cpu_ns(const struct volume *volume)
{
	const struct keeper_state *state = volume->keeper.state;

	if (!state || !state->has_daemons || state->requests < 2 ||
	    state->last_cpu_ns < state->first_cpu_ns)
		return NAN;
	return (double)(state->last_cpu_ns - state->first_cpu_ns);
}

struct fsck_run {
	struct volume *volume;
	struct command *command;
	struct fault *cause;
};

static int run_fsck(void *context, __attribute__((unused)) struct fault *fault)
{
	const struct fsck_run *run = context;

	volume_run(run->volume, run->command, run->cause);
	return 0;
}

int volume_run_fsck(struct volume *volume, struct command *command, struct fault *cause,
		    struct fault *fault)
{
	*command = hook_command(volume, &volume->target->commands.fsck, "fsck_command",
				TARGET_POINT, volume->target->mount_options);
	command->descendants = DESCENDANTS_KILLED;
	return layers_below(volume, run_fsck, &(struct fsck_run){ volume, command, cause }, fault)
		       ? -1
		       : 0;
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
	if (status || !volume->is_mounted)
		return status;
	if (!target_is_described(volume->target))
		return note_type(volume, volume->folder, fault);
	status = volume_mount_at(volume, NULL, volume->target->mount_options, false, fault);
	return status ? status : announce_keeper(volume, fault);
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

	machine_volume_stop(volume, &cause);
	if (volume->is_mounted && kind->mounts)
		unmount_target(volume, &cause);
	end_keeper(volume, &cause);
	if (kind->clear)
		kind->clear(volume, &cause);
	keeper_stop(&volume->maker);
	hook_teardown(volume, &cause);
	if (kind->detach)
		kind->detach(volume, &cause);
	volume->is_mounted = volume->has_own_folder = false;
	volume->first_lower_usage = 0;
	volume->members = volume->devices = (struct words){ 0 };
	return cause.code ? fault_set(fault, cause.code, "%s", cause.text) : 0;
}
