/* Shows what a run would do. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/secrets.h"
#include "base/text.h"
#include "base/values.h"
#include "plugins/matrix/run/forecast.h"
#include "plugins/matrix/target/filesystems.h"

#define SHOWN_AS_WRITTEN                                                                 \
	"kernel guest modules cpus memory cmdline accel setup teardown age crash trace " \
	"over mkfs_command mount_command unmount_command settle_command fsck_command"

static void print_line(const char *label, const char *text)
{
	printf("    %-9s %s\n", label, secrets_hidden(text));
}

/* Quotes show where an argument holds spaces. */
static void print_words(const char *label, const struct words *words)
{
	struct words shown = { 0 };

	for (size_t i = 0; i < words->count; i++)
		words_add(&shown, strpbrk(words->item[i], " \t")
					  ? pool_printf("'%s'", words->item[i])
					  : words->item[i]);
	if (shown.count)
		print_line(label, words_join(&shown, " "));
}

static void print_target(const struct planned_cell *cell)
{
	struct words devices = { 0 }, command;

	if (cell->target.image_count)
		printf("    image     %zu x %s in %s\n", cell->target.image_count,
		       format_size(cell->target.image_bytes), cell->target.place);
	else if (cell->target.place)
		print_line(cell->target.kind->name, cell->target.place);
	if (cell->target.drive)
		printf("    drive     %s (modelled)\n", cell->target.drive);
	words_add_all(&devices, &cell->target.devices);
	for (size_t i = 0; i < cell->target.image_count; i++)
		words_add(&devices, "IMAGE");
	if (target_runs_mkfs(&cell->target)) {
		command = mkfs_command(target_lowest_type(&cell->target), &cell->target.mkfs,
				       cell->target.discard, &devices);
		print_words("mkfs", &command);
	}
	if (cell->target.kind->mounts && !cell->target.commands.mount.command)
		printf("    mount     -t %s -o %s\n", cell->target.type,
		       secrets_hidden_in_options(cell->target.mount_options));
}

static void print_step(const struct step *step)
{
	const struct words options = options_last_of_each(&step->options);
	struct words shown = { 0 };

	if (step->tree)
		words_add(&shown, pool_printf("%s (%" PRIu64 " entries, %s)", step->tree->name,
					      step->tree->summary.entries,
					      format_size(step->tree->summary.bytes)));
	for (size_t i = 0; i < options.count; i++) {
		const bool names_tree =
			starts_with(options.item[i], "tree_prepare=") ||
			(starts_with(options.item[i], "tree_source=") && step->tree);

		if (starts_with(options.item[i], "tree_script=") && step->phase->command)
			words_add(&shown, step->phase->command);
		else if (starts_with(options.item[i], "tree_env=") && step->environment.count)
			continue;
		else if (!names_tree || !step->config.workload)
			words_add(&shown, options.item[i]);
	}
	if (shown.count)
		print_line(step->phase->is_preparation ? "prepare" : step->phase->name,
			   words_join(&shown, " "));
	if (step->phase->is_preparation)
		return;
	print_words("env", &step->environment);
	print_words("input", &step->phase->inputs);
	if (step->phase->check)
		print_line("check", step->phase->check);
}

static void print_cell(const struct plan *plan, const struct planned_cell *cell)
{
	const struct need need = cell_need(plan, cell);

	printf("\n%s  %s%s\n", cell->id, cell->label, cell->is_control ? "  (control)" : "");
	if (*cell->skipped)
		print_line("skipped", cell->skipped);
	print_target(cell);
	print_words("tunables", &cell->tunables);
	print_words("wrap", &cell->wrap);
	print_words("hosts", &cell->hosts);
	for (size_t i = 0; i < cell->settings.count; i++)
		if (is_one_of(cell->settings.item[i].key->name, SHOWN_AS_WRITTEN))
			print_line(cell->settings.item[i].key->name, cell->settings.item[i].value);
	if (cell->cuts == CUTS_ALL)
		print_line("cuts", "all");
	else if (cell->cuts)
		printf("    cuts      %u\n", cell->cuts);
	for (size_t i = 0; i < plan->phase_count; i++)
		print_step(&cell->steps[i]);
	if (need.inodes)
		printf("    room      at least %s and %" PRIu64 " inodes\n",
		       format_size(need.bytes_in_4k_blocks), need.inodes);
}

void dry_run_print(const struct run *run)
{
	const struct plan *plan = &run->plan;
	const size_t cells = plan_runnable_cells(plan);
	const char *advice = too_few_repeats(run), *warning = budget_warning(run);
	const unsigned int rounds =
		plan->best > 0 ? (unsigned int)run->repeats_needed : run->rounds;

	printf("%zu cell%s x %u repeat%s = %s", cells, plural(cells), rounds, plural(rounds),
	       run_length(run));
	if (cells < plan->cell_count)
		printf("; %zu more skipped", plan->cell_count - cells);
	printf("\nphases:");
	for (size_t i = 0; i < plan->phase_count; i++)
		if (!plan->phases[i].is_preparation)
			printf(" %s%s%s", plan->phases[i].name,
			       plan->phases[i].timed ? "" : " (untimed)",
			       plan->phases[i].remount ? "" : " (no remount)");
	putchar('\n');
	for (size_t i = 0; i < run->guard.locked_count; i++)
		printf("would erase %s\n", guard_describe(&run->guard.locked[i]));
	for (size_t i = 0; i < plan->cell_count; i++)
		print_cell(plan, &plan->cells[i]);
	printf("\n%s.\n", run_duration(run));
	if (advice)
		printf("Note: %s.\n", advice);
	if (warning)
		printf("Warning: %s.\n", warning);
}
