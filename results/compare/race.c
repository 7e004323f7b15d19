/*
 * The race of `best`. It is replayed from the samples at every look, among the configurations that
 * may still be chosen. So if a leader proves unsafe, those that it beat come back.
 */
#include <math.h>

#include "results/compare/steps.h"

struct race_field {
	struct standing **standings; /* the best figure first */
	struct racer *racers;
	struct round_table rounds;
	size_t count;
	size_t last_drop; /* the latest `out_after` */
};

/* Only leaders are cut, so a configuration that has not been cut yet may prove safe. */
static bool awaits_cuts(const struct standing *standing)
{
	const struct series *series = standing->overall.series;

	return series->is_to_be_cut && !series->crash.checks && !series->late_failure;
}

static enum choice_class hoped_class(const struct standing *standing)
{
	enum choice_class class = class_of(standing);

	return class == CLASS_UNKNOWN && awaits_cuts(standing) ? CLASS_SAFE : class;
}

static struct race_field line_up(struct arena *arena, struct standings *standings)
{
	enum metric_id metric = standings->table->metric;
	const struct cell **cells = arena_alloc(arena, standings->count, sizeof(void *));
	struct race_field field = {
		.standings = arena_alloc(arena, standings->count, sizeof(void *)),
		.racers = arena_alloc(arena, standings->count, sizeof(struct racer))
	};
	enum choice_class highest = CLASS_CONTROL;

	for (size_t i = 0; i < standings->count; i++)
		if (hoped_class(&standings->items[i]) > highest)
			highest = hoped_class(&standings->items[i]);
	for (size_t i = 0; i < standings->count; i++) {
		struct standing *standing = &standings->items[i];

		standing->eligible = hoped_class(standing) == highest;
		if (!standing->eligible)
			continue;
		cells[field.count] = &standing->overall;
		field.standings[field.count++] = standing;
	}
	standings->eligible = field.count;
	field.rounds = tabulate_rounds(arena, standings->table, cells, field.count);
	for (size_t i = 0;
	     metrics[metric].higher_is_better && i < field.count * field.rounds.rounds; i++)
		field.rounds.logs[i] *= -1;
	return field;
}

/* Of two finalists that are as good as equal, the one with the better estimate should win. */
static void settle_photo_finish(struct race_field *field)
{
	size_t winner = 0;

	while (field->racers[winner].out_after)
		winner++;
	for (size_t i = 0; i < winner; i++) {
		if (field->racers[i].out_after == field->last_drop &&
		    class_of(field->standings[i]) >= class_of(field->standings[winner])) {
			field->standings[i]->is_running = true;
			field->standings[winner]->is_running = false;
			return;
		}
	}
}

static void find_runners(struct standings *standings, struct race_field *field)
{
	struct race_outcome *race = &standings->race;

	race->samples_to_go = run_race(&field->rounds, log1p(race->share), SIZE_MAX, field->racers);
	for (size_t i = 0; i < field->count; i++) {
		field->standings[i]->is_running = !field->racers[i].out_after;
		race->running += field->standings[i]->is_running;
		if (field->racers[i].out_after > field->last_drop)
			field->last_drop = field->racers[i].out_after;
	}
	if (race->running == 1)
		settle_photo_finish(field);
}

/* What is known to be safe comes before what only leads. */
static size_t choose_favourite(const struct race_field *field)
{
	size_t best = 0;

	for (size_t i = 1; i < field->count; i++) {
		const struct standing *own = field->standings[i], *other = field->standings[best];

		if (class_of(own) != class_of(other) ? class_of(own) > class_of(other)
						     : own->is_running > other->is_running)
			best = i;
	}
	return best;
}

/* A cell that was dropped early has too few rounds for a test of its own, but not for the race's.
 */
static void judge_rivals(struct standings *standings, struct race_field *field, size_t favourite)
{
	bool is_over = standings->race.running == 1;

	test_against_best(standings);
	run_race(&field->rounds, log1p(standings->race.share), favourite, field->racers);
	standings->sure = field->count > 1;
	for (size_t i = 0; i < field->count; i++) {
		struct standing *standing = field->standings[i];
		struct cell *cell = &standing->against_best;
		double p = field->racers[i].p * (double)standings->tests;
		size_t out_after = field->racers[i].out_after;

		if (i > favourite && p <= ALPHA && cell->verdict == VERDICT_TOO_FEW) {
			cell->verdict = VERDICT_WORSE;
			cell->adjusted_p = p;
		}
		if (i == favourite || cell->verdict == VERDICT_WORSE)
			continue;
		standings->sure = false;
		standing->tied = !out_after || (is_over && out_after == field->last_drop);
		standings->tied += standing->tied;
	}
}

void add_race(struct standings *standings)
{
	struct arena scratch = { 0 };
	struct race_field field = line_up(&scratch, standings);
	struct race_outcome *race = &standings->race;

	race->share = standings->table->request.best;
	if (field.count) {
		size_t favourite;

		find_runners(standings, &field);
		favourite = choose_favourite(&field);
		standings->best = field.standings[favourite];
		judge_rivals(standings, &field, favourite);
		race->decided = race->running == 1 && standings->best->is_running &&
				!awaits_cuts(standings->best);
	} else {
		test_against_best(standings);
	}
	arena_free(&scratch);
}

const char *why_dropped(const struct standing *standing)
{
	if (standing->is_running)
		return NULL;
	if (overall_safety(&standing->overall.series->crash) == SAFETY_UNSAFE)
		return "unsafe";
	if (standing->unranked)
		return "failed";
	return standing->eligible ? "slower" : "unproven";
}
