/* Between labels: what changed, and what that did. */
#include <math.h>
#include <string.h>

#include "results/compare/answer_parts.h"

enum {
	DIFFERENCES_NAMED = 2
};

/* Cells that were compared with a baseline, the most urgent first. */
struct compared_cells {
	const struct cell **cells;
	size_t count, verdicts[VERDICT_WORSE + 1];
};

static void add_compared(const struct comparison *table, struct compared_cells *list,
			 const struct cell *cell)
{
	if (!is_tested(cell) || has_fixed_time(table->metric, cell))
		return;
	ARENA_PUSH(table->arena, list->cells, list->count, cell);
	list->verdicts[cell->verdict]++;
}

static size_t count_differing(const struct compared_cells *list)
{
	return list->verdicts[VERDICT_WORSE] + list->verdicts[VERDICT_BETTER];
}

static bool is_newly_unsafe(const struct cell *cell)
{
	return cell->baseline && cell_safety(cell) == SAFETY_UNSAFE &&
	       cell_safety(cell->baseline) != SAFETY_UNSAFE;
}

static bool is_newly_faulty(const struct comparison *table, const struct cell *cell)
{
	return cell->status != CELL_ABSENT && cell->baseline && fault_of(table, cell) &&
	       !fault_of(table, cell->baseline);
}

/* What matters more than speed: a cell that became unsafe, stopped working, or is still unsafe. */
static const char *worst_news(const struct comparison *table)
{
	const struct cell *faulty = NULL, *unsafe = NULL;

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		if (!faulty && is_newly_faulty(table, cell))
			faulty = cell;
		if (cell->baseline && cell->baseline != cell &&
		    cell_safety(cell) == SAFETY_UNSAFE && !(unsafe && is_newly_unsafe(unsafe)))
			unsafe = cell;
	}
	if (unsafe && (!faulty || is_newly_unsafe(unsafe)))
		return arena_printf(table->arena, "%s %s%s", configuration_name(table, unsafe),
				    safety_in_words(table, unsafe),
				    is_newly_unsafe(unsafe) && cell_safety(unsafe->baseline)
					    ? "; its baseline had no failed cut"
					    : "");
	if (!faulty)
		return NULL;
	return arena_printf(table->arena, "%s %s, unlike %s", cell_name(table, faulty),
			    faulty->series->skipped	     ? "was skipped"
			    : faulty->status == CELL_MISSING ? "is missing"
							     : "failed",
			    point_value(table->data, &faulty->baseline->point, AXIS_LABEL));
}

/* "2 of 4 configurations got slower and 1 faster" */
static const char *counts_in_words(const struct comparison *table,
				   const struct compared_cells *list, const char *noun)
{
	size_t worse = list->verdicts[VERDICT_WORSE], better = list->verdicts[VERDICT_BETTER];
	bool up_is_good = metrics[table->metric].higher_is_better;
	const char *text = arena_printf(table->arena, "%zu of %zu %s got %s",
					worse ? worse : better, list->count, noun,
					direction_word(table, worse ? !up_is_good : up_is_good));

	return worse && better ? arena_printf(table->arena, "%s and %zu %s", text, better,
					      direction_word(table, up_is_good))
			       : text;
}

static const char *effect_in_words(const struct comparison *table,
				   const struct compared_cells *list)
{
	const struct cell *first = list->cells[0];
	const char *noun = first->phases ? "configurations" : "results";
	const char *text = difference_in_words(table, first,
					       first->phases ? overall_title(&table->standings)
							     : figure_title(table));
	struct arena *arena = table->arena;

	if (list->count == 1)
		return first->doubt ? arena_printf(arena, "C%s", text + 1) : text;
	if (count_differing(list))
		return arena_printf(arena, "%s%s %s", counts_in_words(table, list, noun),
				    count_differing(list) > 1 ? "; at most," : ":", text);
	if (list->verdicts[VERDICT_SAME] == list->count)
		return arena_printf(arena, "None of %zu %s clearly changed; at most, %s",
				    list->count, noun, text);
	if (first->verdict == VERDICT_TOO_FEW)
		return arena_printf(arena, "The largest of %zu changes: %s", list->count, text);
	return arena_printf(arena, "%zu of %zu %s are undecided; for one, %s",
			    list->count - list->verdicts[VERDICT_SAME], list->count, noun, text);
}

static bool is_between(const struct run_difference *difference, const struct cell *cell)
{
	uint32_t own = cell->point.at[AXIS_LABEL], base = cell->baseline->point.at[AXIS_LABEL];

	return (difference->one == base && difference->other == own) ||
	       (difference->one == own && difference->other == base);
}

/* What the user set up comes before what the machine did by itself. */
static void name_changed_setup(const struct comparison *table, const struct cell *cell)
{
	const struct dataset *data = table->data;
	const char *const *labels = data->axes[AXIS_LABEL].values;
	const struct run_difference *first = NULL;
	const char *text = "";
	size_t count = 0;

	for (int of_setup = 1; of_setup >= 0; of_setup--) {
		for (const struct run_difference *difference = data->differences;
		     difference < data->differences + data->difference_count; difference++) {
			if (difference->of_setup != of_setup || !is_between(difference, cell) ||
			    count++ >= DIFFERENCES_NAMED)
				continue;
			first = first ? first : difference;
			text = join(table->arena, text, " and in ",
				    arena_printf(table->arena, "%s (%s)", difference->what,
						 difference->words));
			say(table->arena, &table->answer->covered, "%s", difference->sentence);
		}
	}
	if (first)
		say(table->arena, &table->answer->sentences, "%s and %s differ in %s%s.",
		    labels[first->one], labels[first->other], text,
		    count > DIFFERENCES_NAMED ? ", and in more that the warnings name" : "");
	else if (data->has_folders && !data->difference_count)
		say(table->arena, &table->answer->sentences,
		    "Nothing that the runs recorded of their set-up differs.");
}

void answer_change(const struct comparison *table, struct sentences *answer)
{
	const struct standings *standings = &table->standings;
	const char *news = worst_news(table), *cause;
	const struct cell *first;
	struct compared_cells sums = { 0 }, phases = { 0 }, *list = &phases;

	for (size_t i = 0; i < cell_count(table); i++)
		add_compared(table, &phases, &table->cells[i]);
	for (size_t i = 0; i < standings->count; i++)
		if (adds_up(standings))
			add_compared(table, &sums, &standings->items[i].overall);
	/* The sum decides, but a phase that changed must not hide in a sum that did not. */
	if (sums.count && (count_differing(&sums) || !count_differing(&phases)))
		list = &sums;
	if (news)
		say(table->arena, answer, "%s.", news);
	if (!list->count)
		return;
	sort_by_urgency(list->cells, list->count);
	first = list->cells[0];
	say(table->arena, answer, "%s.", effect_in_words(table, list));
	if (first->doubt)
		say(table->arena, &table->answer->covered, "%s", first->doubt);
	if (table == table->first)
		name_changed_setup(table, first);
	cause = answer->count < 3 && differs(first) ? main_cause(table, first) : NULL;
	if (cause)
		say(table->arena, answer, "Why it is %s: %s.", change_of(table, first).direction,
		    cause);
}
