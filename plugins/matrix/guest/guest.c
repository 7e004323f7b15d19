#include "plugins/matrix/guest/guest.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/values.h"
#include "plugins/matrix/guest/disk_image.h"
#include "plugins/matrix/guest/qemu.h"
#include "plugins/matrix/process/process.h"

#define DEFAULT_CPUS 1
#define MAX_CPUS 255
#define DEFAULT_MEMORY_BYTES (2ULL << 30)
#define LEAST_MEMORY_BYTES (128ULL << 20)
#define MAX_CMDLINE_BYTES 1900 /* x86 takes 2,048 in all, and drops the rest */
#define LEAST_SILENCE_SECONDS 20

double guest_silence(double timeout)
{
	return timeout > 0 ? MIN(MAX(timeout, LEAST_SILENCE_SECONDS), GUEST_SILENCE_SECONDS)
			   : GUEST_SILENCE_SECONDS;
}

const char *guest_obstacle(const struct guest_settings *settings)
{
	struct utsname host;

	if (uname(&host) || strcmp(host.machine, "x86_64") != 0)
		return "a guest needs an x86-64 machine";
	if (!program_find(QEMU))
		return QEMU " is not installed";
	return settings->disk_image || program_find("busybox") ? NULL : "busybox is not installed";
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
	return settings->disk_image ? disk_image_check(settings->disk_image, fault)
				    : kernel_check(settings->kernel, settings->modules, fault);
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
	       !same_text(guests[first]->settings.disk_image, own->disk_image) ||
	       !same_text(guests[first]->settings.modules, own->modules))
		first++;
	return first;
}

static int try_kvm(const struct guest *guest, struct fault *fault)
{
	const struct guest probe = { .settings = { .cpus = 1, .memory_bytes = 512 << 20 },
				     .kernel = guest->kernel };
	struct guest_command command = { .argv = words_split("true", ""),
					 .timeout = GUEST_KVM_SECONDS };

	return guest->settings.disk_image ? disk_image_boot(guest, false, fault)
					  : guest_run(&probe, &command, fault);
}

/* Only a boot shows it. A kernel that fails by itself says nothing of KVM, so the next one tries.
 */
static bool kvm_works(struct guest *const *guests, size_t count)
{
	const int kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);

	if (kvm < 0 || close(kvm))
		return false;
	for (size_t i = 0; i < count; i++) {
		struct fault cause = { 0 };

		if (first_with_kernel(guests, i) != i)
			continue;
		if (!try_kvm(guests[i], &cause))
			return true;
		if (cause.code == ETIMEDOUT)
			break;
	}
	return false;
}

static struct kernel *prepare(const struct guest_settings *settings, struct fault *fault)
{
	return settings->disk_image ? disk_image_prepare(settings->disk_image, fault)
				    : kernel_prepare(settings->kernel, settings->modules, fault);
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
		guests[i]->kernel = first < i ? guests[first]->kernel : prepare(settings, fault);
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
		if (guests[i]->settings.disk_image && disk_image_equip(guests[i], fault))
			return -1;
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
	json_put_text(out, "image", guest_source(guest));
	json_put_text(out, "fingerprint", guest->kernel->fingerprint);
	json_put(out, "emulated", must(json_object_new_boolean(guest->is_emulated)));
	json_put_number(out, "cpus", guest->settings.cpus);
	json_put_number(out, "memory_bytes", guest->settings.memory_bytes);
	json_put_text(out, "cmdline", guest->settings.cmdline);
	return out;
}
