#include "plugins/matrix/sample/sample.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "plugins/matrix/prepare/age.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/run/manifest.h"
#include "plugins/matrix/run/room.h"
#include "plugins/matrix/target/mounts.h"

#define FULL_BELOW_BYTES (4 << 20)

void sample_warn(struct sample *sample, const char *sentence)
{
	if (!words_have(&sample->warnings, sentence))
		words_add(&sample->warnings, sentence);
}

bool sample_keeps_mount(const struct sample *sample, const struct step *step)
{
	const bool is_last = step == &sample->cell->steps[sample->run->plan.phase_count - 1];

	return !volume_can_remount(&sample->volume) || (!is_last && !step[1].phase->remount);
}

static int age_in_child(void *context, struct fault *fault)
{
	const struct sample *sample = context;
	struct age_result result;

	return age_filesystem(sample->volume.folder, sample->cell->age,
			      sample->run->seed + sample->repeat, &result, fault);
}

/* Without the options that would only make it slow. */
static int age(struct sample *sample, struct fault *fault)
{
	const struct words asked = words_split(sample->cell->mount_options, ",");
	const struct call call = { age_in_child, sample, 0, "ageing", 0, false };
	struct words kept = words_split("defaults", "");
	int status;

	for (size_t i = 0; i < asked.count; i++)
		if (!is_one_of(asked.item[i], "sync dirsync wsync"))
			words_add(&kept, asked.item[i]);
	status = volume_mount(&sample->volume, words_join(&kept, ","), fault);
	if (status)
		return status;
	return call_in_child(&call, fault) ? -1 : volume_unmount(&sample->volume, fault);
}

int sample_prepare(struct sample *sample, struct fault *fault)
{
	int status = volume_make(&sample->volume, fault);

	if (!status && sample->cell->age)
		status = age(sample, fault);
	return status ? status : volume_mount(&sample->volume, sample->cell->mount_options, fault);
}

static void warn_of_volume(struct sample *sample, const struct mount_facts *facts)
{
	const struct volume *volume = &sample->volume;
	const struct words asked = words_split(sample->cell->mount_options, ",");
	const struct words missing =
		options_not_in_effect(sample->cell->mount_options, facts->all_options);

	for (size_t i = 0; i < missing.count; i++)
		sample_warn(sample,
			    pool_printf("the mount option %s is not in effect", missing.item[i]));
	if (!strcmp(facts->type, "btrfs") && words_have(&asked, "dirsync"))
		sample_warn(
			sample,
			"the mount option dirsync is not in effect: btrfs accepts and ignores it");
	if (volume->is_shared)
		sample_warn(
			sample,
			"the export is mounted elsewhere on this machine too, so its cache stays warm");
	if (volume->loop_count && !volume->loops->is_direct)
		sample_warn(
			sample,
			pool_printf("%s allows no direct I/O, so the page cache holds the images",
				    sample->cell->place));
}

static int inspect(struct sample *sample, struct fault *fault)
{
	const struct cell *cell = sample->cell;
	const bool is_own = cell->target <= TARGET_DEVICE;
	struct mount_facts facts;

	if (mount_describe(sample->volume.folder, &facts, fault))
		return -1;
	sample->has_changed_manifest =
		manifest_note_volume(sample->run, &sample->volume, facts.options);
	warn_of_volume(sample, &facts);
	if (room_check(&sample->run->plan, cell, sample->volume.folder,
		       is_own ? "the new filesystem" : cell->place, fault))
		return is_own ? CANNOT_MAKE : -1;
	return 0;
}

static const char *stem_of(const struct sample *sample, const struct step *step)
{
	char *stem = pool_printf("%td-%.64s", step - sample->cell->steps + 1, step->phase->name);

	for (char *at = stem; *at; at++)
		if (!isalnum((unsigned char)*at) && *at != '-')
			*at = '_';
	return stem;
}

static void put_status(struct json_object *record, const struct fault *fault)
{
	json_put_text(record, "status", fault->code ? "failed" : "ok");
	json_put_text(record, "reason", fault->code ? fault->text : NULL);
}

static bool starts_cold(const struct sample *sample, const struct step *step)
{
	return volume_can_remount(&sample->volume) &&
	       (step == sample->cell->steps || step->phase->remount) &&
	       !step_option(step, "tree_prepare", NULL);
}

static int run_step(struct sample *sample, const struct step *step, struct fault *fault)
{
	struct attempt attempt = { .step = step,
				   .stem = stem_of(sample, step),
				   .settle =
					   sample_keeps_mount(sample, step) ? "syncfs" : "umount" };
	struct json_object *record = json_object_new_object();
	struct fault cause = { 0 };
	int verdict = 1;

	if (!phase_run(sample, &attempt, &cause) && step->verify)
		verdict = phase_verify(sample, &attempt, &cause);
	json_put_text(record, "name", step->phase->name);
	put_status(record, &cause);
	json_put_text(record, "cache", starts_cold(sample, step) ? "cold" : "warm");
	json_put(record, "verified", verdict == 1 ? NULL : json_object_new_boolean(!verdict));
	json_put_text(record, "job_file", attempt.job_file);
	json_put_text(record, "fio_output", attempt.fio_output);
	json_put(record, "side_files", json_from_words(&attempt.side_files));
	if (step->phase->timed)
		json_append(json_find(sample->record, "/phases"), record);
	else
		json_object_put(record);
	return cause.code ? fault_set(fault, cause.code, "%s: %s", step->phase->name, cause.text)
			  : 0;
}

static int timed_pass(struct sample *sample, struct fault *fault)
{
	int status = sample_prepare(sample, fault);

	if (!status)
		status = inspect(sample, fault);
	for (size_t i = 0; i < sample->run->plan.phase_count && !status; i++)
		status = run_step(sample, &sample->cell->steps[i], fault);
	return status;
}

/* A full image_dir shows only while the images are still there. */
static int run_pass(struct sample *sample, int (*pass)(struct sample *, struct fault *),
		    struct fault *fault)
{
	int status = pass(sample, fault);

	if (status && sample->cell->target == TARGET_IMAGE)
		sample->has_filled_image_dir = free_bytes(sample->cell->place) < FULL_BELOW_BYTES;
	return volume_drop(&sample->volume, fault) ? -1 : status;
}

int sample_run(struct sample *sample, struct fault *fault)
{
	struct run *run = sample->run;
	const struct cell *cell = sample->cell;
	struct json_object *record = json_object_new_object();
	int status;

	sample->volume =
		(struct volume){ .plan = &run->plan,
				 .cell = cell,
				 .guard = &run->guard,
				 .own_name = pool_printf("fiotree-run.%012" PRIx64, run->id),
				 .directory = run->directories[cell - run->plan.cells] };
	sample->record = record;
	json_put_text(record, "cell", cell->id);
	json_put_number(record, "repeat", sample->repeat);
	put_status(record, fault);
	json_put(record, "phases", must(json_object_new_array()));
	json_put(record, "crash", NULL);
	status = run_pass(sample, timed_pass, fault);
	if (!status && cell->crash_step)
		status = run_pass(sample, crash_pass, fault);
	put_status(record, fault);
	json_put(record, "warnings", json_from_words(&sample->warnings));
	return status;
}
