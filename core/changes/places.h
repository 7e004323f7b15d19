/*
 * A tree's folders by number, so that an operation in any of them is one system call. As many stay
 * open as the limit on open files allows. No symlink is followed and no mount point crossed.
 */
#ifndef CORE_CHANGES_PLACES_H
#define CORE_CHANGES_PLACES_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "core/os/calls.h"
#include "core/tree/root.h"

#define PLACE_ROOT 0

struct place {
	int fd; /* -1 while it is closed */
	uint32_t parent, name;
	uint32_t partner; /* pairs a folder with its MOVED_FOLDER */
};

struct places {
	const struct root *root;
	struct calls *calls; /* NULL off the clock */
	struct buffer table, names;
	uint32_t count, open, most_open, last_closed;
};

/* `sharers` jobs may be threads of one process. Call places_free() whatever the result. */
int places_init(struct places *places, const struct root *root, unsigned sharers);
/* Returns the new folder's number. */
uint32_t places_add(struct places *places, uint32_t parent, const char *name);
/* The same, after making the folder if it is missing. -1 on failure. */
int64_t places_make(struct places *places, uint32_t parent, const char *name);
/* Opens as many of the first folders as fit. */
int places_open_all(struct places *places);

static inline struct place *place_at(const struct places *places, uint32_t number)
{
	return (struct place *)places->table.bytes + number;
}

/* The slow paths of the two functions below. */
void places_close_some(struct places *places);
int places_open(struct places *places, uint32_t number);

/* Call before each operation. Descriptors stay valid until the next call. */
static inline void places_make_room(struct places *places)
{
	if (places->open >= places->most_open)
		places_close_some(places);
}

/* The folder's descriptor (borrowed); or -1, with the fault set. */
static inline int places_fd(struct places *places, uint32_t number)
{
	int fd = place_at(places, number)->fd;

	return fd >= 0 ? fd : places_open(places, number);
}

/* Records errno as "cannot ACTION PATH/NAME"; `name` may be NULL. Returns -1. */
int places_fail(const struct places *places, uint32_t number, const char *action, const char *name);

/* Whether no other user can put a symlink in it. */
bool folder_is_private(const struct stat *folder);

void places_close(struct places *places);
void places_free(struct places *places);

#endif
