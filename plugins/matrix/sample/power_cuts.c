#include "plugins/matrix/sample/power_cuts.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "plugins/matrix/crash/tally.h"

/* Beside those of each gap, for the shares at equal progress and for a drive that gets no flush. */
#define SEEDED_CUTS_OF_ALL 20
#define MOST_GAPS 20000

struct cutting {
	struct sample *sample;
	const struct recording *recording;
	const char *folder; /* of the recording, in the sample's */
	struct cut_tally tally;
};

/* The first recording is found by the sample's folder alone. */
static const char *replay_suffix(const struct cutting *cutting)
{
	return strcmp(cutting->folder, RECORDING_FOLDER) ? pool_printf("/%s", cutting->folder) : "";
}

static int judge_and_add(struct cutting *cutting, uint64_t seed, struct fault *fault)
{
	const struct recording *recording = cutting->recording;
	const struct recorded_cut cut = cut_of(recording, seed);
	struct volume *volume = &cutting->sample->volume;
	struct lost_operation lost;
	struct crash_result result;

	if (seed >= FIRST_GAP_SEED && cut_is_repeat(recording, &cut))
		return 0;
	if (cut_judge(recording, &cut, volume, &result, fault))
		return -1;
	tally_add(&cutting->tally, &cut, &result);
	if (!tally_wants_example(&cutting->tally, &result))
		return 0;
	cut_find_lost(recording, &cut, &result, volume, &lost, fault);
	tally_set_example(&cutting->tally, &cut, &result, &lost, replay_suffix(cutting));
	return fault->code ? -1 : 0;
}

/* Returns whether to go on. Each further cut could wait as long as a check that hung. */
static bool try_cut(struct cutting *cutting, uint64_t seed, struct fault *fault)
{
	void *mark = pool_mark();
	struct fault cause = { 0 };

	if (judge_and_add(cutting, seed, &cause))
		fault_set(fault, cause.code, "%s%s",
			  cutting->recording->log_count ? pool_printf("cut %" PRIu64 ": ", seed)
							: "",
			  cause.text);
	pool_release(mark);
	return !cause.code && !cutting->tally.causes[CAUSE_CHECK_HUNG];
}

/* Returns whether every gap has had all its cuts. */
static bool try_cuts(struct cutting *cutting, struct fault *fault)
{
	const struct sample_spec *spec = cutting->sample->spec;
	const struct recording *recording = cutting->recording;
	const bool is_all = spec->cuts == CUTS_ALL;
	const uint64_t seeded = !recording->log_count ? 1
				: is_all	      ? SEEDED_CUTS_OF_ALL
						      : spec->cuts;
	/* The cells of a round get the same seeds, and so the same shares of their work. */
	const uint64_t sequence = spec->seed ^ (uint64_t)spec->round << 32;
	const uint64_t *seeds;

	if (is_all && recording->gap_ends.count > MOST_GAPS) {
		fault_set(
			fault, E2BIG,
			"cuts = all takes at most %d flushes, and the phase made %zu: give a number of cuts, or do less work",
			MOST_GAPS, recording->gap_ends.count - 1);
		return false;
	}
	seeds = cut_draw_seeds(recording, sequence, seeded);
	for (uint64_t i = 0; i < seeded; i++)
		if (!try_cut(cutting, seeds[i], fault))
			return false;
	for (uint64_t seed = FIRST_GAP_SEED; is_all && seed < cut_seed_limit(recording); seed++)
		if (!try_cut(cutting, seed, fault))
			return false;
	return is_all;
}

static size_t safety_rank(const char *safety)
{
	static const char *const from_worst[] = { "unsafe", "", "safe" };
	size_t rank = 0;

	while (rank < COUNT_OF(from_worst) && strcmp(safety, from_worst[rank]) != 0)
		rank++;
	return rank;
}

static void record_crash(struct json_object *record, struct json_object *crash)
{
	const char *safety = string_copy_at(crash, "safety");

	if (!member(record, "crash")) {
		json_put(record, "crash", crash);
		json_put_nonempty(record, "safety", safety);
		return;
	}
	if (!member(record, "more_crashes"))
		json_put(record, "more_crashes", json_new_array());
	json_append(member(record, "more_crashes"), crash);
	if (safety_rank(safety) < safety_rank(string_copy_at(record, "safety")))
		json_put_nonempty(record, "safety", safety);
}

/* A shipped job's own promises are as binding as its verification, so breaking one fails it. */
static int fail_for_losses(const struct cutting *cutting, struct json_object *example,
			   struct fault *fault)
{
	const struct sample_spec *spec = cutting->sample->spec;
	const struct cut_tally *tally = &cutting->tally;
	const char *loss = pool_printf("%" PRIu64 " fsynced %s lost", tally->fsynced_lost,
				       tally->fsynced_lost == 1 ? "entry was" : "entries were");
	const char *first = string_at(example, "text");

	if (!cutting->recording->log_count)
		return fault_set(fault, EIO, "%s%s",
				 tally->unusable ? "" : pool_printf("%s, the first being ", loss),
				 first);
	if (tally->unusable)
		loss = tally->fsynced_lost
			       ? pool_printf("%s, or the filesystem was unusable,", loss)
			       : "the filesystem was unusable";
	return fault_set(fault, EIO,
			 "%s in %" PRIu64 " of %" PRIu64
			 " power cuts, first: %.500s; in the result folder, "
			 "fiotree-run --replay-cut samples/%s-r%02u%s %" PRId64 " repeats that cut",
			 loss, tally->losing, tally->all.cuts, first, spec->cell, spec->round,
			 replay_suffix(cutting), integer_at(example, "seed"));
}

/* A promise cannot have been kept on a drive that got nothing before it was made. */
static void warn_of_idle_check(const struct cutting *cutting, const struct step *step)
{
	const struct recording *recording = cutting->recording;
	const struct moments *done = &recording->progress;

	if (!recording->log_count || !recording->check.command || !cutting->tally.promising ||
	    cutting->tally.all.unsafe || recording->claims->is_counted ||
	    moments_until(&recording->requests, done->ns[done->count - 1]))
		return;
	sample_warn(
		cutting->sample,
		pool_printf(
			"the check of %s passed although the work wrote nothing to the drive: it cannot fail, or the program keeps its data outside the tree",
			step->phase->name));
}

int power_cuts_try(struct sample *sample, const struct step *step,
		   const struct recording *recording, struct fault *fault)
{
	struct cutting cutting = { sample, recording, RECORDING_FOLDER, { 0 } };
	struct json_object *crash;
	bool tried_all;

	if (member(sample->record, "crash"))
		cutting.folder =
			pool_printf(RECORDING_FOLDER "-%zu",
				    json_length(member(sample->record, "more_crashes")) + 2);
	tally_begin(&cutting.tally, recording);
	tried_all = try_cuts(&cutting, fault);
	if (!cutting.tally.all.cuts)
		return -1;
	crash = tally_to_json(&cutting.tally, step->phase->name, tried_all);
	record_crash(sample->record, crash);
	warn_of_idle_check(&cutting, step);
	if (fault->code ||
	    (cutting.tally.failed_count && recording->log_count &&
	     recording_save(recording, path_from(sample->files, cutting.folder), fault)))
		return -1;
	if (cutting.tally.losing && recording->claims->is_counted && !recording->check.command)
		return fail_for_losses(&cutting, member(crash, "first_failure"), fault);
	return 0;
}
