#include "results/model/identity.h"

#include <math.h>
#include <string.h>

/* Random mixes and retried I/Os move a count by this share from one run to the next. */
#define SAME_AMOUNT 0.02

struct value_range {
	double low, high;
};

const struct work_option *identity_find(const struct identity *identity, const char *name)
{
	for (size_t i = 0; identity && i < identity->count; i++)
		if (!strcmp(identity->settings[i].name, name))
			return &identity->settings[i];
	return NULL;
}

void identity_set(struct arena *arena, struct identity *identity, const struct work_option *setting)
{
	size_t at = 0;

	while (at < identity->count && strcmp(identity->settings[at].name, setting->name) < 0)
		at++;
	if (at == identity->count || strcmp(identity->settings[at].name, setting->name) != 0) {
		ARENA_PUSH(arena, identity->settings, identity->count, *setting);
		memmove(&identity->settings[at + 1], &identity->settings[at],
			(identity->count - 1 - at) * sizeof(*setting));
	}
	identity->settings[at] = *setting;
}

struct identity *identity_copy(struct arena *arena, const struct identity *identity)
{
	struct identity *copy;

	if (!identity)
		return NULL;
	copy = arena_alloc(arena, 1, sizeof(*copy));
	copy->device = identity->device ? clean_text(arena, identity->device) : NULL;
	for (size_t i = 0; i < identity->count; i++) {
		struct work_option setting = identity->settings[i];

		setting.name = clean_text(arena, setting.name);
		setting.value = clean_text(arena, setting.value);
		setting.key = clean_text(arena, setting.key);
		identity_set(arena, copy, &setting);
	}
	return copy;
}

static bool is_counted(const struct work_option *setting, setting_test *counts)
{
	return setting && !setting->is_default && (!counts || counts(setting));
}

uint64_t identity_hash(const struct identity *identity, setting_test *counts)
{
	uint64_t hash = 0;

	for (size_t i = 0; identity && i < identity->count; i++) {
		const struct work_option *setting = &identity->settings[i];
		uint64_t parts[] = { hash, hash_bytes(setting->name, strlen(setting->name)),
				     hash_bytes(setting->key, strlen(setting->key)) };

		if (is_counted(setting, counts))
			hash = hash_bytes(parts, sizeof(parts));
	}
	return hash;
}

void list_differences(struct arena *arena, struct sentences *names, const struct identity *one,
		      const struct identity *other, setting_test *counts)
{
	if (!one || !other)
		return;
	for (const struct work_option *a = one->settings; a < one->settings + one->count; a++) {
		const struct work_option *b = identity_find(other, a->name);

		if (is_counted(a, counts) && (!b || strcmp(a->key, b->key) != 0))
			say(arena, names, "%s", a->name);
	}
	for (const struct work_option *b = other->settings; b < other->settings + other->count; b++)
		if (is_counted(b, counts) && !is_counted(identity_find(one, b->name), counts))
			say(arena, names, "%s", b->name);
}

static const char *add_setting(struct arena *arena, const char *words,
			       const struct work_option *setting)
{
	if (!setting)
		return words;
	return join(arena, words, " ", arena_printf(arena, "%s=%s", setting->name, setting->value));
}

const char *settings_difference(struct arena *arena, struct sides sides, const struct identity *one,
				const struct identity *other, setting_test *counts)
{
	const char *left = "", *right = "";
	struct sentences names = { 0 };

	list_differences(arena, &names, one, other, counts);
	if (!names.count)
		return NULL;
	for (size_t i = 0; i < names.count; i++) {
		left = add_setting(arena, left, identity_find(one, names.items[i]));
		right = add_setting(arena, right, identity_find(other, names.items[i]));
	}
	return sides_in_words(arena, sides, left, right);
}

const char *identity_in_words(struct arena *arena, const struct identity *identity)
{
	const char *words = "";

	for (size_t i = 0; identity && i < identity->count; i++)
		words = add_setting(arena, words, &identity->settings[i]);
	return words;
}

static struct value_range range_of(const struct series *series, enum metric_id metric)
{
	struct value_range range = { NAN, NAN };

	for (size_t i = 0; i < series->count; i++) {
		range.low = fmin(range.low, series->observations[i]->values[metric]);
		range.high = fmax(range.high, series->observations[i]->values[metric]);
	}
	return range;
}

static const char *range_in_words(struct arena *arena, struct value_range range,
				  enum metric_id metric)
{
	double middle = (range.low + range.high) / 2;

	if (metrics[metric].unit == UNIT_BYTES)
		return arena_printf(arena, "%s", format_value(middle, UNIT_BYTES).text);
	return arena_printf(arena, "%s", format_count(middle).text);
}

const char *amount_difference(struct arena *arena, const struct series *one,
			      const struct series *other)
{
	static const enum metric_id amounts[] = { METRIC_ENTRIES, METRIC_BYTES, METRIC_IOS };

	for (size_t i = 0; i < COUNT_OF(amounts); i++) {
		enum metric_id id = amounts[i];
		struct value_range a = range_of(one, id), b = range_of(other, id);
		double slack = id == METRIC_ENTRIES ? 1 : 1 + SAME_AMOUNT;

		if (a.low > b.high * slack || b.low > a.high * slack)
			return arena_printf(
				arena, "%s against %s%s%s", range_in_words(arena, a, id),
				range_in_words(arena, b, id), id == METRIC_BYTES ? "" : " ",
				id == METRIC_BYTES ? "" : metrics[id].title);
	}
	return NULL;
}

static bool is_work(const struct work_option *setting)
{
	return setting->kind == SETTING_WORK;
}

static bool are_in_one_cell(const struct point *one, const struct point *other)
{
	return !memcmp(&one->at[FIRST_USER_AXIS], &other->at[FIRST_USER_AXIS],
		       (MAX_AXES - FIRST_USER_AXIS) * sizeof(one->at[0]));
}

static const char *tree_difference(struct arena *arena, struct sides sides,
				   const struct identity *one, const struct identity *other)
{
	if (!one->tree_fingerprint || !other->tree_fingerprint ||
	    !strcmp(one->tree_fingerprint, other->tree_fingerprint))
		return NULL;
	if (!strcmp(one->tree_source, other->tree_source))
		return arena_printf(arena, "another tree from %s", one->tree_source);
	return join(arena, "the tree", " ",
		    sides_in_words(arena, sides, one->tree_source, other->tree_source));
}

const char *program_difference(struct arena *arena, struct sides sides, const struct series *one,
			       const struct series *other)
{
	struct fact_change *changes;

	if (!one->identity || !other->identity || !one->identity->in_matrix ||
	    !other->identity->in_matrix || !are_in_one_cell(&one->point, &other->point) ||
	    !fact_changes(arena, sides, &one->identity->program, &other->identity->program,
			  &changes))
		return NULL;
	return arena_printf(arena, "%s (%s)", changes->fact->name, changes->words);
}

const char *work_difference(struct arena *arena, struct sides sides, const struct series *one,
			    const struct series *other)
{
	const struct identity *a = one->identity, *b = other->identity;
	const char *amount = amount_difference(arena, one, other), *settings;
	const char *program = program_difference(arena, sides, one, other);

	if (program)
		return program;
	if (!a || !b || (a->in_matrix && !are_in_one_cell(&one->point, &other->point)))
		return amount;
	settings = settings_difference(arena, sides, a, b, is_work);
	if (settings && amount)
		return arena_printf(arena, "%s (%s)", amount, settings);
	if (settings || amount)
		return settings ? settings : amount;
	return tree_difference(arena, sides, a, b);
}
