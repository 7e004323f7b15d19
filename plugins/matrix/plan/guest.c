/* The keys that put a cell into a guest, and what a guest from a disk image cannot do. */
#include <errno.h>
#include <string.h>

#include "base/files.h"
#include "base/values.h"
#include "plugins/matrix/guest/machine.h"
#include "plugins/matrix/plan/plan.h"

#define NOT_WITH_IMAGE                                                                    \
	"kernel modules cmdline device export directory hosts over setup teardown sysfs " \
	"settle_command unmount_command"

static const char *path_of(const struct settings *settings, const char *key)
{
	const struct setting *setting = settings_find(settings, key);

	return setting && !setting_is_off(setting) ? path_from(setting->folder, setting->value)
						   : NULL;
}

void guest_add_files(struct guest *guest, const struct program_paths *places)
{
	struct guest_settings *settings = &guest->settings;

	words_add(&settings->bundle_folders, places->current);
	words_add(&settings->bundle_folders, path_folder(settings->disk_image));
	words_add(&settings->bundle_folders, path_folder(places->programs));
	words_add(&settings->files, path_from(places->jobs, FILESYSTEMS_FOLDER));
}

void guest_resolve(const struct plan *plan, struct planned_cell *cell)
{
	const struct settings *settings = &cell->settings;
	const char *accel = lower_case(settings_text(settings, "accel", "auto"));
	struct guest_settings *guest = &cell->guest.settings;
	struct words cmdline = { 0 };

	guest->kernel = path_of(settings, "kernel");
	guest->disk_image = path_of(settings, "guest");
	if (!guest_source(&cell->guest))
		return;
	guest->modules = path_of(settings, "modules");
	guest->cpus = (unsigned int)settings_whole(settings, "cpus", 0);
	parse_size(settings_text(settings, "memory", "0"), &guest->memory_bytes);
	if (strcmp(accel, "auto") != 0)
		guest->accel = !strcmp(accel, "kvm") ? GUEST_KVM : GUEST_EMULATE;
	/* The kernel reads quotes itself, so they stay. */
	for (size_t i = 0; i < settings->count; i++)
		if (settings->item[i].key == key_find("cmdline") && *settings->item[i].value)
			words_add(&cmdline, settings->item[i].value);
	guest->cmdline = cmdline.count ? words_join(&cmdline, " ") : NULL;
	if (!guest->disk_image)
		return;
	cell->target.guest = &cell->guest;
	guest_add_files(&cell->guest, plan->places);
	for (size_t i = 0; i < plan->phase_count; i++)
		words_add_all(&guest->files, &plan->phases[i].inputs);
}

const char *cell_home(const struct plan *plan, const struct planned_cell *cell)
{
	return pool_printf("%s%s", cell->target.guest ? GUEST_HOST_FILES : "",
			   plan->matrix->folder);
}

int guest_check_cell(const struct plan *plan, const struct planned_cell *cell, struct fault *fault)
{
	if (!cell->target.guest)
		return 0;
	for (size_t i = 0; i < cell->settings.count; i++) {
		const struct setting *setting = &cell->settings.item[i];

		if (is_one_of(setting->key->name, NOT_WITH_IMAGE) && !setting_is_off(setting))
			return fault_set(fault, EINVAL, "%s: %s does not work with guest",
					 setting->where, setting->key->name);
	}
	if (cell->age)
		return fault_set(fault, EINVAL, "%s: with guest, age must be a command",
				 settings_find(&cell->settings, "age")->where);
	if (cell->crash_step && !cell->target.drive)
		return fault_set(
			fault, EINVAL,
			"%s: cutting a guest's power needs a modelled drive, such as drive = ssd",
			settings_find(&cell->settings, "guest")->where);
	for (size_t i = 0; i < plan->phase_count; i++)
		if (!plan->phases[i].job.workload)
			return fault_set(fault, EINVAL,
					 "%s: guest takes one job of a fiotree engine a phase",
					 plan->phases[i].job.path);
	return 0;
}
