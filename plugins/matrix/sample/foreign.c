/* A job of another engine: the runner counts its requests, settles it and writes its side file. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "core/side/settle.h"
#include "plugins/matrix/sample/fio.h"
#include "plugins/matrix/sample/steps.h"

#define LAYOUT_FILE "layout.fio"

static bool has_any_option(const struct words *options, const char *names)
{
	const struct words list = words_split(names, " ");

	for (size_t i = 0; i < list.count; i++)
		if (options_find(options, list.item[i], NULL))
			return true;
	return false;
}

/* Whether fio would first write files for the job, and create_only would do nothing but that. */
static bool can_lay_out(const struct step *step)
{
	const struct job_file *job = &step->phase->job;
	bool reads = false;

	for (size_t i = 0; i < job->section_count; i++) {
		const struct words options =
			job_effective_options(&job->sections[i], &step->options);
		const char *pattern =
			options_find(&options, "rw", options_find(&options, "readwrite", "read"));

		if (job->sections[i].workload ||
		    has_any_option(&options, "exec_prerun exec_postrun") ||
		    is_one_of(options_find(&options, "ioengine", ""), "exec cpuio net netsplice"))
			return false;
		reads |= strstr(pattern, "read") || strstr(pattern, "rw") ||
			 has_any_option(&options, "overwrite");
	}
	return reads;
}

/* Those writes are not the job's. If they fail, the job itself says why. */
static int lay_out(const struct sample *sample, const struct step *step, struct fault *fault)
{
	const struct words earlier = folder_list(sample->files, "*");
	const struct words only_create = words_split("create_only=1 unlink=0 startdelay=0", " ");
	struct command command = phase_command(sample, step, NULL);
	struct words options = { 0 }, added;
	struct fault cause = { 0 };

	words_add_all(&options, &step->options);
	words_add_all(&options, &only_create);
	words_add(&command.argv, LAYOUT_FILE);
	if (!file_write(path_from(sample->files, LAYOUT_FILE),
			job_compose(&step->phase->job, sample->volume.folder, &options), fault) &&
	    command_run(&command, &cause) && cause.code != EIO)
		fault_set(fault, cause.code, "%s", cause.text);
	added = files_since(sample, &earlier);
	for (size_t i = 0; i < added.count; i++)
		if (unlink(path_from(sample->files, added.item[i])))
			fault_errno(fault, "cannot remove %s", added.item[i]);
	return fault->code ? -1 : 0;
}

struct timed_settling {
	const char *folder;
	struct settling settling;
	uint64_t ns;
};

static int sync_in_child(void *context, struct fault *fault)
{
	struct timed_settling *timed = context;
	const uint64_t start = now_ns();
	const int directory = open(timed->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (directory < 0 || settle_sync(&timed->settling, directory, timed->folder, fault) ||
	    close(directory))
		return fault_errno(fault, "cannot sync %s", timed->folder);
	timed->ns = now_ns() - start;
	return 0;
}

static int unmount_in_child(void *context, struct fault *fault)
{
	struct timed_settling *timed = context;
	const uint64_t start = now_ns();

	if (settle_unmount(&timed->settling, timed->folder, fault))
		return -1;
	timed->ns += now_ns() - start;
	settle_end(&timed->settling);
	return 0;
}

static int settle(int (*part)(void *, struct fault *), struct timed_settling *timed,
		  const struct step *step, struct fault *fault)
{
	const struct call call = { part, timed, sizeof(*timed), "settling", step->timeout, false };

	return call_in_child(&call, fault);
}

static int write_side(struct sample *sample, struct attempt *attempt, struct side *side,
		      const struct probe *probe, struct fault *fault)
{
	const char *name = pool_printf("%s.stats.json", attempt->stem);
	struct json_object *object;
	struct utsname system;

	side->host = uname(&system) ? NULL : pool_printf("%s", system.nodename);
	object = side_new(side);
	probe_report(probe, object);
	sample_note_settling(sample, attempt, string_at(object, "settle_note"));
	if (!file_write_json(path_from(sample->files, name), object, fault))
		words_add(&attempt->side_files, name);
	json_object_put(object);
	return fault->code ? -1 : 0;
}

int foreign_run(struct sample *sample, struct attempt *attempt, struct command *command,
		struct fault *fault)
{
	const struct step *step = attempt->step;
	struct timed_settling timed = { .folder = sample->volume.folder };
	struct side side = { .job = step->phase->name,
			     .jobs = 1,
			     .settle = strcmp(attempt->settle, "umount") ? SETTLE_SYNCFS
									 : SETTLE_UMOUNT };
	struct fault exit = { 0 };
	struct probe *probe;

	if ((step->phase->timed && can_lay_out(step) && lay_out(sample, step, fault)) ||
	    settle(sync_in_child, &timed, step, fault))
		return -1;
	if (!strcmp(step_option(step, "ioengine", ""), "exec"))
		sample_warn(sample, "fio's exec engine reports success whatever its program does");
	probe = must(probe_new(timed.folder, sample->spec->trace));
	phase_begin(sample, attempt);
	probe_start(probe);
	side.start_ns = clock_ns(CLOCK_REALTIME);
	if (!phase_run_fio(attempt, command, &exit) &&
	    !settle(sync_in_child, &timed, step, &exit) && side.settle == SETTLE_UMOUNT) {
		probe_before_unmount(probe);
		settle(unmount_in_child, &timed, step, &exit);
	}
	probe_stop(probe);
	phase_end(sample, attempt);
	side.settle_ns = timed.ns;
	side.settle_note = timed.settling.note;
	if (!phase_judge(sample, attempt, command, &exit, fault))
		write_side(sample, attempt, &side, probe, fault);
	probe_free(probe);
	return fault->code ? -1 : 0;
}
