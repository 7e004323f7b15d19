#include "plugins/matrix/guest/disk_image.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/guest/exchange.h"
#include "plugins/matrix/guest/machine.h"
#include "plugins/matrix/guest/workspace.h"

/* NULL when it cannot be read, or is compressed. */
static const char *format_of(const char *path, struct fault *fault)
{
	static const struct {
		const char *magic, *format, *unpacker;
	} formats[] = {
		{ "QFI\xfb", "qcow2", NULL },
		{ "KDMV", "vmdk", NULL },
		{ "conectix", "vpc", NULL },
		{ "\xfd"
		  "7zXZ",
		  NULL, "unxz" },
		{ "\x1f\x8b", NULL, "gunzip" },
		{ "\x28\xb5\x2f\xfd", NULL, "unzstd" },
	};
	const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char first[16] = "";
	const bool is_read = fd >= 0 && read(fd, first, sizeof(first) - 1) >= 0;

	if (!is_read)
		fault_errno(fault, "cannot read the guest's image %s", path);
	if (fd >= 0)
		close(fd);
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (!starts_with(first, formats[i].magic))
			continue;
		if (!formats[i].format)
			fault_set(fault, EINVAL, "%s is compressed; unpack it with %s first", path,
				  formats[i].unpacker);
		return formats[i].format;
	}
	return is_read ? "raw" : NULL;
}

int disk_image_check(const char *path, struct fault *fault)
{
	return format_of(path, fault) ? 0 : -1;
}

struct kernel *disk_image_prepare(const char *path, struct fault *fault)
{
	struct kernel *kernel = pool_alloc(sizeof(*kernel));

	kernel->image = path;
	kernel->format = format_of(path, fault);
	words_add(&kernel->files, path);
	return !kernel->format || kernel_take_fingerprint(kernel, fault) ? NULL : kernel;
}

int disk_image_boot(const struct guest *guest, bool is_emulated, struct fault *fault)
{
	const bool may_fall_back = !is_emulated && guest->settings.accel == GUEST_AUTO;
	struct guest probe = { guest->settings, guest->kernel, is_emulated };
	struct command command = { .argv = words_split("sh -c", " "), .label = "uname" };
	struct kernel *kernel = guest->kernel;
	struct machine *machine;
	struct words lines;

	probe.settings.files = (struct words){ 0 };
	words_add(&command.argv, "echo $X && uname -s && uname -sr && uname -v");
	if (!machine_boot(&machine, &probe, &(struct words){ 0 },
			  may_fall_back ? GUEST_KVM_SECONDS : 0, fault))
		machine_run(machine, &(struct errand){ &command, .before = "export X" }, fault);
	machine_stop(machine, fault);
	if (fault->code)
		return -1;
	lines = words_split(command.out, "\n");
	if (lines.count < 4)
		return fault_set(fault, EIO, "uname does not name the system");
	kernel->first_disk = lines.item[0];
	kernel->system = lower_case(lines.item[1]);
	kernel->release = lines.item[2];
	kernel->build = trim(pool_printf("%s", lines.item[3]));
	return 0;
}

static int unpack_bundle(const struct guest *guest, struct fault *fault)
{
	const struct words *folders = &guest->settings.bundle_folders;
	struct kernel *kernel = guest->kernel;
	const char *name =
		pool_printf("fiotree-" FIOTREE_VERSION "-%s-x86_64.tar.gz", kernel->system);

	for (size_t i = 0; i < folders->count; i++) {
		const char *bundle = path_from(folders->item[i], name), *into;

		if (access(bundle, R_OK))
			continue;
		into = workspace_folder(name, fault);
		if (!into || archive_extract_into(bundle, into, fault))
			return -1;
		kernel->fio = path_from(into, "fiotree/bin/fio");
		return 0;
	}
	return fault_set(
		fault, ENOENT,
		"it needs %s in the current folder or beside the image; make bundle OS=%s builds it",
		name, kernel->system);
}

int disk_image_equip(struct guest *guest, struct fault *fault)
{
	struct kernel *kernel = guest->kernel;
	struct fault cause = { 0 };

	if ((!kernel->system && disk_image_boot(guest, guest->is_emulated, &cause)) ||
	    (!kernel->fio && unpack_bundle(guest, &cause)))
		return fault_set(fault, cause.code, "guest %s: %s", kernel->image, cause.text);
	words_add(&guest->settings.files, kernel->fio);
	return 0;
}
