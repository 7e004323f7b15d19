/* Writes one phase's job file, runs it, and times the settle step of a job that cannot. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "plugins/matrix/sample/fio.h"
#include "plugins/matrix/sample/load.h"
#include "plugins/matrix/sample/steps.h"
#include "plugins/matrix/target/mounts.h"
#include "plugins/matrix/target/tunables.h"

#define OUTPUT_MAX_BYTES (1 << 30)

static struct words options_of(const struct sample *sample, const struct attempt *attempt)
{
	static const char *const traces[] = { "none", "writes", "seeks" };
	const struct step *step = attempt->step;
	struct words options = { 0 };

	words_add_all(&options, &step->options);
	if (!step->phase->job.engine)
		return options;
	/* The matrix may choose another way to settle, and a job file may not. */
	if (attempt->stop_after || !options_find(&options, "tree_settle", NULL))
		words_add(&options, pool_printf("tree_settle=%s", attempt->settle));
	if (attempt->stop_after)
		words_add(&options, pool_printf("number_ios=%" PRIu64, attempt->stop_after));
	else if (sample->spec->trace && step->phase->timed)
		words_add(&options, pool_printf("tree_trace=%s", traces[sample->spec->trace]));
	/* fio runs in the sample's folder; a server keeps its file, and sends a copy. */
	words_add(&options,
		  pool_printf("tree_stats=%s%s.stats.json",
			      sample->spec->hosts.count ? JOB_PLACE "/" : "", attempt->stem));
	return options;
}

const char *phase_tree_host(const struct sample *sample, const struct step *step, size_t host)
{
	return pool_printf("host%zu", (host + step->phase->rotate) % sample->spec->hosts.count + 1);
}

static int add_job_file(const struct sample *sample, struct attempt *attempt, const char *name,
			const struct words *options, struct command *command, struct fault *fault)
{
	const char *text = job_compose(&attempt->step->phase->job, sample->volume.folder, options);

	if (!attempt->job_file)
		attempt->job_file = name;
	words_add(&command->argv, name);
	return file_write(path_from(sample->files, name), text, fault);
}

static int add_job_files(const struct sample *sample, struct attempt *attempt,
			 struct command *command, struct fault *fault)
{
	const struct words *hosts = &sample->spec->hosts;
	struct words options = options_of(sample, attempt);

	if (!hosts->count)
		return add_job_file(sample, attempt, pool_printf("%s.fio", attempt->stem), &options,
				    command, fault);
	for (size_t i = 0; i < hosts->count; i++) {
		options = options_of(sample, attempt);
		words_add(&options,
			  pool_printf("tree_host=%s", phase_tree_host(sample, attempt->step, i)));
		words_add(&command->argv, pool_printf("--client=%s", hosts->item[i]));
		if (add_job_file(sample, attempt,
				 pool_printf("%s.host%zu.fio", attempt->stem, i + 1), &options,
				 command, fault))
			return -1;
	}
	return 0;
}

static bool must_do_io(const struct step *step)
{
	return step->phase->timed && !step->phase->job.engine &&
	       !is_one_of(step_option(step, "ioengine", ""), "exec cpuio");
}

/* The last thing that a job's command said, between fio's and the engine's own lines. */
static const char *last_words(const struct attempt *attempt, const struct command *command)
{
	const struct words lines = words_split(command->err, "\r\n");

	for (size_t i = lines.count; step_engine_is(attempt->step, "command") && i--;)
		if (!starts_with(lines.item[i], "fio"))
			return pool_printf(": %.300s (more in the sample's %s.log)", lines.item[i],
					   attempt->stem);
	return "";
}

/* An engine's own words for a failure are better than fio's, so the side files speak first. */
static int judge(struct sample *sample, struct attempt *attempt, const struct command *command,
		 const struct fault *exit, struct fault *fault)
{
	const char *name = pool_printf("%s.json", attempt->stem), *output;
	struct fault unread = { 0 }, sides = { 0 }, silent = { 0 };

	output = file_read(path_from(sample->files, name), OUTPUT_MAX_BYTES, &unread);
	attempt->fio_output = output ? name : NULL;
	if ((*command->out || *command->err) &&
	    file_write(pool_printf("%s/%s.log", sample->files, attempt->stem),
		       pool_printf("%s%s", command->out, command->err), fault))
		return -1;
	if (exit->code == ETIMEDOUT || exit->code == EINTR)
		return fault_set(fault, exit->code, "%s", exit->text);
	output = pool_printf("%s\n%s\n%s", output ? output : "", command->out, command->err);
	if (attempt->step->phase->job.engine)
		sides_collect(sample, attempt, output, &sides);
	if (sides.code && (sides.code != ENOENT || !exit->code))
		return fault_set(fault, EIO, "%s%s", sides.text, last_words(attempt, command));
	/* Some errors stand only in fio's results. */
	if (exit->code && !*command->out && !*command->err &&
	    fio_check_output(output, false, &silent))
		return fault_set(fault, EIO, "%s: %s", exit->text, silent.text);
	if (exit->code)
		return fault_set(fault, EIO, "%s", exit->text);
	return fio_check_output(output, must_do_io(attempt->step), fault);
}

