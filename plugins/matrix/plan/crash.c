/* Decides which of a cell's phases the crash pass cuts off, and how often. */
#include <errno.h>
#include <string.h>

#include "base/values.h"
#include "plugins/matrix/plan/plan.h"

#define DEFAULT_CUTS 10

bool cell_runs_checks(const struct plan *plan, const struct planned_cell *cell)
{
	const char *crash = settings_text(&cell->settings, "crash", "yes");
	bool on, is_switch = parse_switch(crash, &on);

	for (const struct phase *phase = plan->phases; phase < plan->phases + plan->phase_count;
	     phase++)
		if (phase->check && (is_switch ? on : !strcasecmp(phase->name, crash)))
			return cell->target.kind->formats;
	return false;
}

static bool has_countable_entries(const struct step *step)
{
	return (step->effects.fate == TREE_WRITTEN || step->effects.replaces_files) && step->tree &&
	       step->config.jobs == 1;
}

/* The step for a `crash` that no check comes with; NULL if the name is unknown. */
static struct step *step_to_cut(const struct plan *plan, const struct planned_cell *cell,
				const char *name)
{
	struct step *first = NULL;

	for (struct step *step = cell->steps; step < cell->steps + plan->phase_count; step++) {
		if (name ? strcasecmp(step->phase->name, name) != 0 : !step->phase->timed)
			continue;
		if (has_countable_entries(step))
			return step;
		first = first ? first : step;
	}
	return first;
}

static int choose_steps(const struct plan *plan, struct planned_cell *cell, struct fault *fault)
{
	const struct setting *crash = settings_find(&cell->settings, "crash");
	bool on = true;
	const char *name = crash && !parse_switch(crash->value, &on) ? crash->value : NULL;
	struct step *step;

	if (!name && cell_runs_checks(plan, cell)) {
		for (size_t i = plan->phase_count; i--;) {
			cell->steps[i].is_cut = plan->phases[i].check;
			if (cell->steps[i].is_cut)
				cell->crash_step = &cell->steps[i];
		}
		return 0;
	}
	if (!crash || (!name && !on))
		return 0;
	step = step_to_cut(plan, cell, name);
	if (!step)
		return fault_set(fault, EINVAL, "%s: crash = %s names none of the phases",
				 crash->where, name);
	if (!cell->target.drive && !has_countable_entries(step) && !step->phase->check)
		return fault_set(
			fault, EINVAL,
			"%s: cutting phase %s off needs a modelled drive, such as drive = ssd",
			crash->where, step->phase->name);
	step->is_cut = true;
	cell->crash_step = step;
	return 0;
}

/* A cell that turns the crash check or the drive off turns the cuts off with it. */
static int check_cuts_apply(const struct plan *plan, const struct planned_cell *cell,
			    const struct setting *cuts, struct fault *fault)
{
	const bool has_crash = settings_find(&cell->settings, "crash");

	for (size_t i = 0; i < plan->phase_count; i++)
		if (plan->phases[i].check)
			return 0;
	if (has_crash && settings_find(&cell->settings, "drive"))
		return 0;
	return fault_set(fault, EINVAL, "%s: cuts needs %s, which %s lacks", cuts->where,
			 has_crash ? "a modelled drive, such as drive = ssd"
				   : "crash = yes or a check",
			 cell->label);
}

int crash_resolve(const struct plan *plan, struct planned_cell *cell, struct fault *fault)
{
	const struct settings *settings = &cell->settings;
	const struct setting *cuts = settings_find(settings, "cuts");

	if ((cuts && check_cuts_apply(plan, cell, cuts, fault)) || choose_steps(plan, cell, fault))
		return -1;
	if (!cell->crash_step || !cell->target.drive)
		return 0;
	if (cell->target.setup.command)
		return fault_set(
			fault, EINVAL,
			"%s: a power cut cannot be tried on a volume that setup makes; set crash = no for %s",
			settings_find(settings, "setup")->where, cell->label);
	cell->cuts = cuts && !strcasecmp(cuts->value, "all")
			     ? CUTS_ALL
			     : (unsigned int)settings_whole(settings, "cuts", DEFAULT_CUTS);
	return 0;
}
