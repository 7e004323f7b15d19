/* For one phase: which cells differ from their baseline, by how much, and why. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/compare/steps.h"

static bool is_between_labels(const struct cell *cell)
{
	struct point point = cell->point;

	point.at[AXIS_LABEL] = cell->baseline->point.at[AXIS_LABEL];
	return !memcmp(&point, &cell->baseline->point, sizeof(point));
}

/* "after" and "before" rather than "ext4 after" and "ext4 before". */
static const char *side_name(const struct comparison *table, const struct cell *cell,
			     const struct cell *side)
{
	if (is_between_labels(cell))
		return point_value(table->data, &side->point, AXIS_LABEL);
	if (table->baseline_axes[AXIS_PHASE] || table->baseline_axes[AXIS_DIRECTION])
		return cell_name(table, side);
	return configuration_name(table, side);
}

static const char *place_of(const struct comparison *table, const struct cell *cell)
{
	const char *setting = is_between_labels(cell) ? setting_name(table, cell) : "";

	return *setting ? arena_printf(table->arena, " with %s", setting) : "";
}

/* "1.18 s against 162 ms; 95% interval 6.10x to 8.00x" */
static const char *figures_of(const struct comparison *table, const struct cell *cell)
{
	enum unit unit = metrics[table->metric].unit;
	const char *interval = interval_in_words(table, cell);

	return join(table->arena,
		    arena_printf(table->arena, "%s against %s",
				 format_value(cell->summary.median, unit).text,
				 format_value(cell->baseline->summary.median, unit).text),
		    "; 95% interval ", interval);
}

static bool is_higher(const struct cell *cell)
{
	return isnan(cell->ratio) ? cell->summary.median > cell->baseline->summary.median
				  : cell->ratio > 1;
}

/* "after is 32% slower than before with ext4 (1.32 s against 1.00 s)" */
static const char *describe(const struct comparison *table, const struct cell *cell,
			    const char *verb)
{
	const char *change = direction_word(table, is_higher(cell));

	if (cell->ratio > 0)
		change = join(table->arena, size_in_words(table, cell->ratio), " ", change);
	return arena_printf(table->arena, "%s %s %s than %s%s (%s)", side_name(table, cell, cell),
			    verb, change, side_name(table, cell, cell->baseline),
			    place_of(table, cell), figures_of(table, cell));
}

static const char *sentence_of(const struct comparison *table, const struct cell *cell)
{
	struct arena *arena = table->arena;

	if (differs(cell) && cell->cause)
		return arena_printf(arena, "%s: %s.", describe(table, cell, "is"), cell->cause);
	if (differs(cell))
		return arena_printf(arena, "%s.%s", describe(table, cell, "is"),
				    table->data->has_folders ? " The counters do not show why."
							     : "");
	if (cell->verdict == VERDICT_TOO_FEW &&
	    cell->summary.median != cell->baseline->summary.median)
		return arena_printf(arena, "%s" TOO_FEW_TO_BE_SURE ".",
				    describe(table, cell, "looks"));
	return arena_printf(arena, "%s %s %s %s%s (%s)%s.",
			    cell->doubt ? "cannot tell whether" : "no clear difference between",
			    side_name(table, cell, cell), cell->doubt ? "differs from" : "and",
			    side_name(table, cell, cell->baseline), place_of(table, cell),
			    figures_of(table, cell),
			    cell->doubt ? arena_printf(arena, ": %s", cell->doubt)
			    : cell->verdict == VERDICT_TOO_FEW ? TOO_FEW_TO_BE_SURE
							       : "");
}

static int urgency(const struct cell *cell)
{
	static const int order[] = { [VERDICT_WORSE] = 4,
				     [VERDICT_BETTER] = 3,
				     [VERDICT_UNSURE] = 2,
				     [VERDICT_TOO_FEW] = 1 };

	return order[cell->verdict];
}

static int by_urgency(const void *left, const void *right)
{
	const struct cell *a = *(const struct cell *const *)left,
			  *b = *(const struct cell *const *)right;
	double a_size = fmin(fabs(log(a->ratio)), INFINITY),
	       b_size = fmin(fabs(log(b->ratio)), INFINITY);

	if (urgency(a) != urgency(b))
		return urgency(b) - urgency(a);
	if (a_size != b_size)
		return a_size > b_size ? -1 : 1;
	return (a > b) - (a < b);
}

/* Between labels, a phase in which nothing differs still gets a sentence: its largest change. */
void name_differences(struct comparison *table, const struct compared_work *workload, size_t most)
{
	const struct cell **cells = arena_alloc(table->arena, workload->count, sizeof(void *));
	size_t count = 0, notable = 0, named;

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];

		if (!is_tested(cell) || has_fixed_time(table->metric, cell))
			continue;
		cells[count++] = cell;
		notable += differs(cell) || cell->verdict == VERDICT_UNSURE;
	}
	qsort(cells, count, sizeof(void *), by_urgency);
	named = notable < most ? notable : most;
	if (!notable && count && table->baseline_axes[AXIS_LABEL])
		named = 1;
	for (size_t i = 0; i < named; i++) {
		const char *text = sentence_of(table, cells[i]);

		if (!notable && count > 1)
			text = arena_printf(table->arena, "%s That is the largest of %zu changes.",
					    text, count);
		say(table->arena, &table->findings, "%s",
		    join(table->arena, workload->name, ": ", text));
	}
	if (notable > named)
		say(table->arena, &table->findings, "%s",
		    join(table->arena, workload->name, ": ",
			 arena_printf(table->arena, "--format json explains %zu more.",
				      notable - named)));
}
