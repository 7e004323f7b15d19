#include "core/sources/recipe.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/words.h"
#include "core/sources/quantity.h"

#define MOST_ENTRIES 1000000000

static const struct recipe_setting {
	const char *name;
	size_t offset;
	uint64_t least, most;
	bool always; /* otherwise only where the profile names it */
} settings[] = {
	{ "entries", offsetof(struct recipe, entries), 1, MOST_ENTRIES, true },
	{ "seed", offsetof(struct recipe, seed), 0, UINT64_MAX, true },
	{ "size", offsetof(struct recipe, size), 0, LARGEST_FILE, true },
	{ "per_folder", offsetof(struct recipe, per_folder), 1, MOST_ENTRIES, false },
	{ "subfolders", offsetof(struct recipe, subfolders), 1, MOST_ENTRIES, false },
	{ "depth", offsetof(struct recipe, depth), 2, 100000, false },
	{ 0 },
};

static bool is_word(const char *word, const char *text, size_t length)
{
	return strlen(word) == length && !strncmp(word, text, length);
}

static int parse_sizes(const char *spec, const char *text, struct recipe *recipe,
		       struct fault *fault)
{
	struct range sizes;
	const char *end = range_parse(text, 1024, &sizes);

	if (!end || (*end && *end != ',') || sizes.most > LARGEST_FILE)
		return fault_set(fault, EINVAL,
				 "%s: size takes up to 1t bytes, or a range such as 1k-64k", spec);
	recipe->size = sizes.least;
	recipe->size_spread = sizes.most - sizes.least;
	return 0;
}

static int parse_setting(const char *spec, const char *text, const struct profile *profile,
			 struct recipe *recipe, struct fault *fault)
{
	size_t length = strcspn(text, "=,");
	const struct recipe_setting *setting = settings;
	uint64_t *value;
	char *end = NULL;

	while (setting->name && !is_word(setting->name, text, length))
		setting++;
	value = (uint64_t *)((char *)recipe + setting->offset);
	if (!setting->name || !(setting->always ||
				(profile->settings && is_one_of(setting->name, profile->settings))))
		return fault_set(fault, EINVAL,
				 "%s: unknown setting '%.*s'; there are entries, seed, size, "
				 "per_folder (spool and deep), depth and subfolders (deep)",
				 spec, (int)length, text);
	if (value == &recipe->size)
		return parse_sizes(spec, text + length + (text[length] == '='), recipe, fault);
	errno = 0;
	if (text[length] == '=' && isdigit((unsigned char)text[length + 1]))
		*value = strtoull(text + length + 1, &end, 10);
	if (!end || errno || (*end && *end != ',') || *value < setting->least ||
	    *value > setting->most)
		return fault_set(fault, EINVAL,
				 "%s: %s takes a whole number from %" PRIu64 " to %" PRIu64, spec,
				 setting->name, setting->least, setting->most);
	return 0;
}

/* Stops counting once it is above MOST_ENTRIES. */
static uint64_t count_branching(const struct recipe *recipe)
{
	uint64_t folders = 1, total = 0;

	for (uint64_t depth = 1; depth < recipe->depth && total <= MOST_ENTRIES; depth++) {
		folders *= recipe->subfolders;
		total += folders > MOST_ENTRIES ? folders : folders * (1 + recipe->per_folder);
	}
	return total;
}

/* A deep tree with subfolders or per_folder branches. With subfolders, its shape gives its size. */
static int fill_in(const char *spec, const struct profile *profile, struct recipe *recipe,
		   struct fault *fault)
{
	const bool has_subfolders = recipe->subfolders != UNSET;

	if (recipe->depth == UNSET)
		recipe->depth = has_subfolders ? 4 : 100;
	if (has_subfolders && recipe->per_folder == UNSET)
		recipe->per_folder = 2;
	if (!has_subfolders && recipe->per_folder != UNSET)
		recipe->subfolders = 1;
	if (recipe->entries == UNSET)
		recipe->entries = has_subfolders ? count_branching(recipe) : profile->entries;
	if (recipe->entries <= MOST_ENTRIES)
		return 0;
	return fault_set(fault, EINVAL,
			 "%s: that is over %d entries; lower depth or subfolders, or set entries",
			 spec, MOST_ENTRIES);
}

const struct profile *recipe_parse(const char *spec, struct recipe *recipe, struct fault *fault)
{
	const char *at = spec + strlen("gen:");
	const struct profile *profile = profiles;
	size_t length = strcspn(at, ",");

	while (profile->name && !is_word(profile->name, at, length))
		profile++;
	if (!profile->name) {
		fault_set(fault, EINVAL,
			  "%s: unknown profile '%.*s'; there are source, pkgsrc, flat, deep, dev, "
			  "cproject and spool",
			  spec, (int)length, at);
		return NULL;
	}
	*recipe = (struct recipe){ .entries = UNSET,
				   .seed = 1,
				   .size = UNSET,
				   .per_folder = UNSET,
				   .subfolders = UNSET,
				   .depth = UNSET };
	while ((at = strchr(at, ','))) {
		at += 1 + strspn(at + 1, " \t");
		if (parse_setting(spec, at, profile, recipe, fault))
			return NULL;
	}
	return fill_in(spec, profile, recipe, fault) ? NULL : profile;
}
