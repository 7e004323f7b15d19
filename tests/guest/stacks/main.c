/*
 * Boots one guest, and runs this suite inside it. GUEST_KERNEL=PATH names another kernel than the
 * distribution's.
 */
#include <criterion/criterion.h>
#include <criterion/options.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "plugins/matrix/guest/guest.h"
#include "plugins/matrix/target/image.h"

#define DEBIAN TEST_BUILD "/debian"
#define VIRTIO_DISKS 8
#define DISK_BYTES (512 << 20)
#define LIMIT_SECONDS 1500

static const char enter_script[] =
	"mount -t overlay -o lowerdir=" DEBIAN "/tools/usr:/usr tools /usr &&"
	" modprobe -a nvme ahci sd_mod && IN_GUEST=1 exec \"$0\" --jobs=2 \"$@\"";

/* One NVMe drive, one with two paths, and one SATA drive. */
static const char drives[] =
	"-device nvme,serial=PLAIN,drive=nvme "
	"-device nvme-subsys,id=twin "
	"-device nvme,id=left,serial=TWIN,subsys=twin -device nvme,serial=TWIN,subsys=twin "
	"-device nvme-ns,bus=left,drive=shared,shared=on "
	"-device ide-hd,drive=sata,ver=FW345678,serial=SATA1,model=A-model-name-of-29-characters";

static const char *new_disk(struct fault *fault)
{
	const char *folder = getenv("TMPDIR");

	return path_of_descriptor(image_take(folder ? folder : "/var/tmp", DISK_BYTES, fault));
}

static struct guest_command command_for(char **argv, struct fault *fault)
{
	struct guest_command command = { .argv = words_split("sh -c", " "),
					 .timeout = LIMIT_SECONDS };
	const struct words names = words_split("nvme shared sata", " ");
	const struct words devices = words_split(drives, " ");

	words_add(&command.argv, enter_script);
	words_add(&command.argv, TEST_BUILD "/tests/guest-stacks");
	while (*++argv) {
		words_add(&command.argv, *argv);
		if (starts_with(*argv, "--tap=/"))
			command.mount_point = command.writable = path_folder(strchr(*argv, '/'));
	}
	for (int i = 0; i < VIRTIO_DISKS; i++)
		words_add(&command.disks, new_disk(fault));
	for (size_t i = 0; i < names.count; i++) {
		words_add(&command.qemu_arguments, "-drive");
		words_add(&command.qemu_arguments, pool_printf("if=none,format=raw,id=%s,file=%s",
							       names.item[i], new_disk(fault)));
	}
	words_add_all(&command.qemu_arguments, &devices);
	return command;
}

static int run_in_guest(char **argv)
{
	const char *kernel = getenv("GUEST_KERNEL");
	struct guest guest = { .settings = { .kernel = kernel ? kernel : DEBIAN "/kernel",
					     .cpus = 2,
					     .cmdline = "mitigations=off",
					     .accel = GUEST_EMULATE } };
	struct guest *const guests[] = { &guest };
	struct fault fault = { 0 };
	struct guest_command command = command_for(argv, &fault);
	const char *obstacle = guest_obstacle(&guest.settings);

	if (obstacle)
		fault_set(&fault, 0, "%s", obstacle);
	if (!fault.code && !guests_prepare(guests, 1, &fault)) {
		guest_run(&guest, &command, &fault);
		fputs(command.output, stderr);
	}
	if (fault.code && !starts_with(fault.text, "in the guest, "))
		fprintf(stderr, "%s\n", fault.text);
	return fault.code != 0;
}

/* Criterion finds this symbol to start its workers. */
__attribute__((visibility("default"))) int main(int argc, char **argv)
{
	struct criterion_test_set *tests;
	bool has_passed = true;

	if (!getenv("IN_GUEST"))
		return run_in_guest(argv);
	tests = criterion_initialize();
	if (criterion_handle_args(argc, argv, true))
		has_passed = criterion_run_all_tests(tests);
	criterion_finalize(tests);
	return !has_passed;
}
