#include "base/files.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static char *read_stream(FILE *file, const char *path, size_t limit, struct fault *fault)
{
	struct words pieces = { 0 };
	size_t total = 0, size;
	char piece[16384];

	while ((size = fread(piece, 1, sizeof(piece), file))) {
		total += size;
		if (memchr(piece, '\0', size)) {
			fault_set(fault, EINVAL,
				  "%s is not plain text; if it is UTF-16, save it as UTF-8", path);
			return NULL;
		}
		if (total > limit) {
			fault_set(fault, EFBIG, "%s is larger than the limit of %zu bytes", path,
				  limit);
			return NULL;
		}
		words_add(&pieces, pool_printf("%.*s", (int)size, piece));
	}
	if (ferror(file)) {
		fault_errno(fault, "cannot read %s", path);
		return NULL;
	}
	return words_join(&pieces, "");
}

char *file_read(const char *path, size_t limit, struct fault *fault)
{
	FILE *file = fopen(path, "re");
	char *text;

	if (!file) {
		fault_errno(fault, "cannot read %s", path);
		return NULL;
	}
	text = read_stream(file, path, limit, fault);
	fclose(file);
	return text;
}

bool read_small_file(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length;
	size_t blanks;

	text[0] = '\0';
	if (fd < 0)
		return false;
	length = read(fd, text, size - 1);
	close(fd);
	if (length < 0)
		return false;
	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	text[length] = '\0';
	blanks = strspn(text, " \t");
	memmove(text, text + blanks, (size_t)length - blanks + 1);
	return true;
}

char *file_peek(const char *path)
{
	char text[16384];

	read_small_file(path, text, sizeof(text));
	return pool_printf("%s", text);
}

int file_write(const char *path, const char *text, struct fault *fault)
{
	FILE *file = fopen(path, "we");

	if (file && fputs(text, file) < 0) {
		fault_errno(fault, "cannot write %s", path);
		fclose(file);
		return -1;
	}
	return file && !fclose(file) ? 0 : fault_errno(fault, "cannot write %s", path);
}

int file_write_json(const char *path, struct json_object *root, struct fault *fault)
{
	const int style =
		JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;

	return file_write(path, pool_printf("%s\n", json_object_to_json_string_ext(root, style)),
			  fault);
}

struct json_object *file_read_json(const char *path, struct fault *fault)
{
	const char *text = file_read(path, 1 << 28, fault);
	struct json_object *root = text ? json_tokener_parse(text) : NULL;

	if (!root)
		fault_set(fault, EINVAL, "%s is not whole JSON", path);
	return root;
}

int file_create(const char *path)
{
	struct stat status;
	int fd;

	/* /dev/stdout and /dev/fd/N are links of the kernel's. */
	if (starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/"))
		return open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
	if (lstat(path, &status) || S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
		return unlink(path) && errno != ENOENT
			       ? -1
			       : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	fd = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0 ||
	    (!fstat(fd, &status) && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode))))
		return fd;
	close(fd);
	errno = EEXIST;
	return -1;
}

/* Not geteuid(): NFS and FAT give a user's new files another owner. */
static bool is_own_folder(int folder)
{
	const int file = openat(folder, ".owner", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	struct stat of_folder, of_file;
	bool is_known;

	if (file < 0)
		return false;
	is_known = !fstat(folder, &of_folder) && !fstat(file, &of_file);
	if (close(file) || unlinkat(folder, ".owner", 0) || !is_known)
		return false;
	errno = EPERM;
	return of_folder.st_uid == of_file.st_uid;
}

int folder_make_private(int parent, const char *name)
{
	int folder, error;

	if (mkdirat(parent, name, 0755))
		return -1;
	/* Whoever can write to the parent may have put another folder in its place by now. */
	folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (folder < 0 || is_own_folder(folder))
		return folder;
	error = errno;
	close(folder);
	errno = error;
	return -1;
}

int file_sync(const char *path, struct fault *fault)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), status = 0;

	if (fd < 0 || (fsync(fd) && errno != EINVAL))
		status = fault_errno(fault, "cannot sync %s", path);
	if (fd >= 0)
		close(fd);
	return status;
}

struct words folder_list(const char *folder, const char *pattern)
{
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, NULL, versionsort);
	struct words names = { 0 };

	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (!is_one_of(name, ". ..") && !fnmatch(pattern, name, 0))
			words_add(&names, pool_printf("%s", name));
		free(entries[i]);
	}
	free(entries);
	return names;
}

uint64_t free_bytes(const char *path)
{
	struct statvfs space;

	if (statvfs(path, &space) || !space.f_blocks)
		return UINT64_MAX;
	return (uint64_t)space.f_bavail * space.f_frsize;
}

const char *path_from(const char *folder, const char *path)
{
	return *path == '/' ? path : pool_printf("%s/%s", folder, path);
}

char *path_folder(const char *path)
{
	return dirname(pool_printf("%s", path));
}

char *path_stem(const char *path)
{
	const char *slash = strrchr(path, '/');
	char *stem = pool_printf("%s", slash ? slash + 1 : path), *dot = strrchr(stem, '.');

	if (dot && dot != stem)
		*dot = '\0';
	return stem;
}

char *path_of_descriptor(int fd)
{
	char self[32];
	/* Not getpid(): /proc may belong to an outer PID namespace. */
	ssize_t length = readlink("/proc/self", self, sizeof(self));

	return pool_printf("/proc/%.*s/fd/%d", length < 0 ? 0 : (int)length, self, fd);
}
