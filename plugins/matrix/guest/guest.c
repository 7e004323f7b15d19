#include "plugins/matrix/guest/guest.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/files.h"
#include "base/values.h"
#include "plugins/matrix/guest/console.h"
#include "plugins/matrix/guest/kernel.h"
#include "plugins/matrix/guest/qemu.h"
#include "plugins/matrix/guest/workspace.h"
#include "plugins/matrix/process/process.h"

#define DEFAULT_CPUS 1
#define MAX_CPUS 255
#define DEFAULT_MEMORY_BYTES (2ULL << 30)
#define LEAST_MEMORY_BYTES (128ULL << 20)
#define MAX_CMDLINE_BYTES 1900 /* x86 takes 2,048 in all, and drops the rest */
/* A boot under KVM takes a second or two. Where KVM is broken, qemu may just wait. */
#define KVM_PROBE_SECONDS 10

const char *guest_obstacle(void)
{
	struct utsname host;

	if (uname(&host) || strcmp(host.machine, "x86_64") != 0)
		return "a guest needs an x86-64 machine";
	if (!program_find(QEMU))
		return QEMU " is not installed";
	return program_find("busybox") ? NULL : "busybox is not installed";
}

int guest_check(const struct guest_settings *settings, struct fault *fault)
{
	const uint64_t host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);

	if (settings->cpus > MAX_CPUS)
		return fault_set(fault, EINVAL, "a guest can have at most %d CPUs", MAX_CPUS);
	if (settings->memory_bytes &&
	    (settings->memory_bytes < LEAST_MEMORY_BYTES || settings->memory_bytes > host_bytes))
		return fault_set(fault, EINVAL,
				 "a guest's memory must lie between %s and this machine's %s",
				 format_size(LEAST_MEMORY_BYTES), format_size(host_bytes));
	if (settings->cmdline && strlen(settings->cmdline) > MAX_CMDLINE_BYTES)
		return fault_set(fault, EINVAL, "a guest's cmdline can have at most %d bytes",
				 MAX_CMDLINE_BYTES);
	return kernel_check(settings->kernel, settings->modules, fault);
}

static bool same_text(const char *one, const char *other)
{
	return one && other ? !strcmp(one, other) : one == other;
}

/* The first guest that boots the same kernel as guests[index]; at worst, itself. */
static size_t first_with_kernel(struct guest *const *guests, size_t index)
{
	const struct guest_settings *own = &guests[index]->settings;
	size_t first = 0;

	while (!same_text(guests[first]->settings.kernel, own->kernel) ||
	       !same_text(guests[first]->settings.modules, own->modules))
		first++;
	return first;
}

/* Only a boot shows it. A kernel that fails by itself says nothing of KVM, so the next one tries.
 */
static bool kvm_works(struct guest *const *guests, size_t count)
{
	const int kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);

	if (kvm < 0 || close(kvm))
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct guest probe = { .settings = { .cpus = 1, .memory_bytes = 512 << 20 },
					     .kernel = guests[i]->kernel };
		struct guest_command command = { .argv = words_split("true", ""),
						 .timeout = KVM_PROBE_SECONDS };
		struct fault cause = { 0 };

		if (first_with_kernel(guests, i) != i)
			continue;
		if (!guest_run(&probe, &command, &cause))
			return true;
		if (cause.code == ETIMEDOUT)
			break;
	}
	return false;
}

int guests_prepare(struct guest *const *guests, size_t count, struct fault *fault)
{
	bool wants_kvm = false, has_kvm;

	for (size_t i = 0; i < count; i++) {
		struct guest_settings *settings = &guests[i]->settings;
		const size_t first = first_with_kernel(guests, i);

		settings->cpus = settings->cpus ? settings->cpus : DEFAULT_CPUS;
		if (!settings->memory_bytes)
			settings->memory_bytes = DEFAULT_MEMORY_BYTES;
		guests[i]->kernel =
			first < i ? guests[first]->kernel
				  : kernel_prepare(settings->kernel, settings->modules, fault);
		if (!guests[i]->kernel)
			return -1;
		wants_kvm |= settings->accel != GUEST_EMULATE;
	}
	has_kvm = wants_kvm && kvm_works(guests, count);
	if (interrupted)
		return fault_set(fault, EINTR, "interrupted");
	for (size_t i = 0; i < count; i++) {
		if (!has_kvm && guests[i]->settings.accel == GUEST_KVM)
			return fault_set(fault, ENOTSUP, "accel = kvm, but %s",
					 access("/dev/kvm", R_OK | W_OK)
						 ? "this user cannot open /dev/kvm"
						 : "no kernel of the run boots with KVM here");
		guests[i]->is_emulated = !has_kvm || guests[i]->settings.accel == GUEST_EMULATE;
	}
	return 0;
}

struct json_object *guest_to_json(const struct guest *guest)
{
	struct json_object *out;

	if (!guest->kernel)
		return NULL;
	out = json_new_object();
	json_put_text(out, "kernel", guest->kernel->release);
	json_put_nonempty(out, "kernel_build", guest->kernel->build);
	json_put_text(out, "image", guest->settings.kernel);
	json_put_text(out, "fingerprint", guest->kernel->fingerprint);
	json_put(out, "emulated", must(json_object_new_boolean(guest->is_emulated)));
	json_put_number(out, "cpus", guest->settings.cpus);
	json_put_number(out, "memory_bytes", guest->settings.memory_bytes);
	json_put_text(out, "cmdline", guest->settings.cmdline);
	return out;
}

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

static int judge(const struct guest_command *command, const char *status, const struct fault *qemu,
		 struct fault *fault)
{
	const char *crash = console_crash(command->console);
	const char *lines = console_last_lines(command->console);

	lines = *lines ? pool_printf("the console's last lines: %s", lines)
		       : "its console is empty";
	if (qemu->code == EINTR)
		return fault_set(fault, EINTR, "interrupted");
	if (crash)
		return fault_set(fault, EIO, "the guest's kernel crashed: %s; %s", crash, lines);
	if (qemu->code)
		return fault_set(fault, qemu->code, "%s; %s", qemu->text, lines);
	if (!*status)
		return fault_set(fault, EIO, "the guest stopped early; %s", lines);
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

	command->output = command->console = "";
	if (command->disks.count > GUEST_MAX_DISKS)
		return fault_set(fault, E2BIG, "a guest can have at most %d disks",
				 GUEST_MAX_DISKS);
	if (!control || write_control(control, command, fault))
		return -1;
	qemu_run(guest, command, control, &qemu);
	output = file_read(path_from(control, "output"), 1 << 26, &unread);
	command->output = output		  ? output
			  : unread.code == ENOENT ? ""
						  : pool_printf("%s", unread.text);
	return judge(command, file_peek(path_from(control, "status")), &qemu, fault);
}
