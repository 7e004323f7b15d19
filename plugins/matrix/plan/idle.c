/* Finds settings that change nothing, so that nobody takes a cell for what it is not. */
#include <string.h>

#include "plugins/matrix/plan/plan.h"

static void note(struct words *notes, const char *where, const char *what)
{
	const char *sentence = pool_printf("%s: %s", where, what);

	if (!words_have(notes, sentence))
		words_add(notes, sentence);
}

static void note_cell(const struct plan *plan, const struct planned_cell *cell, struct words *notes)
{
	const struct setting *source = settings_find(&cell->settings, "source");
	const struct setting *env = settings_find(&cell->settings, "env");
	bool takes_source = false, takes_env = cell->age_command;

	for (size_t i = 0; i < cell->settings.count; i++)
		takes_env |= cell->settings.item[i].key->flags & IS_COMMAND &&
			     cell->settings.item[i].key != key_find("age");
	for (const struct step *step = cell->steps; step < cell->steps + plan->phase_count;
	     step++) {
		takes_source |= step->takes_cell_source;
		takes_env |= runs_commands(&step->phase->job) || step->phase->check;
		if (strstr(options_find(&step->environment, "PATH", ""), "$PATH"))
			note(notes, pool_printf("phase %s", step->phase->name),
			     "env does not replace $PATH; set it in the command instead");
		if (step->lacks_tree && !cell->age_command)
			note(notes, step->phase->job.path,
			     pool_printf(
				     "phase %s needs the tree %s, which no phase before it leaves",
				     step->phase->name,
				     step->effects.from ? step->effects.from
							: step->config.tree.name));
		if (step->phase->check && !cell->target.kind->formats)
			note(notes, settings_find(&step->phase->settings, "check")->where,
			     pool_printf("check does not run: the power of a %s cannot be cut",
					 cell->target.kind->mounts ? "mounted export"
								   : "directory"));
		if (step->phase->rotate && cell->hosts.count < 2)
			note(notes, settings_find(&step->phase->settings, "rotate")->where,
			     "rotate does nothing without two hosts");
	}
	for (size_t i = 0; i < cell->settings.count && !guest_source(&cell->guest); i++)
		if (cell->settings.item[i].key->flags & NEEDS_KERNEL)
			note(notes, cell->settings.item[i].where,
			     pool_printf("%s does nothing in a cell without a kernel or a guest",
					 cell->settings.item[i].key->name));
	if (source && !takes_source)
		note(notes, source->where,
		     plan->phases->command
			     ? "no phase uses this source; a command finds it as the tar file $FIOTREE_TAR"
			     : "no phase uses this source");
	if (env && !takes_env)
		note(notes, env->where,
		     "env is for commands, and no phase has one; wrap = env NAME=VALUE reaches fio");
}

static bool is_run(const struct plan *plan, const struct section *phase)
{
	for (size_t i = 0; i < plan->phase_count; i++)
		if (!strcmp(plan->phases[i].name, phase->name))
			return true;
	return false;
}

/* An `over` that some cell uses may stand in [matrix], beside cells that are not stacked. */
static void note_over(const struct plan *plan, struct words *notes)
{
	const struct setting *over = NULL;

	for (size_t i = 0; i < plan->cell_count; i++) {
		if (plan->cells[i].target.over)
			return;
		over = over ? over : settings_find(&plan->cells[i].settings, "over");
	}
	if (over && !setting_is_off(over))
		note(notes, over->where, "over does nothing without a mount_command");
}

struct words plan_idle_settings(const struct plan *plan)
{
	const struct sections *phases = &plan->matrix->phases;
	struct words notes = { 0 };

	for (size_t i = 0; i < plan->cell_count; i++)
		note_cell(plan, &plan->cells[i], &notes);
	note_over(plan, &notes);
	for (size_t i = 0; i < phases->count; i++)
		if (!is_run(plan, &phases->item[i]))
			note(&notes, phases->item[i].where,
			     pool_printf("phase %s is not among the phases", phases->item[i].name));
	return notes;
}
