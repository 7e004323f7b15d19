#include "core/changes/places.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/changes/append.h"
#include "core/changes/marks.h"
#include "core/os/os.h"

/* Descriptors left for fio, its logs, and the operation and the parents of its folder. */
#define SPARE_FILES 256
#define SPARE_PARENTS 16
#define FEWEST_OPEN 8
/* A job that shares the tree may rename or move a folder between two of our looks. */
#define LOOKS 1000

int places_init(struct places *places, const struct root *root, unsigned sharers)
{
	struct rlimit limit;
	rlim_t share;

	*places = (struct places){ .root = root };
	place_at(places, places_add(places, PLACE_ROOT, ""))->fd = root->fd;
	if (getrlimit(RLIMIT_NOFILE, &limit))
		return fault_errno(root->fault, "cannot read the limit on open files");
	limit.rlim_cur = limit.rlim_max;
	if (setrlimit(RLIMIT_NOFILE, &limit))
		return fault_errno(root->fault, "cannot raise the limit on open files");
	share = MIN(limit.rlim_cur, INT_MAX) / sharers;
	places->most_open = (uint32_t)MAX(share, SPARE_FILES + FEWEST_OPEN) - SPARE_FILES;
	return 0;
}

uint32_t places_add(struct places *places, uint32_t parent, const char *name)
{
	struct place place = { .fd = -1, .parent = parent, .name = (uint32_t)places->names.size };

	if (!strcmp(name, MOVED_FOLDER)) {
		place.partner = parent;
		place_at(places, parent)->partner = places->count;
	}
	append(&places->names, name, strlen(name) + 1);
	append(&places->table, &place, sizeof(place));
	return places->count++;
}

int64_t places_make(struct places *places, uint32_t parent, const char *name)
{
	int fd = places_fd(places, parent);

	if (fd < 0 || (mkdirat(fd, name, ACCESSPERMS) && errno != EEXIST))
		return places_fail(places, parent, "make the folder", name);
	return places_add(places, parent, name);
}

static const char *name_of(const struct places *places, uint32_t number)
{
	return places->names.bytes + place_at(places, number)->name;
}

static void close_place(struct places *places, uint32_t number)
{
	struct place *place = place_at(places, number);

	if (number == PLACE_ROOT || place->fd < 0)
		return;
	timed(places->calls, CALL_CLOSE, close(place->fd));
	place->fd = -1;
	places->open--;
}

/* Opens a folder where it was listed, or where any job has renamed or moved it since. */
static int find_folder(const struct places *places, int holder, const char *name, bool was_moved)
{
	char path[sizeof(MOVED_FOLDER "/") + NAME_SIZE] = MOVED_FOLDER "/", other[NAME_SIZE];
	char *last = path + strlen(path);
	int fd = -1;

	errno = ENOENT;
	for (int look = 0; fd < 0 && errno == ENOENT && look < LOOKS; look++) {
		const bool is_moved = look & 2 ? !was_moved : was_moved;

		snprintf(last, NAME_SIZE, "%s", look & 1 ? other_name(name, other) : name);
		fd = timed(places->calls, CALL_OPEN,
			   os_open_folder(holder, is_moved ? path : last));
	}
	return fd;
}

int places_open(struct places *places, uint32_t number)
{
	struct place *place = place_at(places, number);
	const bool was_moved = !strcmp(name_of(places, place->parent), MOVED_FOLDER);
	const uint32_t holder = was_moved ? place_at(places, place->parent)->parent : place->parent;
	const bool was_open = place_at(places, holder)->fd >= 0;
	const int holder_fd = places_fd(places, holder);

	if (holder_fd < 0)
		return -1;
	place->fd = find_folder(places, holder_fd, name_of(places, number), was_moved);
	if (place->fd < 0)
		return places_fail(places, number, "enter", NULL);
	/* A tree may be deeper than the limit. */
	if (++places->open > places->most_open + SPARE_PARENTS && !was_open)
		close_place(places, holder);
	return place->fd;
}

int places_open_all(struct places *places)
{
	for (uint32_t i = 1; i < MIN(places->count, places->most_open); i++)
		if (places_fd(places, i) < 0)
			return -1;
	return 0;
}

/* Folders are used in the order of their numbers, so this closes those that were used first. */
void places_close_some(struct places *places)
{
	while (places->open >= places->most_open) {
		places->last_closed = (places->last_closed + 1) % places->count;
		close_place(places, places->last_closed);
	}
}

static void add_path(const struct places *places, uint32_t number, struct buffer *path)
{
	const char *name = number ? name_of(places, number) : places->root->label;

	if (number)
		add_path(places, place_at(places, number)->parent, path);
	append_name(path, name, strlen(name));
}

int places_fail(const struct places *places, uint32_t number, const char *action, const char *name)
{
	struct buffer path = { 0 };
	int error = errno;

	add_path(places, number, &path);
	errno = error == EXDEV ? EBUSY : error;
	fault_errno(places->root->fault, "cannot %s %s%s%s%s", action, path.bytes, name ? "/" : "",
		    name ? name : "", error == EXDEV ? ", which is a mount point" : "");
	buffer_free(&path);
	return -1;
}

bool folder_is_private(const struct stat *folder)
{
	return folder->st_uid == geteuid() && !(folder->st_mode & S_IWOTH) &&
	       (folder->st_gid == getegid() || !(folder->st_mode & S_IWGRP));
}

void places_close(struct places *places)
{
	places->calls = NULL;
	for (uint32_t i = 0; i < places->count; i++)
		close_place(places, i);
}

void places_free(struct places *places)
{
	places_close(places);
	buffer_free(&places->table);
	buffer_free(&places->names);
}
