#include "core/sources/recipe.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/sources/quantity.h"

static const struct setting {
	const char *name;
	size_t offset;
	uint64_t least, most;
	bool always; /* otherwise only where the profile has a default for it */
} settings[] = {
	{ "entries", offsetof(struct recipe, entries), 1, 1000000000, true },
	{ "seed", offsetof(struct recipe, seed), 0, UINT64_MAX, true },
	{ "size", offsetof(struct recipe, size), 0, LARGEST_FILE, true },
	{ "per_folder", offsetof(struct recipe, per_folder), 1, 1000000000, false },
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

static int parse_setting(const char *spec, const char *text, struct recipe *recipe,
			 struct fault *fault)
{
	size_t length = strcspn(text, "=,");
	const struct setting *setting = settings;
	uint64_t *value;
	char *end = NULL;

	while (setting->name && !is_word(setting->name, text, length))
		setting++;
	value = (uint64_t *)((char *)recipe + setting->offset);
	if (!setting->name || (!setting->always && *value == UNSET))
		return fault_set(fault, EINVAL,
				 "%s: unknown setting '%.*s'; there are entries, seed, size, "
				 "per_folder (spool only) and depth (deep only)",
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
	*recipe = profile->defaults;
	while ((at = strchr(at, ','))) {
		at += 1 + strspn(at + 1, " \t");
		if (parse_setting(spec, at, recipe, fault))
			return NULL;
	}
	return profile;
}
