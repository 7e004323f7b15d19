#include "core/workloads/command/done.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/words.h"
#include "core/os/os.h"

#define FOLDER_PREFIX "fiotree-done."
#define FILE_PREFIX "lines."
#define CHUNK_BYTES 65536

/* A job locks its folder before it makes the file, so a file in an unlocked folder is stale. */
static void remove_if_stale(int parent, const char *name)
{
	const int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	DIR *folder = fd < 0 ? NULL : fdopendir(fd);
	struct stat status;

	if (!folder) {
		if (fd >= 0)
			close(fd);
		return;
	}
	if (!fstat(fd, &status) && status.st_uid == geteuid() && status.st_mode & S_IXOTH &&
	    !flock(fd, LOCK_EX | LOCK_NB))
		for (const struct dirent *file; (file = readdir(folder));)
			if (starts_with(file->d_name, FILE_PREFIX) &&
			    !unlinkat(fd, file->d_name, 0))
				unlinkat(parent, name, AT_REMOVEDIR);
	closedir(folder);
}

static void remove_those_of_killed_jobs(const char *place)
{
	DIR *parent = opendir(place);

	if (!parent)
		return;
	for (const struct dirent *entry; (entry = readdir(parent));)
		if (starts_with(entry->d_name, FOLDER_PREFIX))
			remove_if_stale(dirfd(parent), entry->d_name);
	closedir(parent);
}

/* A program that drops root may append. Others cannot list the folder to learn the file's name. */
static bool create_in(struct done_file *done, const char *place)
{
	remove_those_of_killed_jobs(place);
	if (buffer_printf(&done->folder_path, "%s/" FOLDER_PREFIX "XXXXXX", place) ||
	    !mkdtemp(done->folder_path.bytes))
		return false;
	done->folder = open(done->folder_path.bytes, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (done->folder < 0 || flock(done->folder, LOCK_EX) || fchmod(done->folder, 0711) ||
	    buffer_printf(&done->path, "%s/" FILE_PREFIX "XXXXXX", done->folder_path.bytes))
		return false;
	done->fd = mkostemp(done->path.bytes, O_CLOEXEC);
	if (done->fd < 0 || fchmod(done->fd, 0666))
		return false;
	done->watch = os_watch_writes(done->fd, done->path.bytes);
	return true;
}

bool done_open(struct done_file *done, int target)
{
	const char *const places[] = { "/dev/shm", getenv("TMPDIR"), "/tmp", "/var/tmp" };
	struct stat avoided, status;

	if (fstat(target, &avoided))
		return false;
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		if (!places[i] || *places[i] != '/' || stat(places[i], &status) ||
		    status.st_dev == avoided.st_dev)
			continue;
		if (create_in(done, places[i]))
			return true;
		done_close(done);
	}
	return false;
}

static void count_lines(struct done_file *done, const char *bytes, size_t size)
{
	const char *last = memrchr(bytes, '\n', size);
	uint64_t lines = 0;

	for (size_t i = 0; i < size; i++)
		lines += bytes[i] == '\n';
	done->lines += lines;
	if (last)
		done->size_of_lines = done->size + (uint64_t)(last + 1 - bytes);
	done->size += size;
}

static int was_overwritten(struct fault *fault)
{
	return fault_set(fault, EINVAL,
			 "the command overwrote $" DONE_VARIABLE ": append to it, as with >>");
}

/* Each read begins with bytes that were read before, which shows whether they were overwritten. */
int done_read(struct done_file *done, bool is_woken, struct fault *fault)
{
	char chunk[CHUNK_BYTES];
	ssize_t got = sizeof(chunk);

	if (is_woken && os_clear_watch(done->watch))
		return fault_errno(fault, "cannot watch $" DONE_VARIABLE);
	while (done->fd >= 0 && got == sizeof(chunk)) {
		size_t known = (size_t)MIN(done->size, sizeof(done->last_bytes));

		got = pread(done->fd, chunk, sizeof(chunk), (off_t)(done->size - known));
		if (got < 0)
			return fault_errno(fault, "cannot read $" DONE_VARIABLE);
		if ((size_t)got < known || memcmp(chunk, done->last_bytes, known) != 0)
			return was_overwritten(fault);
		count_lines(done, chunk + known, (size_t)got - known);
		known = MIN((size_t)got, sizeof(done->last_bytes));
		memcpy(done->last_bytes, chunk + got - known, known);
	}
	/* Overwriting a line with the same line shows only in more writes than there are bytes. */
	done->wakeups += is_woken && done->size;
	return done->wakeups > done->size + 1 ? was_overwritten(fault) : 0;
}

int done_finish(struct done_file *done, bool is_whole, struct fault *fault)
{
	struct statvfs space;
	struct stat status;

	if (done->fd < 0)
		return 0;
	if (done_read(done, false, fault))
		return -1;
	if (fstat(done->fd, &status) || fstatvfs(done->fd, &space))
		return fault_errno(fault, "cannot examine $" DONE_VARIABLE);
	if (!status.st_nlink)
		return fault_set(fault, EINVAL,
				 "the command removed or replaced $" DONE_VARIABLE
				 ": append to it");
	if (done->size && space.f_blocks && !space.f_bavail)
		return fault_set(fault, ENOSPC,
				 "%s is full, so lines of $" DONE_VARIABLE " are lost",
				 done->folder_path.bytes);
	if (is_whole && done->size > done->size_of_lines) {
		done->size_of_lines = done->size;
		done->lines++;
	}
	return 0;
}

int done_save(const struct done_file *done, int fd)
{
	char chunk[CHUNK_BYTES], last = '\n';

	for (uint64_t at = 0; at < done->size_of_lines;) {
		const ssize_t got = pread(done->fd, chunk,
					  MIN(sizeof(chunk), done->size_of_lines - at), (off_t)at);

		if (!got)
			errno = EIO;
		if (got <= 0 || os_write_all(fd, chunk, (size_t)got))
			return -1;
		last = chunk[got - 1];
		at += (uint64_t)got;
	}
	return last == '\n' ? 0 : os_write_all(fd, "\n", 1);
}

/* What cannot be removed now is removed by the next job. */
void done_close(struct done_file *done)
{
	if (done->watch >= 0)
		close(done->watch);
	if (done->fd >= 0) {
		close(done->fd);
		unlink(done->path.bytes);
	}
	if (done->folder >= 0) {
		rmdir(done->folder_path.bytes);
		close(done->folder);
	}
	buffer_free(&done->folder_path);
	buffer_free(&done->path);
	*done = (struct done_file)DONE_FILE_CLOSED;
}
