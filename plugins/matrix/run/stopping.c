#include "plugins/matrix/run/stopping.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "base/values.h"
#include "plugins/matrix/run/manifest.h"
#include "plugins/matrix/run/order.h"
#include "plugins/matrix/run/report.h"
#include "plugins/matrix/run/results.h"

/* The report reads every sample again, so later looks get rarer and take a fixed share of time. */
#define WORK_PER_LOOK 25
#define ROUNDS_ALWAYS_LOOKED_AT 20
#define LEADERS_CUT 2
#define OPEN_SHOWN 10

static const char *after_rounds(unsigned int rounds)
{
	return pool_printf("after %u round%s", rounds, plural(rounds));
}

/* Returns the JSON report, or NULL. */
static struct json_object *look(struct stopping *stopping, struct fault *fault)
{
	const double start = seconds_now();
	struct json_object *report = report_as_json(stopping->run, fault);

	stopping->look_seconds = seconds_now() - start;
	stopping->next_look = start + (WORK_PER_LOOK + 1) * stopping->look_seconds;
	return report;
}

static bool is_time_to_look(const struct stopping *stopping, unsigned int round)
{
	return round <= ROUNDS_ALWAYS_LOOKED_AT || seconds_now() >= stopping->next_look;
}

static bool is_late(const struct stopping *stopping)
{
	const struct run *run = stopping->run;
	double seconds = 0;

	for (size_t i = 0; i < run->plan.cell_count; i++)
		if (!*run->plan.cells[i].skipped && !is_dropped(run, i))
			seconds += progress_pace(stopping->progress, i);
	/* The last look and the table need their time too. */
	return seconds > 0 &&
	       seconds_now() + seconds + 2 * stopping->look_seconds > stopping->progress->deadline;
}

static void say_why_stopped(const struct run *run, unsigned int round)
{
	if (round > MAX_ROUNDS)
		tell("stopped %s, which is the limit", after_rounds(round - 1));
	else
		tell("the budget of %s ended %s; to go on, add --resume --output %s to the same command",
		     settings_text(&run->plan.matrix->settings, "budget", ""),
		     after_rounds(round - 1), run->results);
}

/* The rounds that a budget cuts off are not missing: the run ends as it was told to. */
static int end_before(struct stopping *stopping, unsigned int round, struct fault *fault)
{
	struct run *run = stopping->run;
	const unsigned int last = stopping->progress->all.last_round;

	manifest_set_rounds(run, round - 1 > last ? round - 1 : last);
	/* The first end of a budget is a look that no result chose, so it gets a test of its own.
	 */
	if (run->plan.until > 0 && run->plan.best <= 0 && !member(run->manifest, "last_look"))
		json_put_number(run->manifest, "last_look", run->rounds);
	return results_save_manifest(run, fault);
}

static void say_what_is_open(struct json_object *open)
{
	for (size_t i = 0; i < json_length(open) && i < OPEN_SHOWN; i++)
		tell("  still open: %s", as_string(item_at(open, i)));
	if (json_length(open) > OPEN_SHOWN)
		tell("  and %zu more", json_length(open) - OPEN_SHOWN);
}

static int ask_until(struct stopping *stopping, unsigned int round, bool must_stop,
		     struct fault *fault)
{
	struct json_object *report = look(stopping, fault), *open = member_at(report, "until.open");
	const size_t count = json_length(open);

	if (!open)
		fault_set(fault, EIO, "fiotree-report did not say what is decided");
	else if (json_object_get_boolean(member_at(report, "until.decided")))
		tell("every comparison is decided %s", after_rounds(round - 1));
	else if (!count)
		tell("stopped %s: more rounds cannot decide the rest", after_rounds(round - 1));
	else if (must_stop)
		say_why_stopped(stopping->run, round);
	else
		tell("%zu comparison%s still open %s", count, plural(count),
		     after_rounds(round - 1));
	if (must_stop)
		say_what_is_open(open);
	json_object_put(report);
	return fault->code ? -1 : count && !must_stop;
}

/* The winner must survive as many cuts as any cell of a run without a race. */
static bool lacks_cuts(const struct stopping *stopping, size_t cell)
{
	const struct cell_progress *own = &stopping->progress->cells[cell];
	const struct plan *plan = &stopping->run->plan;

	return plan->cells[cell].crash_step && own->cut + own->failed < plan->repeats;
}

