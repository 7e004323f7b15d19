/* Leaves an SSD with no erased blocks to spare, as one in service has. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "plugins/matrix/device/device.h"
#include "plugins/matrix/device/exclusive.h"

#define ORDERED_WRITE_BYTES ((size_t)4 << 20)
#define SCATTERED_WRITE_BYTES ((size_t)128 << 10)

struct filling {
	const char *path;
	int fd;
	uint64_t size;
	uint64_t done;
	uint64_t total;
	uint64_t *buffer;
	uint64_t random;
	device_progress *progress;
	void *context;
};

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
	return b ? greatest_common_divisor(b, a % b) : a;
}

/* Steps of this length, modulo `count`, visit every piece once and never its neighbour next. */
static uint64_t scattering_step(uint64_t count, uint64_t *random)
{
	uint64_t step = count / 4 + random_below(random, count / 2 + 1);

	while (greatest_common_divisor(step, count) != 1)
		step++;
	return step;
}

static int write_piece(struct filling *filling, uint64_t offset, size_t size, struct fault *fault)
{
	ssize_t written;

	if (size > filling->size - offset)
		size = filling->size - offset;
	/* New bytes each time, or a drive that deduplicates would store next to nothing. */
	for (size_t i = 0; i < size / sizeof(*filling->buffer); i++)
		filling->buffer[i] = random_next(&filling->random);
	written = pwrite(filling->fd, filling->buffer, size, (off_t)offset);
	if (written != (ssize_t)size) {
		errno = written < 0 ? errno : EIO;
		return fault_errno(fault, "cannot write %s", filling->path);
	}
	filling->done += size;
	if (filling->progress &&
	    !filling->progress(filling->done, filling->total, filling->context))
		return fault_set(fault, EINTR, "preconditioning of %s was stopped", filling->path);
	return 0;
}

static int write_pass(struct filling *filling, bool scattered, struct fault *fault)
{
	size_t size = scattered ? SCATTERED_WRITE_BYTES : ORDERED_WRITE_BYTES;
	uint64_t count = (filling->size + size - 1) / size;
	uint64_t step = scattered ? scattering_step(count, &filling->random) : 1;

	for (uint64_t i = 0, piece = 0; i < count; i++, piece = (piece + step) % count)
		if (write_piece(filling, piece * size, size, fault))
			return -1;
	return fsync(filling->fd) ? fault_errno(fault, "cannot flush %s", filling->path) : 0;
}

static int write_passes(struct filling *filling, unsigned int passes, struct fault *fault)
{
	off_t size = lseek(filling->fd, 0, SEEK_END);

	if (size <= 0)
		return fault_set(fault, ENOMEDIUM, "cannot find the size of %s", filling->path);
	filling->size = (uint64_t)size;
	filling->total = filling->size * passes;
	for (unsigned int pass = 0; pass < passes; pass++)
		if (write_pass(filling, pass > 0, fault))
			return -1;
	return 0;
}

int device_precondition(const struct block_device *device, unsigned int passes,
			device_progress *progress, void *context, struct fault *fault)
{
	struct filling filling = { .path = device->path, .progress = progress, .context = context };
	int result;

	if (device_check_unused(device, fault))
		return -1;
	filling.fd = open_exclusively(device->path, O_WRONLY | O_DIRECT, fault);
	if (filling.fd < 0)
		return -1;
	filling.buffer = aligned_alloc((size_t)sysconf(_SC_PAGESIZE), ORDERED_WRITE_BYTES);
	result = filling.buffer ? write_passes(&filling, passes, fault)
				: fault_set(fault, ENOMEM, "out of memory");
	free(filling.buffer);
	close(filling.fd);
	return result;
}
