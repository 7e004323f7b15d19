#include "plugins/matrix/target/facts.h"

#include <string.h>

#include "base/files.h"
#include "plugins/matrix/target/filesystems.h"
#include "plugins/matrix/target/hooks.h"
#include "plugins/matrix/target/mount_options.h"

void volume_add_device(struct json_object *list, const char *name)
{
	struct device_facts facts = { 0 };
	struct fault ignored = { 0 };
	struct block_device device;
	struct json_object *entry;
	const char *backing;

	if (device_resolve(name, &device, &ignored) || device_describe(&device, &facts, &ignored))
		return;
	entry = device_to_json(&device, &facts);
	backing = file_peek(pool_printf("/sys/class/block/%s/loop/backing_file", device.name));
	json_put_text(entry, "backing_file", *backing ? backing : NULL);
	json_append(list, entry);
}

struct json_object *volume_describe(struct volume *volume, const struct mount_facts *facts)
{
	const char *type = volume->target->type ? volume->target->type : facts->type;
	const char *device = volume->devices.count ? volume->devices.item[0] : NULL;
	struct json_object *object = json_new_object(), *devices = json_new_array();

	json_put_text(object, "type", type);
	json_put(object, "mkfs", volume->mkfs.count ? json_from_words(&volume->mkfs) : NULL);
	json_put_text(object, "mkfs_version",
		      volume->mkfs.count && !volume->target->guest
			      ? mkfs_version(target_lowest_type(volume->target))
			      : NULL);
	json_put_text(object, "version", hook_version(volume, &(struct fault){ 0 }));
	json_put_text(object, "images",
		      !volume->loop_count	? NULL
		      : volume->has_kept_images ? "written"
						: "sparse");
	json_put(object, "geometry",
		 volume->target->over
			 ? filesystem_geometry(volume->target->over, LOWER_POINT, device)
			 : filesystem_geometry(type, volume->target->guest ? NULL : volume->folder,
					       device));
	json_put_nonempty(object, "mount_effective", facts->options);
	for (size_t i = 0; i < volume->members.count; i++)
		volume_add_device(devices, volume->members.item[i]);
	/* The loop device over a modelled drive has a cache, whether or not the drive has one. */
	for (size_t i = 0; volume->drives && i < json_length(devices); i++)
		json_put(item_at(devices, i), "write_cache", NULL);
	json_put(object, "devices", devices);
	return object;
}

struct words volume_warnings(const struct volume *volume, const struct mount_facts *facts)
{
	const struct target *target = volume->target;
	struct words warnings = { 0 };

	/* What a command does with the options need not show in the table of mounts. */
	if (!target->guest && (!target->commands.mount.command ||
			       !strstr(target->commands.mount.command, "FIOTREE_OPTIONS")))
		warnings = mount_option_warnings(facts->type, target->mount_options,
						 facts->all_options);
	if (volume->is_shared)
		words_add(
			&warnings,
			"the export is mounted elsewhere on this machine too, so its cache stays warm");
	if (volume->is_stacked && volume_can_remount(volume))
		words_add(
			&warnings,
			pool_printf(
				"an unmount of %s drops no cache below it, so the phases start warm",
				facts->type));
	if (volume->loop_count && !volume->loops->is_direct)
		words_add(
			&warnings,
			pool_printf("%s allows no direct I/O%s, so the page cache holds the images",
				    target->place,
				    volume->needs_small_sectors
					    ? " in blocks as small as this filesystem's"
					    : ""));
	return warnings;
}
