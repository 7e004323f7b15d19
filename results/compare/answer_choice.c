/* Which configuration to choose, how sure that is, and why. */
#include <math.h>
#include <string.h>

#include "results/compare/answer_parts.h"

enum {
	RIVALS_NAMED = 3
};

typedef bool standing_test(const struct standings *standings, const struct standing *standing);

static const struct standing *first_that(const struct standings *standings, standing_test *test)
{
	for (size_t i = 0; i < standings->count; i++)
		if (test(standings, &standings->items[i]))
			return &standings->items[i];
	return NULL;
}

static bool is_tied(const struct standings *standings, const struct standing *standing)
{
	(void)standings;
	return standing->tied;
}

/* The two figures are printed alike, so neither can be said to look better. */
static bool is_level(const struct standings *standings, const struct standing *standing)
{
	return standing->tied && !standing->against_best.doubt &&
	       !strcmp(value_in_words(standings->table, standing->overall.estimate),
		       value_in_words(standings->table, standings->best->overall.estimate));
}

static bool looks_behind(const struct standings *standings, const struct standing *standing)
{
	return standing->tied && !is_level(standings, standing);
}

static bool is_behind(const struct standings *standings, const struct standing *standing)
{
	return standing > standings->best && standing->against_best.verdict == VERDICT_WORSE &&
	       standing->eligible;
}

/* It is ahead of the best, so something other than its figure rules it out. */
static bool is_ahead(const struct standings *standings, const struct standing *standing)
{
	return standing < standings->best && !standing->eligible &&
	       standing->overall.estimate != standings->best->overall.estimate;
}

static bool is_also_ahead(const struct standings *standings, const struct standing *standing)
{
	return is_ahead(standings, standing) && standing != first_that(standings, is_ahead);
}

static const char *name_of(const struct standings *standings, const struct standing *standing)
{
	return configuration_name(standings->table, &standing->overall);
}

/* "ext4 off (lost data)" for one that is ruled out by its cuts. */
static const char *name_and_flaw(const struct standings *standings, const struct standing *standing)
{
	const struct crash *crash = deciding_crash(&standing->overall);
	const char *flaw = "not cut";

	if (standing->eligible)
		return name_of(standings, standing);
	if (crash && crash_safety(crash) == SAFETY_UNSAFE)
		flaw = join(standings->table->arena, "unsafe", ": ", damage_name(crash));
	else if (standing->overall.series->control)
		flaw = "a control cell";
	else if (crash)
		flaw = crash_safety(crash) ? safety_name(crash) : "unchecked";
	return arena_printf(standings->table->arena, "%s (%s)", name_of(standings, standing), flaw);
}

/* "a, b and c"; "a, b and 12 others"; "" */
static const char *names_that(const struct standings *standings, standing_test *test)
{
	struct arena *arena = standings->table->arena;
	const char *names = "", *last = "";
	size_t count = 0;

	for (size_t i = 0; i < standings->count; i++) {
		if (!test(standings, &standings->items[i]) || count++ >= RIVALS_NAMED)
			continue;
		names = join(arena, names, ", ", last);
		last = name_and_flaw(standings, &standings->items[i]);
	}
	if (count > RIVALS_NAMED)
		last = arena_printf(arena, "%zu others", count - RIVALS_NAMED + 1);
	return join(arena, names, " and ", last);
}

static const char *superlative(const struct comparison *table)
{
	return measures_speed(table) ? "fastest" : "best";
}

static bool any_was_cut(const struct standings *standings)
{
	for (size_t i = 0; i < standings->count; i++)
		if (deciding_crash(&standings->items[i].overall))
			return true;
	return false;
}

static bool is_only_ranked(const struct standings *standings)
{
	return standings->items[1].unranked;
}

/* The configurations among which the best was chosen. */
static const char *field_of(const struct standings *standings)
{
	static const char *const fields[] = {
		[SAFETY_UNKNOWN] = "configuration that is not known to be unsafe",
		[SAFETY_SAFE] = "safe configuration",
		[SAFETY_NO_PROMISE] = "configuration that stayed consistent",
	};
	const struct cell *best = &standings->best->overall;
	size_t phases_cut = 0;

	for (size_t i = 0; i < best->phase_count; i++)
		phases_cut += crash_beside(standings->table, best->phases[i]) != NULL;
	if (is_only_ranked(standings))
		return "configuration that can be ranked";
	if (cell_safety(best) == SAFETY_SAFE && phases_cut < best->phase_count)
		return join(standings->table->arena, "configuration that is safe", " in ",
			    deciding_crash(best)->phase);
	if (any_was_cut(standings))
		return fields[cell_safety(best)];
	return standings->eligible > 1 ? "" : "configuration that can be ranked";
}