/* A cell that failed its check needs no more cuts. Without a check, cuts also measure shares. */
bool stopping_wants_cuts(const struct stopping *stopping, size_t cell)
{
	const struct cell_progress *own = &stopping->progress->cells[cell];
	const struct step *step = stopping->run->plan.cells[cell].crash_step;

	if (stopping->run->plan.best > 0)
		return own->is_leading && lacks_cuts(stopping, cell);
	return !(own->unsafe && step && step->phase->check);
}

/*
 * Notes which cells the report drops or takes back, and which lead. Returns how many are left. The
 * fastest cells tend to be unsafe together, so each that was unsafe makes room for one more leader.
 */
static size_t follow_race(struct stopping *stopping, struct json_object *cells)
{
	struct run *run = stopping->run;
	const size_t leaders = LEADERS_CUT + stopping->progress->all.unsafe;
	size_t running = 0;

	for (size_t i = 0; i < json_length(cells); i++) {
		const size_t cell = cell_index(&run->plan, string_at(item_at(cells, i), "id"));
		const char *reason = string_at(item_at(cells, i), "dropped");

		if (cell == run->plan.cell_count || *run->plan.cells[cell].skipped)
			continue;
		/* A cell whose samples of a round are still due has not had its chance. */
		if (!run->plan.cells[cell].is_control && !stopping->progress->cells[cell].due)
			manifest_note_dropped(run, &run->plan.cells[cell],
					      stopping->progress->cells[cell].last_round, reason);
		stopping->progress->cells[cell].is_leading = !reason && running < leaders;
		if (!reason && !running++)
			stopping->leader = cell;
	}
	return running;
}

static void forecast_race(struct stopping *stopping, unsigned int round, size_t running,
			  double samples)
{
	const struct cell_progress *all = &stopping->progress->all;
	const double seconds = all->timed ? samples * all->seconds / all->timed : NAN;

	if (running == 1)
		tell("1 cell is left %s, and gets its power cuts", after_rounds(round - 1));
	else
		tell("%zu cells are left %s%s", running, after_rounds(round - 1),
		     seconds > 0 ? pool_printf("; roughly %s to go", format_seconds(seconds)) : "");
	if (seconds > 0)
		progress_check_budget(stopping->progress, seconds);
}

/* Returns 1 if the race goes on. */
static int ask_race(struct stopping *stopping, unsigned int round, struct fault *fault)
{
	struct json_object *report = look(stopping, fault), *race = member(report, "best");
	const struct plan *plan = &stopping->run->plan;
	const size_t running = follow_race(stopping, member(race, "cells"));
	const bool goes_on = round <= stopping->run->rounds || running > 1 ||
			     (running && lacks_cuts(stopping, stopping->leader));

	if (!race)
		fault_set(fault, EINVAL, "`best` needs cells that the report can rank");
	else if (goes_on)
		forecast_race(stopping, round, running, number_at(race, "samples_to_go"));
	else if (json_object_get_boolean(member(race, "decided")))
		tell("the race is decided %s: %s is within %g%% of the best",
		     after_rounds(round - 1), plan->cells[stopping->leader].label,
		     100 * plan->best);
	else
		tell("the race ended %s without a safe winner", after_rounds(round - 1));
	json_object_put(report);
	return fault->code || results_save_manifest(stopping->run, fault) ? -1 : goes_on;
}

int stopping_allows(struct stopping *stopping, unsigned int round, struct fault *fault)
{
	const struct plan *plan = &stopping->run->plan;
	const bool is_extra = round > stopping->run->rounds;
	const bool is_race = plan->best > 0, is_until = !is_race && plan->until > 0;
	bool must_stop = round > MAX_ROUNDS || is_late(stopping);

	if (is_extra && !is_race && !is_until)
		return 0;
	if (is_race && round > 1 && (must_stop || is_time_to_look(stopping, round))) {
		const int goes_on = ask_race(stopping, round, fault);

		if (goes_on <= 0)
			return goes_on;
		must_stop = round > MAX_ROUNDS || is_late(stopping);
	}
	if (must_stop && end_before(stopping, round, fault))
		return -1;
	if (is_until && (must_stop || (is_extra && is_time_to_look(stopping, round))))
		return ask_until(stopping, round, must_stop, fault);
	if (must_stop)
		say_why_stopped(stopping->run, round);
	return !must_stop;
}
