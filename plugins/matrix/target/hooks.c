#include "plugins/matrix/target/hooks.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/matrix/target/in_machine.h"

static bool folder_is_given(const struct guest *guest, const char *folder)
{
	for (size_t i = 0; i < guest->settings.files.count; i++)
		if (starts_with(pool_printf("%s/", guest->settings.files.item[i]),
				pool_printf("%s/", folder)))
			return true;
	return false;
}

static struct command hook_for_target(const struct target *target, const struct hook *hook,
				      const char *label)
{
	struct command command = { .argv = words_split("sh -c", " "),
				   .folder = hook->folder,
				   .label = label,
				   .timeout = target->timeout,
				   .descendants = DESCENDANTS_SPARED };
	const char *path = getenv("PATH");

	words_add(&command.argv, hook->command ? hook->command : "");
	/* A guest has only the folders of the files that it was given. */
	if (target->guest)
		command.folder = hook->folder && folder_is_given(target->guest, hook->folder)
					 ? pool_printf(GUEST_HOST_FILES "%s", hook->folder)
					 : NULL;
	else
		words_add(&command.environment,
			  pool_printf("PATH=%s:" SYSTEM_PATH, path ? path : "/usr/bin:/bin"));
	words_add_all(&command.environment, &target->environment);
	words_add_all(&command.environment, &target->user_environment);
	return command;
}

static void set_variable(struct command *command, const char *name, const char *value)
{
	words_add(&command->environment, pool_printf("FIOTREE_%s=%s", name, value));
}

struct command hook_command(const struct volume *volume, const struct hook *hook, const char *label,
			    const char *point, const char *options)
{
	struct command command = hook_for_target(volume->target, hook, label);
	const struct words asked = words_split(options, ",");
	struct words given = { 0 };

	/* Only mount(8) knows the word "defaults". */
	for (size_t i = 0; i < asked.count; i++)
		if (strcmp(asked.item[i], "defaults") != 0)
			words_add(&given, asked.item[i]);
	set_variable(&command, "DEVICES", words_join(&volume->devices, " "));
	set_variable(&command, "MOUNT", point);
	set_variable(&command, "OPTIONS", words_join(&given, ","));
	if (volume->target->over)
		set_variable(&command, "LOWER", LOWER_FOLDER);
	else if (!volume->target->kind->formats)
		set_variable(&command, "EXPORT", volume->target->place);
	return command;
}

const char *hook_version(struct volume *volume, struct fault *fault)
{
	const struct target *target = volume->target;
	struct command command =
		hook_for_target(target, &target->commands.version, "version_command");
	struct words lines;

	command.descendants = DESCENDANTS_KILLED;
	if (!target->commands.version.command || volume_run(volume, &command, fault))
		return NULL;
	lines = words_split(*command.out ? command.out : command.err, "\r\n");
	return lines.count ? trim(pool_printf("%.200s", lines.item[0])) : NULL;
}

/* Returns what it printed, or NULL. */
static const char *run_hook(const struct volume *volume, const struct hook *hook,
			    struct fault *fault)
{
	const bool is_teardown = hook == &volume->target->teardown;
	struct command command =
		hook_for_target(volume->target, hook, is_teardown ? "teardown" : "setup");

	if (!hook->command)
		return "";
	command.is_clean_up = is_teardown;
	set_variable(&command, "DEVICES", words_join(&volume->members, " "));
	set_variable(&command, "VOLUME", words_join(&volume->devices, " "));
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
