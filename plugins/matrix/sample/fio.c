#include "plugins/matrix/sample/fio.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define START_TIMEOUT 120
#define JOBS_PER_CHECK 32

struct words fio_wrap(const struct cell *cell)
{
	struct words wrap = { 0 };

	for (size_t i = 0; i < cell->settings.count; i++) {
		const struct setting *setting = &cell->settings.item[i];
		struct words words = setting_words(setting);

		if (setting->key != key_find("wrap") || !words.count)
			continue;
		if (strchr(words.item[0], '/'))
			words.item[0] = path_from(setting->folder, words.item[0]);
		words_add_all(&wrap, &words);
	}
	return wrap;
}

struct command fio_command(const struct run *run, const struct cell *cell)
{
	const char *libraries = getenv("LD_LIBRARY_PATH");
	struct command command = { .label = "fio",
				   .timeout = START_TIMEOUT,
				   .descendants = DESCENDANTS_CONFINED };

	if (cell)
		command.argv = fio_wrap(cell);
	/* It hands its own PID to systemd, where one from a namespace would be another process. */
	if (strstr(words_join(&command.argv, " "), "systemd-run"))
		command.descendants = DESCENDANTS_KILLED;
	words_add(&command.argv, run->fio);
	words_add(&command.environment,
		  pool_printf("LD_LIBRARY_PATH=%s%s%s", run->plan.places->engines,
			      libraries && *libraries ? ":" : "", libraries ? libraries : ""));
	return command;
}

int fio_find(struct run *run, struct fault *fault)
{
	const char *named = getenv("FIO"), *name = named && *named ? named : "fio";
	const char *path = program_find(name);
	struct command command;

	if (!path)
		return fault_set(fault, ENOENT, "cannot find %s: install fio, or name it in FIO",
				 name);
	run->fio = path_from(run->plan.places->current, path);
	command = fio_command(run, NULL);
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

	*command = fio_command(run, NULL);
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

static int check_jobs_in(struct json_object *jobs, bool must_do_io, struct fault *fault)
{
	int64_t ios = 0;

	if (!json_length(jobs))
		return fault_set(fault, EIO, "fio wrote no whole result");
	for (size_t i = 0; i < json_length(jobs); i++) {
		struct json_object *job = json_object_array_get_idx(jobs, i);
		int64_t error = json_number(job, "/error");

		if (error)
			return fault_set(fault, EIO, "fio's job %s failed: %s",
					 json_text(job, "/jobname"), strerror((int)error));
		ios += json_number(job, "/read/total_ios") + json_number(job, "/write/total_ios") +
		       json_number(job, "/trim/total_ios") + json_number(job, "/mixed/total_ios");
	}
	return ios || !must_do_io ? 0 : fault_set(fault, EIO, "fio did no I/O");
}

int fio_check_output(const char *output, bool must_do_io, struct fault *fault)
{
	const char *start = strstr(pool_printf("\n%s", output), "\n{\n");
	struct json_object *root = start ? json_tokener_parse(start) : NULL;
	struct json_object *jobs = json_find(root, "/jobs");
	int status;

	if (strstr(output, "terminating on signal"))
		status = fault_set(fault, EIO, "a signal stopped fio");
	else
		status = check_jobs_in(jobs ? jobs : json_find(root, "/client_stats"), must_do_io,
				       fault);
	json_object_put(root);
	return status;
}
