/* Which axes move the figure by more than the noise, on average over the other axes. */
#include <math.h>
#include <stdlib.h>

#include "results/compare/answer_parts.h"

/* Sums over the cells at one value of an axis. */
struct axis_level {
	double estimates, means,
		variances; /* of logarithms; the variances are those of the means */
	size_t cells, freedom;
};

struct effect {
	size_t axis;
	double size; /* the logarithm of the highest level over the lowest */
	double p;
};

static bool has_logarithms(const struct standing *standing)
{
	return !standing->unranked && standing->overall.summary.min > 0 &&
	       standing->overall.summary.count > 1;
}

static void add_to_level(struct axis_level *level, const struct cell *cell)
{
	const struct summary *summary = &cell->summary;
	double count = (double)summary->count, mean = 0, squares = 0;

	for (size_t i = 0; i < summary->count; i++)
		mean += log(summary->values[i]) / count;
	for (size_t i = 0; i < summary->count; i++)
		squares += pow(log(summary->values[i]) - mean, 2);
	level->estimates += log(cell->estimate);
	level->means += mean;
	level->variances += squares / (count - 1) / count;
	level->freedom += summary->count - 1;
	level->cells++;
}

/* Only sets of cells that differ in this axis alone, and have all its values, are summed. */
static struct axis_level *sum_levels(struct arena *arena, const struct standings *standings,
				     size_t axis)
{
	size_t values = standings->table->data->axes[axis].value_count, present = 0;
	struct axis_level *levels = arena_alloc(arena, values, sizeof(*levels));
	size_t *sizes = arena_alloc(arena, standings->count, sizeof(*sizes));
	bool *is_present = arena_alloc(arena, values, sizeof(*is_present));
	struct index sets = { 0 };

	for (int pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < standings->count; i++) {
			const struct cell *cell = &standings->items[i].overall;
			struct point others = cell->point;
			size_t *size;

			if (!has_logarithms(&standings->items[i]))
				continue;
			others.at[axis] = 0;
			size = &sizes[index_add(arena, &sets, &others, sizeof(others))];
			present += !is_present[cell->point.at[axis]];
			is_present[cell->point.at[axis]] = true;
			if (!pass)
				++*size;
			else if (*size == present)
				add_to_level(&levels[cell->point.at[axis]], cell);
		}
	}
	return levels;
}

/* Its p is corrected for the choice of the two farthest levels. The size is NAN without levels. */
static struct effect effect_of(const struct standings *standings, size_t axis)
{
	struct arena scratch = { 0 };
	const struct axis_level *levels = sum_levels(&scratch, standings, axis);
	const struct axis_level *low = NULL, *high = NULL;
	struct effect effect = { axis, NAN, 1 };
	double count = 0;

	for (size_t i = 0; i < standings->table->data->axes[axis].value_count; i++) {
		if (!levels[i].cells)
			continue;
		count++;
		low = low && low->estimates <= levels[i].estimates ? low : &levels[i];
		high = high && high->estimates > levels[i].estimates ? high : &levels[i];
	}
	if (low != high) {
		double error = sqrt(low->variances + high->variances),
		       gap = high->means - low->means;

		effect.size = (high->estimates - low->estimates) / (double)low->cells;
		if (gap > 0)
			effect.p = error > 0 ? student_p(gap / error,
							 (low->freedom + high->freedom) / 2) *
						       count * (count - 1) / 2
					     : 0;
	}
	arena_free(&scratch);
	return effect;
}

static int by_size(const void *left, const void *right)
{
	const struct effect *a = left, *b = right;

	return (a->size < b->size) - (a->size > b->size);
}

static size_t fewest_repeats(const struct standings *standings)
{
	size_t fewest = SIZE_MAX;

	for (size_t i = 0; i < standings->count; i++)
		if (has_logarithms(&standings->items[i]) &&
		    standings->items[i].overall.summary.count < fewest)
			fewest = standings->items[i].overall.summary.count;
	return fewest;
}

const char *axis_effects(const struct comparison *table)
{
	const struct standings *standings = &table->standings;
	const struct axis *axes = table->data->axes;
	struct effect effects[MAX_AXES];
	struct arena *arena = table->arena;
	const char *clear = "", *unclear = "";
	size_t count = 0, repeats = fewest_repeats(standings);

	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++) {
		effects[count] = effect_of(standings, axis);
		count += !isnan(effects[count].size);
	}
	if (count < 2 || *doubt_of(repeats, repeats))
		return NULL;
	qsort(effects, count, sizeof(*effects), by_size);
	for (const struct effect *effect = effects; effect < effects + count; effect++) {
		const char *name = axes[effect->axis].name;

		if (effect->p * (double)count > CLEAR_P)
			unclear = join(arena, unclear, " or ", name);
		else
			clear = join(arena, clear, ", and ",
				     arena_printf(arena, "%s %sby %s", name,
						  *clear ? "" : "moves the figure ",
						  factor_in_words(table, exp(effect->size))));
	}
	if (!*clear)
		return NULL;
	return arena_printf(arena, "On average, %s%s%s.", clear,
			    *unclear ? "; no clear effect comes from " : "", unclear);
}