/* "total time: 223 ms; none of 24 power cuts in extract failed" */
static const char *record_of(const struct standings *standings, const struct standing *standing)
{
	const struct comparison *table = standings->table;
	const char *text = join(table->arena, overall_title(standings), ": ",
				value_in_words(table, standing->overall.estimate));

	return join(table->arena, text, "; ", cuts_record(table, &standing->overall));
}

static bool lacks_cuts(const struct standings *standings)
{
	const struct cell *best = &standings->best->overall;

	return !deciding_crash(best) && (best->series->is_to_be_cut || any_was_cut(standings));
}

/* NULL unless the best may be less safe than it looks, or won only for want of rivals. */
static const char *why_unproven(const struct standings *standings)
{
	struct arena *arena = standings->table->arena;

	if (is_only_ranked(standings))
		return arena_printf(arena, "%s is left out (%s)",
				    name_of(standings, &standings->items[1]),
				    standings->items[1].unranked);
	if (lacks_cuts(standings))
		return "it was never cut, so its safety is not known";
	if (is_barely_safe_overall(&standings->best->overall.series->crash))
		return "too few cuts tested a promise to be sure that it is safe";
	return NULL;
}

/* Single phases make more comparisons than their sum, so they may need more repeats. */
static const char *repeats_lacking(const struct standings *standings, size_t repeats)
{
	const struct comparison *table = standings->table;
	size_t needed = repeats_needed(standings->tests, looks_of(table));
	const char *text = arena_printf(table->arena, "it takes %zu repeats to be sure, not %zu",
					needed, repeats);

	if (standings->phase_count < 2 || repeats_wanted(table) <= needed)
		return text;
	return arena_printf(table->arena, "%s (%zu to be sure of each %s)", text,
			    repeats_wanted(table), table->data->has_folders ? "phase" : "job");
}

/* NULL if there is no doubt. */
static const char *why_unsure(const struct standings *standings)
{
	const struct standing *tied = first_that(standings, is_tied);
	const struct cell *best = &standings->best->overall, *rival;
	struct arena *arena = standings->table->arena;
	size_t repeats;

	if (standings->race.share && !standings->race.decided && tied)
		return arena_printf(arena, "the race ended early, with %s still in it",
				    names_that(standings, is_tied));
	if (standings->race.share)
		return standings->race.decided ? NULL : "the race ended early";
	if (!tied)
		return NULL;
	rival = &tied->against_best;
	repeats = rival->summary.count < best->summary.count ? rival->summary.count
							     : best->summary.count;
	if (rival->doubt)
		return arena_printf(arena, "it cannot be compared with %s: %s",
				    name_of(standings, tied), rival->doubt);
	if (rival->verdict == VERDICT_TOO_FEW)
		return repeats_lacking(standings, repeats);
	return arena_printf(arena, "%zu repeats cannot tell it from %s", repeats,
			    names_that(standings, is_tied));
}

static const char *claim_of(const struct standings *standings)
{
	const struct comparison *table = standings->table;
	const char *field = join(table->arena, superlative(table), " ", field_of(standings));

	if (standings->eligible == 1)
		return join(table->arena, "is the only", " ", field_of(standings));
	if (standings->race.decided && !standings->sure)
		return arena_printf(table->arena, "is within %g%% of the %s",
				    100 * standings->race.share, field);
	if (first_that(standings, is_level))
		return arena_printf(table->arena, "is level with %s as the %s",
				    names_that(standings, is_level), field);
	return join(table->arena, standings->sure ? "is clearly the" : "looks like the", " ",
		    field);
}

static void state_choice(const struct standings *standings, struct sentences *answer)
{
	const struct comparison *table = standings->table;
	const struct standing *tied = first_that(standings, is_tied);
	const char *name = name_of(standings, standings->best), *unproven = why_unproven(standings);
	const char *doubt = join(table->arena, unproven, ", and ", why_unsure(standings));
	bool is_among_equals =
		tied && tied->against_best.verdict == VERDICT_SAME && !standings->race.share;

	/* In fio's own output, the configurations are as often workloads as things to choose. */
	if (table->data->has_folders && !unproven && (!*doubt || is_among_equals))
		name = arena_printf(table->arena, "Choose %s: it", name);
	say(table->arena, answer, "%s %s (%s)%s%s.", name, claim_of(standings),
	    record_of(standings, standings->best), *doubt ? ", but " : "", doubt);
}

/* "is 4.94x slower (506 ms against 102 ms; 95% interval 3.40x to 7.16x)" */
static const char *against_best(const struct standings *standings, const struct standing *rival)
{
	const struct comparison *table = standings->table;
	const struct cell *cell = &rival->against_best;

	return arena_printf(table->arena, "%s %s (%s)", differs(cell) ? "is" : "looks",
			    cell_change(table, cell), both_figures(table, cell));
}

