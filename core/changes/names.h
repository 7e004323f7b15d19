/* One job's share of a tree's entries, found off the clock: 12 bytes each, and the name. */
#ifndef CORE_CHANGES_NAMES_H
#define CORE_CHANGES_NAMES_H

#include <sys/stat.h>

#include "core/changes/places.h"
#include "core/changes/visit.h"

struct name {
	uint32_t place, text;
	uint16_t mode; /* only from names_find_to_change() */
	uint8_t type;  /* enum entry_type */
	uint8_t mark;  /* for the workload to use */
};

struct names {
	struct places places;
	struct buffer table, texts;
	size_t count;
	bool is_private; /* no other user can change a folder; only from names_find_to_change() */
};

/* Whether to take an entry. May set `name->mark`. `status` is NULL from names_find(). */
typedef bool choose_fn(void *context, const struct walk *walk, const struct stat *status,
		       struct name *name);

struct entry_filter {
	choose_fn *choose;
	void *context;
	/* Jobs that share the tree take the chosen entries in turn, so they meet in each folder. */
	unsigned turn, turns;
	unsigned sharers; /* of the limit on open files: see places_init() */
};

/* Reads only the folders. Call names_free() whatever the result. */
int names_find(struct names *names, const struct root *root, const struct entry_filter *choice);
/*
 * The same for a job that changes inodes. It also stats each entry, and refuses a tree where a
 * change would show outside: through a hard link, or a file that is mounted there.
 */
int names_find_to_change(struct names *names, const struct root *root,
			 const struct entry_filter *choice);
/* Where not all folders can be open at once, shuffles within runs of folders that can. */
void names_shuffle(struct names *names, uint64_t seed);
void names_free(struct names *names);

static inline struct name *name_at(const struct names *names, size_t index)
{
	return (struct name *)names->table.bytes + index;
}

static inline const char *name_text(const struct names *names, const struct name *name)
{
	return names->texts.bytes + name->text;
}

#endif
