#include "plugins/matrix/run/forecast.h"

#include <math.h>

#include "base/text.h"
#include "base/values.h"

/* Rough costs on a fast machine. The progress lines replace them with measured ones. */
#define SECONDS_PER_PHASE 0.25
#define SECONDS_PER_VOLUME 0.1
#define SECONDS_PER_BOOT 3.0
#define SECONDS_PER_ENTRY 50e-6
#define BYTES_PER_SECOND 500e6
#define SECONDS_PER_CUT 0.1
/* A budget is called tight unless it allows this many times the guess. */
#define SAFE_FACTOR 4

static double guess_step(const struct step *step)
{
	const struct tree *tree = step->tree ? step->tree : step_input_tree(step);
	double seconds = 0;

	if (step_option(step, "time_based", NULL))
		parse_seconds(step_option(step, "runtime", "0"), &seconds);
	if (tree)
		seconds += (double)tree->summary.entries * SECONDS_PER_ENTRY +
			   (double)tree->summary.bytes / BYTES_PER_SECOND;
	return seconds + SECONDS_PER_PHASE;
}

static double guess_round(const struct plan *plan)
{
	double seconds = 0;

	for (const struct planned_cell *cell = plan->cells; cell < plan->cells + plan->cell_count;
	     cell++) {
		double pass = cell->target.kind->formats ? SECONDS_PER_VOLUME : 0;

		if (*cell->skipped)
			continue;
		for (size_t i = 0; i < plan->phase_count; i++)
			pass += guess_step(&cell->steps[i]);
		seconds += pass + (guest_source(&cell->guest) ? SECONDS_PER_BOOT : 0);
		if (cell->crash_step && plan->best <= 0)
			seconds +=
				pass + SECONDS_PER_CUT * (cell->cuts == CUTS_ALL ? 1 : cell->cuts);
	}
	return seconds;
}

static unsigned int fewest_rounds(const struct run *run)
{
	const unsigned int needed = (unsigned int)run->repeats_needed;

	if (run->plan.best > 0)
		return needed;
	return run->plan.until > 0 && needed > run->rounds ? needed : run->rounds;
}

static const char *budget_text(const struct plan *plan)
{
	return settings_text(&plan->matrix->settings, "budget", "");
}

const char *run_length(const struct run *run)
{
	const struct plan *plan = &run->plan;
	const size_t samples =
		plan_runnable_cells(plan) * (plan->best > 0 ? run->repeats_needed : run->rounds);
	const char *goal = "";

	if (plan->best > 0)
		goal = pool_printf(" or more, until one is within %g%% of the best",
				   plan->best * 100);
	else if (plan->until > 0)
		goal = pool_printf(" or more, until all is decided to %g%%", plan->until * 100);
	return pool_printf("%zu sample%s%s%s", samples, plural(samples), goal,
			   plan->budget > 0 ? pool_printf(", in %s at most", budget_text(plan))
					    : "");
}

const char *run_duration(const struct run *run)
{
	const struct plan *plan = &run->plan;
	const unsigned int rounds = fewest_rounds(run);
	const double seconds = rounds * guess_round(plan);

	if (plan->budget > 0 && seconds > plan->budget)
		return pool_printf("It will take the whole budget of %s", budget_text(plan));
	return pool_printf("It will take %s or more: add %s for each second of work in a sample",
			   format_seconds(seconds),
			   format_seconds((double)(rounds * plan_runnable_cells(plan))));
}

const char *budget_warning(const struct run *run)
{
	const struct plan *plan = &run->plan;
	const size_t samples = run->repeats_needed * plan_runnable_cells(plan);
	const double seconds = (double)run->repeats_needed * guess_round(plan);

	if (!plan_comparisons(plan) || plan->budget <= 0 || run->is_resumed ||
	    plan->budget > SAFE_FACTOR * seconds)
		return NULL;
	return pool_printf("the budget of %s %s too small: a verdict needs %zu samples or more, "
			   "which leaves %s for each",
			   budget_text(plan), plan->budget < seconds ? "is" : "may be", samples,
			   format_value(1e9 * plan->budget / (double)samples, UNIT_NS).text);
}

const char *too_few_repeats(const struct run *run)
{
	const size_t comparisons = plan_comparisons(&run->plan);

	if (!comparisons || run->plan.until > 0 || run->plan.best > 0 ||
	    run->rounds >= run->repeats_needed)
		return NULL;
	return pool_printf("%u repeat%s cannot reach significance over %zu comparison%s; %" PRIu64
			   " repeats would",
			   run->rounds, plural(run->rounds), comparisons, plural(comparisons),
			   run->repeats_needed);
}
