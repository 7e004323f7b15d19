/* Shows what a run would do. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/values.h"
#include "plugins/matrix/plan/significance.h"
#include "plugins/matrix/run/run.h"
#include "plugins/matrix/target/filesystems.h"

const char *too_few_repeats(const struct plan *plan)
{
	const size_t cells = plan_runnable_cells(plan);
	const size_t comparisons = cells ? (cells - 1) * plan_timed_phases(plan) : 0;
	const unsigned int needed = repeats_for_significance(comparisons);

	if (plan->repeats >= needed)
		return NULL;
	return pool_printf(
		"%u repeat%s cannot reach significance over %zu comparison%s; %u repeats would",
		plan->repeats, plan->repeats == 1 ? "" : "s", comparisons,
		comparisons == 1 ? "" : "s", needed);
}

/* Quotes show where an argument holds blanks. */
static void print_words(const char *label, const struct words *words)
{
	if (!words->count)
		return;
	printf("    %-9s", label);
	for (size_t i = 0; i < words->count; i++)
		printf(strpbrk(words->item[i], " \t") ? " '%s'" : " %s", words->item[i]);
	putchar('\n');
}

static void print_target(const struct cell *cell)
{
	struct words devices = { 0 }, command;

	if (cell->target.image_count)
		printf("    image     %zu x %s in %s\n", cell->target.image_count,
		       format_size(cell->target.image_bytes), cell->target.place);
	else if (cell->target.place)
		printf("    %-9s %s\n", cell->target.kind->name, cell->target.place);
	words_add_all(&devices, &cell->target.devices);
	for (size_t i = 0; i < cell->target.image_count; i++)
		words_add(&devices, "IMAGE");
	if (cell->target.kind->formats) {
		command = mkfs_command(cell->target.type, &cell->target.mkfs, cell->target.discard,
				       &devices);
		print_words("mkfs", &command);
	}
	if (cell->target.kind->mounts)
		printf("    mount     -t %s -o %s\n", cell->target.type,
		       cell->target.mount_options);
}

static void print_step(const struct step *step)
{
	struct words shown = { 0 };

	if (step->tree)
		words_add(&shown, pool_printf("%s (%" PRIu64 " entries, %s)", step->tree->name,
					      step->tree->summary.entries,
					      format_size(step->tree->summary.bytes)));
	for (size_t i = 0; i < step->options.count; i++) {
		const char *option = step->options.item[i];
		const char *name = pool_printf("%.*s", (int)strcspn(option, "="), option);
		const struct words later = { step->options.item + i + 1,
					     step->options.count - i - 1 };

		if (!options_find(&later, name, NULL) &&
		    !(step->tree && step->phase->job.engine &&
		      is_one_of(name, "tree_source tree_prepare")))
			words_add(&shown, option);
	}
	if (shown.count)
		printf("    %-9s %s\n", step->phase->name, words_join(&shown, " "));
}

static void print_cell(const struct plan *plan, const struct cell *cell)
{
	printf("\n%s  %s\n", cell->id, cell->label);
	if (*cell->skipped)
		printf("    skipped   %s\n", cell->skipped);
	print_target(cell);
	print_words("tunables", &cell->tunables);
	print_words("wrap", &cell->wrap);
	print_words("hosts", &cell->hosts);
	for (size_t i = 0; i < cell->settings.count; i++)
		if (is_one_of(cell->settings.item[i].key->name, "setup teardown age crash trace"))
			printf("    %-9s %s\n", cell->settings.item[i].key->name,
			       cell->settings.item[i].value);
	for (size_t i = 0; i < plan->phase_count; i++)
		print_step(&cell->steps[i]);
}

void dry_run_print(const struct run *run)
{
	const struct plan *plan = &run->plan;
	const size_t cells = plan_runnable_cells(plan);
	const char *advice = too_few_repeats(plan);

	printf("%zu cell%s x %u repeat%s = %zu samples", cells, cells == 1 ? "" : "s",
	       plan->repeats, plan->repeats == 1 ? "" : "s", cells * plan->repeats);
	if (cells < plan->cell_count)
		printf("; %zu more skipped", plan->cell_count - cells);
	printf("\nphases:");
	for (size_t i = 0; i < plan->phase_count; i++)
		printf(" %s%s%s", plan->phases[i].name, plan->phases[i].timed ? "" : " (untimed)",
		       plan->phases[i].remount ? "" : " (no remount)");
	putchar('\n');
	for (size_t i = 0; i < run->guard.locked_count; i++)
		printf("would erase %s\n", guard_describe(&run->guard.locked[i]));
	for (size_t i = 0; i < plan->cell_count; i++)
		print_cell(plan, &plan->cells[i]);
	if (advice)
		printf("\nNote: %s.\n", advice);
}
