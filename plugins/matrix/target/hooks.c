#include "plugins/matrix/target/hooks.h"

#include <string.h>

#include "plugins/matrix/process/process.h"

static struct words environment_of(const struct volume *volume)
{
	struct words variables = { 0 };

	words_add_all(&variables, &volume->target->environment);
	words_add(&variables, pool_printf("FIOTREE_DEVICES=%s", words_join(&volume->members, " ")));
	words_add(&variables, pool_printf("FIOTREE_VOLUME=%s", words_join(&volume->devices, " ")));
	return variables;
}

/* Returns what it printed, or NULL. */
static const char *run_hook(const struct volume *volume, const struct hook *hook,
			    struct fault *fault)
{
	const bool is_teardown = hook == &volume->target->teardown;
	struct command command = { .argv = words_split("sh -c", " "),
				   .environment = environment_of(volume),
				   .folder = hook->folder,
				   .label = is_teardown ? "teardown" : "setup",
				   .timeout = volume->target->timeout,
				   .descendants = DESCENDANTS_SPARED,
				   .is_clean_up = is_teardown };

	if (!hook->command)
		return "";
	words_add(&command.argv, hook->command);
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
	output = run_hook(volume, &volume->target->setup, fault);
	if (!output)
		return -1;
	lines = words_split(output, "\r\n");
	if (!volume->target->kind->formats || !lines.count ||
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
	return run_hook(volume, &volume->target->teardown, fault) ? 0 : -1;
}
