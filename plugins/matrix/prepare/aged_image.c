#include "plugins/matrix/prepare/aged_image.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/modelled.h"

#define MOST_KEPT 256
#define COPY_BYTES (8 << 20)

/* The recipes are not from the pool, which is emptied after each sample. */
static struct aged_image {
	char *recipe;
	int fd;
} kept[MOST_KEPT];
static size_t kept_count;

/* A filesystem's own commands may keep keys or data anywhere, but a guest keeps nothing. */
bool aged_image_can_be_copied(const struct target *target)
{
	return target->image_count == 1 && !target->setup.command &&
	       (target->guest ||
		(!target->commands.mkfs.command && !target->commands.mount.command));
}

int aged_image_find(const char *recipe)
{
	for (size_t i = 0; i < kept_count; i++)
		if (!strcmp(kept[i].recipe, recipe))
			return fcntl(kept[i].fd, F_DUPFD_CLOEXEC, 0);
	return -1;
}

int aged_image_keep(const char *recipe, const struct volume *volume, struct fault *fault)
{
	const struct target *target = volume->target;
	const struct loop *holder = volume->drives ? &volume->drives->item->image : volume->loops;
	/* A sample's image and the log of its writes must still fit beside it. */
	const bool has_room =
		kept_count < MOST_KEPT && free_bytes(target->place) / 3 >= target->image_bytes;
	int fd = open(path_of_descriptor(holder->image), O_RDONLY | O_CLOEXEC);

	if (fd >= 0 && has_room) {
		kept[kept_count++] = (struct aged_image){ must(strdup(recipe)), fd };
		fd = aged_image_find(recipe);
	}
	return fd < 0 ? fault_errno(fault, "cannot keep the aged image") : fd;
}

static int copy_data(int image, int device)
{
	off_t at = 0;

	while ((at = lseek(image, at, SEEK_DATA)) >= 0) {
		const off_t end = lseek(image, at, SEEK_HOLE);

		if (end < 0 || lseek(device, at, SEEK_SET) < 0)
			return -1;
		while (at < end) {
			errno = interrupted ? EINTR : EIO;
			if (interrupted ||
			    sendfile(device, image, &at, (size_t)MIN(end - at, COPY_BYTES)) <= 0)
				return -1;
		}
	}
	return errno == ENXIO ? fsync(device) : -1;
}

/* The copy goes through the device, so that a modelled drive logs it for its power cuts. */
int aged_image_restore(int image, const struct volume *volume, struct fault *fault)
{
	const int device = open(volume->loops->path, O_WRONLY | O_CLOEXEC);
	const bool is_copied = device >= 0 && !copy_data(image, device);

	if (!is_copied)
		fault_errno(fault, "cannot copy the aged image");
	if (device >= 0 && close(device))
		return fault_errno(fault, "cannot copy the aged image");
	return is_copied ? 0 : -1;
}
