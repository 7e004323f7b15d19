/* Runs a cell's phases once more, and records one of them or shuts its filesystem down. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "base/secrets.h"
#include "plugins/matrix/crash/neighbour.h"
#include "plugins/matrix/crash/shutdown.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/sample/drive_time.h"
#include "plugins/matrix/sample/power_cuts.h"
#include "plugins/matrix/target/modelled.h"

/* The operations of a package upgrade for each file, which fio counts as entries. */
#define ENTRIES_PER_REPLACED_FILE 5
/* The jobs' lines must stay as they are, and secrets are hidden in the sample's own files. */
#define OPERATIONS_FOLDER "operations"
#define CHECK_OUTPUT "check.output"
/* A check has hung after these seconds, plus this many times what it takes with no cut. */
#define CHECK_PATIENCE_SECONDS 60
#define CHECK_PATIENCE_FACTOR 20

static struct attempt attempt_of(const struct sample *sample, const struct step *step)
{
	return (struct attempt){
		.step = step,
		.stem = pool_printf("crash-%td", step - sample->spec->steps + 1),
		.settle = sample_keeps_mount(sample, step) ? "syncfs" : "umount",
	};
}

/* Makes a new filesystem, and runs the phases before `end` on it. */
static int run_phases_before(struct sample *sample, const struct step *end, struct fault *fault)
{
	int status = sample->volume.devices.count ? volume_drop(&sample->volume, fault) : 0;

	if (!status)
		status = sample_prepare(sample, fault);
	for (const struct step *step = sample->spec->steps; !status && step < end; step++) {
		struct attempt attempt = attempt_of(sample, step);

		if (!sample_skips(sample, step))
			status = phase_run(sample, &attempt, fault);
	}
	return status;
}

/* Jobs that write one tree together each finish entries from all over it, which no limit names. */
static bool writes_entries_in_order(const struct step *step)
{
	return step->tree && step->effects.fate == TREE_WRITTEN &&
	       !config_shares_tree(&step->config);
}

/* A decoded archive has no name of its own. */
static const char *source_name(const struct sample_spec *spec, const char *source)
{
	for (size_t i = 0; source && i < spec->step_count; i++)
		if (spec->steps[i].tree && !strcmp(spec->steps[i].tree->spec, source))
			return spec->steps[i].tree->name;
	return source;
}

/* A job that alters a tree may lose none of it, and must leave each file wholly old or new. */
static struct crash_claim *claim_tree(const struct sample *sample, const struct step *step,
				      const char *tree, struct recording *recording)
{
	const struct tree_state state = history_tree(&sample->trees, tree);
	struct crash_claim *claim =
		recording_claim(recording, path_from(sample->volume.folder, tree));

	claim->expected = phase_expects(sample, step, tree);
	claim->is_whole_tree = step->effects.fate == TREE_ALTERED && state.is_known &&
			       !state.is_doubtful &&
			       (claim->expected.source || claim->expected.origin);
	claim->is_counted = claim->is_whole_tree || writes_entries_in_order(step);
	claim->fsync = claim->is_whole_tree ? FSYNC_ALL : step->config.tree.fsync;
	recording->tests_only_old_entries = claim->is_whole_tree && !step->effects.replaces_files;
	recording->source_name = source_name(sample->spec, claim->expected.source);
	return claim;
}

static int record_job(const struct sample *sample, const struct attempt *attempt,
		      struct json_object *side, struct recording *recording, struct fault *fault)
{
	const int64_t index = integer_at(side, "job_index");
	const char *suffix = index ? pool_printf(".%" PRId64, index) : "";
	const char *stem = path_from(sample->files, attempt->times_file);
	const char *times = pool_printf("%s%s", stem, suffix);
	const char *lines = attempt->step->config.workload->opaque
				    ? pool_printf("%s.done%s", stem, suffix)
				    : NULL;
	struct crash_claim *claim =
		claim_tree(sample, attempt->step, string_copy_at(side, "tree"), recording);

	return recording_add_job(recording, claim, times, lines,
				 (uint64_t)integer_at(side, "work_ns"), fault);
}

/* A job of another engine has no operations: its progress is its time. */
static int record_jobs(const struct sample *sample, const struct attempt *attempt,
		       struct recording *recording, struct fault *fault)
{
	if (!attempt->step->config.workload) {
		recording_claim(recording, sample->volume.folder);
		recording->start_ns = job_start_ns(sample, attempt);
		recording->work_end_ns = recording->start_ns + attempt->wall_ns;
		return recording->start_ns ? 0
					   : fault_set(fault, EIO, "the job's start is unknown");
	}
	for (size_t i = 0; i < attempt->side_files.count && !fault->code; i++) {
		struct json_object *side = file_read_json(
			path_from(sample->files, attempt->side_files.item[i]), fault);

		if (side)
			record_job(sample, attempt, side, recording, fault);
		json_object_put(side);
	}
	return fault->code ? -1 : 0;
}

