#include "plugins/matrix/target/hooks.h"

#include <ctype.h>
#include <string.h>

#include "plugins/matrix/process/process.h"

static const char *variable_of_axis(const char *axis)
{
	char *name = pool_printf("FIOTREE_AXIS_%s", axis);

	for (char *at = name; *at; at++)
		*at = isalnum((unsigned char)*at) ? (char)toupper((unsigned char)*at) : '_';
	return name;
}

static struct words environment_of(const struct volume *volume)
{
	const struct matrix *matrix = volume->plan->matrix;
	const struct cell *cell = volume->cell;
	struct words variables = { 0 };

	words_add(&variables, pool_printf("FIOTREE_CELL=%s", cell->id));
	words_add(&variables, pool_printf("FIOTREE_TYPE=%s", cell->type ? cell->type : ""));
	words_add(&variables, pool_printf("FIOTREE_DEVICES=%s", words_join(&volume->members, " ")));
	words_add(&variables, pool_printf("FIOTREE_VOLUME=%s", words_join(&volume->devices, " ")));
	for (size_t a = 0; a < matrix->axis_count; a++)
		words_add(&variables, pool_printf("%s=%s", variable_of_axis(matrix->axes[a].name),
						  cell->values[a]->name));
	return variables;
}

/* Returns what it printed, or NULL. */
static const char *run_hook(const struct volume *volume, const char *key, struct fault *fault)
{
	const struct setting *setting = settings_find(&volume->cell->settings, key);
	struct command command = { .argv = words_split("sh -c", " "),
				   .environment = environment_of(volume),
				   .label = key,
				   .timeout = volume->cell->timeout,
				   .descendants = DESCENDANTS_SPARED,
				   .is_clean_up = !strcmp(key, "teardown") };

	if (!setting)
		return "";
	words_add(&command.argv, setting->value);
	command.folder = setting->folder;
	return command_run(&command, fault) ? NULL : command.out;
}

/* A volume on anything but the cell's own devices is a real device like any other. */
static int adopt(struct volume *volume, const char *path, struct fault *fault)
{
	struct words names = { 0 };
	struct block_device device;

	if (device_resolve(path, &device, fault))
		return -1;
	for (size_t i = 0; i < volume->members.count; i++)
		words_add(&names, basename(volume->members.item[i]));
	volume->devices = words_split(device.path, "");
	if (block_device_is_built_on(device.name, &names))
		return 0;
	return guard_admit(volume->guard, &device, fault);
}

int hook_setup(struct volume *volume, struct fault *fault)
{
	const char *output;
	struct words lines;

	volume->needs_teardown = true;
	output = run_hook(volume, "setup", fault);
	if (!output)
		return -1;
	lines = words_split(output, "\r\n");
	if (volume->cell->target > TARGET_DEVICE || !lines.count ||
	    !starts_with(lines.item[lines.count - 1], "/dev/") ||
	    strchr(lines.item[lines.count - 1], ' '))
		return 0;
	return adopt(volume, lines.item[lines.count - 1], fault);
}

int hook_teardown(struct volume *volume, struct fault *fault)
{
	if (!volume->needs_teardown)
		return 0;
	volume->needs_teardown = false;
	return run_hook(volume, "teardown", fault) ? 0 : -1;
}
