#include "plugins/matrix/run/report.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/values.h"
#include "plugins/matrix/process/process.h"

/* The report exits with 1 when its table shows a failed cell. */
#define WORST_STATUS_WITH_TABLE 1

static struct words report_words(const struct run *run, const char *flags)
{
	const struct words more = words_split(flags, " ");
	struct words argv = { 0 };

	words_add(&argv, pool_printf("%s/fiotree-report", run->plan.places->programs));
	words_add_all(&argv, &more);
	return argv;
}

int report_check(struct run *run, struct fault *fault)
{
	const struct plan *plan = &run->plan;
	const size_t cells = plan_runnable_cells(plan);
	const struct setting *metric = settings_find(&run->plan.matrix->settings, "metric");
	struct command command = { .argv = report_words(run, "--repeats-needed") };
	struct fault cause = { 0 };

	/* A race compares whole cells, and a table each of their phases. */
	words_add(&command.argv,
		  pool_printf("%zu", plan->best > 0 && cells ? cells - 1 : plan_comparisons(plan)));
	if (plan->best > 0 || plan->until > 0)
		words_add(&command.argv, plan->best > 0 ? "--under=best" : "--under=until");
	if (run->plan.layout.metric)
		words_add(&command.argv, pool_printf("--metric=%s", run->plan.layout.metric));
	if (access(command.argv.item[0], X_OK))
		return fault_errno(fault, "cannot run %s, which makes the table",
				   command.argv.item[0]);
	if (command_run(&command, &cause))
		return fault_set(fault, cause.code, "%s: %s",
				 metric ? metric->where : "no table can be made",
				 *command_complaint(&command) ? command_complaint(&command)
							      : cause.text);
	if (!parse_whole(trim(command.out), &run->repeats_needed))
		return fault_set(fault, EIO, "%s gave no number of repeats", command.argv.item[0]);
	return 0;
}

/* Not command_run(), which keeps only the end of a long output. */
static int write_report(const struct run *run, const char *flags, int output, struct fault *fault)
{
	struct words argv = report_words(run, flags);
	posix_spawn_file_actions_t actions;
	int error = posix_spawn_file_actions_init(&actions), status;
	pid_t child = 0;

	words_add(&argv, path_from(".", run->results));
	if (!error) {
		error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
		if (!error)
			error = posix_spawn(&child, argv.item[0], &actions, NULL,
					    (char *const *)argv.item, environ);
		posix_spawn_file_actions_destroy(&actions);
	}
	if (error)
		return fault_set(fault, error, "cannot run %s: %s", argv.item[0], strerror(error));
	while (waitpid(child, &status, 0) < 0)
		if (errno != EINTR)
			return fault_errno(fault, "cannot wait for fiotree-report");
	if (WIFEXITED(status) && WEXITSTATUS(status) <= WORST_STATUS_WITH_TABLE)
		return 0;
	return interrupted ? fault_set(fault, EINTR, "interrupted")
			   : fault_set(fault, EIO, "fiotree-report made no table");
}

struct json_object *report_as_json(const struct run *run, struct fault *fault)
{
	const int output = memfd_create("report", MFD_CLOEXEC);
	struct json_object *root = NULL;

	if (output < 0) {
		fault_errno(fault, "cannot make a file for the report");
		return NULL;
	}
	if (!write_report(run, "--format json", output, fault))
		root = file_read_json(path_of_descriptor(output), fault);
	close(output);
	return root;
}

int report_print(const struct run *run, struct fault *fault)
{
	return write_report(run, run->is_full ? "--full" : "", STDOUT_FILENO, fault);
}
