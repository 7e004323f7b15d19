#include "plugins/matrix/sample/sample.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/secrets.h"
#include "plugins/matrix/plan/room.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/sample/drive_time.h"
#include "plugins/matrix/sample/steps.h"
#include "plugins/matrix/target/facts.h"
#include "plugins/matrix/target/in_machine.h"

#define FULL_BELOW_BYTES (4 << 20)
/* A phase that is skipped has left its tree half changed, so the pass runs again without it. */
#define START_AGAIN (CANNOT_MAKE + 1)

void sample_warn(struct sample *sample, const char *sentence)
{
	if (!words_have(&sample->warnings, sentence))
		words_add(&sample->warnings, sentence);
}

void sample_warn_minor(struct sample *sample, const char *sentence)
{
	if (!words_have(&sample->warnings, sentence))
		words_add(&sample->minor_warnings, sentence);
	sample_warn(sample, sentence);
}

void sample_note_settling(struct sample *sample, const struct attempt *attempt, const char *note)
{
	if (!note)
		return;
	sample_warn(sample, pool_printf("the settle step may have left work undone: %s", note));
	/* The runner sees a daemon end, and then knows better. */
	sample->may_stay_warm |=
		!strcmp(attempt->settle, "umount") && !volume_settles_by_keeper(&sample->volume);
}

bool sample_keeps_mount(const struct sample *sample, const struct step *step)
{
	const bool is_last = step == &sample->spec->steps[sample->spec->step_count - 1];

	return !volume_can_remount(&sample->volume) || (!is_last && !step[1].phase->remount);
}

int sample_prepare(struct sample *sample, struct fault *fault)
{
	const struct sample_spec *spec = sample->spec;
	const int status = spec->age || spec->age_command ? ageing_make_volume(sample, fault)
							  : volume_make(&sample->volume, fault);

	sample->trees = (struct history){ .folder = sample->volume.folder };
	return status ? status : volume_mount(&sample->volume, spec->target.mount_options, fault);
}

static int inspect(struct sample *sample, struct fault *fault)
{
	const struct target *target = &sample->spec->target;
	const bool is_own = target->kind->formats;
	struct mount_facts facts;
	struct words warnings;

	if (target->guest ? machine_volume_describe(&sample->volume, &facts, fault)
			  : mount_describe(sample->volume.folder, &facts, fault))
		return -1;
	json_put(sample->record, "volume", volume_describe(&sample->volume, &facts));
	warnings = volume_warnings(&sample->volume, &facts);
	for (size_t i = 0; i < warnings.count; i++)
		sample_warn(sample, warnings.item[i]);
	if (!target->guest && room_check(sample->spec->need, target, sample->volume.folder,
					 is_own ? "the new filesystem" : target->place, fault))
		return is_own ? CANNOT_MAKE : -1;
	return 0;
}

