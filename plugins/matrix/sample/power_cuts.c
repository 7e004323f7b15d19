#include "plugins/matrix/sample/power_cuts.h"

#include <errno.h>
#include <inttypes.h>

#include "base/random.h"
#include "plugins/matrix/target/modelled.h"

#define MOST_SEEDS_LISTED 100

struct cut_totals {
	struct crash_result sum;
	uint64_t cuts, inconsistent, unchecked, unusable, losing;
	struct json_object *failed_seeds;
	struct fault first_loss; /* of entries, or of the whole filesystem */
	uint64_t first_loss_seed;
};

static int open_recording(struct sample *sample, struct recording *recording,
			  const char *times_path, struct fault *fault)
{
	recording->target = sample->spec->target;
	for (size_t i = 0; i < sample->volume.loop_count; i++) {
		struct modelled_drive *one = &sample->volume.drives->item[i];

		drive_stop_logging(&one->drive);
		if (log_open(&recording->logs[i], one->log.image, recording->target.image_bytes,
			     fault))
			return -1;
	}
	return recording_index(recording, times_path, fault);
}

static int try_cut(struct sample *sample, const struct recording *recording, uint64_t seed,
		   struct cut_totals *tally, struct fault *fault)
{
	void *mark = pool_mark();
	struct crash_result result;
	struct fault cause = { 0 };
	const int status = recording_judge(recording, seed, &sample->volume, &result, &cause);
	const bool is_inconsistent = result.checked && !result.consistent;

	pool_release(mark);
	if (status < 0)
		return fault_set(fault, cause.code, "cut %" PRIu64 ": %s", seed, cause.text);
	crash_add(&tally->sum, &result, !tally->cuts++);
	tally->inconsistent += is_inconsistent;
	tally->unchecked += !result.checked;
	tally->unusable += status == UNUSABLE;
	if (result.fsynced_lost)
		fault_set(&cause, EIO, "%s", result.first_lost);
	if (cause.code && !tally->losing++) {
		tally->first_loss = cause;
		tally->first_loss_seed = seed;
	}
	/* Without a journal, a repair is the usual way back from a crash. */
	if ((cause.code || (is_inconsistent && !result.unordered)) &&
	    json_length(tally->failed_seeds) < MOST_SEEDS_LISTED)
		json_append(tally->failed_seeds, json_from_number((double)seed));
	return 0;
}

static void put_tally(struct sample *sample, const struct cut_totals *tally)
{
	struct json_object *crash =
		crash_to_json(&tally->sum, sample->spec->crash_step->phase->name);

	json_put_number(crash, "cuts", tally->cuts);
	json_put_measured(crash, "inconsistent_cuts", tally->inconsistent,
			  tally->inconsistent || !tally->unchecked);
	json_put_number(crash, "unmountable_cuts", tally->unusable);
	json_put(crash, "failed_cuts", json_object_get(tally->failed_seeds));
	json_put(sample->record, "crash", crash);
}

static int report_failures(struct sample *sample, const struct cut_totals *tally,
			   struct fault *fault)
{
	const struct sample_spec *spec = sample->spec;
	const char *loss =
		pool_printf("%" PRIu64 " fsynced entries were lost", tally->sum.fsynced_lost);

	if (!tally->losing) {
		sample_warn(
			sample,
			"a power cut left damage after recovery: fiotree-run --replay-cut takes the sample's folder and a seed from crash.failed_cuts in its sample.json");
		return 0;
	}
	if (tally->unusable)
		loss = tally->sum.fsynced_lost
			       ? pool_printf("%s, or the filesystem was unusable,", loss)
			       : "the filesystem was unusable";
	return fault_set(fault, EIO,
			 "%s in %" PRIu64 " of %" PRIu64
			 " power cuts, first: %.500s; in the result folder, "
			 "fiotree-run --replay-cut samples/%s-r%02u %" PRIu64 " repeats that cut",
			 loss, tally->losing, tally->cuts, tally->first_loss.text, spec->cell,
			 spec->round, tally->first_loss_seed);
}

int power_cuts_try(struct sample *sample, struct recording *recording, const char *times_path,
		   const char *source, struct fault *fault)
{
	/* The cells of a round get the same seeds, and so the same shares of their jobs. */
	uint64_t state = sample->spec->seed ^ (uint64_t)sample->spec->round << 32;
	struct cut_totals tally = { .failed_seeds = json_new_array() };
	int status = open_recording(sample, recording, times_path, fault);

	while (!status && tally.cuts < sample->spec->cuts)
		status = try_cut(sample, recording, random_next(&state) >> 32, &tally, fault);
	if (tally.cuts)
		put_tally(sample, &tally);
	if (!status && json_length(tally.failed_seeds)) {
		status = recording_save(recording, source, sample->files, fault);
		if (!status)
			status = report_failures(sample, &tally, fault);
	}
	json_object_put(tally.failed_seeds);
	recording_close(recording);
	return status;
}
