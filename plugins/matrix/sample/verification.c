/* Decides what a phase should have left, and has it compared off the clock. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "plugins/matrix/process/process.h"
#include "plugins/matrix/sample/steps.h"
#include "plugins/matrix/target/in_machine.h"

enum check_kind {
	CHECK_EQUAL,
	CHECK_GONE,
	CHECK_BY_WORKLOAD
};

struct check {
	enum check_kind kind;
	const struct tree_report *report;
	const char *name;
	struct expected_tree expected;
};

struct checks {
	const char *folder;
	const struct config *config;
	struct check *item;
	size_t count;
};

struct expected_tree phase_expects(const struct sample *sample, const struct step *step,
				   const char *tree)
{
	const struct expected_tree now = history_tree(&sample->trees, tree).expected;
	const struct tree_report whole = { .name = tree, .not_kept = now.not_kept };

	return step->effects.fate == TREE_WRITTEN
		       ? history_written(&sample->trees, step, &whole).expected
		       : now;
}

static void add_check(struct checks *checks, struct check check)
{
	checks->item = pool_grow(checks->item, checks->count, sizeof(check));
	checks->item[checks->count++] = check;
}

static void list_checks(const struct sample *sample, const struct step *step,
			const struct tree_report *report, struct checks *checks)
{
	const enum tree_fate fate = step->effects.fate;
	const char *input_name = step_input_name(step, report->name);
	const struct tree_state input = history_tree(&sample->trees, input_name);
	const struct tree_state written = fate == TREE_WRITTEN
						  ? history_written(&sample->trees, step, report)
						  : (struct tree_state){ 0 };
	struct check own = { CHECK_EQUAL, report, report->name, written.expected };

	if (written.is_known)
		add_check(checks, own);
	if (input.is_known &&
	    (step->rechecks_origin || (fate == TREE_ALTERED && !input.is_doubtful)))
		add_check(checks,
			  (struct check){ CHECK_EQUAL, report, input_name, input.expected });
	/* A guest's trees come without their extended attributes. */
	if (sample->spec->target.guest && strstr(step_option(step, "tree_op", ""), "xattr"))
		return;
	own.kind = fate == TREE_REMOVED ? CHECK_GONE : CHECK_BY_WORKLOAD;
	if (fate == TREE_REMOVED ? !report->stopped_early
				 : fate != TREE_UNTOUCHED && step->config.workload->verify)
		add_check(checks, own);
}

static int run_check(const struct checks *checks, const struct check *check, struct fault *fault)
{
	const char *path = path_from(checks->folder, check->name);
	struct stat status;

	if (check->kind == CHECK_EQUAL)
		return verify_tree(path, &check->expected, fault);
	if (check->kind == CHECK_BY_WORKLOAD)
		return checks->config->workload->verify(checks->config, path, check->report->marked,
							fault);
	if (lstat(path, &status) && errno == ENOENT)
		return 0;
	return fault_set(fault, EIO, "%s is still there", check->name);
}

static int verify_in_child(void *context, struct fault *fault)
{
	const struct checks *checks = context;
	struct fault cause = { 0 };

	for (size_t i = 0; i < checks->count; i++)
		if (run_check(checks, &checks->item[i], &cause))
			return fault_set(fault, EIO, "verification failed: %s", cause.text);
	return 0;
}

static int run_checks(struct volume *volume, struct checks *checks, double timeout,
		      struct fault *fault)
{
	const struct call call = { verify_in_child, checks, 0, "verification", timeout, false };
	struct words trees = { 0 };

	for (size_t i = 0; i < checks->count; i++) {
		words_add(&trees, path_from(checks->folder, checks->item[i].name));
		if (checks->item[i].expected.origin)
			words_add(&trees, checks->item[i].expected.origin);
	}
	return volume_show_trees(volume, &trees, fault) ? -1 : call_in_child(&call, fault);
}

int phase_verify(struct sample *sample, const struct attempt *attempt, struct fault *fault)
{
	const struct step *step = attempt->step;
	struct volume *volume = &sample->volume;
	struct checks checks = { .folder = volume->folder, .config = &step->config };

	for (size_t i = 0; i < attempt->trees.count; i++)
		list_checks(sample, step, &attempt->reports[i], &checks);
	if (!checks.count)
		return 1;
	if (volume->is_mounted)
		return run_checks(volume, &checks, step->timeout, fault);
	/* Read-only and unmounted again: the next phase starts cold, and finds no atime changed. */
	if (volume_mount(volume, pool_printf("%s,ro", sample->spec->target.mount_options), fault) ||
	    run_checks(volume, &checks, step->timeout, fault) ||
	    (step->effects.fate == TREE_WRITTEN && attempt->reports->entries &&
	     volume_check_lower_is_used(volume, fault)))
		return -1;
	return volume_unmount(volume, fault);
}
