/* Which single axis matters most. */
#include <math.h>
#include <stdlib.h>

#include "results/compare/steps.h"

struct effect {
	size_t axis;
	double factor;
};

/* The geometric mean of largest over smallest, among cells that differ in this axis alone. */
static double effect_of(const struct comparison *table, size_t axis)
{
	struct arena scratch = { 0 };
	struct index index = { 0 };
	struct value_range {
		double low, high;
		size_t count;
	} *ranges = arena_alloc(&scratch, cell_count(table), sizeof(*ranges));
	double sum = 0, groups = 0;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		struct point others = cell->point;
		double median = cell->summary.median;
		struct value_range *range;

		if (!(median > 0) || is_part(cell) || !is_evidence(table, cell))
			continue;
		others.at[axis] = 0;
		range = &ranges[index_add(&scratch, &index, &others, sizeof(others))];
		range->low = range->count++ ? fmin(range->low, median) : median;
		range->high = fmax(range->high, median);
	}
	for (size_t i = 0; i < index.count; i++) {
		sum += log(ranges[i].high / ranges[i].low);
		groups += ranges[i].count > 1;
	}
	arena_free(&scratch);
	return groups > 0 ? exp(sum / groups) : NAN;
}

static int by_factor(const void *left, const void *right)
{
	const struct effect *a = left, *b = right;

	return (a->factor < b->factor) - (a->factor > b->factor);
}

/* How far the repeats of one cell lie apart, in the terms of effect_of(). */
static double noise_of(const struct comparison *table)
{
	double sum = 0, count = 0;

	for (size_t i = 0; i < cell_count(table); i++) {
		const struct summary *summary = &table->cells[i].summary;

		if (low_end(summary) > 0) {
			sum += log(high_end(summary) / low_end(summary));
			count++;
		}
	}
	return count > 0 ? exp(sum / count) : 1;
}

static size_t fewest_repeats(const struct comparison *table)
{
	size_t fewest = SIZE_MAX;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++)
		if (is_evidence(table, cell) && cell->summary.count < fewest)
			fewest = cell->summary.count;
	return fewest;
}

static bool any_differs(const struct comparison *table)
{
	for (size_t i = 0; i < cell_count(table); i++)
		if (differs(&table->cells[i]))
			return true;
	return false;
}

void name_main_axis(struct comparison *table)
{
	const struct axis *axes = table->data->axes;
	struct effect effects[MAX_AXES];
	const char *others = "";
	size_t count = 0, repeats = fewest_repeats(table);
	double noise = noise_of(table);

	for (size_t axis = 0; axis < table->data->axis_count; axis++) {
		struct effect effect = { axis, NAN };

		if ((axis == AXIS_LABEL || axis >= FIRST_USER_AXIS) && shows_axis(table, axis))
			effect.factor = effect_of(table, axis);
		if (!isnan(effect.factor))
			effects[count++] = effect;
	}
	if (count < 2)
		return;
	qsort(effects, count, sizeof(*effects), by_factor);
	if (effects[0].factor <= noise) {
		if (!any_differs(table))
			say(table->arena, &table->findings,
			    "No axis moves the %s by more than the noise.",
			    metrics[table->metric].title);
		return;
	}
	for (size_t i = 1; i < count; i++)
		others = join(table->arena, others, ", ",
			      arena_printf(table->arena, "%s by %s", axes[effects[i].axis].name,
					   format_ratio(effects[i].factor).text));
	say(table->arena, &table->findings, "%s alone moves the %s by %s on average; %s%s.",
	    arena_printf(table->arena,
			 effects[0].factor > fmax(1.05, sqrt(noise)) * effects[1].factor
				 ? "The axis that matters most is %s: it"
				 : "No one axis matters most: %s",
			 axes[effects[0].axis].name),
	    metrics[table->metric].title, format_ratio(effects[0].factor).text, others,
	    doubt_of(repeats, repeats));
}
