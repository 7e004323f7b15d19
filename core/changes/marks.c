#include "core/changes/marks.h"

#include <string.h>

#include "base/words.h"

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

bool is_added_by_change(const char *folder, const char *name)
{
	char plain[NAME_SIZE];

	if (has_suffix(name, MARK_RENAMED))
		name = other_name(name, plain);
	return strstr(folder, MIX_FOLDER) || starts_with(name, MIX_FOLDER) ||
	       !strcmp(name, MOVED_FOLDER) || has_suffix(name, MARK_LINK) ||
	       has_suffix(name, MARK_NEW) || has_suffix(name, MARK_OLD);
}