static int run_recorded(struct sample *sample, struct attempt *attempt, struct recording *recording,
			struct fault *fault)
{
	const char *folder = path_from(sample->files, OPERATIONS_FOLDER);
	const struct step *step = attempt->step;
	struct words files;

	recording->target = sample->spec->target;
	recording->check = (struct crash_check){ step->phase->check, step_environment(sample, step),
						 step->timeout };
	if (mkdir(folder, 0700))
		return fault_errno(fault, "cannot make %s", folder);
	attempt->times_file = OPERATIONS_FOLDER "/times";
	if (!phase_run(sample, attempt, fault))
		record_jobs(sample, attempt, recording, fault);
	files = folder_list(folder, "*");
	for (size_t i = 0; i < files.count; i++)
		if (unlink(path_from(folder, files.item[i])))
			fault_errno(fault, "cannot remove %s", files.item[i]);
	if (rmdir(folder))
		fault_errno(fault, "cannot remove %s", folder);
	return fault->code ? -1 : 0;
}

static int blame_check(struct sample *sample, const struct crash_result *result,
		       struct fault *fault)
{
	const char *last_line;

	json_put(sample->record, "check_fails_uncut", must(json_object_new_boolean(true)));
	json_put(sample->record, "command_failed", must(json_object_new_boolean(true)));
	if (sample_save_output(sample, CHECK_OUTPUT, secrets_hidden(result->check_output), fault))
		return -1;
	last_line = sample_record_tail(sample, CHECK_OUTPUT);
	return fault_set(fault, EINVAL,
			 "with no power cut at all, %s%s%s; correct the check or the command",
			 result->check.text, last_line ? ": " : "", last_line ? last_line : "");
}

/* Takes the volume after a whole run of the phase. */
static int try_check_without_cut(struct sample *sample, struct recording *recording,
				 struct fault *fault)
{
	struct crash_result result = { 0 };
	uint64_t start_ns;
	double patience;

	if (volume_mount(&sample->volume, sample->spec->target.mount_options, fault))
		return -1;
	start_ns = now_ns();
	if (crash_check(&sample->volume, &recording->check, recording->claims,
			recording->claim_count, &result, fault))
		return -1;
	patience = ceil(CHECK_PATIENCE_SECONDS +
			CHECK_PATIENCE_FACTOR * (double)(now_ns() - start_ns) / 1e9);
	if (recording->check.timeout <= 0 || patience < recording->check.timeout)
		recording->check.timeout = patience;
	if (!result.check.code)
		return volume_unmount(&sample->volume, fault);
	return blame_check(sample, &result, fault);
}

/* A window of microseconds needs a commit after every call, which only a short run can afford. */
static const char *options_beside_neighbour(const struct sample_spec *spec)
{
	const struct target *target = &spec->target;

	if (spec->cuts != CUTS_ALL || target->commands.mount.command)
		return target->mount_options;
	return pool_printf("%s,sync%s", target->mount_options,
			   strcmp(target->type, "xfs") ? "" : ",wsync");
}

/* The neighbour would keep the job from unmounting, so that is done here. */
static int run_beside_neighbour(struct sample *sample, struct attempt *attempt,
				struct recording *recording, struct fault *fault)
{
	const struct sample_spec *spec = sample->spec;
	struct neighbour neighbour;

	attempt->settle = "syncfs";
	if (volume_unmount(&sample->volume, fault) ||
	    volume_mount(&sample->volume, options_beside_neighbour(spec), fault) ||
	    neighbour_start(&neighbour, sample->volume.folder, spec->seed + spec->round, fault))
		return -1;
	run_recorded(sample, attempt, recording, fault);
	neighbour_stop(&neighbour, fault);
	return fault->code ? -1 : volume_unmount(&sample->volume, fault);
}

static int cut_power(struct sample *sample, const struct step *step, struct recording *recording,
		     struct fault *fault)
{
	struct attempt attempt = attempt_of(sample, step);

	/* Recovery would write to that device, which is no part of the recording. */
	if (crash_options_name_a_device(sample->spec->target.mount_options)) {
		fault_set(fault, ENOTSUP, "the mount options name a device that is not modelled");
		return CANNOT_MAKE;
	}
	attempt.settle = "umount";
	if ((recording->has_neighbour ? run_beside_neighbour : run_recorded)(sample, &attempt,
									     recording, fault))
		return -1;
	while (recording->log_count < sample->volume.loop_count) {
		struct modelled_drive *one = &sample->volume.drives->item[recording->log_count];

		drive_stop_logging(&one->drive);
		if (log_open(&recording->logs[recording->log_count++], one->log.image,
			     recording->target.image_bytes, fault))
			return -1;
	}
	if (recording_index(recording, fault) ||
	    (step->phase->check && try_check_without_cut(sample, recording, fault)))
		return -1;
	return power_cuts_try(sample, step, recording, fault);
}

