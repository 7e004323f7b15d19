#include "plugins/matrix/target/in_machine.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>

#include "base/files.h"
#include "base/secrets.h"
#include "plugins/matrix/target/hooks.h"

#define IF_MOUNTED "case $(mount) in *' on " GUEST_MOUNT_POINT " '*) "

/* /dev/loop1 is no part of /dev/loop12. */
static const char *replaced(const char *text, const char *path, const char *by)
{
	const char *done = "";

	for (const char *found; (found = strstr(text, path)); text = found + strlen(path))
		done = pool_printf("%s%.*s%s", done, (int)(found - text), text,
				   isalnum((unsigned char)found[strlen(path)]) ? path : by);
	return pool_printf("%s%s", done, text);
}

const char *volume_translate(const struct volume *volume, const char *text)
{
	const struct guest *guest = volume->target->guest;

	for (size_t i = 0; guest && i < volume->members.count; i++)
		text = replaced(text, volume->members.item[i], machine_disk_path(guest, i));
	return guest ? replaced(text, TARGET_POINT, GUEST_MOUNT_POINT) : text;
}

static struct words all_translated(const struct volume *volume, const struct words *words)
{
	struct words translated = { 0 };

	for (size_t i = 0; i < words->count; i++)
		words_add(&translated, volume_translate(volume, words->item[i]));
	return translated;
}

int machine_volume_stop(struct volume *volume, struct fault *fault)
{
	struct fault already_told = { 0 };
	const char *console;
	FILE *log;

	if (!volume->machine)
		return 0;
	console = machine_stop(volume->machine, &already_told);
	volume->machine = NULL;
	if (!volume->console_file)
		return 0;
	log = fopen(volume->console_file, "ae");
	if (!log || (fputs(secrets_hidden(console), log) < 0) | fclose(log))
		return fault_errno(fault, "cannot write %s", volume->console_file);
	return 0;
}

/* The next command then gets a new boot. */
static int stop_if_broken(struct volume *volume, int status, struct fault *fault)
{
	const bool is_broken = volume->machine && volume->machine->is_broken;

	return is_broken && machine_volume_stop(volume, fault) ? -1 : status;
}

/* A failed boot says nothing of the filesystem, so its code is never that of a failed command. */
static int boot(struct volume *volume, struct fault *fault)
{
	const struct target *target = volume->target;
	struct fault cause = { 0 };

	if (volume->machine)
		return 0;
	if (volume->is_mounted)
		return fault_set(fault, ENXIO, "the guest has stopped");
	if (!machine_boot(&volume->machine, target->guest, &volume->members, target->timeout,
			  &cause))
		return 0;
	fault_set(fault, cause.code == EINTR ? EINTR : ENXIO, "%s", cause.text);
	return stop_if_broken(volume, -1, fault);
}

int volume_run_errand(struct volume *volume, struct errand errand, struct fault *fault)
{
	struct command *asked = errand.command, inside = *asked;
	const struct words disks = all_translated(volume, &volume->members);
	int status;

	if (!volume->target->guest)
		return command_run(asked, fault);
	asked->status = -1;
	asked->out = asked->err = pool_alloc(1);
	if (boot(volume, fault))
		return -1;
	inside.argv = all_translated(volume, &asked->argv);
	inside.environment = all_translated(volume, &asked->environment);
	inside.folder = asked->folder ? volume_translate(volume, asked->folder) : NULL;
	errand.command = &inside;
	errand.before =
		volume->is_mounted ? NULL : pool_printf("forget %s", words_join(&disks, " "));
	status = machine_run(volume->machine, &errand, fault);
	asked->status = inside.status;
	asked->out = inside.out;
	asked->err = inside.err;
	return stop_if_broken(volume, status, fault);
}

int volume_run(struct volume *volume, struct command *command, struct fault *fault)
{
	return volume_run_errand(volume, (struct errand){ .command = command }, fault);
}

int volume_show_trees(struct volume *volume, const struct words *paths, struct fault *fault)
{
	struct words names = { 0 };

	if (!volume->target->guest)
		return 0;
	for (size_t i = 0; i < paths->count; i++)
		if (starts_with(paths->item[i], TARGET_POINT "/") &&
		    !words_have(&names, paths->item[i] + sizeof(TARGET_POINT)))
			words_add(&names, paths->item[i] + sizeof(TARGET_POINT));
	if (boot(volume, fault) || unmount(TARGET_POINT, fault))
		return -1;
	if (mount("fiotree", TARGET_POINT, "tmpfs", MS_NODEV | MS_NOSUID | MS_NOEXEC, "mode=700"))
		return fault_errno(fault, "cannot make room for the guest's trees");
	return stop_if_broken(volume,
			      machine_fetch(volume->machine, &names, TARGET_POINT,
					    volume->target->timeout, fault),
			      fault);
}

static struct command shell_line(const struct volume *volume, const char *line, const char *label,
				 const char *options)
{
	return hook_command(volume, &(struct hook){ line, NULL }, label, TARGET_POINT, options);
}

int machine_volume_describe(struct volume *volume, struct mount_facts *facts, struct fault *fault)
{
	struct command table = shell_line(volume, "mount", "mount", "");
	const char *line;
	struct words options;

	if (volume_run(volume, &table, fault))
		return -1;
	line = strstr(table.out, " on " GUEST_MOUNT_POINT " ");
	if (!line)
		return fault_set(fault, EINVAL, "mount_command mounted nothing at $FIOTREE_MOUNT");
	line += strcspn(line, "(\n");
	options = words_split(pool_printf("%.*s", (int)strcspn(line, ")\n"), line), "(,");
	for (size_t i = 0; i < options.count; i++)
		options.item[i] = trim(pool_printf("%s", options.item[i]));
	line = words_join(&options, ",");
	*facts = (struct mount_facts){ "none", volume->target->type, line, line };
	return 0;
}

int machine_volume_mount(struct volume *volume, const char *options, struct fault *fault)
{
	const struct hook *own = &volume->target->commands.mount;
	struct command command =
		own->command
			? hook_command(volume, own, "mount_command", TARGET_POINT, options)
			: shell_line(
				  volume,
				  "mount -t \"$FIOTREE_TYPE\" ${FIOTREE_OPTIONS:+-o \"$FIOTREE_OPTIONS\"}"
				  " \"${FIOTREE_DEVICES%% *}\" \"$FIOTREE_MOUNT\"",
				  "mount", volume_options(volume, options));
	struct mount_facts facts;

	if (volume_run(volume, &command, fault))
		return -1;
	/* Work on the folder beneath would be measured as the filesystem's. */
	return own->command ? machine_volume_describe(volume, &facts, fault) : 0;
}

int machine_volume_unmount(struct volume *volume, struct fault *fault)
{
	struct command command =
		shell_line(volume, IF_MOUNTED "umount " GUEST_MOUNT_POINT "; esac", "umount", "");

	if (unmount(TARGET_POINT, fault))
		return -1;
	return volume->machine ? volume_run(volume, &command, fault) : 0;
}
