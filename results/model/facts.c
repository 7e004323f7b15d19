#include "results/model/facts.h"

#include <math.h>
#include <string.h>

/* The memory that a kernel reports moves a little with its own size. */
#define ROUGHLY_SAME 0.05

const struct run_fact *fact_find(const struct fact_list *facts, const char *name)
{
	for (size_t i = 0; i < facts->count; i++)
		if (!strcmp(facts->items[i].name, name))
			return &facts->items[i];
	return NULL;
}

const char *fact_text(const struct fact_list *facts, const char *name)
{
	const struct run_fact *fact = fact_find(facts, name);

	return fact ? fact->text : NULL;
}

/* The items of one list that the other lacks. */
static const char *own_items(struct arena *arena, const char *list, const char *other,
			     const char *separator)
{
	const char *padded = arena_printf(arena, "%s%s%s", separator, other, separator), *own = "";

	while (*list) {
		const char *end = strstr(list, separator);
		const char *item =
			arena_copy(arena, list, end ? (size_t)(end - list) : strlen(list));

		if (!strstr(padded, arena_printf(arena, "%s%s%s", separator, item, separator)))
			own = join(arena, own, separator, item);
		list = end ? end + strlen(separator) : "";
	}
	return own;
}

/* Two checksums tell a reader only that the file changed. */
static const char *without_checksums(struct arena *arena, const char *list, const char *separator)
{
	const char *names = "", *end;

	while ((end = strstr(list, WITH_CHECKSUM))) {
		names = join(arena, names, "", arena_copy(arena, list, (size_t)(end - list)));
		list = strstr(end, separator);
		if (!list)
			return names;
	}
	return join(arena, names, "", list);
}

const char *sides_in_words(struct arena *arena, struct sides sides, const char *one,
			   const char *other)
{
	return arena_printf(arena, "%s in %s, %s in %s", *one ? one : "unset", sides.one,
			    *other ? other : "unset", sides.other);
}

/* Either fact may be NULL. Returns NULL if they agree. */
static const char *change_in_words(struct arena *arena, struct sides sides,
				   const struct run_fact *one, const struct run_fact *other)
{
	const char *left = one ? one->text : "", *right = other ? other->text : "";

	if (one && other) {
		if (!strcmp(one->key, other->key) ||
		    (one->flags & FACT_ROUGH &&
		     fabs(one->number / other->number - 1) < ROUGHLY_SAME))
			return NULL;
		if (one->separator) {
			left = own_items(arena, one->text, other->text, one->separator);
			right = own_items(arena, other->text, one->text, one->separator);
		}
		if (!*left && !*right)
			return one->flags & FACT_FALLBACK ? "the same lines in another order"
							  : NULL;
		if (one->separator) {
			const char *files = without_checksums(arena, left, one->separator);

			if (!strcmp(files, without_checksums(arena, right, one->separator)))
				return join(arena, files, " ", "changed");
		}
	}
	return sides_in_words(arena, sides, left, right);
}

size_t fact_changes(struct arena *arena, struct sides sides, const struct fact_list *one,
		    const struct fact_list *other, struct fact_change **changes)
{
	const bool are_complete = !one->is_incomplete && !other->is_incomplete;
	size_t count = 0;

	*changes = NULL;
	for (size_t i = 0; i < one->count + other->count; i++) {
		const bool is_first = i < one->count;
		const struct run_fact *fact =
			is_first ? &one->items[i] : &other->items[i - one->count];
		const struct run_fact *twin = fact_find(is_first ? other : one, fact->name);
		struct fact_change change = { .fact = fact };

		if (twin ? !is_first : !(fact->flags & FACT_OPTIONAL && are_complete))
			continue;
		if (fact->flags & FACT_FALLBACK && are_complete)
			continue;
		change.words = change_in_words(arena, sides, is_first ? fact : NULL,
					       is_first ? twin : fact);
		if (change.words)
			ARENA_PUSH(arena, *changes, count, change);
	}
	return count;
}
