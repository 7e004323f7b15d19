#include "plugins/matrix/guest/qemu.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "core/probe/sysfs.h"
#include "plugins/matrix/process/process.h"

#define HEARTBEAT '\006'
#define ESCAPE '\033'

/* In qemu's options, a comma is written twice. */
const char *qemu_path(const char *path)
{
	char *text = pool_alloc(2 * strlen(path) + 1), *end = text;

	for (; *path; path++) {
		*end++ = *path;
		if (*path == ',')
			*end++ = ',';
	}
	return text;
}

void qemu_add(struct words *argv, const char *option, const char *value)
{
	words_add(argv, option);
	words_add(argv, value);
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

void qemu_add_drive(struct words *argv, const char *path, const char *options, const char *device)
{
	const size_t id = argv->count;

	qemu_add(argv, "-drive",
		 pool_printf("file=%s,id=disk%zu,if=none,werror=report,%s", qemu_path(path), id,
			     options));
	qemu_add(argv, "-device", pool_printf("virtio-blk-pci,drive=disk%zu%s", id, device));
}

/* In an image, a discard or a request for zeros would leave a hole to be filled on the clock. */
void qemu_add_disk(struct words *argv, const char *path)
{
	struct stat status;
	const bool is_device = !stat(path, &status) && S_ISBLK(status.st_mode);

	qemu_add_drive(argv, path,
		       pool_printf("format=raw,cache=%s%s",
				   guest_disk_is_direct(path) ? "none" : "writeback",
				   is_device ? ",discard=unmap" : ""),
		       pool_printf(",%s", is_device ? topology_of(path) : "write-zeroes=off"));
}

struct words qemu_arguments(const struct guest *guest)
{
	struct words argv = words_split(QEMU " -no-user-config -nodefaults -nic none -display none "
					     "-serial stdio -no-reboot -machine q35",
					" ");

	argv.item[0] = program_find(QEMU);
	qemu_add(&argv, "-accel", guest->is_emulated ? "tcg" : "kvm");
	qemu_add(&argv, "-cpu", guest->is_emulated ? "max,la57=off" : "host");
	if (!guest->is_emulated)
		words_add(&argv, "-mem-prealloc");
	qemu_add(&argv, "-smp", pool_printf("%u", guest->settings.cpus));
	qemu_add(&argv, "-m", pool_printf("%" PRIu64 "M", guest->settings.memory_bytes >> 20));
	return argv;
}

/* In a process group of its own, it leaves Ctrl-C to the runner. */
static _Noreturn void be_qemu(const struct words *argv, int console, pid_t runner)
{
	if (!setpgid(0, 0) && dup2(console, 0) >= 0 && dup2(console, 1) >= 0 &&
	    dup2(console, 2) >= 0 && !prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == runner)
		execv(argv->item[0], (char *const *)argv->item);
	_exit(NOT_INSTALLED);
}

int qemu_start(struct qemu *qemu, const struct words *argv, struct fault *fault)
{
	const pid_t runner = getpid();
	int ends[2];

	qemu->console = -1;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return fault_errno(fault, "cannot start " QEMU);
	qemu->pid = fork();
	if (!qemu->pid)
		be_qemu(argv, ends[1], runner);
	if (qemu->pid < 0)
		fault_errno(fault, "cannot start " QEMU);
	close(ends[1]);
	qemu->console = ends[0];
	return qemu->pid < 0 ? -1 : 0;
}

/* A sequence is ESC and one byte, or ESC [ and all up to a letter. */
static bool is_in_escape(struct qemu *qemu, char byte)
{
	const char before = qemu->escape;

	if (byte == ESCAPE || (before == ESCAPE && byte == '['))
		qemu->escape = byte;
	else if (before == ESCAPE || byte >= '@')
		qemu->escape = 0;
	return before || qemu->escape;
}

/* When it is full, the middle gives way: the first complaint and the last lines matter most. */
static void keep(struct qemu *qemu, char byte)
{
	const size_t quarter = QEMU_CONSOLE_BYTES / 4;

	if (qemu->size == QEMU_CONSOLE_BYTES) {
		memmove(qemu->text + 2 * quarter, qemu->text + 3 * quarter, quarter);
		qemu->size -= quarter;
	}
	if (!is_in_escape(qemu, byte) &&
	    ((unsigned char)byte >= ' ' || byte == '\n' || byte == '\t'))
		qemu->text[qemu->size++] = byte;
	qemu->text[qemu->size] = '\0';
}

static int check_time(const struct qemu *qemu, struct fault *fault)
{
	if (interrupted)
		return fault_set(fault, EINTR, "interrupted");
	if (qemu->silent >= qemu->silence)
		return fault_set(fault, ETIMEDOUT,
				 qemu->has_started ? "the guest hung: no sign of life for %g s"
						   : "the guest did not start within %g s",
				 qemu->silence);
	if (qemu->limit > 0 && qemu->elapsed >= qemu->limit)
		return fault_set(fault, ETIMEDOUT, "the guest hung: it had not finished after %g s",
				 qemu->limit);
	return 0;
}

/* Counts seconds tick by tick, so that a suspended or stopped host does not look like a hang. */
int qemu_read(struct qemu *qemu, int wait_ms, struct fault *fault)
{
	struct pollfd event = { .fd = qemu->console, .events = POLLIN };
	const uint64_t start = now_ns();
	unsigned char byte = 0;
	int ready;
	ssize_t size;
	double waited;

	if (check_time(qemu, fault))
		return -1;
	ready = poll(&event, 1, wait_ms);
	size = ready > 0 ? read(qemu->console, &byte, 1) : ready;
	waited = (double)(now_ns() - start) / 1e9;
	qemu->elapsed += MIN(waited, 2);
	qemu->silent += MIN(waited, 2);
	if (ready > 0 && (!size || (size < 0 && errno == ECONNRESET)))
		return QEMU_ENDED;
	if (size < 0 && errno != EINTR)
		return fault_errno(fault, "cannot read the guest's console");
	if (size <= 0)
		return QEMU_IDLE;
	keep(qemu, (char)byte);
	if (byte == HEARTBEAT) {
		qemu->silent = 0;
		qemu->has_started = true;
	}
	return byte;
}

int qemu_write(const struct qemu *qemu, const char *text, size_t size, struct fault *fault)
{
	if (send(qemu->console, text, size, MSG_NOSIGNAL) != (ssize_t)size)
		return fault_errno(fault, "cannot write to the guest's console");
	return 0;
}

int qemu_stop(struct qemu *qemu, struct fault *fault)
{
	struct pollfd end = { .fd = qemu->console, .events = POLLRDHUP };
	const bool has_ended = poll(&end, 1, 0) > 0;
	int status = 0;

	if (qemu->pid > 0) {
		if (!has_ended && kill(qemu->pid, SIGKILL))
			fault_errno(fault, "cannot stop " QEMU);
		status = child_wait(qemu->pid);
	}
	if (qemu->console >= 0)
		close(qemu->console);
	if (status < 0)
		return fault_set(fault, EIO, QEMU " does not end");
	if (has_ended && status > KILLED)
		return fault_set(fault, EIO, QEMU " was killed by signal %d", status - KILLED);
	if (has_ended && status)
		return fault_set(fault, EIO, QEMU " failed with status %d", status);
	return 0;
}
