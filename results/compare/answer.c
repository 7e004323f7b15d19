/* Chooses the question that a table answers, and answers for one that ranks nothing. */
#include <math.h>
#include <string.h>

#include "results/compare/answer_parts.h"

bool has_two_labels(const struct comparison *table)
{
	size_t axes = 0;

	for (size_t axis = 0; axis < table->data->axis_count; axis++)
		axes += table->baseline_axes[axis];
	return axes == 1 && table->baseline_axes[AXIS_LABEL] &&
	       table->data->axes[AXIS_LABEL].value_count == 3;
}

/* Labels are runs before and after a change, unless they are many files and nothing else varies. */
static bool compares_runs(const struct comparison *table)
{
	if (!table->baseline_axes[AXIS_LABEL])
		return false;
	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++)
		if (axis_varies(table->data, axis))
			return true;
	return has_two_labels(table) || table->data->has_folders || table->request.gate;
}

enum question question_of(const struct comparison *table)
{
	const struct standings *standings = &table->standings;

	if (compares_runs(table))
		return QUESTION_CHANGE;
	return standings->count > 1 && !standings->items[0].unranked ? QUESTION_CHOICE
								     : QUESTION_NONE;
}

/* "99.0 ms in extract", with its interval if that is wanted and holds the figure. */
static const char *placed_figure(const struct comparison *table, const struct cell *cell,
				 bool with_interval)
{
	const struct summary *summary = &cell->summary;
	const char *name =
		table->standings.count == 1 ? workload_name(table, cell) : cell_name(table, cell);
	const char *text = join(table->arena, value_in_words(table, cell->estimate), " in ", name);

	if (!with_interval || !(summary->low <= cell->estimate && cell->estimate <= summary->high))
		return text;
	return arena_printf(table->arena, "%s (95%% interval %s to %s)", text,
			    value_in_words(table, summary->low),
			    value_in_words(table, summary->high));
}

/* "number of device flushes", which takes a verb in the singular. */
static const char *subject(const struct comparison *table, const char *title)
{
	return join(table->arena, metrics[table->metric].unit == UNIT_COUNT ? "number of" : NULL,
		    " ", title);
}

/* The one figure that there is, or the range of them all. NULL if there is none. */
static const char *figures_in_words(const struct comparison *table)
{
	const struct standings *standings = &table->standings;
	const struct cell *least = NULL, *most = NULL;
	size_t count = 0;

	if (standings->count == 1 && !standings->items->unranked && adds_up(standings))
		return arena_printf(
			table->arena, "The %s is %s", subject(table, overall_title(standings)),
			placed_figure(standings->table, &standings->items->overall, true));
	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		if (cell->status != CELL_OK || is_part(cell))
			continue;
		count++;
		least = least && least->estimate <= cell->estimate ? least : cell;
		most = most && most->estimate > cell->estimate ? most : cell;
	}
	if (count < 2)
		return count ? arena_printf(table->arena, "The %s is %s",
					    subject(table, figure_title(table)),
					    placed_figure(table, least, true))
			     : NULL;
	return arena_printf(table->arena,
			    count == 2 ? "The %s is %s, and %s" : "The %s ranges from %s to %s",
			    subject(table, figure_title(table)), placed_figure(table, least, false),
			    placed_figure(table, most, false));
}

static const char *first_fault(const struct comparison *table)
{
	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++)
		if (cell->status != CELL_ABSENT && fault_of(table, cell))
			return cell->status == CELL_FAILED    ? "the work failed"
			       : cell->status == CELL_SKIPPED ? "the cells were skipped"
							      : "there are no samples";
	return NULL;
}

static void answer_without_rivals(const struct comparison *table, struct sentences *answer)
{
	const struct standings *standings = &table->standings;
	const char *figures = figures_in_words(table);
	struct arena *arena = table->arena;

	say(arena, answer, "%s.",
	    figures ? figures : join(arena, "Nothing was measured", ": ", first_fault(table)));
	if (figures && table->answer->question == QUESTION_CHANGE)
		say(arena, answer, "The labels have no figure in common that can be compared.");
	else if (standings->other_amounts)
		say(arena, answer,
		    "The configurations do different amounts of work (%s), so they are not ranked.",
		    standings->other_amounts);
	else if (figures && standings->count > 1 && standings->items->unranked)
		say(arena, answer, "No configuration can be ranked (%s: %s).",
		    configuration_name(table, &standings->items->overall),
		    standings->items->unranked);
	for (size_t i = 0; i < standings->count; i++) {
		const struct cell *cell = &standings->items[i].overall;
		bool is_alone = standings->count == 1;

		if (is_alone ? deciding_crash(cell) != NULL : cell_safety(cell) == SAFETY_UNSAFE) {
			say(arena, answer, "%s %s.",
			    is_alone ? "This configuration" : configuration_name(table, cell),
			    safety_in_words(table, cell));
			break;
		}
	}
}

/* "200 at 512/s". Beside a total time, the rate is the count over that very figure. */
static const char *count_and_rate(const struct comparison *table, const struct cell *cell)
{
	double count = cell_figure(table, cell, METRIC_ENTRIES);
	double rate = table->metric == METRIC_TOTAL ? 1e9 * count / cell->estimate
						    : cell_figure(table, cell, METRIC_ENTRY_RATE);
	const char *text = arena_printf(table->arena, "%s", format_count(count).text);

	if (!isfinite(rate))
		return text;
	return arena_printf(table->arena, "%s at %s%s%s%s", text,
			    format_value(rate, UNIT_PER_SECOND).text,
			    table->metric == METRIC_DRIVE_TIME ? " of total time" : "",
			    cell->series->drive ? ", modelled" : "",
			    cell->series->emulated ? ", emulated" : "");
}

/* Where a configuration is chosen, only its operations are given. */
static const char *operations_in_words(const struct comparison *table)
{
	const struct standing *best =
		table->answer->question == QUESTION_CHOICE ? table->standings.best : NULL;
	struct name_list list = { 0 };

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		struct point point = configuration_of(cell->point);

		if (cell->status != CELL_OK || is_part(cell) || !cell->series->is_command ||
		    !(cell_figure(table, cell, METRIC_ENTRIES) > 0) ||
		    (best && memcmp(&point, &best->overall.point, sizeof(point)) != 0))
			continue;
		add_name(table, &list,
			 arena_printf(table->arena, "%s (%s)", count_and_rate(table, cell),
				      table->standings.count == 1 ? workload_name(table, cell)
								  : cell_name(table, cell)));
	}
	return list.count
		       ? arena_printf(table->arena, "Operations: %s.", names_in_words(table, &list))
		       : NULL;
}

void add_answers(struct comparison *first)
{
	struct comparison *table = first;

	do {
		struct answer *answer = arena_alloc(table->arena, 1, sizeof(*answer));

		table->answer = answer;
		answer->question = question_of(table);
		if (answer->question == QUESTION_CHOICE)
			answer_choice(table, &answer->sentences);
		if (answer->question == QUESTION_CHANGE)
			answer_change(table, &answer->sentences);
		if (!answer->sentences.count)
			answer_without_rivals(table, &answer->sentences);
	} while ((table = table->next));
	first->answer->operations = operations_in_words(first);
	describe_cuts(first);
	list_cautions(first);
}

const char *answer_text(const struct comparison *table)
{
	const char *text = "";

	for (size_t i = 0; i < table->answer->sentences.count; i++)
		text = join(table->arena, text, " ", table->answer->sentences.items[i]);
	return text;
}
