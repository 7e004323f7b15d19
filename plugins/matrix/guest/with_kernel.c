/* A guest that boots a kernel on the host's files, and runs one command. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/guest/console.h"
#include "plugins/matrix/guest/kernel.h"
#include "plugins/matrix/guest/qemu.h"
#include "plugins/matrix/guest/workspace.h"

/* An oops becomes a panic, a panic a reboot, and a reboot the end of qemu. */
#define BASE_CMDLINE "console=ttyS0 loglevel=5 oops=panic panic=-1"

const char *guest_disk_path(size_t index)
{
	return pool_printf("/dev/vd%c", (char)('a' + index));
}

/* What init.sh runs: the command, with this process's environment. */
static const char *command_script(const struct guest_command *command)
{
	struct words words = words_split("exec chroot /root /usr/bin/env -i --", " ");

	for (char **variable = environ; *variable; variable++)
		if (strchr(*variable, '='))
			words_add(&words, shell_word(*variable));
	words_add(&words,
		  "TMPDIR=/run/tmp DM_DISABLE_UDEV=1 MODPROBE_OPTIONS=\"$MODPROBE_OPTIONS\"");
	words_add(&words, "/bin/sh -c 'PATH=$PATH:/usr/sbin:/sbin; cd \"$0\" && exec \"$@\"'");
	words_add(&words, shell_word(command->writable ? command->mount_point : "/"));
	for (size_t i = 0; i < command->argv.count; i++)
		words_add(&words, shell_word(command->argv.item[i]));
	return words_join(&words, " ");
}

static const char *rotation_of_disks(const struct words *disks)
{
	const char *lines = "";

	for (size_t i = 0; i < disks->count; i++)
		lines = pool_printf("%s%s %d\n", lines, guest_disk_path(i),
				    guest_disk_limit(disks->item[i], "rotational", 0) != 0);
	return lines;
}

static int write_control(const char *control, const struct guest_command *command,
			 struct fault *fault)
{
	const struct words old = folder_list(control, "[a-z]*");

	for (size_t i = 0; i < old.count; i++)
		if (unlink(path_from(control, old.item[i])))
			return fault_errno(fault, "cannot empty %s", control);
	if (command->writable &&
	    file_write(path_from(control, "writable"), command->mount_point, fault))
		return -1;
	if (file_write(path_from(control, "rotational"), rotation_of_disks(&command->disks), fault))
		return -1;
	return file_write(path_from(control, "command"), command_script(command), fault);
}

static void add_share(struct words *argv, const char *tag, const char *folder, const char *more)
{
	qemu_add(argv, "-virtfs",
		 pool_printf("local,path=%s,mount_tag=%s,security_model=none,multidevs=remap%s",
			     qemu_path(folder), tag, more));
}

static struct words arguments(const struct guest *guest, const struct guest_command *command,
			      const char *control)
{
	const char *cmdline = guest->settings.cmdline;
	struct words argv = qemu_arguments(guest);

	qemu_add(&argv, "-kernel", guest->kernel->image);
	qemu_add(&argv, "-initrd", guest->kernel->initramfs);
	qemu_add(&argv, "-append", pool_printf(BASE_CMDLINE " %s", cmdline ? cmdline : ""));
	add_share(&argv, "root", "/", ",readonly=on");
	add_share(&argv, "control", control, "");
	if (command->writable)
		add_share(&argv, "writable", command->writable, "");
	for (size_t i = 0; i < command->disks.count; i++)
		qemu_add_disk(&argv, command->disks.item[i]);
	words_add_all(&argv, &command->qemu_arguments);
	return argv;
}

/* qemu ends with status 0 after a panic too. */
static void run_qemu(const struct words *argv, struct guest_command *command, struct fault *fault)
{
	struct qemu *qemu = pool_alloc(sizeof(*qemu));
	int next;

	qemu->silence = guest_silence(command->step_timeout);
	qemu->limit = command->timeout;
	command->console = qemu->text;
	for (next = qemu_start(qemu, argv, fault); next >= 0 && next != QEMU_ENDED;)
		next = qemu_read(qemu, 1000, fault);
	qemu_stop(qemu, fault);
}

static int judge(const struct guest_command *command, const char *status, struct fault *qemu,
		 struct fault *fault)
{
	if (!*status)
		fault_set(qemu, EIO, "the guest stopped early");
	if (console_blame(command->console, qemu, fault))
		return -1;
	if (strcmp(status, "0") != 0)
		return fault_set(fault, EIO, "in the guest, %s failed with status %s: %s",
				 basename(command->argv.item[0]), status,
				 console_last_lines(command->output));
	return 0;
}

int guest_run(const struct guest *guest, struct guest_command *command, struct fault *fault)
{
	const char *control = workspace_folder("control", fault), *output;
	struct fault qemu = { 0 }, unread = { 0 };
	struct words argv;

	command->output = command->console = "";
	if (command->disks.count > GUEST_MAX_DISKS)
		return fault_set(fault, E2BIG, "a guest can have at most %d disks",
				 GUEST_MAX_DISKS);
	if (!control || write_control(control, command, fault))
		return -1;
	argv = arguments(guest, command, control);
	run_qemu(&argv, command, &qemu);
	output = file_read(path_from(control, "output"), 1 << 26, &unread);
	command->output = output		  ? output
			  : unread.code == ENOENT ? ""
						  : pool_printf("%s", unread.text);
	return judge(command, file_peek(path_from(control, "status")), &qemu, fault);
}
