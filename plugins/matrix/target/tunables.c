#include "plugins/matrix/target/tunables.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "core/probe/sysfs.h"
#include "plugins/matrix/device/device.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/mounts.h"

#define JOURNAL STATE_FOLDER "/tunables"
#define RECOVERY_PATIENCE_TENTHS 5

/* Of a choice such as `none [mq-deadline]`, the chosen one. */
static const char *read_value(const char *path, struct fault *fault)
{
	char *text = file_read(path, 4096, fault), *chosen = text ? strchr(text, '[') : NULL;

	if (!text)
		return NULL;
	text = chosen ? chosen + 1 : text;
	text[strcspn(text, "]\n")] = '\0';
	return text;
}

/* Writing one of such a pair sets the other to 0, and only the other can bring it back. */
static const char *twin_of(const char *path)
{
	static const char *const pairs[][2] = {
		{ "/proc/sys/vm/dirty_bytes", "/proc/sys/vm/dirty_ratio" },
		{ "/proc/sys/vm/dirty_background_bytes", "/proc/sys/vm/dirty_background_ratio" },
		{ "/proc/sys/vm/overcommit_kbytes", "/proc/sys/vm/overcommit_ratio" },
	};

	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		for (int side = 0; side < 2; side++)
			if (!strcmp(path, pairs[i][side]))
				return pairs[i][!side];
	return NULL;
}

static int remember(int journal, const char *path, struct fault *fault)
{
	const char *value = read_value(path, fault), *twin = twin_of(path);

	if (value && twin && !strcmp(value, "0"))
		value = read_value(path = twin, fault);
	if (!value)
		return -1;
	if (dprintf(journal, "%s=%s\n", path, value) < 0)
		return fault_errno(fault, "cannot write %s", JOURNAL);
	return 0;
}

/* Returns how many values it put back. */
static size_t undo(int journal, struct fault *fault)
{
	struct fault absent = { 0 };
	const char *text = file_read(JOURNAL, 1 << 20, &absent);
	struct words lines = words_split(text ? text : "", "\n");

	for (size_t i = lines.count; i--;) {
		char *value = pool_printf("%s", lines.item[i]);
		const char *path = strsep(&value, "=");

		/* The files of a filesystem go with its mount. */
		if (value && !access(path, F_OK))
			file_write(path, pool_printf("%s\n", value), fault);
	}
	/* A start with fewer rights leaves the journal to one that has them. */
	if (fault->code != EACCES && fault->code != EPERM && fault->code != EROFS &&
	    ftruncate(journal, 0))
		fault_errno(fault, "cannot empty %s", JOURNAL);
	return lines.count;
}

