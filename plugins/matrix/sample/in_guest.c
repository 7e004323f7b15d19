#include "plugins/matrix/sample/in_guest.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/secrets.h"
#include "plugins/matrix/device/exclusive.h"
#include "plugins/matrix/guest/console.h"
#include "plugins/matrix/guest/kernel.h"
#include "plugins/matrix/guest/workspace.h"
#include "plugins/matrix/target/image.h"

#define FULL_BELOW_BYTES (4 << 20)
#define CLEAN_UP_SECONDS 900
/* A modelled drive runs inside the guest, and its images lie on a disk that is made for them. */
#define MODEL_FOLDER "/run/images"
#define MODEL_SCRIPT                                                                      \
	"mkfs.ext4 -q -O ^has_journal -T largefile /dev/vda && mkdir " MODEL_FOLDER " &&" \
	" mount -o noinit_itable /dev/vda " MODEL_FOLDER " && exec \"$0\" \"$@\""

struct visit {
	struct sample_spec spec; /* as the guest sees it */
	struct guest_command command;
	int disks[GUEST_MAX_DISKS]; /* one for each of command.disks */
	bool has_images;
};

static int add_images(struct visit *visit, const char *folder, uint64_t bytes, size_t count,
		      struct fault *fault)
{
	/* As on the host, `setup` and the crash check get blank images. */
	const bool is_kept = !visit->spec.target.setup.command && !visit->spec.target.drive &&
			     !visit->spec.crash_step && image_can_keep(folder, bytes, count);

	visit->has_images = true;
	for (size_t i = 0; i < count; i++) {
		visit->disks[i] = (is_kept ? image_take_kept : image_take)(folder, bytes, fault);
		if (visit->disks[i] < 0)
			return -1;
		words_add(&visit->command.disks, path_of_descriptor(visit->disks[i]));
		if (is_kept && image_fill_holes(visit->disks[i], fault))
			return -1;
	}
	return 0;
}

/* qemu does not open them exclusively, so this process does, lest the host mount one. */
static int add_devices(struct visit *visit, const struct target *target, struct guard *guard,
		       struct fault *fault)
{
	struct device_list *devices = pool_alloc(sizeof(*devices));

	if (guard_admit_target(guard, target, devices, fault))
		return -1;
	for (size_t i = 0; i < devices->members; i++) {
		/* The guest would not tell the host. Its `setup` may want the partitions. */
		if (!target->setup.command && device_erase_partitions(&devices->item[i], fault))
			return -1;
		visit->disks[i] = open_exclusively(devices->item[i].path, O_RDONLY, fault);
		if (visit->disks[i] < 0)
			return -1;
		words_add(&visit->command.disks, devices->item[i].path);
	}
	return 0;
}

static int add_disks(struct visit *visit, struct guard *guard, struct fault *fault)
{
	struct target *target = &visit->spec.target;
	const uint64_t all_images = target->image_bytes * target->image_count;

	if (target->drive) {
		const char *folder = target->place;

		target->place = MODEL_FOLDER;
		visit->command.argv = words_split("sh -c", " ");
		words_add(&visit->command.argv, MODEL_SCRIPT);
		return add_images(visit, folder, 3 * all_images + (1 << 28), 1, fault);
	}
	/* An export, or a device that `setup` makes, is the guest's own. */
	if (!target->kind->formats || guard_must_wait_for_setup(target))
		return 0;
	if (target->image_count + target->devices.count > GUEST_MAX_DISKS)
		return fault_set(fault, E2BIG, "%s: a guest can have at most %d disks",
				 target->label, GUEST_MAX_DISKS);
	if (target->image_count ? add_images(visit, target->place, target->image_bytes,
					     target->image_count, fault)
				: add_devices(visit, target, guard, fault))
		return -1;
	target->kind = &target_device;
	target->image_count = 0;
	target->devices = (struct words){ 0 };
	for (size_t i = 0; i < visit->command.disks.count; i++)
		words_add(&target->devices, guest_disk_path(i));
	return 0;
}

/*
 * The guest's runner times each step out by itself. This limit is for when that runner is stuck:
 * above all steps of both passes, each with its mount, check and unmount. Ageing has no timeout.
 */
static double time_limit(const struct sample_spec *spec)
{
	double seconds = CLEAN_UP_SECONDS + 6 * spec->target.timeout;

	for (size_t i = 0; i < spec->step_count; i++) {
		if (spec->steps[i].timeout <= 0)
			return 0;
		seconds += 2 * (spec->steps[i].timeout + spec->target.timeout);
	}
	return spec->target.timeout > 0 && !spec->age ? seconds : 0;
}

