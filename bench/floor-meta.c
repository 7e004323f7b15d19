/*
 * The floor of the meta engine: a bare loop of one operation's system calls over a tree, with every
 * name ready and every folder open. It prints its seconds.
 *
 *	floor-meta OPERATION TREE
 *
 * It knows files, folders and symlinks. It leaves the marks that the engine leaves, so the two can
 * take turns on one tree; only the engine makes the folders for move, and removes old links.
 */
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/pool.h"
#include "core/changes/marks.h"
#include "core/os/metadata.h"

struct item {
	int folder, other_folder;
	mode_t mode;
	const char *name, *other_name;
};

static struct buffer items;
static uint64_t value[4];

static int check(int result, const char *name)
{
	if (result < 0)
		err(1, "%s", name);
	return result;
}

static int do_stat(const struct item *item)
{
	struct stat status;

	return fstatat(item->folder, item->name, &status, AT_SYMLINK_NOFOLLOW);
}

static int do_lookup(const struct item *item)
{
	struct stat status;

	return fstatat(item->folder, item->other_name, &status, AT_SYMLINK_NOFOLLOW) ? 0 : -1;
}

static int do_open(const struct item *item)
{
	return close(S_ISLNK(item->mode) ? os_open_handle(item->folder, item->name)
					 : os_open_entry(item->folder, item->name, O_RDONLY));
}

static int do_chmod(const struct item *item)
{
	return os_chmod_entry(item->folder, item->name, (item->mode & ALLPERMS) ^ MARK_MODE, true);
}

static int do_utime(const struct item *item)
{
	static const struct timespec times[] = { { MARK_TIME, 0 }, { MARK_TIME, 0 } };

	return utimensat(item->folder, item->name, times, AT_SYMLINK_NOFOLLOW);
}

static int do_setxattr(const struct item *item)
{
	int fd = os_open_entry(item->folder, item->name, O_RDONLY);

	return os_set_xattr(fd, MARK_XATTR, value, sizeof(value)) ? -1 : close(fd);
}

static int do_getxattr(const struct item *item)
{
	int fd = os_open_entry(item->folder, item->name, O_RDONLY);

	return os_get_xattr(fd, MARK_XATTR, value, sizeof(value)) < 0 ? -1 : close(fd);
}

static int do_rename(const struct item *item)
{
	return renameat(item->folder, item->name, item->folder, item->other_name);
}

static int do_move(const struct item *item)
{
	return renameat(item->folder, item->name, item->other_folder, item->name);
}

static int do_link(const struct item *item)
{
	return linkat(item->folder, item->name, item->folder, item->other_name, 0);
}

static const struct operation {
	const char *name;
	int (*perform)(const struct item *item);
	const char *suffix;
	mode_t skipped_type;
	bool stats_first; /* as the engine does, which decides what is in the CPU's caches */
} operations[] = {
	{ "stat", do_stat, NULL, 0, false },
	{ "lookup", do_lookup, MARK_MISSING, 0, false },
	{ "open", do_open, NULL, 0, false },
	{ "chmod", do_chmod, NULL, S_IFLNK, true },
	{ "utime", do_utime, NULL, 0, true },
	{ "setxattr", do_setxattr, NULL, S_IFLNK, true },
	{ "getxattr", do_getxattr, NULL, S_IFLNK, true },
	{ "rename", do_rename, MARK_RENAMED, 0, false },
	{ "move", do_move, NULL, 0, false },
	{ "link", do_link, MARK_LINK, S_IFDIR, false },
};

static void add_item(const struct operation *operation, struct item item)
{
	char other[NAME_SIZE];
	struct stat status;

	if (operation->stats_first) {
		check(fstatat(item.folder, item.name, &status, AT_SYMLINK_NOFOLLOW), item.name);
		item.mode = status.st_mode;
	}
	if (operation->perform == do_rename)
		item.other_name = pool_printf("%s", other_name(item.name, other));
	else if (operation->suffix)
		item.other_name = pool_printf("%s%s", item.name, operation->suffix);
	item.name = pool_printf("%s", item.name);
	if ((item.mode & S_IFMT) != operation->skipped_type)
		check(buffer_add(&items, &item, sizeof(item)), item.name);
}

/* `moved_from` is the parent, if this is its MOVED_FOLDER. */
static void find_items(const struct operation *operation, int folder, int moved_from)
{
	DIR *listing = must(fdopendir(check(dup(folder), "dup")));
	const int moved = openat(folder, MOVED_FOLDER, O_RDONLY | O_DIRECTORY);
	const struct dirent *entry;

	while ((entry = readdir(listing))) {
		const char *name = entry->d_name;

		if (!strcmp(name, ".") || !strcmp(name, "..") || !strcmp(name, MOVED_FOLDER))
			continue;
		add_item(operation, (struct item){ folder, moved < 0 ? moved_from : moved,
						   DTTOIF(entry->d_type), name, NULL });
		if (entry->d_type == DT_DIR)
			find_items(operation, check(openat(folder, name, O_RDONLY), name), -1);
	}
	check(closedir(listing), "closedir");
	if (moved >= 0)
		find_items(operation, moved, folder);
}

int main(int argc, char **argv)
{
	const struct operation *operation = operations;
	const struct item *item, *end;
	struct rlimit limit;
	uint64_t start;

	while (argc == 3 && operation < operations + COUNT_OF(operations) &&
	       strcmp(operation->name, argv[1]) != 0)
		operation++;
	if (argc != 3 || operation == operations + COUNT_OF(operations))
		errx(2, "usage: floor-meta OPERATION TREE");
	check(getrlimit(RLIMIT_NOFILE, &limit), "getrlimit");
	limit.rlim_cur = limit.rlim_max;
	check(setrlimit(RLIMIT_NOFILE, &limit), "setrlimit");
	find_items(operation, check(open(argv[2], O_RDONLY | O_DIRECTORY), argv[2]), -1);
	item = (const struct item *)items.bytes;
	end = item + items.size / sizeof(*item);
	start = value[0] = now_ns();
	for (; item < end; item++)
		check(operation->perform(item), item->name);
	return printf("%.5f\n", (double)(now_ns() - start) / 1e9) < 0;
}
