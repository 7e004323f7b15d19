/* Decides what a phase should have left, and has it compared off the clock. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/values.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/sample/steps.h"

static const char *suffix_of(const struct step *step, const char *tree)
{
	return starts_with(tree, step_tree_name(step)) ? tree + strlen(step_tree_name(step)) : "";
}

static const char *origin_of(const struct sample *sample, const struct step *step, const char *tree)
{
	const char *from = step_option(step, "tree_from", NULL);
	const char *folder = step_option(step, "tree_source", "");

	if (from)
		return pool_printf("%s/%s%s", sample->volume.folder, from, suffix_of(step, tree));
	if (starts_with(folder, JOB_PLACE))
		return pool_printf("%s%s", sample->volume.folder, folder + strlen(JOB_PLACE));
	return folder;
}

struct expected_tree phase_expects(const struct sample *sample, const struct step *step,
				   const char *tree)
{
	const char *data = step_option(step, "tree_data", "real");
	struct expected_tree expected = {
		.ignore_modes = !strstr(step_option(step, "tree_preserve", "mode"), "mode")
	};

	if (strcmp(data, "real") != 0)
		expected.data = !strcmp(data, "none") ? DATA_NONE : DATA_SYNTHETIC;
	parse_size(step_option(step, "number_ios", "0"), &expected.limit);
	if (step_engine_is(step, "copy"))
		expected.origin = origin_of(sample, step, tree);
	else
		expected.source = step->tree->spec;
	return expected;
}

static bool can_check(const struct step *step)
{
	if (step_engine_is(step, "delete"))
		return !step_option(step, "number_ios", NULL);
	return step_engine_is(step, "extract copy spool") &&
	       (step->jobs == 1 || !step_shares_tree(step) ||
		!step_option(step, "number_ios", NULL));
}

static int check_tree(const struct sample *sample, const struct step *step, const char *tree,
		      struct fault *fault)
{
	const char *path = path_from(sample->volume.folder, tree);
	struct expected_tree expected;
	struct fault cause = { 0 };
	struct stat status;

	if (step_engine_is(step, "delete")) {
		if (lstat(path, &status) && errno == ENOENT)
			return 0;
		return fault_set(fault, EIO, "verification failed: %s is still there", tree);
	}
	expected = phase_expects(sample, step, tree);
	if (!verify_tree(path, &expected, &cause))
		return 0;
	return fault_set(fault, EIO, "verification failed: %s", cause.text);
}

struct verification {
	const struct sample *sample;
	const struct attempt *attempt;
};

static int verify_in_child(void *context, struct fault *fault)
{
	const struct verification *verification = context;
	const struct attempt *attempt = verification->attempt;
	const struct step *step = attempt->step, *writer = step->suspect;

	for (size_t i = 0; i < attempt->trees.count; i++) {
		const char *tree = attempt->trees.item[i];

		if (can_check(step) && check_tree(verification->sample, step, tree, fault))
			return -1;
		if (writer && can_check(writer) &&
		    check_tree(verification->sample, writer,
			       pool_printf("%s%s", step_tree_name(writer), suffix_of(step, tree)),
			       fault))
			return -1;
	}
	return 0;
}

int phase_verify(struct sample *sample, const struct attempt *attempt, struct fault *fault)
{
	const struct step *step = attempt->step;
	struct verification verification = { sample, attempt };
	const struct call call = { verify_in_child, &verification, 0,
				   "verification",  step->timeout, false };
	struct volume *volume = &sample->volume;

	if (!can_check(step) && !(step->suspect && can_check(step->suspect)))
		return 1;
	if (volume->is_mounted)
		return call_in_child(&call, fault);
	/* Read-only and unmounted again: the next phase starts cold, and finds no atime changed. */
	if (volume_mount(volume, pool_printf("%s,ro", sample->spec->target.mount_options), fault) ||
	    call_in_child(&call, fault))
		return -1;
	return volume_unmount(volume, fault);
}
