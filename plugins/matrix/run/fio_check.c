/* Finds fio, and has it parse the run's jobs before any of them starts. */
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
	const char *named = getenv("FIO"), *name = named && *named ? named : "fio";
	const char *path = program_find(name);
	struct command command;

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

/* The matrix line that holds an option of which fio has complained, or else the matrix. */
static const char *blame_in(const struct settings *settings, const char *complaint)
{
	struct words said = words_split(complaint, " <>=:;,'\"\n");

	for (size_t i = 0; i < settings->count; i++) {
		struct words options = setting_words(&settings->item[i]);

		for (size_t o = 0; o < options.count && settings->item[i].key == key_find("fio");
		     o++) {
			struct words parts = words_split(options.item[o], "=");

			if (parts.count &&
			    words_have(&said, parts.item[0] + strspn(parts.item[0], "-")))
				return settings->item[i].where;
		}
	}
	return NULL;
}

struct candidate {
	const struct cell *cell;
	const struct step *step;
	const char *text;
};

static int parse_only(const struct run *run, const struct candidate *jobs, size_t count,
		      struct command *command, struct fault *fault)
{
	int files[JOBS_PER_CHECK], status = 0;
	size_t opened = 0;

	*command = fio_command(run->fio, run->plan.places->engines, NULL);
	words_add(&command->argv, "--parse-only");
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

/* All in one start of fio, and one at a time only to find the bad one. */
static int check_batch(const struct run *run, const struct candidate *jobs, size_t count,
		       struct fault *fault)
{
	struct fault cause = { 0 };
	struct command command;
	const char *where;

	if (!parse_only(run, jobs, count, &command, &cause))
		return 0;
	if (count > 1) {
		for (size_t i = 0; i < count; i++)
			if (check_batch(run, &jobs[i], 1, fault))
				return -1;
		return 0;
	}
	where = blame_in(&jobs->step->phase->settings, cause.text);
	where = where ? where : blame_in(&jobs->cell->settings, cause.text);
	return fault_set(fault, EINVAL, "%s: phase %s: %s",
			 where ? where : jobs->step->phase->job.path, jobs->step->phase->name,
			 cause.text);
}

int fio_check_jobs(const struct run *run, struct fault *fault)
{
	const struct plan *plan = &run->plan;
	struct candidate batch[JOBS_PER_CHECK];
	struct words seen = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < plan->cell_count * plan->phase_count; i++) {
		const struct cell *cell = &plan->cells[i / plan->phase_count];
		const struct step *step = &cell->steps[i % plan->phase_count];
		/* Parsing can make folders, and nothing can be made below /proc. */
		const char *text = job_compose(&step->phase->job, "/proc/sys", &step->options);

		if (words_have(&seen, text))
			continue;
		words_add(&seen, text);
		batch[count++] = (struct candidate){ cell, step, text };
		if (count == JOBS_PER_CHECK && check_batch(run, batch, count, fault))
			return -1;
		count %= JOBS_PER_CHECK;
	}
	return count ? check_batch(run, batch, count, fault) : 0;
}