/* A preparation has the number of its phase. */
static const char *stem_of(const struct sample *sample, const struct step *step)
{
	unsigned int number = 1;
	char *stem;

	for (const struct step *earlier = sample->spec->steps; earlier < step; earlier++)
		number += !earlier->phase->is_preparation;
	stem = step->phase->is_preparation
		       ? pool_printf("%u-%.64s-prepare", number, step[1].phase->name)
		       : pool_printf("%u-%.64s", number, step->phase->name);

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

const char *sample_skips(const struct sample *sample, const struct step *step)
{
	const char *reason = sample->skipped[step - sample->spec->steps];

	if (reason || !step->origin || !sample_skips(sample, step->origin))
		return reason;
	return pool_printf("it needs the tree of %s, which was skipped", step->origin->phase->name);
}

static int skip_step(struct sample *sample, const struct step *step, struct fault *fault)
{
	if (step->phase->timed) {
		struct json_object *record = json_new_object();

		json_put_text(record, "name", step->phase->name);
		json_put_text(record, "status", "skipped");
		json_put_text(record, "reason", sample_skips(sample, step));
		json_append(member(sample->record, "phases"), record);
	}
	return sample_keeps_mount(sample, step) ? 0 : volume_unmount(&sample->volume, fault);
}

static int run_step(struct sample *sample, const struct step *step, struct fault *fault)
{
	struct attempt attempt = { .step = step,
				   .stem = stem_of(sample, step),
				   .settle =
					   sample_keeps_mount(sample, step) ? "syncfs" : "umount" };
	struct json_object *record = json_object_new_object();
	bool is_cold;
	struct fault cause = { 0 };
	int verdict = 1;

	if (!phase_cool(sample, &attempt, &is_cold, &cause) &&
	    !phase_run(sample, &attempt, &cause) && step->verify)
		verdict = phase_verify(sample, &attempt, &cause);
	if (verdict == 1 && (cause.code == ENOTSUP || cause.code == ENOSYS) &&
	    step->config.workload && !step->config.workload->opaque) {
		sample->skipped[step - sample->spec->steps] =
			pool_printf("the filesystem lacks an operation: %s", cause.text);
		json_object_put(record);
		return START_AGAIN;
	}
	json_put_text(record, "name", step->phase->name);
	put_status(record, &cause);
	json_put_text(record, "cache", is_cold ? "cold" : "warm");
	json_put(record, "verified", verdict == 1 ? NULL : json_object_new_boolean(!verdict));
	json_put(record, "drive", cause.code ? NULL : drives_describe_job(sample, &attempt));
	json_put_text(record, "job_file", attempt.job_file);
	json_put_text(record, "fio_output", attempt.fio_output);
	json_put(record, "side_files", json_from_words(&attempt.side_files));
	json_put(record, "other_files", json_from_words(&attempt.other_files));
	json_put_measured(record, "wall_ns", attempt.wall_ns, attempt.wall_ns);
	json_put(record, "daemon_cpu_ns",
		 json_from_number(attempt.wall_ns ? attempt.daemon_cpu_ns : NAN));
	json_put(record, "noise", attempt.wall_ns ? load_to_json(&attempt.load) : NULL);
	if (cause.code)
		json_put_text(sample->record, "failed_phase", step->phase->name);
	if (step->phase->timed)
		json_append(member_at(sample->record, "phases"), record);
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
	for (size_t i = 0; i < sample->spec->step_count && !status; i++) {
		const struct step *step = &sample->spec->steps[i];

		status = (sample_skips(sample, step) ? skip_step : run_step)(sample, step, fault);
	}
	return status;
}

static int forget_pass(struct sample *sample, struct fault *fault)
{
	const struct words names = folder_list(sample->files, "*");

	for (size_t i = 0; i < names.count; i++)
		if (remove(path_from(sample->files, names.item[i])))
			return fault_errno(fault, "cannot remove %s", names.item[i]);
	json_put(sample->record, "phases", json_new_array());
	sample->warnings = sample->minor_warnings = (struct words){ 0 };
	return 0;
}

/* A full image_dir shows only while the images are still there. */
static int run_pass(struct sample *sample, int (*pass)(struct sample *, struct fault *),
		    struct fault *fault)
{
	int status = pass(sample, fault);

	if (status && sample->spec->target.image_count)
		sample->has_filled_image_dir =
			free_bytes(sample->spec->target.place) < FULL_BELOW_BYTES;
	return volume_drop(&sample->volume, fault) ? -1 : status;
}

static struct json_object *new_record(const struct sample_spec *spec)
{
	struct json_object *record = json_new_object();

	json_put_text(record, "cell", spec->cell);
	json_put_number(record, "repeat", spec->round);
	put_status(record, &(struct fault){ 0 });
	json_put(record, "phases", json_new_array());
	json_put(record, "crash", NULL);
	return record;
}

static int write_record(const struct sample *sample, const struct fault *failure,
			struct fault *fault)
{
	put_status(sample->record, failure);
	json_put(sample->record, "warnings", json_from_words(&sample->warnings));
	json_put(sample->record, "minor_warnings", json_from_words(&sample->minor_warnings));
	secrets_hide_in_json(sample->record);
	return file_write_json(path_from(sample->files, SAMPLE_FILE), sample->record, fault);
}

int sample_run(const struct sample_spec *spec, struct guard *guard, const char *folder,
	       struct fault *fault)
{
	struct sample sample = { .spec = spec,
				 .files = folder,
				 .volume = { .target = &spec->target,
					     .guard = guard,
					     .console_file = path_from(folder, CONSOLE_FILE),
					     .seed = spec->seed + spec->round },
				 .record = new_record(spec) };
	struct fault failure = { 0 };
	int status = run_pass(&sample, timed_pass, &failure);

	while (status == START_AGAIN)
		status = forget_pass(&sample, &failure) ? -1
							: run_pass(&sample, timed_pass, &failure);
	sample.volume.needs_zeroed_images = true;
	if (!status && spec->crash_step) {
		/* The report keeps the finished phases of a failed sample that has this key. */
		json_put(sample.record, "failed_phase", NULL);
		status = run_pass(&sample, crash_pass, &failure);
	}
	if (status == CANNOT_MAKE)
		json_put(sample.record, "cannot_make", must(json_object_new_boolean(true)));
	if (failure.code && interrupted)
		status = fault_set(fault, EINTR, "interrupted");
	else if (sample.has_filled_image_dir)
		status = fault_set(fault, ENOSPC, "no space left in %s, where the images are",
				   spec->target.place);
	else
		status = write_record(&sample, &failure, fault);
	json_object_put(sample.record);
	return status;
}

int sample_write_failure(const struct sample_spec *spec, const char *folder, const char *reason,
			 struct fault *fault)
{
	const struct sample sample = { .files = folder, .record = new_record(spec) };
	struct fault failure = { 0 };
	int status;

	fault_set(&failure, EIO, "%s", reason);
	status = write_record(&sample, &failure, fault);
	json_object_put(sample.record);
	return status;
}
