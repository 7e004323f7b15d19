/* What can be found wrong before the first byte is written. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/values.h"
#include "plugins/matrix/crash/crash.h"
#include "plugins/matrix/drive/drive.h"
#include "plugins/matrix/plan/room.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/run/run.h"
#include "plugins/matrix/target/filesystems.h"
#include "plugins/matrix/target/hooks.h"
#include "plugins/matrix/target/image.h"
#include "plugins/matrix/target/mounts.h"
#include "plugins/matrix/target/namespace.h"
#include "plugins/matrix/target/tunables.h"

#define QUEUE_OF(device) "/sys/class/block/" device "/queue/"

/* An image's loop device is not there yet, but all loop devices have the same queue files. */
static struct words tunables_to_check(const struct planned_cell *cell)
{
	const bool has_stand_in = cell->target.image_count && !cell->target.setup.command &&
				  !access(QUEUE_OF("loop0"), F_OK);
	struct words tunables = { 0 };

	for (size_t i = 0; i < cell->tunables.count; i++) {
		const char *tunable = cell->tunables.item[i];

		if (has_stand_in && starts_with(tunable, QUEUE_OF("{dev}")) &&
		    !strstr(tunable, "/iosched/"))
			tunable = pool_printf(QUEUE_OF("loop0") "%s",
					      tunable + strlen(QUEUE_OF("{dev}")));
		words_add(&tunables, tunable);
	}
	return tunables;
}

/* The devices are known only if the matrix names them, and `setup` builds nothing on them. */
static const char *missing_tunable(const struct planned_cell *cell)
{
	const struct words tunables = tunables_to_check(cell);
	struct words devices = { 0 };
	struct fault cause = { 0 };

	for (size_t i = 0; i < cell->target.devices.count && !cell->target.setup.command; i++) {
		struct block_device device;
		struct fault left_to_the_guard = { 0 };

		if (!device_resolve(cell->target.devices.item[i], &device, &left_to_the_guard))
			words_add(&devices, pool_printf("%s", device.path));
	}
	return tunables_check(&tunables, &devices, &cause) ? pool_printf("%s", cause.text) : NULL;
}

/* NULL, or why this machine cannot make the cell. A `kernel` uses this one's programs. */
static const char *obstacle(const struct planned_cell *cell, const struct fault *isolation)
{
	const bool is_guest = cell->guest.settings.kernel;
	const char *lowest = target_lowest_type(&cell->target);
	struct fault version = { 0 };

	if (!is_guest && cell->target.kind->mounts && isolation->code)
		return isolation->text;
	if (cell->target.drive && !is_guest && drive_obstacle())
		return drive_obstacle();
	if (cell->crash_step && crash_obstacle(&cell->target))
		return crash_obstacle(&cell->target);
	if (cell->target.guest)
		return guest_obstacle(&cell->guest.settings);
	if (target_runs_mkfs(&cell->target) && !program_find(pool_printf("mkfs.%s", lowest)))
		return pool_printf("mkfs.%s is not installed%s", lowest,
				   cell->target.commands.mount.command && !cell->target.over
					   ? "; a mount_command needs over, mkfs_command or export"
					   : "");
	if (!is_guest && !hook_version(&(struct volume){ .target = &cell->target }, &version) &&
	    version.code)
		return pool_printf("%s", version.text);
	if (cell->wrap.count && !program_find(cell->wrap.item[0]))
		return pool_printf("%s, the wrap command, is not installed", cell->wrap.item[0]);
	return is_guest ? guest_obstacle(&cell->guest.settings) : missing_tunable(cell);
}

static int check_guest(const struct planned_cell *cell, struct fault *fault)
{
	const struct setting *kernel =
		settings_find(&cell->settings, cell->target.guest ? "guest" : "kernel");
	struct fault cause = { 0 };

	if (!guest_source(&cell->guest))
		return 0;
	if (guest_check(&cell->guest.settings, &cause))
		return fault_set(fault, cause.code, "%s: %s", kernel->where, cause.text);
	if ((!cell->target.drive || cell->target.guest) &&
	    cell->target.image_count + cell->target.devices.count > GUEST_MAX_DISKS)
		return fault_set(fault, E2BIG, "%s: a guest can have at most %d disks",
				 kernel->where, GUEST_MAX_DISKS);
	return 0;
}

static int check_folder(const char *path, const char *what, struct fault *fault)
{
	if (access(pool_printf("%s/.", path), W_OK | X_OK))
		return fault_errno(fault, "cannot write to the %s %s", what, path);
	return 0;
}

