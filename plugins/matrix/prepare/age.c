#include "plugins/matrix/prepare/age.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/random.h"

#define FOLDERS 64
#define MAX_FILES 20000
#define MIN_FILES 100
#define SIZE_CLASSES 8 /* each twice the last, so the mean is 16 times the smallest's limit */
/* Only a filesystem that has been this full has no large free extent left. */
#define PEAK_PERCENT 98.0
#define CHURN_PERCENT 85.0
#define CHURN_ROUNDS 2
#define MAX_CORRECTIONS 12

struct aged_file {
	uint64_t id;
	uint64_t size;
};

struct aging {
	int root;
	uint64_t random;
	uint64_t block_size;
	uint64_t smallest_class; /* in blocks */
	size_t max_files;
	size_t count;
	struct aged_file files[MAX_FILES];
	double used;
	double capacity; /* what df's Use% divides by: it leaves out root's reserve */
	struct age_result *result;
	struct fault *fault;
};

static int measure(struct aging *aging)
{
	struct statvfs space;

	if (syncfs(aging->root) || fstatvfs(aging->root, &space))
		return fault_errno(aging->fault, "cannot sync and measure the aged filesystem");
	aging->used = (double)(space.f_blocks - space.f_bfree) * (double)space.f_frsize;
	aging->capacity = aging->used + (double)space.f_bavail * (double)space.f_frsize;
	aging->result->percent = 100 * aging->used / aging->capacity;
	return 0;
}

static const char *file_name(uint64_t id, char name[32])
{
	snprintf(name, 32, "%u/%llu", (unsigned int)(id % FOLDERS), (unsigned long long)id);
	return name;
}

/* Allocating without writing is what makes aging quick; ext2 and ext3 cannot. */
static bool occupy(int fd, uint64_t size)
{
	static char zeros[1 << 20];

	if (!fallocate(fd, 0, 0, (off_t)size))
		return true;
	if (errno != EOPNOTSUPP)
		return false;
	while (size) {
		ssize_t written = write(fd, zeros, size < sizeof(zeros) ? size : sizeof(zeros));

		if (written < 0)
			return false;
		size -= (uint64_t)written;
	}
	return true;
}

