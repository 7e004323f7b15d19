/* Runs a cell's phases once more, cuts the filesystem off in one of them, and counts the rest. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/random.h"
#include "plugins/matrix/crash/crash.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/sample/steps.h"

struct autopsy {
	const struct sample *sample;
	struct crash_volume volume;
	const char *tree;
	struct expected_tree expected;
	struct crash_result result;
};

static int cut_off(void *context, struct fault *fault)
{
	struct autopsy *autopsy = context;

	return crash_cut_off(autopsy->sample->volume.folder, &autopsy->volume, fault);
}

static int recover(void *context, struct fault *fault)
{
	struct autopsy *autopsy = context;

	return crash_recover(&autopsy->volume, &autopsy->result, fault);
}

static int count(void *context, struct fault *fault)
{
	struct autopsy *autopsy = context;

	return crash_count(autopsy->tree, &autopsy->expected,
			   step_option(autopsy->sample->spec->crash_step, "tree_fsync", NULL),
			   &autopsy->result, fault);
}

static int call(int (*function)(void *, struct fault *), struct autopsy *autopsy,
		struct fault *fault)
{
	const struct call child = { function,
				    autopsy,
				    sizeof(*autopsy),
				    "the crash check",
				    autopsy->sample->spec->target.timeout,
				    false };

	return call_in_child(&child, fault);
}

/* In the middle half of the tree, and the same for every cell of a round. */
static uint64_t crash_point(const struct sample *sample)
{
	const uint64_t entries = sample->spec->crash_step->tree->summary.entries;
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

static int run_until_crash(struct sample *sample, struct autopsy *autopsy, struct fault *fault)
{
	const struct sample_spec *spec = sample->spec;

	for (const struct step *step = spec->steps; step <= spec->crash_step; step++) {
		struct attempt attempt = {
			.step = step,
			.stem = pool_printf("crash-%td", step - spec->steps + 1),
			.settle = sample_keeps_mount(sample, step) ? "syncfs" : "umount",
		};

		if (step == spec->crash_step) {
			attempt.settle = "none";
			attempt.stop_after = crash_point(sample);
		}
		if (phase_run(sample, &attempt, fault))
			return -1;
		if (step == spec->crash_step) {
			autopsy->tree = path_from(sample->volume.folder, attempt.trees.item[0]);
			autopsy->expected = phase_expects(sample, step, attempt.trees.item[0]);
			autopsy->expected.limit = attempt.stop_after;
		}
	}
	autopsy->volume = describe(&sample->volume);
	return call(cut_off, autopsy, fault);
}

static int examine(struct sample *sample, struct autopsy *autopsy, struct fault *fault)
{
	const struct crash_result *result = &autopsy->result;
	struct volume *volume = &sample->volume;

	if (volume_unmount(volume, fault))
		return -1;
	if (!call(recover, autopsy, fault) &&
	    !volume_mount(volume, sample->spec->target.mount_options, fault))
		call(count, autopsy, fault);
	json_put(sample->record, "crash",
		 must(crash_to_json(result, sample->spec->crash_step->phase->name)));
	if (result->fsynced_lost)
		fault_set(fault, EIO, "%" PRIu64 " fsynced entries were lost, the first being %s",
			  result->fsynced_lost, result->first_lost);
	return fault->code ? -1 : 0;
}

int crash_pass(struct sample *sample, struct fault *fault)
{
	struct autopsy autopsy = { .sample = sample };
	struct fault cause = { 0 };
	int status = sample_prepare(sample, &cause);

	if (!status)
		status = run_until_crash(sample, &autopsy, &cause);
	/* What this machine cannot do to the filesystem says nothing against the timed pass. */
	if (status == CANNOT_MAKE) {
		sample_warn(sample, pool_printf("no crash check: %s", cause.text));
		return 0;
	}
	if (!status)
		status = examine(sample, &autopsy, &cause);
	if (status)
		fault_set(fault, cause.code, "crash check: %s", cause.text);
	return status;
}
