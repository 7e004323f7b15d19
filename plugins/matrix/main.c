/* fiotree-run: a matrix file in, a result folder and its table out. */
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plugins/matrix/options.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/run/manifest.h"
#include "plugins/matrix/run/results.h"
#include "plugins/matrix/sample/sample.h"
#include "plugins/matrix/target/tunables.h"

enum exit_status {
	EXIT_FINE,
	EXIT_CELL_FAILED,
	EXIT_BAD_INPUT
};

static void print_table(const struct run *run)
{
	char *argv[] = { pool_printf("%s/fiotree-report", run->plan.places->programs),
			 (char *)path_from(".", run->results), NULL };
	pid_t child;
	int error = posix_spawn(&child, argv[0], NULL, NULL, argv, environ);

	if (error || waitpid(child, NULL, 0) < 0)
		fprintf(stderr, "fiotree-run: no table: cannot run %s: %s\n", argv[0],
			strerror(error ? error : errno));
}

static void warn_of_idle_settings(const struct plan *plan)
{
	const struct words notes = plan_idle_settings(plan);

	for (size_t i = 0; i < notes.count; i++)
		fprintf(stderr, "warning: %s\n", notes.item[i]);
}

static void announce(const struct run *run, const struct options *options)
{
	const struct plan *plan = &run->plan;
	const char *advice = too_few_repeats(plan);

	fprintf(stderr, "%s %s: %zu samples into %s\n", run->is_resumed ? "resuming" : "running",
		plan->matrix->name, plan_runnable_cells(plan) * plan->repeats, run->results);
	for (size_t i = 0; i < run->guard.locked_count; i++)
		fprintf(stderr, "erasing %s\n", guard_describe(&run->guard.locked[i]));
	if (options->erase.count > run->guard.locked_count)
		fputs("warning: --erase names a device that no cell is known to use\n", stderr);
	for (size_t i = 0; i < plan->cell_count; i++)
		if (*plan->cells[i].skipped)
			fprintf(stderr, "skipped %s: %s\n", plan->cells[i].label,
				plan->cells[i].skipped);
	warn_of_idle_settings(plan);
	if (advice)
		fprintf(stderr, "note: %s\n", advice);
}

static int open_results(struct run *run, const struct options *options, struct fault *fault)
{
	if (run->is_resumed)
		return manifest_resume(run, fault);
	if (results_create(run, options->output, fault) || manifest_start(run, fault))
		return -1;
	return results_save_manifest(run, fault);
}

static int no_cell_can_run(const struct plan *plan, struct fault *fault)
{
	return fault_set(fault, ENODEV, "every cell is skipped; %s: %s", plan->cells->label,
			 plan->cells->skipped);
}

/* Returns the number of failed samples, or -1. */
static int run_matrix(struct run *run, const struct options *options, struct fault *fault)
{
	struct fault cause = { 0 };
	int failed;

	run->guard.erase = options->erase;
	if (options->resume && results_reopen(run, options->output, fault))
		return -1;
	run->guard.is_patient = run->is_resumed;
	if (options->output && !run->is_resumed && results_check_empty(options->output, fault))
		return -1;
	if (plan_make(&run->plan, fault) || preflight(run, fault))
		return -1;
	if (options->dry_run) {
		if (run->is_resumed && manifest_resume(run, fault))
			return -1;
		dry_run_print(run);
		warn_of_idle_settings(&run->plan);
		return 0;
	}
	if (!plan_runnable_cells(&run->plan))
		return no_cell_can_run(&run->plan, fault);
	if (catch_interrupts(fault) || open_results(run, options, fault))
		return -1;
	announce(run, options);
	failed = rounds_run(run, &cause);
	if (failed < 0)
		return fault_set(fault, cause.code,
				 "%s; to continue, add --resume --output %s to the same command",
				 cause.text, run->results);
	if (!plan_runnable_cells(&run->plan))
		return no_cell_can_run(&run->plan, fault);
	print_table(run);
	fprintf(stderr, "results are in %s\n", run->results);
	return failed;
}

int main(int argc, char **argv)
{
	static struct places places;
	static struct matrix matrix;
	static struct run run = { .plan = { .matrix = &matrix, .places = &places } };
	struct options options = { 0 };
	struct fault fault = { 0 };
	int failed = 0;

	/* A parent may have left it ignored, and then no child could be waited for. */
	signal(SIGCHLD, SIG_DFL);
	if (argc > 1 && !strcmp(argv[1], "--sample")) {
		sample_run_alone(argv + 2, &fault);
	} else if (!options_parse(argc, argv, &options, &fault)) {
		tunables_recover();
		if (!places_find(&places, &fault) &&
		    !options_load_matrix(&options, &places, &matrix, &fault))
			failed = run_matrix(&run, &options, &fault);
	}
	if (fflush(stdout) || ferror(stdout))
		fault_errno(&fault, "cannot write the output");
	if (!fault.code)
		return failed ? EXIT_CELL_FAILED : EXIT_FINE;
	fprintf(stderr, "fiotree-run: %s\n", fault.text);
	/* Dying of the signal tells a calling shell to stop as well. */
	if (interrupted && signal(interrupted, SIG_DFL) != SIG_ERR)
		raise(interrupted);
	return EXIT_BAD_INPUT;
}
