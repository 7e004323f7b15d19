/* Writes one phase's job file, runs it, and decides whether it did its work. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugins/matrix/prepare/memory.h"
#include "plugins/matrix/sample/drive_time.h"
#include "plugins/matrix/sample/fio.h"
#include "plugins/matrix/sample/steps.h"
#include "plugins/matrix/target/in_machine.h"
#include "plugins/matrix/target/tunables.h"

static struct words options_of(const struct sample *sample, const struct attempt *attempt)
{
	static const char *const traces[] = { "none", "writes", "seeks" };
	const struct step *step = attempt->step;
	struct words options = { 0 };

	words_add_all(&options, &step->options);
	if (!step->config.workload)
		return options;
	/* The matrix may choose another way to settle, and a job file may not. */
	if (attempt->stop_after || attempt->times_file ||
	    !options_find(&options, "tree_settle", NULL))
		words_add(&options, pool_printf("tree_settle=%s", attempt->settle));
	if (attempt->stop_after)
		words_add(&options, pool_printf("number_ios=%" PRIu64, attempt->stop_after));
	if (attempt->times_file && step->config.workload->opaque)
		words_add(&options, pool_printf("tree_done=%s.done", attempt->times_file));
	if (attempt->times_file)
		words_add(&options, pool_printf("tree_times=%s", attempt->times_file));
	else if (sample->spec->trace && step->phase->timed && !attempt->stop_after)
		words_add(&options, pool_printf("tree_trace=%s", traces[sample->spec->trace]));
	if (step->config.tree.script && step->phase->timed && !attempt->times_file)
		words_add(&options, "tree_time_syncs=1");
	if (attempt->setup_file)
		words_add(&options, pool_printf("tree_setup_from=%s", attempt->setup_file));
	if (step->config.workload->opaque && !sample->spec->hosts.count)
		words_add(&options, pool_printf("tree_output=%s" OUTPUT_SUFFIX, attempt->stem));
	/* fio runs in the sample's folder; a server keeps its file, and sends a copy. */
	words_add(&options,
		  pool_printf("tree_stats=%s%s" SIDE_SUFFIX,
			      sample->spec->hosts.count ? JOB_PLACE "/" : "", attempt->stem));
	return options;
}

const char *phase_tree_host(const struct sample *sample, const struct step *step, size_t host)
{
	return pool_printf("host%zu", (host + step->phase->rotate) % sample->spec->hosts.count + 1);
}

int phase_add_job_file(const struct sample *sample, struct attempt *attempt, const char *name,
		       const struct words *options, struct command *command, struct fault *fault)
{
	const char *text = job_compose(&attempt->step->phase->job, sample->volume.folder, options);

	if (!attempt->job_file)
		attempt->job_file = name;
	words_add(&command->argv, name);
	return file_write(path_from(sample->files, name), volume_translate(&sample->volume, text),
			  fault);
}

