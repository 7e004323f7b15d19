/* Two cells may differ in what the user asked to compare. Any other difference voids the result. */
#include <math.h>
#include <string.h>

#include "results/compare/steps.h"
#include "results/model/identity.h"

/* Trees of one kind and different size differ by less than this in their bytes per entry. */
#define OTHER_OPERATIONS 2.0

static bool differ_by_declared_axes(const struct comparison *table, const struct cell *a,
				    const struct cell *b)
{
	for (size_t axis = 0; axis < table->data->axis_count; axis++)
		if (a->point.at[axis] != b->point.at[axis] &&
		    (axis == AXIS_LABEL || table->data->axes[axis].found))
			return false;
	return true;
}

static double bytes_per_entry(const struct comparison *table, const struct cell *cell)
{
	return cell_summary(table, cell, METRIC_BYTES).median /
	       cell_summary(table, cell, METRIC_ENTRIES).median;
}

/* A rate or a latency allows for more entries, but not for entries that cost far more. */
static const char *unlike_entries(const struct comparison *table, const struct cell *cell)
{
	double own = bytes_per_entry(table, cell), base = bytes_per_entry(table, cell->baseline);

	if (!(own > base * OTHER_OPERATIONS || base > own * OTHER_OPERATIONS))
		return NULL;
	return arena_printf(table->arena, "%s against %s an entry",
			    format_value(round(own), UNIT_BYTES).text,
			    format_value(round(base), UNIT_BYTES).text);
}

static struct sides sides_of(const struct comparison *table, const struct cell *cell)
{
	const struct point *own = &cell->point, *base = &cell->baseline->point;

	if (own->at[AXIS_LABEL] == base->at[AXIS_LABEL])
		return (struct sides){ configuration_name(table, cell),
				       configuration_name(table, cell->baseline) };
	return (struct sides){ point_value(table->data, own, AXIS_LABEL),
			       point_value(table->data, base, AXIS_LABEL) };
}

static const char *unlike_work(const struct comparison *table, const struct cell *cell)
{
	struct sides sides = sides_of(table, cell);
	const char *program;

	if (metric_grows_with_work(table->metric))
		return work_difference(table->arena, sides, cell->series, cell->baseline->series);
	program = program_difference(table->arena, sides, cell->series, cell->baseline->series);
	return !program && metric_is_timed(table->metric) ? unlike_entries(table, cell) : program;
}

static const char *unlike_timing(const struct comparison *table, const struct cell *cell)
{
	const struct series *own = cell->series, *base = cell->baseline->series;

	if (own->cache && base->cache && strcmp(own->cache, base->cache) != 0)
		return join(table->arena, "the cache is", " ",
			    sides_in_words(table->arena, sides_of(table, cell), own->cache,
					   base->cache));
	if (own->emulated != base->emulated)
		return "only one of the two times is emulated";
	if (!own->drive != !base->drive)
		return "only one of the two times is from a modelled drive";
	return NULL;
}

static const char *unlike_phases(const struct comparison *table, const struct cell *cell)
{
	const char *why = NULL;

	for (size_t i = 0; i < cell->phase_count && !why; i++) {
		struct cell phase = untested(cell->phases[i], cell->baseline->phases[i]);

		why = why_unlike(table, &phase);
	}
	return why;
}

const char *why_unlike(const struct comparison *table, const struct cell *cell)
{
	const char *work;

	if (cell->phases)
		return unlike_phases(table, cell);
	if (differ_by_declared_axes(table, cell, cell->baseline))
		return NULL;
	work = unlike_work(table, cell);
	if (work)
		return join(table->arena, "the work differs", ": ", work);
	return metric_is_timed(table->metric) ? unlike_timing(table, cell) : NULL;
}
