#include "plugins/matrix/plan/keys.h"

#include <errno.h>
#include <string.h>

#include "base/values.h"
#include "plugins/matrix/prepare/age.h"

static bool is_whole(const struct key *key, const char *value)
{
	uint64_t number;

	return parse_whole(value, &number) && number >= key->least && number <= key->most;
}

static bool is_size(const struct key *key, const char *value)
{
	uint64_t bytes;

	return parse_size(value, &bytes) && bytes >= key->least;
}

static bool is_factor(const struct key *key, const char *value)
{
	double factor;

	return parse_decimal(value, &factor) && factor > 0 && factor <= (double)key->most;
}

static bool is_duration(__attribute__((unused)) const struct key *key, const char *value)
{
	double seconds;

	return parse_seconds(value, &seconds);
}

bool parse_share(const char *text, double *share)
{
	const char *sign = text + strcspn(text, "%");

	if ((*sign && sign[1]) ||
	    !parse_decimal(pool_printf("%.*s", (int)(sign - text), text), share))
		return false;
	*share /= 100;
	return true;
}

/* A bare 0.05 may be meant as 5%, and would run for ever. */
static bool is_margin(__attribute__((unused)) const struct key *key, const char *value)
{
	double share;

	return parse_share(value, &share) && share > 0 && share <= 1 &&
	       (share >= 0.01 || strchr(value, '%'));
}

static bool is_switch(__attribute__((unused)) const struct key *key, const char *value)
{
	bool on;

	return parse_switch(value, &on);
}

bool is_age_command(const char *value)
{
	bool on;

	return value[strspn(value, "0123456789.,%+- \t")] && !parse_switch(value, &on) &&
	       strcasecmp(value, "none") != 0;
}

static bool is_age(const struct key *key, const char *value)
{
	uint64_t percent;
	bool on;

	return is_age_command(value) || !strcasecmp(value, "none") ||
	       (parse_percent(value, &percent) && percent <= key->most) ||
	       (parse_switch(value, &on) && !on);
}

static bool is_passes(const struct key *key, const char *value)
{
	return is_whole(key, value) || is_switch(key, value);
}

static bool is_cuts(const struct key *key, const char *value)
{
	return is_whole(key, value) || !strcasecmp(value, "all");
}

/* One of the words that the key's `expected` lists. */
static bool is_choice(const struct key *key, const char *value)
{
	const struct words choices = words_split(key->expected, ", ");

	return strcasecmp(value, "or") != 0 && words_have(&choices, lower_case(value));
}

static bool is_type(__attribute__((unused)) const struct key *key, const char *value)
{
	return !lower_case(
		value)[strspn(lower_case(value), "abcdefghijklmnopqrstuvwxyz0123456789._-")];
}

static bool is_words(__attribute__((unused)) const struct key *key, const char *value)
{
	struct words words = { 0 };

	return words_split_quoted(value, &words);
}

#define IN_CELL (IN_MATRIX | IN_AXIS)
#define WORDS is_words, "words whose quotes are closed", 0, 0
#define SWITCH is_switch, "yes or no", 0, 0
#define DURATION is_duration, "a time such as 90s, 10m or 2h", 0, 0
#define MARGIN is_margin, "a percentage such as 5% or 0.5%, above 0 and at most 100%", 0, 0
#define TEXT NULL, NULL, 0, 0