static int add_command(struct visit *visit, const char *folder, struct fault *fault)
{
	const char *spec_folder = workspace_folder("spec", fault);
	struct guest_command *command = &visit->command;
	char program[PATH_MAX], output[PATH_MAX];

	if (!spec_folder || spec_write(&visit->spec, spec_folder, fault))
		return -1;
	if (!realpath("/proc/self/exe", program) || !realpath(folder, output))
		return fault_errno(fault, "cannot find this program, or %s", folder);
	command->writable = folder;
	command->mount_point = pool_printf("%s", output);
	words_add(&command->argv, pool_printf("%s", program));
	words_add(&command->argv, "--sample");
	words_add(&command->argv, spec_folder);
	words_add(&command->argv, command->mount_point);
	words_add_all(&command->argv, &visit->spec.target.devices);
	command->timeout = time_limit(&visit->spec);
	command->step_timeout = visit->spec.target.timeout;
	return 0;
}

static void warn(struct json_object *record, const char *sentence)
{
	json_append(member(record, "warnings"), json_from_text(sentence));
}

/* Adds what only the host knows to the sample's record. */
static int complete_record(const struct guest *guest, const struct visit *visit,
			   const char *image_dir, struct fault *fault)
{
	const struct guest_command *command = &visit->command;
	const char *path = path_from(command->writable, SAMPLE_FILE);
	const char *complaint = console_warning(command->console);
	struct json_object *record = file_read_json(path, fault);
	const char *reason = string_copy_at(record, "reason");

	if (!record)
		return -1;
	json_put(record, "guest", guest_to_json(guest));
	if (complaint && !console_crash(command->console))
		warn(record,
		     pool_printf("the guest's kernel complained: %s (more in the sample's %s)",
				 complaint, CONSOLE_FILE));
	if (strstr(reason, " timed out after ") && *command->console && !guest->settings.disk_image)
		json_put_text(record, "reason",
			      pool_printf("%s; the console's last lines: %s", reason,
					  console_last_lines(command->console)));
	if (visit->has_images && !guest_disk_is_direct(command->disks.item[0]))
		warn(record,
		     pool_printf("%s allows no direct I/O, so the page cache holds the images",
				 image_dir));
	secrets_hide_in_json(record);
	file_write_json(path, record, fault);
	json_object_put(record);
	return fault->code ? -1 : 0;
}

static int visit_guest(const struct guest *guest, const struct sample_spec *spec,
		       struct visit *visit, struct fault *fault)
{
	const char *folder = visit->command.writable;
	struct fault failure = { 0 };
	struct json_object *record;
	bool has_failed;

	guest_run(guest, &visit->command, &failure);
	if (failure.code == EINTR)
		return fault_set(fault, EINTR, "interrupted");
	if (kernel_check_unchanged(guest->kernel, fault) ||
	    (failure.code && sample_write_failure(spec, folder, failure.text, fault)))
		return -1;
	record = file_read_json(path_from(folder, SAMPLE_FILE), fault);
	has_failed = member(record, "reason");
	json_object_put(record);
	if (has_failed && visit->has_images && free_bytes(spec->target.place) < FULL_BELOW_BYTES)
		return fault_set(fault, ENOSPC, "no space left in %s, where the images are",
				 spec->target.place);
	if (file_write(path_from(folder, CONSOLE_FILE), secrets_hidden(visit->command.console),
		       fault))
		return -1;
	return complete_record(guest, visit, spec->target.place, fault);
}

/* The runner stays on the host, and the sample's volume boots the guest. */
static int run_with_image(const struct guest *guest, const struct sample_spec *spec,
			  struct guard *guard, const char *folder, struct fault *fault)
{
	struct visit visit = { .spec = *spec, .command.writable = folder };
	const char *console;

	visit.spec.fio = "fio";
	if (sample_run(&visit.spec, guard, folder, fault) ||
	    kernel_check_unchanged(guest->kernel, fault))
		return -1;
	console = file_read(path_from(folder, CONSOLE_FILE), SIZE_MAX / 2, &(struct fault){ 0 });
	visit.command.console = console ? console : "";
	return complete_record(guest, &visit, spec->target.place, fault);
}

int sample_run_in_guest(const struct guest *guest, const struct sample_spec *spec,
			struct guard *guard, const char *folder, struct fault *fault)
{
	struct visit visit = { .spec = *spec };

	if (guest->settings.disk_image)
		return run_with_image(guest, spec, guard, folder, fault);
	if (!kernel_check_unchanged(guest->kernel, fault) && !add_disks(&visit, guard, fault) &&
	    !add_command(&visit, folder, fault))
		visit_guest(guest, spec, &visit, fault);
	for (size_t i = 0; i < visit.command.disks.count; i++)
		if (visit.has_images)
			image_give_back(visit.disks[i]);
		else
			close(visit.disks[i]);
	return fault->code ? -1 : 0;
}