/* The price of safety. Where many are ahead, the table says what each of them lost. */
static void name_those_ahead(const struct standings *standings, struct sentences *answer)
{
	const struct standing *first = first_that(standings, is_ahead);
	const char *name = name_of(standings, first),
		   *others = names_that(standings, is_also_ahead);
	struct arena *arena = standings->table->arena;
	const struct comparison *table = standings->table;
	const struct cell *cell = &first->against_best;
	size_t count = 0, unsafe = 0;

	for (const struct standing *other = first; other < standings->best; other++) {
		count += is_ahead(standings, other);
		unsafe +=
			is_ahead(standings, other) && cell_safety(&other->overall) == SAFETY_UNSAFE;
	}
	if (count > RIVALS_NAMED && unsafe == count) {
		say(arena, answer, "%zu %s ones are unsafe: %s %s %s (%s against %s), but %s.",
		    count, change_of(table, cell).direction, name, differs(cell) ? "is" : "looks",
		    cell_change(table, cell), value_in_words(table, cell->estimate),
		    value_in_words(table, cell->baseline->estimate), cuts_record(table, cell));
		return;
	}
	if (count > RIVALS_NAMED) {
		name = arena_printf(arena, "%zu ahead of it are ruled out; the first, %s,", count,
				    name);
		others = "";
	}
	say(arena, answer, "%s %s, but it %s%s%s.", name, against_best(standings, first),
	    first->overall.series->control && cell_safety(&first->overall) != SAFETY_UNSAFE
		    ? "is only a control cell"
		    : safety_in_words(standings->table, &first->overall),
	    *others ? "; also ruled out: " : "", others);
}

/* "Why a is slower than b". Long names that differ in one axis are cut down to that axis. */
static const char *question_why(const struct standings *standings, const struct standing *rival)
{
	const struct comparison *table = standings->table;
	const struct cell *own = &rival->overall, *best = &standings->best->overall;
	const char *direction = change_of(table, &rival->against_best).direction;

	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++)
		if (names_its_axes(table) && axes_between(table, own, best) == 1 &&
		    own->point.at[axis] && best->point.at[axis] &&
		    own->point.at[axis] != best->point.at[axis])
			return arena_printf(table->arena, "Why %s is %s than %s, all else equal",
					    axis_setting(table, own, axis), direction,
					    axis_setting(table, best, axis));
	return arena_printf(table->arena, "Why %s is %s than %s", name_of(standings, rival),
			    direction, name_of(standings, standings->best));
}

/* Between two configurations that differ in one axis, a cause can be laid to that axis. */
static void explain(const struct standings *standings, const struct standing *rival,
		    struct sentences *answer)
{
	const struct comparison *table = standings->table;
	const struct standing *best = standings->best, *nearest = rival;
	const char *cause;

	for (const struct standing *other = standings->items;
	     other < standings->items + standings->count; other++)
		if (axes_between(table, &nearest->overall, &best->overall) > 1 &&
		    axes_between(table, &other->overall, &best->overall) == 1 &&
		    other->against_best.verdict == rival->against_best.verdict &&
		    main_cause(table, &other->against_best))
			nearest = other;
	cause = main_cause(table, &nearest->against_best);
	if (cause)
		say(table->arena, answer, "%s: %s.", question_why(standings, nearest), cause);
	else if (axis_effects(table))
		say(table->arena, answer, "%s", axis_effects(table));
}

static void say_none_is_safe(const struct standings *standings, struct sentences *answer)
{
	const struct comparison *table = standings->table;
	const struct standing *first = standings->items;

	say(table->arena, answer, "Choose none: every configuration with results is unsafe.");
	say(table->arena, answer, "%s (%s: %s) %s.", name_of(standings, first),
	    overall_title(standings), value_in_words(table, first->overall.estimate),
	    safety_in_words(table, &first->overall));
}

void answer_choice(const struct comparison *table, struct sentences *answer)
{
	const struct standings *standings = &table->standings;
	const struct standing *rival;

	if (!standings->best) {
		say_none_is_safe(standings, answer);
		return;
	}
	state_choice(standings, answer);
	rival = first_that(standings, is_ahead);
	if (rival) {
		name_those_ahead(standings, answer);
	} else if ((rival = first_that(standings, is_behind))) {
		say(table->arena, answer,
		    rival == standings->best + 1 ? "The next, %s, %s." : "Further back, %s %s.",
		    name_of(standings, rival), against_best(standings, rival));
	} else if ((rival = first_that(standings, looks_behind)) && !rival->against_best.doubt &&
		   *change_of(standings->table, &rival->against_best).direction) {
		say(table->arena, answer,
		    rival == standings->best + 1 ? "The next, %s, %s."
						 : "Its nearest rival, %s, %s.",
		    name_of(standings, rival), against_best(standings, rival));
	}
	if (standings->other_amounts)
		say(table->arena, answer,
		    "The configurations do different amounts of work (%s), so they are ranked by "
		    "rate, not by time.",
		    standings->other_amounts);
	else if (rival && differs(&rival->against_best))
		explain(standings, rival, answer);
}
