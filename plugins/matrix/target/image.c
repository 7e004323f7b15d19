#include "plugins/matrix/target/image.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/process/process.h"

#define KEPT_MAX_IMAGES 64
#define KEPT_MAX_BYTES (32ULL << 30)
#define FILL_BYTES (64 << 20)
/* mkfs looks for older filesystems this near to either end. */
#define SIGNATURE_BYTES (1 << 20)

struct kept_image {
	int fd;
	dev_t filesystem;
	uint64_t bytes;
};

static struct kept_image kept[KEPT_MAX_IMAGES];
static size_t kept_count;

int image_take(const char *folder, uint64_t bytes, struct fault *fault)
{
	int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	if (fd >= 0 && !ftruncate(fd, (off_t)bytes))
		return fd;
	fault_errno(fault, "cannot make an image in %s (image_dir names another folder)", folder);
	if (fd >= 0)
		close(fd);
	return -1;
}

void image_give_back(int image)
{
	close(image);
}

/*
 * Opens it anew, or returns -1 while it is in use. The lock lasts as long as anything holds the
 * new descriptor, such as the loop device of a filesystem that hung in an earlier sample.
 */
static int borrow(const struct kept_image *image, dev_t filesystem, uint64_t bytes)
{
	int fd;

	if (image->filesystem != filesystem || image->bytes != bytes)
		return -1;
	fd = open(path_of_descriptor(image->fd), O_RDWR | O_CLOEXEC);
	if (fd < 0 || !flock(fd, LOCK_EX | LOCK_NB))
		return fd;
	close(fd);
	return -1;
}

/* What kept images may take in all, given what they take now. */
static uint64_t room_to_keep(const char *folder, uint64_t taken)
{
	struct statfs space;
	struct sysinfo memory;
	uint64_t room;

	/* Where each write goes to a new place, the old one is of no use. */
	if (statfs(folder, &space) || sysinfo(&memory) || space.f_type == BTRFS_SUPER_MAGIC)
		return 0;
	room = (taken + (uint64_t)space.f_bavail * (uint64_t)space.f_frsize) / 2;
	if (space.f_type == TMPFS_MAGIC)
		room = MIN(room, (taken + (uint64_t)memory.freeram * memory.mem_unit) / 4);
	return MIN(room, KEPT_MAX_BYTES);
}

/* Targets share their kept images of one size. */
static uint64_t added_bytes(struct target *const *targets, size_t index)
{
	const struct target *own = targets[index];
	size_t shared = 0;

	for (size_t i = 0; i < index; i++)
		if (targets[i]->image_bytes == own->image_bytes &&
		    !strcmp(targets[i]->place, own->place))
			shared = MAX(shared, targets[i]->image_count);
	return (own->image_count - MIN(shared, own->image_count)) * own->image_bytes;
}

void images_choose_alike(struct target *const *targets, size_t count)
{
	uint64_t bytes = 0;
	bool are_sparse = false;

	for (size_t i = 0; i < count; i++) {
		bytes += added_bytes(targets, i);
		are_sparse |= targets[i]->has_sparse_images || targets[i]->setup.command ||
			      bytes > room_to_keep(targets[i]->place, 0);
	}
	for (size_t i = 0; i < count; i++)
		targets[i]->has_sparse_images = are_sparse;
}

bool image_can_keep(const char *folder, uint64_t bytes, size_t count)
{
	struct stat status;
	uint64_t taken = 0;

	if (stat(folder, &status))
		return false;
	for (size_t i = 0; i < kept_count && count; i++) {
		const int fd = borrow(&kept[i], status.st_dev, bytes);

		taken += kept[i].filesystem == status.st_dev ? kept[i].bytes : 0;
		if (fd >= 0 && !close(fd))
			count--;
	}
	return !count || (kept_count + count <= KEPT_MAX_IMAGES &&
			  taken + count * bytes <= room_to_keep(folder, taken));
}

static int reuse(int image, uint64_t bytes, struct fault *fault)
{
	const size_t size = MIN(bytes, SIGNATURE_BYTES);
	const void *zeros = pool_alloc(size);

	if (pwrite(image, zeros, size, 0) == (ssize_t)size &&
	    pwrite(image, zeros, size, (off_t)(bytes - size)) == (ssize_t)size && !fdatasync(image))
		return image;
	fault_errno(fault, "cannot write to an image");
	close(image);
	return -1;
}

int image_take_kept(const char *folder, uint64_t bytes, struct fault *fault)
{
	struct stat status;
	int fd;

	if (stat(folder, &status))
		return fault_errno(fault, "cannot find %s", folder);
	for (size_t i = 0; i < kept_count; i++) {
		fd = borrow(&kept[i], status.st_dev, bytes);
		if (fd >= 0)
			return reuse(fd, bytes, fault);
	}
	if (kept_count == KEPT_MAX_IMAGES)
		return fault_set(fault, EMFILE, "more than the limit of %d images",
				 KEPT_MAX_IMAGES);
	fd = image_take(folder, bytes, fault);
	if (fd < 0)
		return -1;
	kept[kept_count] = (struct kept_image){ fd, status.st_dev, bytes };
	fd = borrow(&kept[kept_count++], status.st_dev, bytes);
	return fd < 0 ? fault_errno(fault, "cannot open an image in %s", folder) : fd;
}

/* Space that is allocated but was never written counts as a hole too, unless it is cached. */
static int write_holes(int image, off_t size, const void *zeros)
{
	off_t at = 0;

	while (at < size && (at = lseek(image, at, SEEK_HOLE)) >= 0 && at < size) {
		off_t end = lseek(image, at, SEEK_DATA);

		if (end < 0 && errno != ENXIO)
			return -1;
		for (end = end < 0 ? size : end; at < end;) {
			const ssize_t done = pwrite(image, zeros, MIN(end - at, FILL_BYTES), at);

			if (interrupted)
				errno = EINTR;
			if (done <= 0 || interrupted)
				return -1;
			at += done;
		}
	}
	return at < 0 ? -1 : fsync(image);
}

int image_fill_holes(int image, struct fault *fault)
{
	/* Past the page cache where that is allowed. */
	const int direct = open(path_of_descriptor(image), O_RDWR | O_DIRECT | O_CLOEXEC);
	void *zeros = mmap(NULL, FILL_BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct stat status;
	int result;

	must(zeros == MAP_FAILED ? NULL : zeros);
	/* Huge pages make fewer and larger requests. A kernel that refuses this has none. */
	madvise(zeros, FILL_BYTES, MADV_HUGEPAGE);
	result = fstat(image, &status) ||
				 write_holes(direct < 0 ? image : direct, status.st_size, zeros)
			 ? fault_errno(fault, "cannot write an image in full")
			 : 0;
	munmap(zeros, FILL_BYTES);
	if (direct >= 0)
		close(direct);
	return result;
}
