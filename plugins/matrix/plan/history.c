/* Follows a cell's trees through its phases: who wrote what a step reads, and what takes room. */
#include <string.h>

#include "plugins/matrix/plan/plan.h"

static bool works_on(const struct step *step, const char *name)
{
	return step->config.workload && !strcmp(step->config.tree.name, name);
}

/* A command, or a job file of the user's own: the table of workloads cannot tell what it does. */
static bool is_opaque(const struct step *step)
{
	return !step->config.workload || step->config.workload->opaque;
}

/* Whether its tree afterwards owes nothing to earlier steps. */
static bool replaces_tree(const struct step *step)
{
	const struct effects *effects = &step->effects;

	if (is_opaque(step))
		return effects->source || effects->from;
	return effects->fate != TREE_UNTOUCHED && effects->fate != TREE_ALTERED;
}

/* What the last of its jobs that writes or removes the named tree does to it. */
static enum tree_fate fate_in_own_job(const struct step *step, const char *name)
{
	enum tree_fate fate = TREE_UNTOUCHED;

	for (size_t i = 0; i < step->phase->job.section_count; i++) {
		const struct config *config = &step->sections[i];
		struct effects effects;

		if (!config->workload || strcmp(config->tree.name, name) != 0)
			continue;
		effects = effects_of(config);
		if (effects.fate == TREE_WRITTEN || effects.fate == TREE_REMOVED)
			fate = effects.fate;
		else if (fate != TREE_WRITTEN && (effects.prepared || !effects.needs_tree))
			fate = fate == TREE_REMOVED ? TREE_WRITTEN : TREE_UNKNOWN;
	}
	return fate;
}

/* The same for any step. TREE_UNKNOWN here means that it makes the tree if that is missing. */
static enum tree_fate fate_of(const struct step *step, const char *name)
{
	if (!step->config.workload)
		return fate_in_own_job(step, name);
	if (!works_on(step, name))
		return TREE_UNTOUCHED;
	if (step->effects.fate == TREE_REMOVED)
		return TREE_REMOVED;
	if (replaces_tree(step) || step->prepares)
		return TREE_WRITTEN;
	return is_opaque(step) ? TREE_UNKNOWN : TREE_UNTOUCHED;
}

/* The step before `reader` that made the named tree; NULL if the tree is not there. */
static const struct step *writer_of(const struct step *first, const struct step *reader,
				    const char *name)
{
	const struct step *writer = NULL;

	for (const struct step *step = first; step < reader; step++) {
		const enum tree_fate fate = fate_of(step, name);

		if (fate == TREE_REMOVED)
			writer = NULL;
		else if (fate == TREE_WRITTEN || (fate == TREE_UNKNOWN && !writer))
			writer = step;
	}
	return writer;
}

static bool has_opaque_step(const struct step *from, const struct step *before)
{
	for (const struct step *step = from; step < before; step++)
		if (is_opaque(step))
			return true;
	return false;
}

void step_trace_tree(const struct step *first, struct step *step)
{
	const struct effects *effects = &step->effects;
	const struct step *own = writer_of(first, step, step->config.tree.name);
	const bool reads = effects->from || effects->needs_tree;

	step->prepares = effects->prepared && !own;
	step->origin = NULL;
	if (effects->from)
		step->origin = writer_of(first, step, effects->from);
	else if (effects->needs_tree || effects->prepared)
		step->origin = own;
	step->lacks_tree =
		reads && !step->origin && !step->prepares && !has_opaque_step(first, step);
	step->follows_opaque = step->origin && has_opaque_step(step->origin + 1, step);
	step->rechecks_origin = step->follows_opaque && reads && !is_opaque(step) &&
				effects->fate != TREE_REMOVED && step->origin->verify &&
				step->origin->tree && step->origin->effects.fate == TREE_WRITTEN;
}

const struct tree *step_input_tree(const struct step *step)
{
	const struct step *origin = step->origin;

	if (!origin || (step->follows_opaque && !step->verify) ||
	    origin->effects.data == DATA_NONE ||
	    (origin->effects.may_stop_early && !origin->prepares) ||
	    (origin->effects.fate == TREE_UNKNOWN && !is_opaque(origin)))
		return NULL;
	return origin->tree;
}

/* fio's own engines make files of their own, but for exec. */
static bool may_remove(const struct step *step, const char *name)
{
	const struct job_file *job = &step->phase->job;

	if (step->config.workload)
		return is_opaque(step) && works_on(step, name);
	for (size_t i = 0; i < job->section_count; i++)
		if (job->sections[i].workload ||
		    !strcmp(options_find(&job->sections[i].options, "ioengine", ""), "exec"))
			return true;
	return false;
}

/* Whether what the step wrote is certain to take room during `last`. */
static bool outlasts(const struct step *step, const struct step *last)
{
	const char *name = step->config.tree.name;
	bool is_there = true;

	if (step < last && step->effects.fate == TREE_REMOVED)
		return false;
	for (const struct step *later = step + 1; later <= last; later++) {
		const bool uses_it = later->origin == step && step_input_tree(later);

		if (works_on(later, name) && replaces_tree(later) && !(uses_it && later == last))
			return false;
		is_there = (is_there || uses_it) && !may_remove(later, name);
	}
	return is_there;
}

static void add_need(struct need *need, const struct planned_cell *cell, const struct step *step)
{
	const uint64_t hosts = cell->hosts.count ? cell->hosts.count : 1;
	const bool adds_tree = step->tree && (step->prepares || !step->effects.replaces_files);
	const struct space_need own =
		effects_need(&step->config, adds_tree ? &step->tree->summary : NULL);

	need->inodes += hosts * own.inodes;
	need->bytes += hosts * own.bytes;
	need->bytes_in_4k_blocks += hosts * own.bytes_in_4k_blocks;
}

struct need cell_need(const struct plan *plan, const struct planned_cell *cell)
{
	struct need most = { 0 };

	for (const struct step *last = cell->steps; last < cell->steps + plan->phase_count;
	     last++) {
		struct need now = { 0 };

		for (const struct step *step = cell->steps; step <= last; step++)
			if (step->config.workload && outlasts(step, last))
				add_need(&now, cell, step);
		if (now.inodes > most.inodes)
			most.inodes = now.inodes;
		if (now.bytes > most.bytes) {
			most.bytes = now.bytes;
			most.bytes_in_4k_blocks = now.bytes_in_4k_blocks;
		}
	}
	return most;
}
