#include "plugins/matrix/sample/trees.h"

#include <string.h>

#include "base/files.h"

static struct known_tree *look_up(const struct known_trees *trees, const char *name)
{
	for (size_t i = 0; i < trees->count; i++)
		if (!strcmp(trees->item[i].name, name))
			return &trees->item[i];
	return NULL;
}

const struct known_tree *trees_find(const struct known_trees *trees, const char *name)
{
	const struct known_tree *tree = look_up(trees, name);

	return tree && tree->is_comparable ? tree : NULL;
}

const char *trees_input_name(const struct step *step, const char *name)
{
	const char *base = step->config.tree.name;

	if (!step->effects.from)
		return name;
	return pool_printf("%s%s", step->effects.from,
			   starts_with(name, base) ? name + strlen(base) : "");
}

static const char *copied_folder(const struct known_trees *trees, const struct step *step,
				 const char *name)
{
	const char *folder = step->effects.folder;

	if (step->effects.from)
		return path_from(trees->folder, trees_input_name(step, name));
	if (starts_with(folder, JOB_PLACE))
		return pool_printf("%s%s", trees->folder, folder + strlen(JOB_PLACE));
	return folder;
}

bool trees_written(const struct known_trees *trees, const struct step *step,
		   const struct tree_report *report, struct expected_tree *expected)
{
	*expected = (struct expected_tree){
		.source = step->effects.source ? step->tree->spec : NULL,
		.origin = step->effects.source ? NULL : copied_folder(trees, step, report->name),
		.data = step->effects.data,
		.ignore_modes = step->effects.loses_modes,
		.not_kept = report->not_kept,
		.limit = report->stopped_early ? report->entries : 0,
	};
	/* Jobs that share a tree do not write its first entries, but each some of its own. */
	return !report->stopped_early || (report->entries && !config_shares_tree(&step->config));
}

/* A copy outlives its original, so it is remembered by what the original was made from. */
static void remember_written(const struct known_trees *trees, const struct step *step,
			     const struct tree_report *report, struct known_tree *tree)
{
	const struct known_tree *original =
		step->effects.from ? trees_find(trees, trees_input_name(step, tree->name)) : NULL;
	struct expected_tree *expected = &tree->expected;

	tree->is_doubtful = false;
	tree->is_comparable = trees_written(trees, step, report, expected);
	if (expected->source || !starts_with(expected->origin, trees->folder))
		return;
	tree->is_comparable = original && !expected->limit && expected->data != DATA_SYNTHETIC &&
			      (!original->is_doubtful || step->rechecks_origin);
	if (!tree->is_comparable)
		return;
	*expected = original->expected;
	expected->ignore_modes |= step->effects.loses_modes;
	expected->not_kept |= report->not_kept;
	if (step->effects.data == DATA_NONE)
		expected->data = DATA_NONE;
}

static void follow_one(struct known_trees *trees, const struct step *step,
		       const struct tree_report *report)
{
	struct known_tree *tree = look_up(trees, report->name);

	if (!tree) {
		trees->item = pool_grow(trees->item, trees->count, sizeof(*trees->item));
		tree = &trees->item[trees->count++];
		tree->name = report->name;
	}
	if (step->prepares) {
		tree->expected = (struct expected_tree){ .source = step->tree->spec,
							 .not_kept = report->not_kept };
		tree->is_comparable = true;
		/* A job that the plan cannot see into may have made it first. */
		tree->is_doubtful = trees->has_seen_opaque_step;
	}
	if (step->effects.fate == TREE_WRITTEN) {
		remember_written(trees, step, report, tree);
	} else if (step->effects.fate == TREE_ALTERED) {
		tree->expected.altered = true;
		tree->expected.ignore_modes |= step->effects.loses_modes;
	} else if (step->effects.fate != TREE_UNTOUCHED && !step->config.workload->opaque) {
		tree->is_comparable = false;
	}
}

void trees_follow(struct known_trees *trees, const struct step *step,
		  const struct tree_report *reports, size_t count)
{
	for (size_t i = 0; i < count; i++)
		follow_one(trees, step, &reports[i]);
	if (step->config.workload && !step->config.workload->opaque)
		return;
	trees->has_seen_opaque_step = true;
	for (size_t i = 0; i < trees->count; i++)
		trees->item[i].is_doubtful = true;
}