static int check_directory(struct run *run, struct planned_cell *cell, struct fault *fault)
{
	const char **alias = &cell->target.place_alias;
	struct mount_facts facts;

	/* Its setup may make it or mount it. */
	if (cell->target.setup.command) {
		*alias = cell->target.place;
		if (job_can_hold_path(cell->target.place))
			return 0;
		return fault_set(fault, EINVAL,
				 "with setup, a path may hold no space or : ; # $: %s",
				 cell->target.place);
	}
	if (check_folder(cell->target.place, "directory", fault) ||
	    mount_describe(cell->target.place, &facts, fault) ||
	    (!run->is_resumed && room_check(cell_need(&run->plan, cell), &cell->target,
					    cell->target.place, cell->target.place, fault)))
		return -1;
	if (cell->target.type && strcmp(cell->target.type, facts.type) != 0)
		return fault_set(fault, EINVAL, "%s: the directory %s is on %s, not on %s",
				 settings_find(&cell->settings, "type")->where, cell->target.place,
				 facts.type, cell->target.type);
	if (cell > run->plan.cells && cell[-1].target.place_alias &&
	    !strcmp(cell[-1].target.place, cell->target.place))
		*alias = cell[-1].target.place_alias;
	else
		*alias = job_path_alias(cell->target.place, fault);
	return *alias ? 0 : -1;
}

static int check_volume(struct run *run, const struct planned_cell *cell, struct fault *fault)
{
	const struct filesystem *filesystem = filesystem_find(target_lowest_type(&cell->target));

	if (cell->target.image_count + cell->target.devices.count > 1 &&
	    target_runs_mkfs(&cell->target) && !filesystem->spans_devices &&
	    !cell->target.setup.command)
		return fault_set(fault, EINVAL,
				 "%s: %s takes one device; setup can make one out of several",
				 cell->label, cell->target.type);
	if (target_runs_mkfs(&cell->target) && !cell->target.discard && !filesystem->no_discard)
		return fault_set(
			fault, EINVAL,
			"%s: for %s, put its own flag against discarding in mkfs, and set discard = yes",
			cell->label, cell->target.type);
	if (cell->target.image_count && (check_folder(cell->target.place, "image_dir", fault) ||
					 room_check_images(&run->plan, cell, fault)))
		return -1;
	if (!cell->target.kind->formats && run->plan.precondition_passes)
		return fault_set(fault, EINVAL,
				 "%s: an export is used as it is, and refuses precondition",
				 cell->label);
	if (guard_must_wait_for_setup(&cell->target))
		return 0;
	return guard_admit_target(&run->guard, &cell->target,
				  pool_alloc(sizeof(struct device_list)), fault);
}

static bool needs_mounts(const struct plan *plan)
{
	for (size_t i = 0; i < plan->cell_count; i++)
		if (plan->cells[i].target.kind->mounts && !plan->cells[i].guest.settings.kernel)
			return true;
	return false;
}

static void choose_images(struct plan *plan)
{
	struct target **targets = pool_alloc(plan->cell_count * sizeof(struct target *));
	size_t count = 0;

	for (struct planned_cell *cell = plan->cells; cell < plan->cells + plan->cell_count; cell++)
		if (cell->target.kind == &target_image && !cell->guest.settings.kernel &&
		    !*cell->skipped)
			targets[count++] = &cell->target;
	images_choose_alike(targets, count);
}

int preflight(struct run *run, struct fault *fault)
{
	struct plan *plan = &run->plan;
	struct fault isolation = { 0 };

	for (size_t i = 0; i < plan->cell_count; i++)
		if (plan->cells[i].target.kind != &target_export)
			namespace_hold(plan->cells[i].target.place);
	if (needs_mounts(plan))
		namespace_enter(&isolation);
	for (struct planned_cell *cell = plan->cells; cell < plan->cells + plan->cell_count;
	     cell++) {
		const char *reason = obstacle(cell, &isolation);

		if (check_guest(cell, fault))
			return -1;
		if (reason)
			snprintf(cell->skipped, sizeof(cell->skipped), "%s", reason);
		else if (!cell->target.kind->mounts ? check_directory(run, cell, fault)
						    : check_volume(run, cell, fault))
			return -1;
	}
	if (plan->precondition_passes && !run->guard.locked_count && plan_runnable_cells(plan))
		return fault_set(fault, EINVAL, "%s: precondition needs a device",
				 settings_find(&plan->matrix->settings, "precondition")->where);
	choose_images(plan);
	return fio_check_jobs(run, fault);
}

int prepare_guests(struct run *run, struct fault *fault)
{
	struct plan *plan = &run->plan;
	struct guest **guests = pool_alloc(plan->cell_count * sizeof(struct guest *));
	bool lacks_kvm = false;
	size_t count = 0;

	for (struct planned_cell *cell = plan->cells; cell < plan->cells + plan->cell_count; cell++)
		if (guest_source(&cell->guest) && !*cell->skipped)
			guests[count++] = &cell->guest;
	if (!count)
		return 0;
	fputs("preparing the guests\n", stderr);
	if (guests_prepare(guests, count, fault))
		return -1;
	for (size_t i = 0; i < count; i++)
		lacks_kvm |= guests[i]->is_emulated && guests[i]->settings.accel == GUEST_AUTO;
	if (lacks_kvm)
		fputs("warning: KVM does not work here, so guests are emulated and their times are not real; "
		      "counts, verification and crash checks hold\n",
		      stderr);
	return 0;
}
