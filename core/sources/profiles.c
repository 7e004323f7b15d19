#include "core/sources/profile.h"

#include <string.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/random.h"
#include "core/os/os.h"

#define FILE_MODE (S_IFREG | 0644)

/* A distribution, as values at shares of 10,000 with straight lines between them. */
struct quantile {
	uint32_t share, value;
};

static const struct quantile source_sizes[] = {
	{ 0, 20 },	 { 1000, 446 },	  { 2500, 1300 },   { 5000, 3873 },   { 7500, 11500 },
	{ 9000, 28806 }, { 9700, 65000 }, { 9900, 124988 }, { 9990, 500000 }, { 10000, 2000000 },
};
static const struct quantile source_children[] = {
	{ 0, 1 },     { 1000, 1 },   { 2500, 3 },   { 5000, 7 },   { 7500, 15 },  { 9000, 34 },
	{ 9500, 55 }, { 9800, 100 }, { 9900, 160 }, { 9950, 230 }, { 9990, 400 }, { 10000, 900 },
};
static const struct quantile tiny_sizes[] = {
	{ 0, 10 }, { 5000, 400 }, { 9000, 1800 }, { 9900, 9000 }, { 10000, 40000 },
};

static uint64_t draw(const struct slot *slot, const struct quantile *low)
{
	uint64_t at = random_below(slot->random, 10000000), span;

	while (low[1].share * 1000ULL <= at)
		low++;
	span = (low[1].share - low->share) * 1000ULL;
	return low->value +
	       ((at - low->share * 1000ULL) * (low[1].value - low->value) + span / 2) / span;
}

static bool chance(const struct slot *slot, unsigned per_thousand)
{
	return random_below(slot->random, 1000) < per_thousand;
}

/* printf would be the generator's largest cost. */
static void set_name(char *name, const char *stem, uint64_t number, const char *ending)
{
	char digits[21], *first = digits + sizeof(digits) - 1;

	*first = '\0';
	do
		*--first = (char)('0' + number % 10);
	while (number /= 10);
	stpcpy(stpcpy(stpcpy(name, stem), first), ending);
}

static void name_at_random(const struct slot *slot, struct profile_entry *choice,
			   const char *ending)
{
	uint64_t bits = random_next(slot->random), length = 3 + bits % 8;
	char stem[11];

	for (size_t i = 0; i < length; i++)
		stem[i] = (char)('a' + (bits >>= 5) % 26);
	stem[length] = '\0';
	set_name(choice->name, stem, slot->index, ending);
}

static int as_folder(struct profile_entry *choice, uint64_t children, unsigned kind)
{
	choice->mode = S_IFDIR | 0755;
	choice->children = children;
	choice->kind = kind;
	return 0;
}

static int as_file(struct profile_entry *choice, uint64_t size)
{
	choice->mode = FILE_MODE;
	choice->size = size;
	return 0;
}

static int source_file(const struct slot *slot, struct profile_entry *choice)
{
	static const char *const endings[] = { ".c", ".c", ".c", ".h", ".h", ".rst", ".dts", "" };

	name_at_random(slot, choice, endings[random_below(slot->random, COUNT_OF(endings))]);
	as_file(choice, draw(slot, source_sizes));
	if (chance(slot, 10))
		choice->mode |= 0111;
	return 0;
}

static int choose_source(const struct slot *slot, struct profile_entry *choice)
{
	/* By depth, per thousand entries: gives a median depth of 4, and at most 10. */
	static const unsigned folders[] = { 0, 650, 360, 170, 32, 27, 30, 24, 23, 20, 0 };

	if (!chance(slot, folders[slot->depth]))
		return source_file(slot, choice);
	name_at_random(slot, choice, "");
	return as_folder(choice, draw(slot, source_children), 0);
}