static int take_turn(int *journal, struct fault *fault)
{
	int fd;

	if (mkdir(STATE_FOLDER, 0755) && errno != EEXIST)
		return fault_errno(fault, "cannot make %s", STATE_FOLDER);
	fd = open(JOURNAL, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (fd < 0)
		return fault_errno(fault, "cannot open %s", JOURNAL);
	while (flock(fd, LOCK_EX | LOCK_NB)) {
		if (errno != EWOULDBLOCK || interrupted) {
			fault_errno(fault, "cannot lock %s", JOURNAL);
			close(fd);
			return -1;
		}
		usleep(20000);
	}
	*journal = fd;
	undo(fd, fault);
	return fault->code ? -1 : 0;
}

static const char *single_spaced(const char *value)
{
	const struct words words = words_split(value, " \t");

	return words_join(&words, " ");
}

static const char *path_of(const char *assignment)
{
	return pool_printf("%.*s", (int)strcspn(assignment, "="), assignment);
}

static const char *with_device(const char *path, const char *name)
{
	const char *mark = strstr(path, "{dev}");

	return pool_printf("%.*s%s%s", (int)(mark - path), path, name, mark + strlen("{dev}"));
}

static bool is_of_request_queue(const char *path)
{
	return strstr(path, "/queue/iosched/") ||
	       is_one_of(basename(path),
			 "scheduler nr_requests nomerges rq_affinity wbt_lat_usec io_timeout");
}

/*
 * A partition has no queue and no drive of its own, so those of its disk are meant. Multipath NVMe
 * has a request queue on each of its paths.
 */
static void add_files_of_device(struct words *files, const char *path,
				const struct block_device *device)
{
	const char *own = with_device(path, device->name);
	const bool is_of_device = starts_with(path, "/sys/class/block/{dev}/") ||
				  starts_with(path, "/sys/block/{dev}/");
	char disk[sizeof(device->name)];
	glob_t paths;

	if (is_of_device && is_of_request_queue(path) && sysfs_nvme_paths(device->disk, &paths)) {
		for (size_t i = 0; i < paths.gl_pathc; i++)
			words_add(files, with_device(path, basename(paths.gl_pathv[i])));
		globfree(&paths);
	} else if (is_of_device && access(own, F_OK) &&
		   sysfs_name(device->disk, disk, sizeof(disk))) {
		words_add(files, with_device(path, disk));
	} else {
		words_add(files, own);
	}
}

/* The files that a tunable means. */
static int find_files(const char *assignment, const struct words *devices, struct words *files,
		      struct fault *fault)
{
	const char *path = path_of(assignment);
	struct block_device device;

	if (!strstr(path, "{dev}")) {
		words_add(files, path);
		return 0;
	}
	for (size_t i = 0; i < devices->count; i++) {
		if (device_resolve(devices->item[i], &device, fault))
			return -1;
		add_files_of_device(files, path, &device);
	}
	return 0;
}

static int check_file(const char *path, struct fault *fault)
{
	struct stat status;

	if (stat(path, &status) || access(path, R_OK | W_OK))
		return fault_errno(fault, "cannot change %s", path);
	/* Root passes access() on any file. */
	if (!S_ISREG(status.st_mode) || !(status.st_mode & S_IWUSR))
		return fault_set(fault, EACCES, "cannot change %s: it is read-only", path);
	return 0;
}

int tunables_check(const struct words *tunables, const struct words *devices, struct fault *fault)
{
	bool sets_scheduler = false;

	for (size_t i = 0; i < tunables->count; i++) {
		const char *tunable = tunables->item[i];
		struct words files = { 0 };

		/* These files come with the mount, or with the scheduler. */
		if ((starts_with(tunable, "/sys/fs/") && strstr(tunable, "{dev}")) ||
		    (sets_scheduler && strstr(tunable, "/queue/iosched/")))
			continue;
		sets_scheduler |= strstr(tunable, "/queue/scheduler=") != NULL;
		if (find_files(tunable, devices, &files, fault))
			return -1;
		for (size_t f = 0; f < files.count; f++)
			if (check_file(files.item[f], fault))
				return -1;
	}
	return 0;
}

static int change(int journal, const char *assignment, const char *path, struct words *altered,
		  struct fault *fault)
{
	const char *value = strchr(assignment, '=') + 1, *taken;
	struct fault cause = { 0 };

	if (remember(journal, path, fault))
		return -1;
	if (file_write(path, value, &cause))
		return fault_set(fault, EINVAL, "cannot set %s to %s: %s", path, value,
				 strerror(cause.code));
	taken = read_value(path, fault);
	if (!taken)
		return -1;
	if (strcmp(single_spaced(taken), single_spaced(value)) != 0)
		words_add(altered, pool_printf("the kernel took %s as %s", assignment, taken));
	return 0;
}

int tunables_apply(const struct words *tunables, const struct words *devices, int *journal,
		   struct words *altered, struct fault *fault)
{
	*journal = -1;
	if (tunables->count && take_turn(journal, fault))
		return -1;
	for (size_t i = 0; i < tunables->count; i++) {
		struct words files = { 0 };

		if (find_files(tunables->item[i], devices, &files, fault))
			return -1;
		for (size_t f = 0; f < files.count; f++)
			if (change(*journal, tunables->item[i], files.item[f], altered, fault))
				return -1;
	}
	return 0;
}

int tunables_restore(int journal, struct fault *fault)
{
	struct fault cause = { 0 };

	if (journal < 0)
		return 0;
	undo(journal, &cause);
	close(journal);
	return cause.code ? fault_set(fault, cause.code, "a tunable is not back: %s", cause.text)
			  : 0;
}

void tunables_recover(void)
{
	int journal = open(JOURNAL, O_WRONLY | O_NOFOLLOW | O_CLOEXEC), tenth = 0;
	struct fault fault = { 0 };

	if (journal < 0)
		return;
	/* A live run keeps the lock, and a killed one lets go of it in a moment. */
	while (flock(journal, LOCK_EX | LOCK_NB) && ++tenth < RECOVERY_PATIENCE_TENTHS)
		usleep(100000);
	if (tenth < RECOVERY_PATIENCE_TENTHS && undo(journal, &fault))
		fprintf(stderr, "fiotree-run: %s\n",
			fault.code ? fault.text
				   : "put back the tunables that a killed run had changed");
	close(journal);
}
