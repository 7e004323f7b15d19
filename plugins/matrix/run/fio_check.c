/* Finds fio, and has it check the run's jobs before any of them starts. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "plugins/matrix/run/run.h"
#include "plugins/matrix/sample/fio.h"

#define JOBS_PER_CHECK 32

int fio_find(struct run *run, struct fault *fault)
{
	const char *beside = program_find(path_from(run->plan.places->programs, "fio"));
	const char *named = getenv("FIO"), *name = beside ? beside : "fio", *path;
	struct command command;

	name = named && *named ? named : name;
	path = program_find(name);
	if (!path)
		return fault_set(fault, ENOENT, "cannot find %s: install fio, or name it in FIO",
				 name);
	run->fio = path_from(run->plan.places->current, path);
	command = fio_command(run->fio, run->plan.places->engines, NULL);
	words_add(&command.argv, "--version");
	if (command_run(&command, fault))
		return -1;
	run->fio_version = trim(command.out);
	return 0;
}

struct candidate {
	const struct planned_cell *cell;
	const struct step *step;
	const char *text;
};

static int check_only(const struct run *run, const struct candidate *jobs, size_t count,
		      struct command *command, struct fault *fault)
{
	int files[JOBS_PER_CHECK], status = 0;
	size_t opened = 0;

	*command = fio_command(run->fio, run->plan.places->engines, NULL);
	if (jobs->step->config.workload) {
		words_add(&command->environment, CHECK_ONLY_VARIABLE "=1");
		words_add(&command->environment, QUICK_START_VARIABLE "=1");
	} else {
		words_add(&command->argv, "--parse-only");
	}
	for (; opened < count && !status; opened++) {
		files[opened] = memfd_create("job", MFD_CLOEXEC);
		words_add(&command->argv, path_of_descriptor(files[opened]));
		status = files[opened] < 0 ? fault_errno(fault, "cannot make a job file")
					   : file_write(path_of_descriptor(files[opened]),
							jobs[opened].text, fault);
	}
	if (!status)
		status = command_run(command, fault);
	while (opened--)
		if (files[opened] >= 0)
			close(files[opened]);
	return status;
}

/*
 * fio goes on to reject every option of an engine that would not load, which hides the cause. The
 * engine's own message has a line for each reason.
 */
static const char *message_of_engine(const struct command *command)
{
	const struct words lines = words_split(command->err ? command->err : "", "\n");
	struct words reasons = { 0 };

	for (size_t i = 0; i < lines.count; i++) {
		if (reasons.count && starts_with(lines.item[i], "fio"))
			break;
		if (reasons.count || starts_with(lines.item[i], "fiotree-"))
			words_add(&reasons, lines.item[i]);
	}
	return reasons.count ? words_join(&reasons, "; ") : NULL;
}

/* All in one start of fio, and one at a time only to find the bad one. */
static int check_batch(const struct run *run, const struct candidate *jobs, size_t count,
		       struct fault *fault)
{
	struct fault cause = { 0 };
	struct command command;
	const char *message;

	if (!check_only(run, jobs, count, &command, &cause))
		return 0;
	if (count > 1) {
		for (size_t i = 0; i < count; i++)
			if (check_batch(run, &jobs[i], 1, fault))
				return -1;
		return 0;
	}
	message = message_of_engine(&command);
	return step_blame(jobs->cell, jobs->step,
			  pool_printf("phase %s: %s", jobs->step->phase->name,
				      message ? message : cause.text),
			  fault);
}

static int check_kind(const struct run *run, bool of_our_engines, struct fault *fault)
{
	const struct plan *plan = &run->plan;
	struct candidate batch[JOBS_PER_CHECK];
	struct words seen = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < plan->cell_count * plan->phase_count; i++) {
		const struct planned_cell *cell = &plan->cells[i / plan->phase_count];
		const struct step *step = &cell->steps[i % plan->phase_count];
		/* Parsing can make folders, and nothing can be made below /proc. */
		const char *text = job_compose(&step->phase->job, "/proc/sys", &step->options);

		if (!step->config.workload == of_our_engines || words_have(&seen, text))
			continue;
		words_add(&seen, text);
		batch[count++] = (struct candidate){ cell, step, text };
		if (count == JOBS_PER_CHECK && check_batch(run, batch, count, fault))
			return -1;
		count %= JOBS_PER_CHECK;
	}
	return count ? check_batch(run, batch, count, fault) : 0;
}

int fio_check_jobs(const struct run *run, struct fault *fault)
{
	return check_kind(run, true, fault) ? -1 : check_kind(run, false, fault);
}