static int choose_pkgsrc(const struct slot *slot, struct profile_entry *choice)
{
	enum {
		TOP,
		CATEGORY,
		PACKAGE,
		CVS,
		PATCHES
	};
	static const char *const package[] = { "CVS",	"DESCR",    "Makefile",
					       "PLIST", "distinfo", "patches" };
	static const char *const cvs[] = { "Entries", "Repository", "Root" };

	switch (slot->kind) {
	case TOP:
		name_at_random(slot, choice, "");
		return as_folder(choice, 10 + random_below(slot->random, 150), CATEGORY);
	case CATEGORY:
		name_at_random(slot, choice, "");
		return as_folder(choice, COUNT_OF(package) - chance(slot, 450), PACKAGE);
	case CVS:
		stpcpy(choice->name, cvs[slot->index]);
		return as_file(choice, 20 + random_below(slot->random, 200));
	case PACKAGE:
		stpcpy(choice->name, package[slot->index]);
		if (slot->index == COUNT_OF(package) - 1)
			return as_folder(choice, 2 + random_below(slot->random, 4), PATCHES);
		break;
	default:
		if (slot->index)
			set_name(choice->name, "patch-", slot->index, "");
		else
			stpcpy(choice->name, package[0]);
	}
	return slot->index ? as_file(choice, draw(slot, tiny_sizes))
			   : as_folder(choice, COUNT_OF(cvs), CVS);
}

static int choose_flat(const struct slot *slot, struct profile_entry *choice)
{
	name_at_random(slot, choice, "");
	return as_file(choice, draw(slot, tiny_sizes));
}

/* Each folder holds its files, and then its subfolders. */
static int choose_branching(const struct slot *slot, struct profile_entry *choice)
{
	const struct recipe *recipe = slot->recipe;

	if (slot->depth > 1 && slot->index < recipe->per_folder)
		return choose_flat(slot, choice);
	name_at_random(slot, choice, "");
	return as_folder(
		choice,
		recipe->per_folder + (slot->depth + 1 < recipe->depth ? recipe->subfolders : 0), 0);
}

/* Chains of folders; each holds a file, the next folder, and another file. */
static int choose_deep(const struct slot *slot, struct profile_entry *choice)
{
	if (slot->recipe->subfolders != UNSET)
		return choose_branching(slot, choice);
	if (slot->depth > 1 && (slot->index != 1 || slot->depth >= slot->recipe->depth))
		return choose_flat(slot, choice);
	name_at_random(slot, choice, "");
	return as_folder(choice, 3, 0);
}

static int choose_dev(const struct slot *slot, struct profile_entry *choice)
{
	enum {
		GROUP = 10
	};
	static const mode_t types[GROUP] = { S_IFCHR, S_IFCHR, S_IFCHR, S_IFCHR, S_IFBLK,
					     S_IFBLK, S_IFIFO, S_IFLNK, S_IFLNK, S_IFCHR };
	uint64_t place = slot->index % GROUP;

	if (slot->depth == 1) {
		name_at_random(slot, choice, "");
		return as_folder(choice, GROUP * (1 + random_below(slot->random, 20)), 0);
	}
	set_name(choice->name, "node", slot->index, "");
	choice->mode = types[place] | (types[place] == S_IFLNK ? 0777 : 0600);
	if (types[place] == S_IFLNK || place == GROUP - 1)
		set_name(choice->target, "node", slot->index - place, "");
	else if (types[place] != S_IFIFO)
		choice->device = os_unused_device(random_below(slot->random, 256));
	return 0;
}

static int choose_spool(const struct slot *slot, struct profile_entry *choice)
{
	uint64_t per_folder = slot->recipe->per_folder == UNSET ? 100 : slot->recipe->per_folder;

	if (slot->depth == 1) {
		set_name(choice->name, "group", slot->index, "");
		return as_folder(choice, per_folder, 0);
	}
	set_name(choice->name, "", slot->serial - slot->serial / (per_folder + 1), "");
	return as_file(choice, 2048);
}

const struct profile profiles[] = {
	{ "source", 20000, .choose = choose_source },
	{ "pkgsrc", 20000, .choose = choose_pkgsrc },
	{ "flat", 20000, .choose = choose_flat },
	{ "deep", 20000, "depth subfolders per_folder", .choose = choose_deep },
	{ "dev", 2000, .choose = choose_dev },
	{ "cproject", 400, .choose = choose_cproject },
	{ "spool", 10000, "per_folder", .counts_files = true, .choose = choose_spool },
	{ 0 },
};
