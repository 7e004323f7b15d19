/* For one phase: which cells differ from their baseline, by how much, and why. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/compare/answer_parts.h"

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

const char *difference_in_words(const struct comparison *table, const struct cell *cell,
				const char *title)
{
	const char *own = side_name(table, cell, cell), *place = place_of(table, cell);
	const char *base = side_name(table, cell, cell->baseline);
	const char *figures = join(table->arena, title, ": ", both_figures(table, cell)), *text;
	struct arena *arena = table->arena;

	if (title && *workload_name(table, cell))
		place = arena_printf(arena, "%s in %s", place, workload_name(table, cell));
	if (cell->doubt)
		return arena_printf(arena, "cannot tell whether %s differs from %s%s (%s): %s", own,
				    base, place, figures, cell->doubt);
	if (!*change_of(table, cell).direction)
		return arena_printf(arena, "%s equals %s%s (%s)", own, base, place, figures);
	text = arena_printf(arena, "%s %s %s than %s%s (%s)", own, differs(cell) ? "is" : "looks",
			    cell_change(table, cell), base, place, figures);
	if (cell->verdict == VERDICT_TOO_FEW)
		return arena_printf(arena, "%s" TOO_FEW_TO_BE_SURE, text);
	if (cell->verdict == VERDICT_SAME)
		return arena_printf(arena, "%s, which may be noise", text);
	return join(arena, text, ", ",
		    cell->verdict == VERDICT_BETTER && cell_safety(cell) == SAFETY_UNSAFE
			    ? "but it is unsafe"
			    : NULL);
}

static const char *sentence_of(const struct comparison *table, const struct cell *cell)
{
	return arena_printf(
		table->arena, "%s.%s",
		join(table->arena, difference_in_words(table, cell, NULL), ": ", cell->cause),
		differs(cell) && !cell->cause && table->data->has_folders
			? " The counters do not show why."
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

void sort_by_urgency(const struct cell **cells, size_t count)
{
	if (count)
		qsort(cells, count, sizeof(void *), by_urgency);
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
	sort_by_urgency(cells, count);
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
