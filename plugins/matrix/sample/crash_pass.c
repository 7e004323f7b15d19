/* Runs a cell's phases once more, and has one of them cut off and judged. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "plugins/matrix/crash/shutdown.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/sample/power_cuts.h"

/* The operations of a package upgrade for each file, which fio counts as entries. */
#define ENTRIES_PER_REPLACED_FILE 5

static struct attempt attempt_of(const struct sample *sample, const struct step *step)
{
	return (struct attempt){
		.step = step,
		.stem = pool_printf("crash-%td", step - sample->spec->steps + 1),
		.settle = sample_keeps_mount(sample, step) ? "syncfs" : "umount",
	};
}

static int run_earlier_phases(struct sample *sample, struct fault *fault)
{
	for (const struct step *step = sample->spec->steps; step < sample->spec->crash_step;
	     step++) {
		struct attempt attempt = attempt_of(sample, step);

		if (phase_run(sample, &attempt, fault))
			return -1;
	}
	return 0;
}

/* A job that replaces files promises the whole tree at every moment: each file old or new. */
static struct crash_claim claim_of(const struct sample *sample, const struct attempt *attempt)
{
	const struct step *step = attempt->step;
	const char *tree = attempt->trees.item[0];

	return (struct crash_claim){ .tree = path_from(sample->volume.folder, tree),
				     .expected = phase_expects(sample, step, tree),
				     .fsync = step->effects.replaces_files
						      ? FSYNC_ALL
						      : step->config.tree.fsync };
}

/* In the middle half of the job, and the same for every cell of a round. */
static uint64_t entries_before_shutdown(const struct sample *sample)
{
	const struct step *step = sample->spec->crash_step;
	const struct tree_summary *tree = &step->tree->summary;
	const uint64_t entries = step->effects.replaces_files
					 ? ENTRIES_PER_REPLACED_FILE * tree->by_type[ENTRY_FILE]
					 : tree->entries;
	uint64_t state = sample->spec->seed ^ (uint64_t)sample->spec->round << 32;
	uint64_t point = entries / 4 + random_below(&state, entries / 2 + 1);

	return point ? point : 1;
}

static struct crash_volume describe(const struct volume *volume)
{
	const char *device = volume->devices.item[0];
	const bool is_image = volume->loop_count && !strcmp(device, volume->loops->path);

	return (struct crash_volume){
		.type = volume->target->type,
		.device = device,
		.mount_options = volume_options(volume, volume->target->mount_options),
		.image = is_image ? path_of_descriptor(volume->loops->image) : NULL,
	};
}

static int shut_down_in_child(void *volume, struct fault *fault)
{
	const struct crash_volume described = describe(volume);

	return crash_shut_down(((const struct volume *)volume)->folder, &described, fault);
}

static int judge_shutdown(struct sample *sample, const struct crash_claim *claim,
			  struct fault *fault)
{
	const struct crash_volume volume = describe(&sample->volume);
	struct crash_result result;

	if (volume_unmount(&sample->volume, fault))
		return -1;
	crash_judge(&volume, claim, sample->spec->target.timeout, &result, fault);
	json_put(sample->record, "crash",
		 crash_to_json(&result, sample->spec->crash_step->phase->name));
	if (result.fsynced_lost)
		fault_set(fault, EIO, "%" PRIu64 " fsynced entries were lost, the first being %s",
			  result.fsynced_lost, result.first_lost);
	return fault->code ? -1 : 0;
}

static int check_by_shutdown(struct sample *sample, struct fault *fault)
{
	const struct call shut_down = { .function = shut_down_in_child,
					.context = &sample->volume,
					.label = "the shutdown",
					.timeout = sample->spec->target.timeout };
	struct attempt attempt = attempt_of(sample, sample->spec->crash_step);
	struct crash_claim claim;
	int status;

	attempt.settle = "none";
	attempt.stop_after = entries_before_shutdown(sample);
	if (phase_run(sample, &attempt, fault))
		return -1;
	claim = claim_of(sample, &attempt);
	if (!attempt.step->effects.replaces_files)
		claim.expected.limit = attempt.stop_after;
	status = call_in_child(&shut_down, fault);
	return status ? status : judge_shutdown(sample, &claim, fault);
}

static int check_by_power_cuts(struct sample *sample, struct fault *fault)
{
	const struct step *step = sample->spec->crash_step;
	struct attempt attempt = attempt_of(sample, step);
	struct recording recording = { .counts_whole_tree = step->effects.replaces_files };
	const char *times_path;

	/* Recovery would write to that device, which is no part of the recording. */
	if (crash_options_name_a_device(sample->spec->target.mount_options)) {
		fault_set(fault, ENOTSUP, "the mount options name a device that is not modelled");
		return CANNOT_MAKE;
	}
	attempt.settle = "umount";
	attempt.times_file = pool_printf("%s.times", attempt.stem);
	times_path = path_from(sample->files, attempt.times_file);
	if (phase_run(sample, &attempt, fault))
		return -1;
	recording.claim = claim_of(sample, &attempt);
	power_cuts_try(sample, &recording, times_path,
		       recording.claim.expected.source ? step->tree->name : NULL, fault);
	if (unlink(times_path))
		fault_errno(fault, "cannot remove %s", times_path);
	return fault->code ? -1 : 0;
}

int crash_pass(struct sample *sample, struct fault *fault)
{
	struct fault cause = { 0 };
	int status;

	sample->volume.logs_writes = true;
	status = sample_prepare(sample, &cause);
	if (!status)
		status = run_earlier_phases(sample, &cause);
	if (!status)
		status = sample->volume.drives ? check_by_power_cuts(sample, &cause)
					       : check_by_shutdown(sample, &cause);
	/* What this machine cannot do to the filesystem says nothing against the timed pass. */
	if (status == CANNOT_MAKE) {
		sample_warn(sample, pool_printf("no crash check: %s", cause.text));
		return 0;
	}
	if (status)
		fault_set(fault, cause.code, "crash check: %s", cause.text);
	return status;
}
