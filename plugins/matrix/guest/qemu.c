#include "plugins/matrix/guest/qemu.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "core/probe/sysfs.h"
#include "plugins/matrix/guest/kernel.h"
#include "plugins/matrix/process/process.h"

/* An oops becomes a panic, a panic a reboot, and a reboot the end of qemu. */
#define BASE_CMDLINE "console=ttyS0 loglevel=5 oops=panic panic=-1"
#define HEARTBEAT '\006'
#define CONSOLE_BYTES (1 << 18)

struct console_watch {
	const struct words *argv;
	double silence_seconds, limit_seconds;
	size_t size;
	char console[CONSOLE_BYTES + 1];
};

/* In qemu's options, a comma is written twice. */
static const char *escaped(const char *path)
{
	char *text = pool_alloc(2 * strlen(path) + 1), *end = text;

	for (; *path; path++) {
		*end++ = *path;
		if (*path == ',')
			*end++ = ',';
	}
	return text;
}

static void add_option(struct words *argv, const char *option, const char *value)
{
	words_add(argv, option);
	words_add(argv, value);
}

static void add_share(struct words *argv, const char *tag, const char *folder, const char *more)
{
	add_option(argv, "-virtfs",
		   pool_printf("local,path=%s,mount_tag=%s,security_model=none,multidevs=remap%s",
			       escaped(folder), tag, more));
}

bool guest_disk_is_direct(const char *path)
{
	const int fd = open(path, O_RDONLY | O_DIRECT | O_CLOEXEC);

	return fd >= 0 && !close(fd);
}

uint64_t guest_disk_limit(const char *path, const char *name, uint64_t otherwise)
{
	struct stat status;
	uint64_t value;
	dev_t disk;

	if (stat(path, &status) ||
	    !sysfs_disk(S_ISBLK(status.st_mode) ? status.st_rdev : status.st_dev, &disk) ||
	    !sysfs_number(disk, pool_printf("queue/%s", name), &value))
		return otherwise;
	return value;
}

/* mkfs lays a filesystem out by these sizes, so the guest must see the device's own. */
static const char *topology_of(const char *device)
{
	const uint64_t least_io = guest_disk_limit(device, "minimum_io_size", 0);
	const uint64_t sector = guest_disk_limit(device, "logical_block_size", 512);

	return pool_printf("logical_block_size=%" PRIu64 ",physical_block_size=%" PRIu64
			   ",min_io_size=%" PRIu64 ",opt_io_size=%" PRIu64,
			   sector, guest_disk_limit(device, "physical_block_size", sector),
			   least_io / sector <= UINT16_MAX ? least_io : 0,
			   guest_disk_limit(device, "optimal_io_size", 0) / sector * sector);
}

/* In an image, a discard or a request for zeros would leave a hole to be filled on the clock. */
static void add_disk(struct words *argv, const char *path, size_t index)
{
	struct stat status;
	const bool is_device = !stat(path, &status) && S_ISBLK(status.st_mode);
	const char *cache = guest_disk_is_direct(path) ? "none" : "writeback";

	add_option(argv, "-drive",
		   pool_printf("file=%s,id=disk%zu,if=none,format=raw,werror=report,cache=%s%s",
			       escaped(path), index, cache, is_device ? ",discard=unmap" : ""));
	add_option(argv, "-device",
		   pool_printf("virtio-blk-pci,drive=disk%zu,%s", index,
			       is_device ? topology_of(path) : "write-zeroes=off"));
}

static struct words arguments(const struct guest *guest, const struct guest_command *command,
			      const char *control)
{
	const struct guest_settings *settings = &guest->settings;
	struct words argv = words_split(QEMU " -no-user-config -nodefaults -nic none -display none "
					     "-serial stdio -no-reboot -machine q35",
					" ");

	argv.item[0] = program_find(QEMU);
	add_option(&argv, "-accel", guest->is_emulated ? "tcg" : "kvm");
	add_option(&argv, "-cpu", guest->is_emulated ? "max,la57=off" : "host");
	if (!guest->is_emulated)
		words_add(&argv, "-mem-prealloc");
	add_option(&argv, "-smp", pool_printf("%u", settings->cpus));
	add_option(&argv, "-m", pool_printf("%" PRIu64 "M", settings->memory_bytes >> 20));
	add_option(&argv, "-kernel", guest->kernel->image);
	add_option(&argv, "-initrd", guest->kernel->initramfs);
	add_option(&argv, "-append",
		   pool_printf(BASE_CMDLINE " %s", settings->cmdline ? settings->cmdline : ""));
	add_share(&argv, "root", "/", ",readonly=on");
	add_share(&argv, "control", control, "");
	if (command->writable)
		add_share(&argv, "writable", command->writable, "");
	for (size_t i = 0; i < command->disks.count; i++)
		add_disk(&argv, command->disks.item[i], i);
	words_add_all(&argv, &command->qemu_arguments);
	return argv;
}

