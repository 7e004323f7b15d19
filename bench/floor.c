/*
 * The floor: bare loops of the system calls that each engine must make. They print their seconds.
 *
 *	floor extract SOURCE TREE | copy FROM TREE | read TREE | delete TREE
 *
 * They know files, folders and symlinks, and trees no deeper than the open-file limit.
 */
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "bench/warm.h"
#include "core/sources/source.h"

#define BLOCK (1 << 20)
#define MUST(call) must(call, #call)

static _Alignas(4096) char block[BLOCK];

static long must(long result, const char *call)
{
	if (result < 0)
		err(1, "%s", call);
	return result;
}

static int open_folder(int parent, const char *name)
{
	return (int)MUST(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
}

static void finish(int fd, const struct stat *like)
{
	MUST(futimens(fd, (struct timespec[]){ like->st_atim, like->st_mtim }));
	MUST(fchown(fd, like->st_uid, like->st_gid));
	MUST(fchmod(fd, like->st_mode & ALLPERMS));
	MUST(close(fd));
}

static void make_symlink(const char *target, int parent, const char *name, const struct stat *like)
{
	MUST(symlinkat(target, parent, name));
	MUST(utimensat(parent, name, (struct timespec[]){ like->st_atim, like->st_mtim },
		       AT_SYMLINK_NOFOLLOW));
	MUST(fchownat(parent, name, like->st_uid, like->st_gid, AT_SYMLINK_NOFOLLOW));
}

/* One entry of an extraction, with its data already in memory. */
struct step {
	struct stat status;
	char *path;
	size_t content;
};

static size_t load(const char *spec, struct buffer *steps, struct buffer *data)
{
	struct fault fault = { 0 };
	struct source *source = source_open(spec, DATA_REAL, NULL, &fault);
	struct entry entry;
	struct chunk chunk;

	while (source && source_next(source, &entry) > 0) {
		struct step step = { { .st_mode = entry.mode,
				       .st_size = (off_t)entry.size,
				       .st_uid = entry.uid,
				       .st_gid = entry.gid,
				       .st_atim = entry.atime,
				       .st_mtim = entry.mtime },
				     strdup(entry.path),
				     data->size };

		if (entry.type > ENTRY_SYMLINK || !step.path)
			errx(1, "cannot take %s", entry.path);
		MUST(buffer_add(steps, &step, sizeof(step)));
		if (entry.target)
			MUST(buffer_add(data, entry.target, strlen(entry.target) + 1));
		while (source_read(source, BLOCK, &chunk) > 0)
			MUST(buffer_add(data, chunk.bytes, chunk.size));
	}
	if (fault.code)
		errx(1, "%s", fault.text);
	source_free(source);
	return steps->size / sizeof(struct step);
}

/* With slashes sorting first, each folder is followed at once by its contents. */
static int depth_first(const void *left, const void *right)
{
	const char *a = ((const struct step *)left)->path, *b = ((const struct step *)right)->path;

	for (; *a && *a == *b; a++)
		b++;
	return (*a == '/' ? 1 : (unsigned char)*a) - (*b == '/' ? 1 : (unsigned char)*b);
}

/* Extracts the steps whose paths start with the `prefix` bytes of `folder`; returns the next. */
static const struct step *extract(int parent, const char *folder, size_t prefix,
				  const struct step *step, const struct step *end, const char *data)
{
	while (step < end && !strncmp(step->path, folder, prefix) &&
	       (!prefix || step->path[prefix] == '/')) {
		const struct step *this = step++;
		const char *name = this->path + prefix + (prefix > 0);
		int fd;

		if (S_ISLNK(this->status.st_mode)) {
			make_symlink(data + this->content, parent, name, &this->status);
			continue;
		}
		if (S_ISDIR(this->status.st_mode)) {
			MUST(mkdirat(parent, name, 0700));
			fd = open_folder(parent, name);
			step = extract(fd, this->path, strlen(this->path), step, end, data);
		} else {
			fd = (int)MUST(openat(parent, name, O_WRONLY | O_CREAT | O_EXCL, 0600));
		}
		for (off_t done = 0; done < this->status.st_size;)
			done += MUST(write(fd, data + this->content + done,
					   MIN(BLOCK, this->status.st_size - done)));
		finish(fd, &this->status);
	}
	return step;
}

typedef void visit_fn(int from, const char *name, unsigned char type, int to);

static void each_name(int from, visit_fn *visit, int to)
{
	_Alignas(struct dirent64) char records[32768];

	for (long size; (size = MUST(getdents64(from, records, sizeof(records))));)
		for (long at = 0; at < size; at += ((struct dirent64 *)(records + at))->d_reclen) {
			const struct dirent64 *item = (struct dirent64 *)(records + at);

			if (strcmp(item->d_name, ".") != 0 && strcmp(item->d_name, "..") != 0)
				visit(from, item->d_name, item->d_type, to);
		}
}

/* Reads an entry, and copies it too unless `to` is -1. */
static void copy(int from, const char *name, unsigned char type, int to)
{
	struct stat status;
	int in, out = -1;

	if (type == DT_LNK) {
		MUST(fstatat(from, name, &status, AT_SYMLINK_NOFOLLOW));
		block[MUST(readlinkat(from, name, block, PATH_MAX))] = '\0';
		if (to >= 0)
			make_symlink(block, to, name, &status);
		return;
	}
	in = (int)MUST(openat(from, name, O_RDONLY | O_NOFOLLOW));
	MUST(fstat(in, &status));
	if (type == DT_DIR) {
		if (to >= 0 && !MUST(mkdirat(to, name, 0700)))
			out = open_folder(to, name);
		each_name(in, copy, out);
	} else if (to >= 0) {
		out = (int)MUST(openat(to, name, O_WRONLY | O_CREAT | O_EXCL, 0600));
	}
	for (long done = 0, size; type == DT_REG && done < status.st_size; done += size) {
		size = MUST(read(in, block, MIN(BLOCK, status.st_size - done)));
		if (!size || (out >= 0 && write(out, block, (size_t)size) != size))
			errx(1, "cannot copy %s", name);
	}
	if (out >= 0)
		finish(out, &status);
	MUST(close(in));
}

static void delete_entry(int from, const char *name, unsigned char type, int to)
{
	if (type == DT_DIR) {
		int folder = open_folder(from, name);

		each_name(folder, delete_entry, to);
		MUST(close(folder));
	}
	MUST(unlinkat(from, name, type == DT_DIR ? AT_REMOVEDIR : 0));
}

int main(int argc, char **argv)
{
	static struct buffer steps, data;
	const char *work = argc > 2 ? argv[1] : "";
	bool extracts = !strcmp(work, "extract"), writes = extracts || !strcmp(work, "copy");
	size_t count;
	uint64_t start;
	int to = -1;

	if (argc != 3 + writes ||
	    (!writes && strcmp(work, "read") != 0 && strcmp(work, "delete") != 0))
		errx(2,
		     "usage: floor extract SOURCE TREE | copy FROM TREE | read TREE | delete TREE");
	count = extracts ? load(argv[2], &steps, &data) : 0;
	if (count)
		qsort(steps.bytes, count, sizeof(struct step), depth_first);
	if (writes)
		warm_memory();
	if (writes && !MUST(mkdir(argv[3], 0755)))
		to = open_folder(AT_FDCWD, argv[3]);
	start = now_ns();
	if (extracts)
		extract(to, "", 0, (struct step *)steps.bytes, (struct step *)steps.bytes + count,
			data.bytes);
	else if (!strcmp(work, "delete"))
		delete_entry(AT_FDCWD, argv[2], DT_DIR, -1);
	else
		each_name(open_folder(AT_FDCWD, argv[2]), copy, to);
	return printf("%.4f\n", (double)(now_ns() - start) / 1e9) < 0;
}