/* In the middle half of the job, and the same for every cell of a round. */
static uint64_t entries_before_shutdown(const struct sample *sample, const struct step *step)
{
	const struct tree_summary *tree = &step->tree->summary;
	const uint64_t entries = step->effects.replaces_files
					 ? ENTRIES_PER_REPLACED_FILE * tree->by_type[ENTRY_FILE]
					 : tree->entries;
	uint64_t state = sample->spec->seed ^ (uint64_t)sample->spec->round << 32;
	uint64_t point = entries / 4 + random_below(&state, entries / 2 + 1);

	return point ? point : 1;
}

static int shut_down_in_child(void *volume, struct fault *fault)
{
	const struct crash_volume described = crash_volume_of(volume);

	return crash_shut_down(((const struct volume *)volume)->folder, &described, fault);
}

/* A shutdown leaves no whole run behind, so the check is tried on a run of its own. */
static int try_check_before_shutdown(struct sample *sample, const struct step *step,
				     double *timeout, struct fault *fault)
{
	struct attempt attempt = attempt_of(sample, step);
	struct recording whole = { 0 };

	if (run_recorded(sample, &attempt, &whole, fault) ||
	    try_check_without_cut(sample, &whole, fault))
		return -1;
	*timeout = whole.check.timeout;
	return run_phases_before(sample, step, fault);
}

/* A job whose number of entries is unknown runs to its end, and the shutdown follows at once. */
static int shut_down(struct sample *sample, const struct step *step, struct recording *recording,
		     struct fault *fault)
{
	const struct call call = { .function = shut_down_in_child,
				   .context = &sample->volume,
				   .label = "the shutdown",
				   .timeout = sample->spec->target.timeout };
	struct attempt attempt = attempt_of(sample, step);
	double timeout = 0;
	int status;

	if (sample->spec->target.commands.mount.command) {
		fault_set(fault, ENOTSUP,
			  "a filesystem that commands mount needs a modelled drive for it");
		return CANNOT_MAKE;
	}
	if (step->phase->check && try_check_before_shutdown(sample, step, &timeout, fault))
		return -1;
	attempt.settle = "none";
	if (writes_entries_in_order(step) || (step->tree && step->effects.replaces_files))
		attempt.stop_after = entries_before_shutdown(sample, step);
	if (run_recorded(sample, &attempt, recording, fault))
		return -1;
	recording->check.timeout = timeout;
	status = call_in_child(&call, fault);
	if (status)
		return status;
	if (volume_unmount(&sample->volume, fault) || recording_index(recording, fault))
		return -1;
	return power_cuts_try(sample, step, recording, fault);
}

static int cut_one_run(struct sample *sample, const struct step *step, bool has_neighbour,
		       struct fault *fault)
{
	struct recording recording = { .has_neighbour = has_neighbour };
	int status = run_phases_before(sample, step, fault);

	if (!status)
		status = (sample->volume.drives ? cut_power : shut_down)(sample, step, &recording,
									 fault);
	recording_close(&recording);
	return status;
}

/* A neighbour's commits show some faults and hide others, so a check gets runs of both kinds. */
static int cut_step(struct sample *sample, const struct step *step, struct fault *fault)
{
	const struct sample_spec *spec = sample->spec;
	const bool needs_both = step->phase->check && spec->target.drive && !spec->target.guest;
	int status;

	if (!needs_both || spec->cuts != CUTS_ALL)
		return cut_one_run(sample, step, needs_both && !(spec->round % 2), fault);
	status = cut_one_run(sample, step, false, fault);
	if (status || !strcmp(string_copy_at(sample->record, "safety"), "unsafe"))
		return status;
	return cut_one_run(sample, step, true, fault);
}

int crash_pass(struct sample *sample, struct fault *fault)
{
	const struct sample_spec *spec = sample->spec;
	struct fault cause = { 0 };
	int status = 0;

	if (spec->target.drive && !spec->cuts)
		return 0;
	sample->volume.logs_writes = true;
	for (size_t i = 0; !status && i < spec->step_count; i++)
		if (spec->steps[i].is_cut && !sample_skips(sample, &spec->steps[i]))
			status = cut_step(sample, &spec->steps[i], &cause);
	/* What this machine cannot do to the filesystem says nothing against the timed pass. */
	if (status == CANNOT_MAKE) {
		sample_warn(sample, pool_printf("no crash check: %s", cause.text));
		return 0;
	}
	if (status)
		fault_set(fault, cause.code, "crash check: %s", cause.text);
	return status;
}