/* Returns 1 when there is no room. */
static int create_file(struct aging *aging, uint64_t size)
{
	struct aged_file file = { .id = aging->result->created, .size = size };
	char name[32];
	int fd = openat(aging->root, file_name(file.id, name),
			O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	int error = fd >= 0 && occupy(fd, size) ? 0 : errno;

	if (fd >= 0) {
		if (close(fd) && !error)
			error = errno;
		aging->files[aging->count++] = file;
		aging->result->created++;
	}
	errno = error;
	if (error && error != ENOSPC)
		return fault_errno(aging->fault, "cannot make " AGE_FOLDER "/%s", name);
	return error == ENOSPC;
}

static int grow(struct aging *aging, double bytes)
{
	int state = 0;

	while (!state && bytes >= (double)aging->block_size && aging->count < aging->max_files) {
		uint64_t limit = aging->smallest_class
				 << random_below(&aging->random, SIZE_CLASSES);
		uint64_t blocks = 1 + random_below(&aging->random, limit);
		uint64_t wanted = (uint64_t)bytes / aging->block_size;
		uint64_t size = (blocks < wanted ? blocks : wanted) * aging->block_size;

		state = create_file(aging, size);
		bytes -= (double)size;
	}
	return state < 0 ? -1 : 0;
}

static int shrink(struct aging *aging, double bytes)
{
	while (bytes > 0 && aging->count) {
		struct aged_file *file = &aging->files[random_below(&aging->random, aging->count)];
		char name[32];
		/* Truncating frees the blocks now; after a bare unlink XFS does it later. */
		int fd = openat(aging->root, file_name(file->id, name),
				O_WRONLY | O_TRUNC | O_CLOEXEC);

		if (fd < 0 || close(fd) || unlinkat(aging->root, name, 0))
			return fault_errno(aging->fault, "cannot delete " AGE_FOLDER "/%s", name);
		bytes -= (double)file->size;
		*file = aging->files[--aging->count];
		aging->result->deleted++;
	}
	return 0;
}

static int move_toward(struct aging *aging, double percent)
{
	double bytes = aging->capacity * percent / 100 - aging->used;

	return (bytes > 0 ? grow(aging, bytes) : shrink(aging, -bytes)) ? -1 : measure(aging);
}

/* Sizes files so that the inodes that aging may take are enough to fill the filesystem. */
static int plan(struct aging *aging, const char *mount_point)
{
	struct statvfs space;
	uint64_t inodes;

	if (fstatvfs(aging->root, &space))
		return fault_errno(aging->fault, "cannot measure %s", mount_point);
	inodes = space.f_files ? space.f_ffree / 4 : UINT64_MAX; /* btrfs has no fixed number */
	if (inodes < FOLDERS + 1 + MIN_FILES)
		return fault_set(aging->fault, ENOSPC, "%s has too few free inodes to be aged",
				 mount_point);
	inodes -= FOLDERS + 1;
	aging->max_files = inodes < MAX_FILES ? inodes : MAX_FILES;
	aging->block_size = space.f_frsize;
	aging->smallest_class = 1 + space.f_bavail / (aging->max_files * 8);
	for (int i = 0; i < FOLDERS; i++) {
		char name[16];

		snprintf(name, sizeof(name), "%d", i);
		if (mkdirat(aging->root, name, 0700))
			return fault_errno(aging->fault, "cannot make " AGE_FOLDER "/%s", name);
	}
	return measure(aging);
}

static int churn(struct aging *aging, const char *mount_point, unsigned int percent)
{
	double goal = percent - 0.5; /* df rounds up */

	if (plan(aging, mount_point))
		return -1;
	if (aging->result->percent > percent)
		return fault_set(aging->fault, ERANGE, "%s is %.0f%% full already, more than %u%%",
				 mount_point, ceil(aging->result->percent), percent);
	if (move_toward(aging, PEAK_PERCENT))
		return -1;
	for (int round = 0; round < CHURN_ROUNDS; round++)
		if (move_toward(aging, CHURN_PERCENT) || move_toward(aging, PEAK_PERCENT))
			return -1;
	for (int i = 0; i < MAX_CORRECTIONS && fabs(aging->result->percent - goal) > 0.25; i++)
		if (move_toward(aging, goal))
			return -1;
	if (fabs(aging->result->percent - goal) > 1)
		return fault_set(aging->fault, ERANGE, "cannot age %s to %u%%: it stays at %.1f%%",
				 mount_point, percent, aging->result->percent);
	return 0;
}

static int make_root(const char *mount_point, struct fault *fault)
{
	int parent = open(mount_point, O_PATH | O_DIRECTORY | O_CLOEXEC), root = -1;

	if (parent >= 0 && !mkdirat(parent, AGE_FOLDER, 0700))
		root = openat(parent, AGE_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (root < 0)
		fault_errno(fault, "cannot make %s/" AGE_FOLDER, mount_point);
	if (parent >= 0)
		close(parent);
	return root;
}

int age_filesystem(const char *mount_point, unsigned int percent, uint64_t seed,
		   struct age_result *result, struct fault *fault)
{
	struct aging *aging;
	int state = -1;

	*result = (struct age_result){ 0 };
	if (percent < 1 || percent > AGE_MAX_PERCENT)
		return fault_set(fault, EINVAL, "age is a fullness from 1 to %d%%, not %u",
				 AGE_MAX_PERCENT, percent);
	aging = calloc(1, sizeof(*aging));
	if (!aging)
		return fault_set(fault, ENOMEM, "out of memory");
	aging->random = seed;
	aging->result = result;
	aging->fault = fault;
	aging->root = make_root(mount_point, fault);
	if (aging->root >= 0) {
		state = churn(aging, mount_point, percent);
		close(aging->root);
	}
	free(aging);
	return state;
}