static const struct key keys[] = {
	{ "phases", IN_MATRIX, WORDS },
	{ "repeats", IN_MATRIX | MAY_CHANGE, is_whole, "a whole number from 1 to 1000", 1,
	  MAX_ROUNDS },
	{ "until", IN_MATRIX | MAY_CHANGE, MARGIN },
	{ "best", IN_MATRIX | MAY_CHANGE, MARGIN },
	{ "budget", IN_MATRIX | MAY_CHANGE, DURATION },
	{ "control", IN_MATRIX | ADDS_UP, WORDS },
	{ "metric", IN_MATRIX | MAY_CHANGE, TEXT },
	{ "rows", IN_MATRIX | MAY_CHANGE, TEXT },
	{ "columns", IN_MATRIX | MAY_CHANGE, TEXT },
	{ "baseline", IN_MATRIX | MAY_CHANGE, WORDS },
	{ "seed", IN_MATRIX, is_whole, "a whole number below 2^53", 0, (1ULL << 53) - 1 },
	{ "scale", IN_MATRIX, is_factor, "a factor such as 0.1 or 5, at most 10000", 0, 10000 },
	{ "precondition", IN_MATRIX, is_passes, "yes, no or at most 10 passes", 0, 10 },
	{ "image", IN_CELL | IS_TARGET, is_size, "a size of 1M or more, such as 4G", 1 << 20, 0 },
	{ "device", IN_CELL | IS_TARGET, WORDS },
	{ "export", IN_CELL | IS_TARGET, TEXT },
	{ "directory", IN_CELL | IS_TARGET, TEXT },
	{ "devices", IN_CELL | NEEDS_MKFS, is_whole, "a whole number from 1 to 32", 1, 32 },
	{ "image_dir", IN_CELL, TEXT },
	{ "drive", IN_CELL | ADDS_UP, TEXT },
	{ "kernel", IN_CELL | NEEDS_MOUNT, TEXT },
	{ "guest", IN_CELL | NEEDS_MKFS, TEXT },
	{ "modules", IN_CELL | NEEDS_KERNEL, TEXT },
	{ "cpus", IN_CELL | NEEDS_KERNEL, is_whole, "a whole number from 1 to 255", 1, 255 },
	{ "memory", IN_CELL | NEEDS_KERNEL, is_size, "a size of 64M or more, such as 2G", 64 << 20,
	  0 },
	{ "cmdline", IN_CELL | ADDS_UP | NEEDS_KERNEL, TEXT },
	{ "accel", IN_CELL | NEEDS_KERNEL, is_choice, "auto, kvm or emulate", 0, 0 },
	{ "type", IN_CELL, is_type, "the name of one filesystem", 0, 0 },
	{ "mkfs", IN_CELL | ADDS_UP | NEEDS_MKFS, WORDS },
	{ "over", IN_CELL | NEEDS_MKFS, is_type, "the name of one filesystem", 0, 0 },
	{ "mkfs_command", IN_CELL | IS_COMMAND | NEEDS_MKFS, TEXT },
	{ "mount_command", IN_CELL | IS_COMMAND | NEEDS_MOUNT, TEXT },
	{ "unmount_command", IN_CELL | IS_COMMAND | NEEDS_MOUNT, TEXT },
	{ "settle_command", IN_CELL | IS_COMMAND, TEXT },
	{ "fsck_command", IN_CELL | IS_COMMAND | NEEDS_MKFS, TEXT },
	{ "version_command", IN_CELL | IS_COMMAND, TEXT },
	{ "discard", IN_CELL, SWITCH },
	{ "mount", IN_CELL | ADDS_UP | NEEDS_MOUNT, WORDS },
	{ "fio", IN_CELL | IN_PHASE | ADDS_UP, WORDS },
	{ "env", IN_CELL | IN_PHASE | ADDS_UP | KEEPS_QUOTES, WORDS },
	{ "sysctl", IN_CELL | ADDS_UP, WORDS },
	{ "sysfs", IN_CELL | ADDS_UP, WORDS },
	{ "wrap", IN_CELL | ADDS_UP, WORDS },
	{ "source", IN_CELL | IN_PHASE, TEXT },
	{ "age", IN_CELL | NEEDS_MKFS | IS_COMMAND, is_age, "a fullness up to 95%, or a command", 0,
	  AGE_MAX_PERCENT },
	{ "crash", IN_CELL | NEEDS_MKFS, TEXT },
	{ "cuts", IN_CELL, is_cuts, "all, or a whole number from 1 to 100000", 1, 100000 },
	{ "trace", IN_CELL, is_choice, "none, writes or seeks", 0, 0 },
	{ "verify", IN_CELL | IN_PHASE, SWITCH },
	{ "timeout", IN_CELL | IN_PHASE, DURATION },
	{ "hosts", IN_CELL, WORDS },
	{ "setup", IN_CELL | IS_COMMAND, TEXT },
	{ "teardown", IN_CELL | IS_COMMAND, TEXT },
	{ "only", IN_CELL | ADDS_UP, WORDS },
	{ "except", IN_CELL | ADDS_UP, WORDS },
	{ "job", IN_PHASE, TEXT },
	{ "command", IN_PHASE | OF_PROGRAM | IS_COMMAND, TEXT },
	{ "prepare", IN_PHASE | OF_PROGRAM | IS_COMMAND, TEXT },
	{ "check", IN_PHASE | OF_PROGRAM | IS_COMMAND, TEXT },
	{ "input", IN_PHASE | OF_PROGRAM | ADDS_UP | KEEPS_QUOTES, TEXT },
	{ "remount", IN_PHASE, SWITCH },
	{ "timed", IN_PHASE, SWITCH },
	{ "rotate", IN_PHASE, SWITCH },
};

