#include "plugins/matrix/target/guard.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/values.h"
#include "plugins/matrix/process/process.h"

#define PATIENCE_NS 3000000000

const char *guard_describe(const struct block_device *device)
{
	struct device_facts facts = { 0 };
	struct fault cause = { 0 };

	if (device_describe(device, &facts, &cause))
		return pool_printf("%s (%s)", device->path, cause.text);
	return pool_printf("%s (%s%s%s, holding %s)", device->path, facts.model,
			   *facts.model ? ", " : "", format_size(facts.size_bytes),
			   *facts.signatures ? facts.signatures : "no known signature");
}

int guard_check_unused(const struct guard *guard, const struct block_device *device,
		       struct fault *fault)
{
	const uint64_t deadline = now_ns() + PATIENCE_NS;

	while (guard->is_patient && !interrupted && now_ns() < deadline) {
		struct fault ignored = { 0 };

		if (!device_check_unused(device, &ignored))
			return 0;
		usleep(100000);
	}
	return device_check_unused(device, fault);
}

static bool may_erase(const struct guard *guard, const struct block_device *device)
{
	for (size_t i = 0; i < guard->erase.count; i++) {
		struct fault ignored = { 0 };
		struct block_device named;

		if (!device_resolve(guard->erase.item[i], &named, &ignored) &&
		    named.number == device->number)
			return true;
	}
	return false;
}

int guard_admit(struct guard *guard, const struct block_device *device, struct fault *fault)
{
	if (!may_erase(guard, device))
		return fault_set(fault, EPERM,
				 "the matrix would erase %s; to allow that, add --erase %s",
				 guard_describe(device), device->path);
	if (guard_check_unused(guard, device, fault))
		return -1;
	for (size_t i = 0; i < guard->locked_count; i++)
		if (guard->locked[i].number == device->number)
			return 0;
	if (guard->locked_count == GUARD_MAX_DEVICES)
		return fault_set(fault, E2BIG, "more than the limit of %d devices",
				 GUARD_MAX_DEVICES);
	if (device_lock(device, fault) < 0)
		return -1;
	guard->locked[guard->locked_count++] = *device;
	return 0;
}

static bool is_file(const char *path)
{
	struct stat status;

	return path && !stat(path, &status) && S_ISREG(status.st_mode);
}

/* mkfs formats a file as gladly as a device. */
static int refuse_files(const struct target *target, struct fault *fault)
{
	struct words pieces = words_split(words_join(&target->mkfs, ","), ",=");

	words_add_all(&pieces, &target->mkfs);
	for (size_t i = 0; i < pieces.count; i++) {
		const char *piece = pieces.item[i];

		if (is_file(piece) || (*piece == '-' && piece[1] && is_file(piece + 2)))
			return fault_set(fault, EPERM,
					 "%s: mkfs could overwrite the file in its argument %s",
					 target->label, piece);
	}
	return 0;
}

static int list_devices(const struct target *target, struct device_list *devices,
			struct fault *fault)
{
	struct words arguments = { 0 };
	int found;

	if (refuse_files(target, fault))
		return -1;
	if (target->devices.count >= GUARD_MAX_DEVICES)
		return fault_set(fault, E2BIG, "more than the limit of %d devices",
				 GUARD_MAX_DEVICES);
	for (devices->count = 0; devices->count < target->devices.count; devices->count++)
		if (device_resolve(target->devices.item[devices->count],
				   &devices->item[devices->count], fault))
			return -1;
	devices->members = devices->count;
	words_add_all(&arguments, &target->mkfs);
	words_add(&arguments, target->mount_options);
	/* Mounting a device as an export would write to it as well. */
	if (target->kind->mounts && !target->kind->formats)
		words_add(&arguments, target->place);
	found = devices_in_arguments(arguments.item, devices->item + devices->count,
				     GUARD_MAX_DEVICES - devices->count, fault);
	if (found < 0)
		return -1;
	devices->count += (size_t)found;
	return 0;
}

int guard_admit_target(struct guard *guard, const struct target *target,
		       struct device_list *devices, struct fault *fault)
{
	if (list_devices(target, devices, fault))
		return -1;
	for (size_t i = 0; i < devices->count; i++) {
		for (size_t earlier = 0; earlier < i && i < devices->members; earlier++)
			if (device_overlaps(&devices->item[earlier], &devices->item[i]))
				return fault_set(fault, EINVAL, "%s: %s and %s overlap",
						 target->label, target->devices.item[earlier],
						 target->devices.item[i]);
		if (guard_admit(guard, &devices->item[i], fault))
			return -1;
	}
	return 0;
}

bool guard_must_wait_for_setup(const struct target *target)
{
	return target->devices.count && *target->devices.item[0] == '/' &&
	       access(target->devices.item[0], F_OK) && target->setup.command;
}
