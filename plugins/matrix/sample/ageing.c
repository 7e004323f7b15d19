/* Makes a sample's filesystem an old one: by churn or by the user's command, and then by copying.
 */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "plugins/matrix/prepare/age.h"
#include "plugins/matrix/prepare/aged_image.h"
#include "plugins/matrix/sample/steps.h"
#include "plugins/matrix/target/in_machine.h"

static int churn_in_child(void *context, struct fault *fault)
{
	const struct sample *sample = context;
	struct age_result result;

	return age_filesystem(sample->volume.folder, sample->spec->age, sample->spec->seed, &result,
			      fault);
}

static int run_age_command(struct sample *sample, struct fault *fault)
{
	const struct sample_spec *spec = sample->spec;
	struct command command = { .argv = words_split("sh -c", " "),
				   .environment = sample_environment(sample),
				   .folder = sample->volume.folder,
				   .label = "age",
				   .timeout = spec->target.timeout,
				   .descendants = DESCENDANTS_KILLED };
	struct fault cause = { 0 };

	/* One stream keeps the order of what it printed. */
	words_add(&command.argv, pool_printf("exec 2>&1; %s", spec->age_command));
	words_add_all(&command.environment, &spec->target.user_environment);
	words_add(&command.environment, "FIOTREE_DONE=/dev/null");
	volume_run(&sample->volume, &command, &cause);
	if (sample_save_output(sample, "age.output", command.out, fault))
		return -1;
	if (!cause.code)
		return 0;
	sample_record_tail(sample, "age.output");
	if (cause.code == EIO)
		sample_blame_command(sample);
	return fault_set(fault, cause.code, "%s", cause.text);
}

/* These options would only make ageing slow. */
static const char *options_for_ageing(const struct target *target)
{
	const struct words asked = words_split(target->mount_options, ",");
	struct words kept = words_split("defaults", "");

	for (size_t i = 0; i < asked.count; i++)
		if (!is_one_of(asked.item[i], "defaults sync dirsync wsync"))
			words_add(&kept, asked.item[i]);
	return words_join(&kept, ",");
}

static int make_and_age(struct sample *sample, struct fault *fault)
{
	const struct call churn = { churn_in_child, sample, 0, "ageing", 0, false };
	struct volume *volume = &sample->volume;
	int status = volume_make(volume, fault);

	if (!status)
		status = volume_mount(volume, options_for_ageing(volume->target), fault);
	if (status)
		return status;
	if (sample->spec->age_command ? run_age_command(sample, fault)
				      : call_in_child(&churn, fault))
		return -1;
	return volume_unmount(volume, fault);
}

/* Cells share an image that churn has aged. A command can tell cells apart, so each has its own. */
static const char *recipe_of(const struct sample_spec *spec)
{
	const struct target *target = &spec->target;

	if (spec->age_command)
		return spec->cell;
	return pool_printf("%u\n%s\n%s\n%s\n%" PRIu64 "\n%s\n%s\n%d", spec->age, target->type,
			   words_join(&target->mkfs, "\n"), options_for_ageing(target),
			   target->image_bytes, target->place, target->drive ? target->drive : "",
			   target->discard);
}

/* Ages a blank image apart from any sample's, so that the first sample starts as the others do. */
static int make_aged_image(struct sample *sample, int *image, struct fault *fault)
{
	const struct volume asked = sample->volume;
	int status;

	sample->volume.needs_zeroed_images = true;
	sample->volume.logs_writes = false;
	status = make_and_age(sample, fault);
	if (status)
		return status;
	*image = aged_image_keep(recipe_of(sample->spec), &sample->volume, fault);
	if (*image < 0 || volume_drop(&sample->volume, fault))
		return -1;
	sample->volume = asked;
	return 0;
}

static int make_from_aged_image(struct sample *sample, struct fault *fault)
{
	int image = aged_image_find(recipe_of(sample->spec)), status = 0;

	if (image < 0)
		status = make_aged_image(sample, &image, fault);
	if (!status)
		status = volume_make(&sample->volume, fault);
	if (!status)
		status = aged_image_restore(image, &sample->volume, fault);
	if (image >= 0)
		close(image);
	return status;
}

int ageing_make_volume(struct sample *sample, struct fault *fault)
{
	int status;

	/* What mkfs draws must be what it drew for the aged image. */
	sample->volume.seed = sample->spec->seed;
	status = aged_image_can_be_copied(&sample->spec->target)
			 ? make_from_aged_image(sample, fault)
			 : make_and_age(sample, fault);
	if (!status)
		sample_warn_minor(
			sample,
			"all rounds have the same ageing; another seed may give other figures");
	return status;
}