static int run_fio(struct sample *sample, struct attempt *attempt, struct command *command,
		   struct fault *exit)
{
	const struct load before = load_now();
	int status = command_run(command, exit);
	const struct load after = load_now();

	if (attempt->step->phase->timed && !attempt->stop_after && !sample->spec->hosts.count &&
	    load_was_heavy(&before, &after))
		sample_warn(
			sample,
			"the machine was busy: other programs used the CPU during a timed phase");
	return status;
}

struct settling {
	const char *folder;
	bool unmounts;
	uint64_t ns;
};

static int settle_in_child(void *context, struct fault *fault)
{
	struct settling *settling = context;
	const uint64_t start = now_ns();

	if (sync_filesystem(settling->folder, fault) ||
	    (settling->unmounts && unmount(settling->folder, fault)))
		return -1;
	settling->ns = now_ns() - start;
	return 0;
}

static struct json_object *new_side(const struct attempt *attempt)
{
	static const char *const unmeasured[] = { "engine",  "tree",  "error", "work_ns", "cpu",
						  "entries", "bytes", "calls", "space" };
	struct json_object *side = json_object_new_object();
	struct timespec now = { 0 };
	struct utsname system;

	clock_gettime(CLOCK_REALTIME, &now);
	json_put_number(side, "format", 1);
	json_put_text(side, "job", attempt->step->phase->name);
	json_put_text(side, "host", uname(&system) ? NULL : system.nodename);
	json_put_number(side, "job_index", 0);
	json_put_number(side, "jobs", 1);
	json_put_number(side, "start_ns",
			(uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec);
	json_put_text(side, "settle", attempt->settle);
	for (size_t i = 0; i < COUNT_OF(unmeasured); i++)
		json_put(side, unmeasured[i], NULL);
	return side;
}

/* A job of another engine: the runner counts its requests, settles it and writes its side file. */
static int run_foreign(struct sample *sample, struct attempt *attempt, struct command *command,
		       struct fault *fault)
{
	struct settling settling = { .folder = sample->volume.folder };
	const struct call settle = { settle_in_child,	     &settling,
				     sizeof(settling),	     "settling",
				     attempt->step->timeout, false };
	const char *name = pool_printf("%s.stats.json", attempt->stem);
	struct json_object *side;
	struct fault exit = { 0 };
	struct probe *probe;

	if (call_in_child(&settle, fault))
		return -1;
	if (!strcmp(step_option(attempt->step, "ioengine", ""), "exec"))
		sample_warn(sample, "fio's exec engine reports success whatever its program does");
	settling.unmounts = !strcmp(attempt->settle, "umount");
	probe = must(probe_new(settling.folder, sample->spec->trace));
	side = new_side(attempt);
	probe_start(probe);
	if (!run_fio(sample, attempt, command, &exit))
		call_in_child(&settle, &exit);
	probe_stop(probe);
	json_put_number(side, "settle_ns", settling.ns);
	probe_report(probe, side);
	if (!judge(sample, attempt, command, &exit, fault) &&
	    !file_write_json(path_from(sample->files, name), side, fault))
		words_add(&attempt->side_files, name);
	probe_free(probe);
	json_object_put(side);
	return fault->code ? -1 : 0;
}

static int run_job(struct sample *sample, struct attempt *attempt, struct fault *fault)
{
	struct command command =
		fio_command(sample->spec->fio, sample->spec->engines, &sample->spec->wrap);
	struct fault exit = { 0 };

	command.folder = sample->files;
	command.timeout = attempt->step->timeout;
	words_add(&command.environment, pool_printf("FIOTREE_DIR=%s", sample->volume.folder));
	words_add(&command.argv, "--output-format=json");
	words_add(&command.argv, "--eta=never");
	words_add(&command.argv, pool_printf("--output=%s.json", attempt->stem));
	if (add_job_files(sample, attempt, &command, fault))
		return -1;
	if (!attempt->step->phase->job.engine)
		return run_foreign(sample, attempt, &command, fault);
	run_fio(sample, attempt, &command, &exit);
	return judge(sample, attempt, &command, &exit, fault);
}

int phase_run(struct sample *sample, struct attempt *attempt, struct fault *fault)
{
	struct volume *volume = &sample->volume;
	struct words altered = { 0 };
	int journal;

	if (volume_mount(volume, sample->spec->target.mount_options, fault))
		return -1;
	if (!tunables_apply(&sample->spec->tunables, &volume->devices, &journal, &altered, fault))
		run_job(sample, attempt, fault);
	tunables_restore(journal, fault);
	for (size_t i = 0; i < altered.count; i++)
		sample_warn(sample, altered.item[i]);
	if (!fault->code && !strcmp(attempt->settle, "umount"))
		volume_unmount(volume, fault);
	return fault->code ? -1 : 0;
}
