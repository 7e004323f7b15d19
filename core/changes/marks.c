#include "core/changes/marks.h"

#include <string.h>
#include <strings.h>

#include "base/words.h"

static const struct reserved_name {
	enum {
		AS_SUFFIX,
		AS_PREFIX,
		AS_WHOLE
	} position;
	enum name_kind kind;
	const char *text;
} reserved_names[] = {
	{ AS_SUFFIX, NAME_RENAMED, MARK_RENAMED }, { AS_SUFFIX, NAME_MISSING, MARK_MISSING },
	{ AS_SUFFIX, NAME_LINK, MARK_LINK },	   { AS_SUFFIX, NAME_OF_PACKAGE, MARK_NEW },
	{ AS_SUFFIX, NAME_OF_PACKAGE, MARK_OLD },  { AS_PREFIX, NAME_OF_PACKAGE, STATUS_FILE },
	{ AS_PREFIX, NAME_OF_MIX, MIX_FOLDER },	   { AS_WHOLE, NAME_MOVED_FOLDER, MOVED_FOLDER },
};

/* Suffixes pile up, and come off first: "fiotree-mix" with a suffix is no folder of a mix. */
static unsigned kinds_of(const char *name, size_t length)
{
	for (size_t i = 0; i < COUNT_OF(reserved_names); i++) {
		const struct reserved_name *row = &reserved_names[i];
		const size_t size = strlen(row->text);

		if (row->position == AS_SUFFIX) {
			if (length > size && !strncasecmp(name + length - size, row->text, size))
				return row->kind | kinds_of(name, length - size);
		} else if ((row->position == AS_PREFIX ? length >= size : length == size) &&
			   !strncasecmp(name, row->text, size)) {
			return row->kind;
		}
	}
	return 0;
}

unsigned name_kinds(const char *name)
{
	return kinds_of(name, strlen(name));
}

unsigned path_kinds(const char *folder, const char *name)
{
	unsigned kinds = name_kinds(name);

	for (size_t length; *folder; folder += length + (folder[length] == '/')) {
		length = strcspn(folder, "/");
		kinds |= kinds_of(folder, length) & NAME_OF_MIX;
	}
	return kinds;
}

bool has_suffix(const char *name, const char *suffix)
{
	size_t length = strlen(name), tail = strlen(suffix);

	return length > tail && !memcmp(name + length - tail, suffix, tail);
}

bool suffix_fits(const char *name, const char *suffix)
{
	return strlen(name) + strlen(suffix) <= NAME_MAX;
}

char *with_suffix(const char *name, const char *suffix, char result[NAME_SIZE])
{
	size_t tail = strlen(suffix), length = strnlen(name, NAME_MAX - tail);

	memcpy(mempcpy(result, name, length), suffix, tail + 1);
	return result;
}

char *other_name(const char *name, char result[NAME_SIZE])
{
	if (!has_suffix(name, MARK_RENAMED))
		return with_suffix(name, MARK_RENAMED, result);
	*(char *)mempcpy(result, name, strlen(name) - strlen(MARK_RENAMED)) = '\0';
	return result;
}
