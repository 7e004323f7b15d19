#include "plugins/matrix/plan/plan.h"

#include "base/values.h"

#define DEFAULT_REPEATS 10
#define DEFAULT_PRECONDITION_PASSES 2

int plan_make(struct plan *plan, struct fault *fault)
{
	const struct settings *settings = &plan->matrix->settings;

	plan->repeats = (unsigned int)settings_whole(settings, "repeats", DEFAULT_REPEATS);
	parse_share(settings_text(settings, "until", "0"), &plan->until);
	parse_share(settings_text(settings, "best", "0"), &plan->best);
	parse_seconds(settings_text(settings, "budget", "0"), &plan->budget);
	parse_decimal(settings_text(settings, "scale", "1"), &plan->scale);
	plan->precondition_passes = (unsigned int)settings_whole(
		settings, "precondition",
		settings_switch(settings, "precondition", false) ? DEFAULT_PRECONDITION_PASSES : 0);
	if (cells_expand(plan, fault) || phases_resolve(plan, fault) || layout_resolve(plan, fault))
		return -1;
	for (size_t i = 0; i < plan->cell_count; i++)
		if (description_load(plan, &plan->cells[i], fault) ||
		    cell_resolve(plan, &plan->cells[i], fault))
			return -1;
	for (size_t i = 0; i < plan->cell_count; i++)
		if (steps_resolve(plan, &plan->cells[i], fault) ||
		    guest_check_cell(plan, &plan->cells[i], fault))
			return -1;
	return layout_check_metric(plan, fault);
}

size_t plan_timed_phases(const struct plan *plan)
{
	size_t count = 0;

	for (size_t i = 0; i < plan->phase_count; i++)
		count += plan->phases[i].timed;
	return count;
}

size_t plan_runnable_cells(const struct plan *plan)
{
	size_t count = 0;

	for (size_t i = 0; i < plan->cell_count; i++)
		count += !*plan->cells[i].skipped;
	return count;
}

size_t plan_comparisons(const struct plan *plan)
{
	const size_t cells = plan_runnable_cells(plan);

	return cells ? (cells - 1) * plan_timed_phases(plan) : 0;
}
