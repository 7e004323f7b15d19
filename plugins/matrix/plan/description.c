/* A filesystem that commands describe: by the cell's own keys, or by a file in jobs/filesystems. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/plan/plan.h"

/* The cell's own keys win, and those that add up come after the file's. */
static void put_below(struct settings *own, const struct settings *shipped)
{
	struct settings joined = { 0 };

	for (size_t i = 0; i < shipped->count; i++) {
		const struct key *key = shipped->item[i].key;

		if (key->flags & ADDS_UP || !settings_find(own, key->name))
			settings_add(&joined, &shipped->item[i]);
	}
	for (size_t i = 0; i < own->count; i++)
		settings_add(&joined, &own->item[i]);
	*own = joined;
}

int description_load(const struct plan *plan, struct planned_cell *cell, struct fault *fault)
{
	const struct setting *target = settings_target(&cell->settings);
	const char *type = lower_case(settings_text(&cell->settings, "type", ""));
	struct matrix file = { .folder = path_from(plan->places->jobs, FILESYSTEMS_FOLDER) };

	file.path = pool_printf("%s/%s.ini", file.folder, type);
	/* A directory or an export is there already, and a mount_command starts a description anew.
	 */
	if ((target && is_one_of(target->key->name, "directory export")) ||
	    settings_find(&cell->settings, "mount_command") || access(file.path, F_OK))
		return 0;
	file.text = file_read(file.path, MATRIX_MAX_BYTES, fault);
	if (!file.text || matrix_parse_keys(&file, fault))
		return -1;
	put_below(&cell->settings, &file.settings);
	return 0;
}

struct hook hook_of(const struct planned_cell *cell, const char *key)
{
	const struct setting *setting = settings_find(&cell->settings, key);

	return setting ? (struct hook){ setting->value, setting->folder } : (struct hook){ 0 };
}

/* A whole description needs no `type`, and half of one is named as such. */
static int name_type(struct planned_cell *cell, struct fault *fault)
{
	const struct setting *mount = settings_find(&cell->settings, "mount_command");
	const struct setting *over = settings_find(&cell->settings, "over");
	const struct setting *lower = over && !setting_is_off(over)
					      ? over
					      : settings_find(&cell->settings, "mkfs_command");

	if (lower && !mount)
		return fault_set(fault, EINVAL, "%s: %s needs a mount_command or a type",
				 lower->where, lower->key->name);
	if (mount && !lower && !settings_find(&cell->settings, "export") &&
	    !settings_find(&cell->settings, "directory"))
		return fault_set(
			fault, EINVAL,
			"%s: mount_command has nothing to mount; add over = ext4, a mkfs_command, a type or an export",
			mount->where);
	cell->target.type = mount ? "custom" : NULL;
	return 0;
}

int description_resolve(struct planned_cell *cell, struct fault *fault)
{
	const struct setting *over = settings_find(&cell->settings, "over");
	struct filesystem_commands *commands = &cell->target.commands;

	*commands = (struct filesystem_commands){ .mkfs = hook_of(cell, "mkfs_command"),
						  .mount = hook_of(cell, "mount_command"),
						  .unmount = hook_of(cell, "unmount_command"),
						  .settle = hook_of(cell, "settle_command"),
						  .fsck = hook_of(cell, "fsck_command"),
						  .version = hook_of(cell, "version_command") };
	if (!cell->target.type && name_type(cell, fault))
		return -1;
	/* An `over` in [matrix] is for the stacked filesystems, beside which ext4 may stand. */
	if (!over || setting_is_off(over) || !commands->mount.command)
		return 0;
	cell->target.over = lower_case(over->value);
	if (!strcasecmp(over->value, settings_text(&cell->settings, "type", "")))
		return fault_set(fault, EINVAL, "%s: %s cannot lie over itself", over->where,
				 cell->target.type);
	return 0;
}