const struct key *key_find(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (!strcasecmp(name, keys[i].name))
			return &keys[i];
	return NULL;
}

static const char *keys_of(enum key_flag section)
{
	struct words names = { 0 };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i].flags & section)
			words_add(&names, keys[i].name);
	return words_join(&names, " ");
}

/* Whether the two are equal but for one letter that is added, dropped or replaced. */
static bool is_one_slip_from(const char *typed, const char *name)
{
	while (*typed && *typed == *name) {
		typed++;
		name++;
	}
	return (*typed && !strcmp(typed + 1, name)) || (*name && !strcmp(typed, name + 1)) ||
	       (*typed && *name && !strcmp(typed + 1, name + 1));
}

static const char *advice_on_key(const char *typed, enum key_flag section)
{
	struct words near = { 0 };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (is_one_slip_from(lower_case(typed), keys[i].name))
			words_add(&near, keys[i].name);
	return near.count ? pool_printf("did you mean %s?", words_join(&near, " or "))
			  : pool_printf("this section takes: %s", keys_of(section));
}

int setting_check(struct setting *setting, const char *name, enum key_flag section,
		  struct fault *fault)
{
	const struct key *key = key_find(name);

	if (!key)
		return fault_set(fault, EINVAL, "%s: unknown key \"%s\"; %s", setting->where, name,
				 advice_on_key(name, section));
	if (!(key->flags & section))
		return fault_set(fault, EINVAL, "%s: %s belongs in %s", setting->where, key->name,
				 key->flags & IN_MATRIX ? "[matrix]" : "a [phase NAME] section");
	if (!*setting->value && !(key->flags & ADDS_UP))
		return fault_set(fault, EINVAL, "%s: %s has no value", setting->where, key->name);
	if (key->accepts && !key->accepts(key, setting->value))
		return fault_set(fault, EINVAL, "%s: %s takes %s, not \"%s\"", setting->where,
				 key->name, key->expected, setting->value);
	setting->key = key;
	return 0;
}

void settings_add(struct settings *settings, const struct setting *setting)
{
	settings->item = pool_grow(settings->item, settings->count, sizeof(*setting));
	settings->item[settings->count++] = *setting;
}

const struct setting *settings_find(const struct settings *settings, const char *key)
{
	for (size_t i = settings->count; i--;)
		if (!strcmp(settings->item[i].key->name, key))
			return &settings->item[i];
	return NULL;
}

const struct setting *settings_target(const struct settings *settings)
{
	for (size_t i = settings->count; i--;)
		if (settings->item[i].key->flags & IS_TARGET)
			return &settings->item[i];
	return NULL;
}

const char *settings_text(const struct settings *settings, const char *key, const char *otherwise)
{
	const struct setting *setting = settings_find(settings, key);

	return setting ? setting->value : otherwise;
}

uint64_t settings_whole(const struct settings *settings, const char *key, uint64_t otherwise)
{
	uint64_t number;

	return parse_whole(settings_text(settings, key, ""), &number) ? number : otherwise;
}

bool settings_switch(const struct settings *settings, const char *key, bool otherwise)
{
	bool on;

	return parse_switch(settings_text(settings, key, ""), &on) ? on : otherwise;
}

bool setting_is_off(const struct setting *setting)
{
	bool on;

	return !*setting->value || !strcasecmp(setting->value, "none") ||
	       (parse_switch(setting->value, &on) && !on);
}

struct words setting_words(const struct setting *setting)
{
	struct words words = { 0 };

	words_split_quoted(setting->value, &words);
	return words;
}

struct words settings_words(const struct settings *settings, const char *key)
{
	struct words words = { 0 };

	for (size_t i = 0; i < settings->count; i++)
		if (!strcmp(settings->item[i].key->name, key))
			words_split_quoted(settings->item[i].value, &words);
	return words;
}
