/* The sources of a run, each scaled, decoded and counted once. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "core/sources/recipe.h"
#include "plugins/matrix/plan/plan.h"

#define SLOW_ARCHIVE_BYTES (16 << 20)
#define LEAST_ENTRIES 10

uint64_t plan_scaled(const struct plan *plan, uint64_t count)
{
	uint64_t scaled = (uint64_t)((double)count * plan->scale + 0.5);
	const uint64_t least = count < LEAST_ENTRIES ? count : LEAST_ENTRIES;

	return plan->scale < 1 && scaled < least ? least : scaled;
}

static const char *first_directory(const struct plan *plan)
{
	for (size_t i = 0; i < plan->cell_count; i++)
		if (!plan->cells[i].target.kind->mounts)
			return plan->cells[i].target.place;
	return NULL;
}

static int open_archive(const struct plan *plan, struct tree *tree, struct fault *fault)
{
	struct stat status;
	int pack;

	if (!stat(tree->name, &status) && status.st_size > SLOW_ARCHIVE_BYTES)
		fprintf(stderr, "reading %s\n", tree->name);
	pack = pack_create(tree->name, first_directory(plan), fault);

	if (pack < 0)
		return -1;
	tree->spec = path_of_descriptor(pack);
	tree->alias = job_path_alias(tree->name, fault);
	return tree->alias ? 0 : -1;
}

const struct tree *tree_read(struct plan *plan, const char *name, const char *where,
			     struct fault *fault)
{
	struct fault cause = { 0 };
	struct tree *tree;

	for (tree = plan->trees; tree; tree = tree->next)
		if (!strcmp(tree->name, name))
			return tree;
	tree = pool_alloc(sizeof(*tree));
	*tree = (struct tree){ .name = name, .alias = name, .spec = name, .next = plan->trees };
	if ((*name == '/' && open_archive(plan, tree, &cause)) ||
	    source_summarize(tree->spec, &tree->summary, &cause)) {
		fault_set(fault, cause.code, "%s: %s", where, cause.text);
		return NULL;
	}
	if (!tree->summary.entries) {
		fault_set(fault, EINVAL, "%s: %s holds no entries", where, name);
		return NULL;
	}
	return plan->trees = tree;
}

static const struct tree *get_generated(struct plan *plan, const char *source, const char *where,
					struct fault *fault)
{
	struct words parts = words_split(source, ", \t"), kept = { 0 };
	struct fault ignored = { 0 };
	struct recipe recipe;

	source = words_join(&parts, ",");
	if (plan->scale == 1 || !recipe_parse(source, &recipe, &ignored))
		return tree_read(plan, source, where, fault);
	for (size_t i = 0; i < parts.count; i++)
		if (!starts_with(parts.item[i], "entries="))
			words_add(&kept, parts.item[i]);
	words_add(&kept, pool_printf("entries=%" PRIu64, plan_scaled(plan, recipe.entries)));
	return tree_read(plan, words_join(&kept, ","), where, fault);
}

const struct tree *tree_get(struct plan *plan, const char *source, const char *folder,
			    const char *where, struct fault *fault)
{
	if (starts_with(source, "gen:"))
		return get_generated(plan, source, where, fault);
	return tree_read(plan, path_from(folder, source), where, fault);
}