/* The hosts agree on their start through a file each, which any host's user may write. */
static int make_start_folder(const char *path, size_t hosts, struct fault *fault)
{
	const int folder = folder_make_private(AT_FDCWD, path);

	for (size_t i = 0; folder >= 0 && i < hosts && !fault->code; i++) {
		const int fd = openat(folder, pool_printf("host%zu", i + 1),
				      O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

		if (fd < 0 || fchmod(fd, 0666))
			fault_errno(fault, "cannot make a file in %s", path);
		if (fd >= 0)
			close(fd);
	}
	if (folder < 0 || fchmod(folder, 0755))
		fault_errno(fault, "cannot make %s", path);
	if (folder >= 0)
		close(folder);
	return fault->code ? -1 : 0;
}

static int add_job_files(const struct sample *sample, struct attempt *attempt,
			 struct command *command, struct fault *fault)
{
	const struct words *hosts = &sample->spec->hosts;
	const char *start_name = pool_printf(".%s.start", attempt->stem);
	struct words options = options_of(sample, attempt);

	if (!hosts->count)
		return phase_add_job_file(sample, attempt, pool_printf("%s.fio", attempt->stem),
					  &options, command, fault);
	if (make_start_folder(path_from(sample->volume.folder, start_name), hosts->count, fault))
		return -1;
	for (size_t i = 0; i < hosts->count; i++) {
		options = options_of(sample, attempt);
		if (attempt->step->config.workload)
			words_add(&options,
				  pool_printf("tree_start_folder=" JOB_PLACE "/%s", start_name));
		words_add(&options,
			  pool_printf("tree_host=%s", phase_tree_host(sample, attempt->step, i)));
		words_add(&command->argv, pool_printf("--client=%s", hosts->item[i]));
		if (phase_add_job_file(sample, attempt,
				       pool_printf("%s.host%zu.fio", attempt->stem, i + 1),
				       &options, command, fault))
			return -1;
	}
	return 0;
}

static bool must_do_io(const struct step *step)
{
	return step->phase->timed && !step->config.workload &&
	       !is_one_of(step_option(step, "ioengine", ""), "exec cpuio");
}

/* An engine's own words for a failure are better than fio's, so the side files speak first. */
int phase_judge(struct sample *sample, struct attempt *attempt, const struct command *command,
		const struct fault *exit, struct fault *fault)
{
	const char *name = pool_printf("%s.json", attempt->stem), *output;
	struct fault unread = { 0 }, sides = { 0 }, silent = { 0 };

	output = file_read(path_from(sample->files, name), FIO_OUTPUT_MAX_BYTES, &unread);
	attempt->fio_output = output ? name : NULL;
	if ((*command->out || *command->err) &&
	    file_write(pool_printf("%s/%s.log", sample->files, attempt->stem),
		       pool_printf("%s%s", command->out, command->err), fault))
		return -1;
	if (exit->code == ETIMEDOUT && attempt->step->phase->command)
		return fault_set(fault, ETIMEDOUT, "the command timed out after %g s%s",
				 command->timeout, sample_quote_output(sample, attempt));
	if (exit->code == ETIMEDOUT || exit->code == EINTR)
		return fault_set(fault, exit->code, "%s%s", exit->text,
				 sample_quote_output(sample, attempt));
	output = pool_printf("%s\n%s\n%s", output ? output : "", command->out, command->err);
	if (attempt->step->config.workload)
		sides_collect(sample, attempt, output, &sides);
	if (sides.code && (sides.code != ENOENT || !exit->code))
		return fault_set(fault, sides.code == ENOTSUP ? ENOTSUP : EIO, "%s%s", sides.text,
				 sample_quote_output(sample, attempt));
	/* Some errors stand only in fio's results. */
	if (exit->code && !*command->out && !*command->err &&
	    fio_check_output(output, false, &silent))
		return fault_set(fault, EIO, "%s: %s", exit->text, silent.text);
	if (exit->code)
		return fault_set(fault, EIO, "%s", exit->text);
	return fio_check_output(output, must_do_io(attempt->step), fault);
}

static bool is_timed_here(const struct sample *sample, const struct attempt *attempt)
{
	return attempt->step->phase->timed && !attempt->stop_after && !attempt->times_file &&
	       !sample->spec->hosts.count;
}

void phase_begin(const struct sample *sample, struct attempt *attempt)
{
	if (is_timed_here(sample, attempt))
		memory_touch(attempt->step->memory_bytes);
	attempt->load = load_now();
}

int phase_run_fio(struct attempt *attempt, struct command *command, struct fault *exit)
{
	const uint64_t start = now_ns();
	const int status = command_run(command, exit);

	attempt->wall_ns = now_ns() - start;
	return status;
}

void phase_end(struct sample *sample, struct attempt *attempt)
{
	struct words warnings;

	attempt->load = load_since(&attempt->load);
	/* The program behind a FUSE mount, or a fio server, cannot be told from the others. */
	if (sample->volume.is_fuse || sample->spec->hosts.count)
		attempt->load.others_cpu_ns = attempt->load.others_io_bytes = NAN;
	warnings = load_warnings(&attempt->load);
	for (size_t i = 0; i < warnings.count && is_timed_here(sample, attempt); i++)
		sample_warn_minor(sample, warnings.item[i]);
}

struct words sample_environment(const struct sample *sample)
{
	struct words variables = { 0 };

	words_add_all(&variables, &sample->spec->target.environment);
	words_add(&variables, pool_printf("FIOTREE_DIR=%s", sample->volume.folder));
	return variables;
}

struct words step_environment(const struct sample *sample, const struct step *step)
{
	struct words variables = sample_environment(sample);

	words_add_all(&variables, &step->environment);
	return variables;
}

struct command phase_command(const struct sample *sample, const struct step *step,
			     const struct words *wrap)
{
	struct command command = fio_command(sample->spec->fio, sample->spec->engines, wrap);
	const struct words variables = sample_environment(sample);

	command.folder = sample->files;
	command.timeout = step->timeout;
	/* In a PID namespace, ps and pkill would see other PIDs than the command's shell does. */
	if (runs_commands(&step->phase->job))
		command.descendants = DESCENDANTS_KILLED;
	words_add_all(&command.environment, &variables);
	words_add(&command.argv, "--output-format=json");
	words_add(&command.argv, "--eta=never");
	return command;
}

static int run_job(struct sample *sample, struct attempt *attempt, struct fault *fault)
{
	struct command command = phase_command(sample, attempt->step, &sample->spec->wrap);
	struct words options = options_of(sample, attempt);
	struct fault exit = { 0 };

	words_add(&command.argv, pool_printf("--output=%s.json", attempt->stem));
	if (sample->spec->target.guest)
		return guest_job_run(sample, attempt, &command, &options, fault);
	if (add_job_files(sample, attempt, &command, fault))
		return -1;
	if (!attempt->step->config.workload)
		return foreign_run(sample, attempt, &command, fault);
	if (!sample->spec->hosts.count && !step_option(attempt->step, "clocksource", NULL))
		words_add(&command.environment, QUICK_START_VARIABLE "=1");
	phase_begin(sample, attempt);
	phase_run_fio(attempt, &command, &exit);
	phase_end(sample, attempt);
	return phase_judge(sample, attempt, &command, &exit, fault);
}

int phase_run(struct sample *sample, struct attempt *attempt, struct fault *fault)
{
	struct volume *volume = &sample->volume;
	const struct words earlier_files = folder_list(sample->files, "*");
	struct words altered = { 0 };
	int journal = -1;

	if (volume_mount(volume, sample->spec->target.mount_options, fault))
		return -1;
	volume_watch_daemons(volume);
	/* A guest sets its own tunables, and says when the drives' clocks are to start. */
	if (!volume->target->guest)
		drives_before_job(sample, attempt);
	if (volume->target->guest ||
	    !tunables_apply(&sample->spec->tunables, &volume->devices, &journal, &altered, fault))
		run_job(sample, attempt, fault);
	drives_after_job(sample);
	attempt->daemon_cpu_ns = volume_daemon_cpu_ns(volume);
	tunables_restore(journal, fault);
	files_put_away(sample, attempt, &earlier_files, fault);
	for (size_t i = 0; i < altered.count; i++)
		sample_warn(sample, altered.item[i]);
	if (!fault->code)
		history_add(&sample->trees, attempt->step, attempt->reports, attempt->trees.count);
	if (!fault->code && !strcmp(attempt->settle, "umount"))
		volume_unmount(volume, fault);
	return fault->code ? -1 : 0;
}
