#include "plugins/matrix/run/order.h"

#include <string.h>

#include "base/random.h"

static size_t *shuffled(uint64_t *state, size_t count)
{
	size_t *items = pool_alloc(count * sizeof(*items));

	for (size_t i = 0; i < count; i++) {
		size_t other = random_below(state, i + 1);

		items[i] = items[other];
		items[other] = i;
	}
	return items;
}

/*
 * Each `count` rounds are the rows of a Williams square, with its rows and its cells shuffled. So
 * each cell takes each place once, and follows each other cell equally often. For an odd count,
 * the second of these needs the square's mirror image too.
 */
void order_balanced(uint64_t seed, unsigned int round, size_t count, size_t *order)
{
	const size_t square = count ? (round - 1) / count : 0;
	const bool is_mirrored = count % 2 && square % 2;
	uint64_t state = random_next(&seed) + square - is_mirrored;
	const size_t *cells, *rows;

	state = random_next(&state);
	cells = shuffled(&state, count);
	rows = shuffled(&state, count);
	for (size_t place = 0; place < count; place++) {
		const size_t step = is_mirrored ? count - 1 - place : place;
		const size_t offset = step % 2 ? (step + 1) / 2 : count - step / 2;

		order[place] = cells[(rows[(round - 1) % count] + offset) % count];
	}
}

bool is_dropped(const struct run *run, size_t index)
{
	return run->plan.best > 0 &&
	       member(item_at(member(run->manifest, "cells"), index), "dropped");
}

static struct json_object *new_round(const struct run *run, unsigned int round)
{
	const struct plan *plan = &run->plan;
	size_t *order = pool_alloc(plan->cell_count * sizeof(*order));
	struct json_object *list = json_new_array();
	struct words ids = { 0 };

	for (size_t i = 0; i < plan->cell_count; i++)
		if (!*plan->cells[i].skipped && !is_dropped(run, i))
			words_add(&ids, plan->cells[i].id);
	order_balanced(run->seed, round, ids.count, order);
	for (size_t i = 0; i < ids.count; i++)
		json_append(list, json_from_text(ids.item[order[i]]));
	return list;
}

void order_update(const struct run *run)
{
	struct json_object *stored = member(run->manifest, "order"), *rounds = json_new_array();

	for (unsigned int round = 1; round <= run->rounds; round++)
		json_append(rounds, json_length(item_at(stored, round - 1))
					    ? json_object_get(item_at(stored, round - 1))
					    : new_round(run, round));
	json_put(run->manifest, "order", rounds);
}

size_t cell_index(const struct plan *plan, const char *id)
{
	size_t index = 0;

	while (index < plan->cell_count && (!id || strcmp(plan->cells[index].id, id) != 0))
		index++;
	return index;
}

size_t order_of_round(const struct run *run, unsigned int round, size_t *cells)
{
	struct json_object *ids = item_at(member(run->manifest, "order"), round - 1);
	const struct plan *plan = &run->plan;
	size_t count = 0;

	for (size_t i = 0; i < json_length(ids) && count < plan->cell_count; i++) {
		cells[count] = cell_index(plan, as_string(item_at(ids, i)));
		count += cells[count] < plan->cell_count && !*plan->cells[cells[count]].skipped;
	}
	return count;
}