static _Noreturn void be_qemu(const struct words *argv, int output)
{
	const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	if (nothing >= 0 && dup2(nothing, 0) >= 0 && dup2(output, 1) >= 0 && dup2(output, 2) >= 0 &&
	    !prctl(PR_SET_PDEATHSIG, SIGKILL))
		execv(argv->item[0], (char *const *)argv->item);
	_exit(127);
}

/* When it is full, the middle gives way: the first complaint and the last lines matter most. */
static void keep(struct console_watch *watch, char byte)
{
	const size_t quarter = CONSOLE_BYTES / 4;

	if (watch->size == CONSOLE_BYTES) {
		memmove(watch->console + 2 * quarter, watch->console + 3 * quarter, quarter);
		watch->size -= quarter;
	}
	if ((unsigned char)byte >= ' ' || byte == '\n' || byte == '\t')
		watch->console[watch->size++] = byte;
	watch->console[watch->size] = '\0';
}

/* Counts seconds tick by tick, so that a suspended or stopped host does not look like a hang. */
static int follow(struct console_watch *watch, int console, struct fault *fault)
{
	const double allowed = watch->silence_seconds;
	double total = 0, silent = 0;
	bool has_started = false;

	while (silent < allowed && (watch->limit_seconds <= 0 || total < watch->limit_seconds)) {
		struct pollfd event = { .fd = console, .events = POLLIN };
		const uint64_t start = now_ns();
		char bytes[4096];
		const int ready = poll(&event, 1, 1000);
		const ssize_t size = ready > 0 ? read(console, bytes, sizeof(bytes)) : ready;
		const double waited = (double)(now_ns() - start) / 1e9;

		if (size < 0 && errno != EINTR)
			return fault_errno(fault, "cannot read the guest's console");
		if (ready > 0 && !size)
			return 0;
		total += waited < 2 ? waited : 2;
		silent += waited < 2 ? waited : 2;
		for (ssize_t i = 0; i < size; i++) {
			keep(watch, bytes[i]);
			if (bytes[i] == HEARTBEAT) {
				silent = 0;
				has_started = true;
			}
		}
	}
	if (silent < allowed)
		return fault_set(fault, ETIMEDOUT, "the guest hung: it had not finished after %g s",
				 watch->limit_seconds);
	if (!has_started)
		return fault_set(fault, ETIMEDOUT, "the guest did not start within %g s", allowed);
	return fault_set(fault, ETIMEDOUT, "the guest hung: no sign of life for %g s", allowed);
}

static int watch_qemu(void *context, struct fault *fault)
{
	struct console_watch *watch = context;
	int ends[2], status;
	pid_t qemu;

	if (pipe2(ends, O_CLOEXEC) || (qemu = fork()) < 0)
		return fault_errno(fault, "cannot start " QEMU);
	if (!qemu)
		be_qemu(watch->argv, ends[1]);
	close(ends[1]);
	if (follow(watch, ends[0], fault))
		kill(qemu, SIGKILL);
	if (waitpid(qemu, &status, 0) < 0)
		fault_errno(fault, "cannot wait for " QEMU);
	else if (WIFSIGNALED(status))
		fault_set(fault, EIO, QEMU " was killed by signal %d", WTERMSIG(status));
	else if (status)
		fault_set(fault, EIO, QEMU " failed with status %d", WEXITSTATUS(status));
	return fault->code ? -1 : 0;
}

int qemu_run(const struct guest *guest, struct guest_command *command, const char *control,
	     struct fault *fault)
{
	const struct words argv = arguments(guest, command, control);
	struct console_watch *watch = pool_alloc(sizeof(*watch));
	const struct call call = { watch_qemu, watch, sizeof(*watch), "the guest", 0, false };

	watch->argv = &argv;
	watch->silence_seconds = command->silence > 0 ? command->silence : GUEST_SILENCE_SECONDS;
	watch->limit_seconds = command->timeout;
	command->console = watch->console;
	return call_in_child(&call, fault);
}
