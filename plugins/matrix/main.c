/* fiotree-run: a matrix file in, a result folder and its table out. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/secrets.h"
#include "plugins/matrix/crash/replay.h"
#include "plugins/matrix/guest/workspace.h"
#include "plugins/matrix/options.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/run/manifest.h"
#include "plugins/matrix/run/progress.h"
#include "plugins/matrix/run/report.h"
#include "plugins/matrix/run/results.h"
#include "plugins/matrix/run/resume.h"
#include "plugins/matrix/sample/sample.h"
#include "plugins/matrix/target/namespace.h"
#include "plugins/matrix/target/tunables.h"

enum run_status {
	EXIT_FINE,
	EXIT_CELL_FAILED,
	EXIT_BAD_INPUT
};

static void warn_of_idle_settings(const struct plan *plan)
{
	const struct words notes = plan_idle_settings(plan);

	for (size_t i = 0; i < notes.count; i++)
		fprintf(stderr, "warning: %s\n", notes.item[i]);
}

static void announce(const struct run *run, const struct runner_options *options)
{
	const struct plan *plan = &run->plan;
	const char *advice = too_few_repeats(run);

	tell("%s %s: %s%s into %s", run->is_resumed ? "resuming" : "running", plan->matrix->name,
	     run_length(run), plan->until > 0 || plan->best > 0 || plan->budget > 0 ? "," : "",
	     run->results);
	for (size_t i = 0; i < run->guard.locked_count; i++)
		fprintf(stderr, "erasing %s\n", guard_describe(&run->guard.locked[i]));
	if (options->erase.count > run->guard.locked_count)
		fputs("warning: --erase names a device that no cell is known to use\n", stderr);
	for (size_t i = 0; i < plan->cell_count; i++)
		if (*plan->cells[i].skipped)
			fprintf(stderr, "skipped %s: %s\n", plan->cells[i].label,
				secrets_hidden(plan->cells[i].skipped));
	warn_of_idle_settings(plan);
	if (advice)
		tell("note: %s", advice);
}

static int open_results(struct run *run, const struct runner_options *options, struct fault *fault)
{
	if (run->is_resumed
		    ? resume_manifest(run, fault)
		    : results_create(run, options->output, fault) || manifest_start(run, fault))
		return -1;
	if ((run->is_resumed && results_set_damage_aside(run, fault)) || run_claim_id(run, fault))
		return -1;
	return results_save_manifest(run, fault);
}

static int no_cell_can_run(const struct plan *plan, struct fault *fault)
{
	return fault_set(fault, ENODEV, "every cell is skipped; %s: %s", plan->cells->label,
			 plan->cells->skipped);
}

/* Returns the number of failed samples, or -1. */
static int run_matrix(struct run *run, const struct runner_options *options, struct fault *fault)
{
	struct fault cause = { 0 };
	int failed;

	run->is_full = options->full;
	run->guard.erase = options->erase;
	if (options->resume && results_reopen(run, options->output, fault))
		return -1;
	run->guard.is_patient = run->is_resumed;
	if (options->output && !run->is_resumed && results_check_empty(options->output, fault))
		return -1;
	namespace_hold(options->output);
	namespace_hold(run->plan.places->current);
	if (fio_find(run, fault) || plan_make(&run->plan, fault) || preflight(run, fault) ||
	    report_check(run, fault))
		return -1;
	run->rounds = run->plan.repeats;
	if (options->dry_run) {
		if (run->is_resumed && (prepare_guests(run, fault) || resume_manifest(run, fault)))
			return -1;
		dry_run_print(run);
		warn_of_idle_settings(&run->plan);
		return 0;
	}
	if (!plan_runnable_cells(&run->plan))
		return no_cell_can_run(&run->plan, fault);
	if (catch_interrupts(fault) || prepare_guests(run, fault) ||
	    open_results(run, options, fault))
		return -1;
	announce(run, options);
	failed = rounds_run(run, &cause);
	if (failed < 0)
		return fault_set(fault, cause.code,
				 "%s; to continue, add --resume --output %s to the same command",
				 cause.text, run->results);
	if (!plan_runnable_cells(&run->plan))
		return no_cell_can_run(&run->plan, fault);
	/* Where samples have failed, that is the news, with a table or without. */
	if (report_print(run, &cause) && !failed)
		return fault_set(fault, cause.code, "%s; the samples are in %s", cause.text,
				 run->results);
	fprintf(stderr, "results are in %s\n", run->results);
	return failed;
}

int main(int argc, char **argv)
{
	static struct program_paths places;
	static struct matrix matrix;
	static struct run run = { .plan = { .matrix = &matrix, .places = &places } };
	struct runner_options options = { 0 };
	struct fault fault = { 0 };
	int failed = 0;

	/* A parent may have left it ignored, and then no child could be waited for. */
	signal(SIGCHLD, SIG_DFL);
	if (argc > 1 && !strcmp(argv[1], "--sample")) {
		sample_run_alone(argv + 2, &fault);
	} else if (argc > 1 && !strcmp(argv[1], "--replay-cut")) {
		failed = replay_cut(argv + 2, &fault);
	} else if (!options_parse(argc, argv, &options, &fault)) {
		tunables_recover();
		workspaces_remove_abandoned();
		if (!places_find(&places, &fault) &&
		    !options_load_matrix(&options, &places, &matrix, &fault))
			failed = run_matrix(&run, &options, &fault);
	}
	if (fflush(stdout) || ferror(stdout))
		fault_errno(&fault, "cannot write the output");
	if (!fault.code)
		return failed ? EXIT_CELL_FAILED : EXIT_FINE;
	fprintf(stderr, "fiotree-run: %s\n", secrets_hidden(fault.text));
	/* Dying of the signal tells a calling shell to stop as well. */
	if (interrupted && signal(interrupted, SIG_DFL) != SIG_ERR)
		raise(interrupted);
	return EXIT_BAD_INPUT;
}
