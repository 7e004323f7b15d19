#include "plugins/matrix/run/results.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_PARENT "fiotree-results"
#define UNFINISHED_MANIFEST ".manifest.json"
#define LOCK_PATIENCE_TENTHS 30
#define ROOM_BYTES (64 << 10)

const char *results_manifest_path(const struct run *run)
{
	return pool_printf("%s/manifest.json", run->results);
}

/* The lock lasts as long as the process. The children of a killed run hold it for a moment. */
static int lock_folder(const char *path, int patience_tenths, struct fault *fault)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return fault_errno(fault, "cannot open %s", path);
	while (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		if (!patience_tenths--) {
			close(fd);
			return fault_set(fault, EBUSY, "another run is writing to %s", path);
		}
		usleep(100000);
	}
	return 0;
}

static const char *latest_folder(const struct run *run)
{
	const char *prefix = pool_printf("%s-", run->plan.matrix->name);
	struct words names = folder_list(DEFAULT_PARENT, "*");

	for (size_t i = names.count; i--;)
		if (starts_with(names.item[i], prefix) &&
		    strspn(names.item[i] + strlen(prefix), "0123456789") == strlen("YYYYMMDD"))
			return pool_printf("%s/%s", DEFAULT_PARENT, names.item[i]);
	return NULL;
}

int results_reopen(struct run *run, const char *output, struct fault *fault)
{
	const char *path = output ? output : latest_folder(run);

	if (!path)
		return fault_set(fault, ENOENT,
				 "%s holds no run of %s to resume; name one with --output",
				 DEFAULT_PARENT, run->plan.matrix->name);
	if (access(path, F_OK) && errno == ENOENT)
		return 0;
	if (lock_folder(path, LOCK_PATIENCE_TENTHS, fault))
		return -1;
	run->results = path;
	run->is_resumed = !access(results_manifest_path(run), F_OK);
	return 0;
}

static int make_folders(const char *path, struct fault *fault)
{
	if (!mkdir(path, 0777) || errno == EEXIST)
		return 0;
	if (errno == ENOENT && strchr(path, '/')) {
		if (make_folders(path_folder(path), fault))
			return -1;
		if (!mkdir(path, 0777) || errno == EEXIST)
			return 0;
	}
	return fault_errno(fault, "cannot make %s", path);
}

static const char *make_dated_folder(const struct run *run, struct fault *fault)
{
	const time_t now = time(NULL);
	const char *first, *path;
	char stamp[32];
	struct tm parts;

	if (make_folders(DEFAULT_PARENT, fault))
		return NULL;
	strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", gmtime_r(&now, &parts));
	path = first = pool_printf("%s/%s-%s", DEFAULT_PARENT, run->plan.matrix->name, stamp);
	for (unsigned int number = 2; mkdir(path, 0777); number++) {
		if (errno != EEXIST) {
			fault_errno(fault, "cannot make %s", path);
			return NULL;
		}
		path = pool_printf("%s-%u", first, number);
	}
	return path;
}

int results_check_empty(const char *path, struct fault *fault)
{
	const struct words present = folder_list(path, "*");

	for (size_t i = 0; i < present.count; i++)
		if (!is_one_of(present.item[i], UNFINISHED_MANIFEST " lost+found"))
			return fault_set(fault, EEXIST,
					 "%s is not empty: choose another --output%s", path,
					 words_have(&present, "manifest.json")
						 ? ", or continue that run with --resume"
						 : "");
	return 0;
}

int results_create(struct run *run, const char *output, struct fault *fault)
{
	if (!run->results) {
		run->results = output ? output : make_dated_folder(run, fault);
		if (!run->results || make_folders(run->results, fault) ||
		    lock_folder(run->results, 0, fault))
			return -1;
	}
	return results_check_empty(run->results, fault);
}

static int move_into_place(const char *from, const char *to, struct fault *fault)
{
	if (file_sync(from, fault))
		return -1;
	if (rename(from, to))
		return fault_errno(fault, "cannot make %s", to);
	return file_sync(path_folder(to), fault);
}

int results_save_manifest(const struct run *run, struct fault *fault)
{
	const char *unfinished = pool_printf("%s/%s", run->results, UNFINISHED_MANIFEST);

	if (!file_write_json(unfinished, run->manifest, fault) &&
	    !move_into_place(unfinished, results_manifest_path(run), fault))
		return make_folders(pool_printf("%s/samples", run->results), fault);
	unlink(unfinished);
	return -1;
}

const char *results_sample_path(const struct run *run, const struct planned_cell *cell,
				unsigned int repeat)
{
	return pool_printf("%s/samples/%s-r%02u", run->results, cell->id, repeat);
}

static const char *unfinished_sample(const struct run *run)
{
	return pool_printf("%s/samples/.unfinished", run->results);
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
			__attribute__((unused)) int type, __attribute__((unused)) struct FTW *place)
{
	return remove(path);
}

int results_discard_sample(const struct run *run, struct fault *fault)
{
	const char *path = unfinished_sample(run);

	if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) && errno != ENOENT)
		return fault_errno(fault, "cannot remove %s", path);
	return 0;
}

const char *results_begin_sample(const struct run *run, struct fault *fault)
{
	const char *path = unfinished_sample(run);

	if (results_discard_sample(run, fault) || make_folders(path, fault) ||
	    results_check_room(run, fault))
		return NULL;
	return path;
}

int results_commit_sample(const struct run *run, const char *path, struct fault *fault)
{
	const char *unfinished = unfinished_sample(run);
	struct words names = folder_list(unfinished, "*");

	for (size_t i = 0; i < names.count; i++)
		if (file_sync(path_from(unfinished, names.item[i]), fault))
			return -1;
	return move_into_place(unfinished, path, fault);
}

/* Tried rather than asked, which also finds a quota or a lack of inodes. */
int results_check_room(const struct run *run, struct fault *fault)
{
	const char *path = pool_printf("%s/.room", unfinished_sample(run));
	struct fault cause = { 0 };

	file_write(path, pool_printf("%*s", ROOM_BYTES, ""), &cause);
	unlink(path);
	if (cause.code)
		return fault_set(fault, cause.code, "cannot write results to %s: %s", run->results,
				 strerror(cause.code));
	return 0;
}
