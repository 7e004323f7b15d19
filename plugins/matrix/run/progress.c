#include "plugins/matrix/run/progress.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/index.h"
#include "base/text.h"
#include "base/values.h"
#include "plugins/matrix/run/order.h"

enum {
	COLUMNS = 80,
	SAMPLES_FOR_A_FORECAST = 3
};

double seconds_now(void)
{
	return (double)now_ns() / 1e9;
}

void tell(const char *format, ...)
{
	struct arena scratch = { 0 };
	const char *text, *indent = "";
	va_list arguments;

	va_start(arguments, format);
	text = arena_vprintf(&scratch, format, arguments);
	va_end(arguments);
	while (*text) {
		size_t length = text_fit(text, COLUMNS - strlen(indent));
		size_t margin = strspn(text, " ");

		while (text[length] && text[length] != ' ' && length > margin)
			length--;
		if (length <= margin)
			length = margin + strcspn(text + margin, " ");
		fprintf(stderr, "%s%.*s\n", indent, (int)length, text);
		text += length + strspn(text + length, " ");
		indent = "    ";
	}
	arena_free(&scratch);
}

static bool is_unsafe(struct json_object *record)
{
	return !strcmp(string_copy_at(record, "safety"), "unsafe");
}

static void count(struct cell_progress *tally, unsigned int round, struct json_object *record)
{
	tally->done++;
	tally->failed += strcmp(string_copy_at(record, "status"), "ok") != 0;
	tally->cut += member(record, "crash") != NULL;
	tally->unsafe += is_unsafe(record);
	tally->failed_commands += member(record, "command_failed") != NULL;
	tally->last_round = round > tally->last_round ? round : tally->last_round;
}

void progress_count(struct progress *progress, size_t cell, unsigned int round,
		    struct json_object *record)
{
	count(&progress->cells[cell], round, record);
	count(&progress->all, round, record);
}

double progress_pace(const struct progress *progress, size_t cell)
{
	const struct cell_progress *own = &progress->cells[cell];
	const struct cell_progress *pace = own->timed ? own : &progress->all;

	return pace->timed ? pace->seconds / pace->timed : 0;
}

/* The samples that are planned, and those that bring each cell to so many rounds. */
static double seconds_until(const struct progress *progress, double rounds, bool counts_planned)
{
	const struct plan *plan = &progress->run->plan;
	double seconds = 0;

	for (size_t i = 0; i < plan->cell_count; i++)
		if (!*plan->cells[i].skipped && !is_dropped(progress->run, i))
			seconds += fmax(counts_planned ? progress->cells[i].due : 0,
					rounds - progress->cells[i].done) *
				   progress_pace(progress, i);
	return seconds;
}

void progress_check_budget(struct progress *progress, double seconds)
{
	const double left = fmax(0, progress->deadline - seconds_now());

	if (seconds <= left || progress->has_warned_of_budget)
		return;
	progress->has_warned_of_budget = true;
	tell("warning: the budget is too small for a verdict, which needs about %s more; %s are left",
	     format_seconds(seconds), format_seconds(left));
}

static const char *time_left(const struct progress *progress)
{
	const struct run *run = progress->run;
	const bool is_open_ended = run->plan.until > 0 || run->plan.best > 0;
	const double budget = fmax(0, progress->deadline - seconds_now());
	const double needed =
		seconds_until(progress, is_open_ended ? (double)run->repeats_needed : 0, true);
	const double seconds = fmin(needed, budget);

	if (seconds < 1)
		return "";
	/* Past the rounds that are certain, only a look at the results can tell. */
	if (is_open_ended && progress->all.last_round >= run->repeats_needed &&
	    progress->all.last_round >= run->rounds)
		return "";
	return pool_printf(", %s %s left", is_open_ended && needed < budget ? "over" : "about",
			   seconds < 100    ? pool_printf("%.0f s", seconds)
			   : seconds < 6000 ? pool_printf("%.0f min", seconds / 60)
					    : format_seconds(seconds));
}

/* The cell's label if it fits; else its values alone, cut short if need be. */
static const char *fitting_name(const struct planned_cell *cell, size_t columns)
{
	struct words values = words_split(cell->label, " ");
	const char *name = cell->label;

	if (text_width(name) <= columns)
		return name;
	for (size_t i = 0; i < values.count; i++)
		if (strchr(values.item[i], '='))
			values.item[i] = strchr(values.item[i], '=') + 1;
	name = words_join(&values, " ");
	if (text_width(name) <= columns)
		return name;
	name = pool_printf("%s %s", cell->id, name);
	return pool_printf("%.*s...", (int)text_fit(name, columns - strlen("...")), name);
}

/* Warnings that agree up to their colon are of one kind. The report has them all. */
static void warn_once(struct progress *progress, const char *warning)
{
	const uint64_t kind = hash_bytes(warning, strcspn(warning, ":"));

	for (size_t i = 0; i < progress->warning_count; i++)
		if (progress->warnings[i] == kind)
			return;
	if (progress->warning_count == MAX_WARNINGS_SHOWN)
		return;
	progress->warnings[progress->warning_count++] = kind;
	tell("  warning: %s", warning);
}

static void show_troubles(struct progress *progress, size_t cell, struct json_object *record)
{
	struct json_object *warnings = member(record, "warnings");
	struct json_object *output = member(record, "output_tail");

	if (string_at(record, "reason"))
		fprintf(stderr, "  %s\n", string_at(record, "reason"));
	for (size_t i = 0; i < json_length(output) && progress->cells[cell].failed == 1; i++)
		fprintf(stderr, "    %s\n", as_string(item_at(output, i)));
	for (size_t i = 0; i < json_length(warnings); i++)
		warn_once(progress, as_string(item_at(warnings, i)));
}

static const char *outcome_of(struct json_object *record)
{
	if (member(record, "reason"))
		return "FAILED after";
	return is_unsafe(record) ? "UNSAFE after" : "ok in";
}

void progress_show(struct progress *progress, size_t cell, struct json_object *record,
		   double seconds)
{
	const struct run *run = progress->run;
	struct cell_progress *const tallies[] = { &progress->cells[cell], &progress->all };
	unsigned int total = progress->all.done;
	const char *start, *end;

	for (size_t i = 0; i < COUNT_OF(tallies); i++) {
		tallies[i]->timed++;
		tallies[i]->seconds += seconds;
	}
	for (size_t i = 0; i < run->plan.cell_count; i++)
		total += *run->plan.cells[i].skipped ? 0 : progress->cells[i].due;
	start = pool_printf("[%u/%u] ", progress->all.done, total);
	end = pool_printf(", repeat %" PRId64 ": %s %.1f s%s", integer_at(record, "repeat"),
			  outcome_of(record), seconds, time_left(progress));
	fprintf(stderr, "%s%s%s\n", start,
		fitting_name(&run->plan.cells[cell],
			     (size_t)fmax(8, COLUMNS - (double)(strlen(start) + strlen(end)))),
		end);
	show_troubles(progress, cell, record);
	if (plan_comparisons(&run->plan) &&
	    (progress->all.timed >= SAMPLES_FOR_A_FORECAST ||
	     progress->all.timed >= plan_runnable_cells(&run->plan)))
		progress_check_budget(progress,
				      seconds_until(progress, (double)run->repeats_needed, false));
}
