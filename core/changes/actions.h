/* What meta and mix do to one entry. Each returns 0, or -1 with the fault set. */
#ifndef CORE_CHANGES_ACTIONS_H
#define CORE_CHANGES_ACTIONS_H

#include "core/changes/places.h"
#include "core/sources/source.h"

/* An entry, with its folder open. Valid until the next subject_find(). */
struct subject {
	struct places *places;
	uint32_t place;
	int parent;
	const char *name;
};

static inline int subject_find(struct subject *subject, struct places *places, uint32_t place,
			       const char *name)
{
	places_make_room(places);
	*subject = (struct subject){ places, place, places_fd(places, place), name };
	return subject->parent < 0 ? -1 : 0;
}

/* Records errno as "cannot ACTION PATH". Returns -1. */
int subject_fail(const struct subject *subject, const char *action);
/* These two return a descriptor, or -1. */
int subject_open(const struct subject *subject, int flags);
int subject_create(const struct subject *subject, mode_t mode);
/* Closes `fd`. If `result` is negative, `action` has just failed on it. */
int subject_close(const struct subject *subject, int fd, int result, const char *action);

int act_stat(const struct subject *subject, struct stat *status);
/* Looks for a name beside the entry's, which must not exist. */
int act_lookup(const struct subject *subject);
int act_open(const struct subject *subject, enum entry_type type);
/* `is_private`: no other user can put a symlink in the entry's place. */
int act_chmod(const struct subject *subject, mode_t mode, bool is_private);
int act_utime(const struct subject *subject, time_t seconds);
/* Give each call a new `stamp`: a filesystem may skip a value that it has already. */
int act_setxattr(const struct subject *subject, uint64_t stamp);
int act_getxattr(const struct subject *subject, bool may_be_missing);
/* `subject` is then the entry under its new name, which it borrows. */
int act_rename(struct subject *subject, uint32_t place, const char *name);
int act_link(const struct subject *subject, const char *name);
int act_unlink(const struct subject *subject);
/* `size` is the file's. */
int act_read(const struct subject *subject, uint64_t size, struct buffer *block);
int act_fsync(const struct subject *subject);

int act_fsync_folder(struct places *places, uint32_t place);
int act_list(struct places *places, uint32_t place);

#endif
