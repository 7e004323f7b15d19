#include "plugins/matrix/run/results.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/tree/erase.h"
#include "plugins/matrix/sample/fio.h"
#include "plugins/matrix/sample/steps.h"

#define DEFAULT_PARENT "fiotree-results"
#define UNFINISHED_MANIFEST ".manifest.json"
#define UNFINISHED_SAMPLE ".unfinished"
#define LOCK_PATIENCE_TENTHS 30
#define ROOM_BYTES (64 << 10)

/*
 * Another user may own the result folder, and put links into it at any time. So every write goes
 * through a descriptor: of the folder that was locked, of its samples/, or of the unfinished
 * sample.
 */
static int locked = -1, unfinished = -1;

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
	locked = fd;
	return 0;
}

/* The user did not name this path, so only a link of their own may stand for it. */
static int check_default_path(const char *path, struct fault *fault)
{
	struct stat status;

	if (!lstat(path, &status) && S_ISLNK(status.st_mode) && status.st_uid != geteuid())
		return fault_set(fault, ELOOP,
				 "%s is another user's symbolic link; name a folder with --output",
				 path);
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
	if (!output &&
	    (check_default_path(DEFAULT_PARENT, fault) || check_default_path(path, fault)))
		return -1;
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

	if (check_default_path(DEFAULT_PARENT, fault) || make_folders(DEFAULT_PARENT, fault))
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

static bool is_same_folder(int parent, const char *name, int folder)
{
	struct stat named, held;

	return !fstatat(parent, name, &named, AT_SYMLINK_NOFOLLOW) && !fstat(folder, &held) &&
	       named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

/* Opened anew each time, since the runner leaves the mount namespace in which it took the lock. */
static int open_results(const struct run *run, struct fault *fault)
{
	const int folder = open(run->results, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (folder < 0)
		return fault_errno(fault, "cannot open %s", run->results);
	if (is_same_folder(folder, ".", locked))
		return folder;
	close(folder);
	return fault_set(fault, ESTALE, "%s was replaced during the run", run->results);
}

static int open_samples(const struct run *run, struct fault *fault)
{
	const int folder = open_results(run, fault);
	int samples = -1;

	if (folder < 0)
		return -1;
	if (!mkdirat(folder, "samples", 0777) || errno == EEXIST)
		samples =
			openat(folder, "samples", O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (samples < 0 && (errno == ELOOP || errno == ENOTDIR))
		fault_set(fault, errno, "%s/samples is a link or a file, and must be a folder",
			  run->results);
	else if (samples < 0)
		fault_errno(fault, "cannot make %s/samples", run->results);
	close(folder);
	return samples;
}

/* A descriptor's path would tell the user nothing, so the message names the result folder. */
static int cannot_write(const struct run *run, int code, struct fault *fault)
{
	return fault_set(fault, code, "cannot write results to %s: %s", run->results,
			 strerror(code));
}

static int move_into_place(int folder, const char *from, const char *to, struct fault *cause)
{
	if (renameat(folder, from, folder, to))
		return fault_errno(cause, "cannot make %s", to);
	return file_sync(path_of_descriptor(folder), cause);
}

int results_save_manifest(const struct run *run, struct fault *fault)
{
	const int folder = open_results(run, fault);
	const char *path = path_from(path_of_descriptor(folder), UNFINISHED_MANIFEST);
	struct fault cause = { 0 };
	int file;

	if (folder < 0)
		return -1;
	file = file_create(path);
	if (file < 0)
		fault_errno(&cause, "cannot make %s", path);
	else if (file_write_json(path_of_descriptor(file), run->manifest, &cause) ||
		 file_sync(path_of_descriptor(file), &cause) ||
		 move_into_place(folder, UNFINISHED_MANIFEST, "manifest.json", &cause))
		unlink(path);
	if (file >= 0)
		close(file);
	close(folder);
	return cause.code ? cannot_write(run, cause.code, fault) : 0;
}

const char *results_sample_path(const struct run *run, const struct planned_cell *cell,
				unsigned int repeat)
{
	return pool_printf("%s/samples/%s-r%02u", run->results, cell->id, repeat);
}

/* Removes whatever has that name, and never what a link points to. */
static int erase(int samples, const char *name, struct fault *fault)
{
	if (!unlinkat(samples, name, 0) || errno == ENOENT)
		return 0;
	return folder_erase(path_from(path_of_descriptor(samples), name), fault);
}

int results_discard_sample(const struct run *run, struct fault *fault)
{
	const int samples = open_samples(run, fault);
	struct fault cause = { 0 };

	if (unfinished >= 0)
		close(unfinished);
	unfinished = -1;
	if (samples < 0)
		return -1;
	erase(samples, UNFINISHED_SAMPLE, &cause);
	close(samples);
	return cause.code ? fault_set(fault, cause.code, "cannot remove %s/samples/%s: %s",
				      run->results, UNFINISHED_SAMPLE, strerror(cause.code))
			  : 0;
}

const char *results_begin_sample(const struct run *run, struct fault *fault)
{
	const int samples = results_discard_sample(run, fault) ? -1 : open_samples(run, fault);

	if (samples < 0)
		return NULL;
	unfinished = folder_make_private(samples, UNFINISHED_SAMPLE);
	if (unfinished < 0)
		cannot_write(run, errno, fault);
	close(samples);
	return unfinished < 0 || results_check_room(run, fault) ? NULL
								: path_of_descriptor(unfinished);
}

int results_commit_sample(const struct run *run, const char *path, struct fault *fault)
{
	const char *folder = path_of_descriptor(unfinished);
	const struct words names = folder_list(folder, "*");
	const int samples = open_samples(run, fault);
	struct fault cause = { 0 };

	if (samples < 0)
		return -1;
	for (size_t i = 0; i < names.count; i++)
		file_sync(path_from(folder, names.item[i]), &cause);
	if (!is_same_folder(samples, UNFINISHED_SAMPLE, unfinished))
		fault_set(fault, ESTALE, "%s/samples was changed during the run", run->results);
	else if (!cause.code && !file_sync(folder, &cause))
		move_into_place(samples, UNFINISHED_SAMPLE, basename(path), &cause);
	close(samples);
	if (cause.code)
		cannot_write(run, cause.code, fault);
	return fault->code ? -1 : 0;
}

/* Tried rather than asked, which also finds a quota or a lack of inodes. */
int results_check_room(const struct run *run, struct fault *fault)
{
	const char *path = path_from(path_of_descriptor(unfinished), ".room");
	struct fault cause = { 0 };

	file_write(path, pool_printf("%*s", ROOM_BYTES, ""), &cause);
	unlink(path);
	return cause.code ? cannot_write(run, cause.code, fault) : 0;
}

/* Reads the record, and the files of each phase that the report will count. */
static int check_sample(const char *folder, struct fault *fault)
{
	struct json_object *record = file_read_json(path_from(folder, SAMPLE_FILE), fault);
	struct json_object *phases = member(record, "phases");

	for (size_t i = 0; i < json_length(phases); i++) {
		struct json_object *phase = item_at(phases, i),
				   *sides = member(phase, "side_files");
		const char *path = path_from(folder, string_copy_at(phase, "fio_output")), *output;
		struct fault cause = { 0 };

		if (!text_is(phase, "status", "ok"))
			continue;
		output = file_read(path, FIO_OUTPUT_MAX_BYTES, fault);
		if (output && fio_check_output(output, false, &cause))
			fault_set(fault, cause.code, "%s: %s", path, cause.text);
		for (size_t j = 0; j < json_length(sides) && as_string(item_at(sides, j)); j++)
			json_object_put(file_read_json(
				path_from(folder, as_string(item_at(sides, j))), fault));
	}
	json_object_put(record);
	return fault->code ? -1 : 0;
}

int results_set_damage_aside(const struct run *run, struct fault *fault)
{
	const int samples = open_samples(run, fault);
	struct words names;

	if (samples < 0)
		return -1;
	names = folder_list(path_of_descriptor(samples), "c[0-9]*-r*[0-9]");
	for (size_t i = 0; i < names.count && !fault->code; i++) {
		void *mark = pool_mark();
		const char *name = names.item[i], *aside = pool_printf(".damaged-%s", name);
		struct fault damage = { 0 };

		if (check_sample(pool_printf("%s/samples/%s", run->results, name), &damage) &&
		    !erase(samples, aside, fault) && !move_into_place(samples, name, aside, fault))
			fprintf(stderr, "warning: %s; the sample is now %s, and is taken again\n",
				damage.text, aside);
		pool_release(mark);
	}
	close(samples);
	return fault->code ? -1 : 0;
}
