#include "plugins/matrix/plan/history.h"

#include <string.h>

#include "base/files.h"

#define NOBODY SIZE_MAX

struct finished_step {
	const struct step *step;
	const struct tree_report *reports;
	size_t report_count;
};

/* What a step does to whether a tree is there, and to whose it is. */
enum tree_turn {
	KEEPS_TREE,
	MAKES_TREE_IF_MISSING,
	REPLACES_TREE,
	REMOVES_TREE
};

static bool works_on(const struct step *step, const char *name)
{
	return step->config.workload && !strcmp(step->config.tree.name, name);
}

/* A command, or a job file of the user's own: the table of workloads cannot tell what it does. */
static bool is_opaque(const struct step *step)
{
	return !step->config.workload || step->config.workload->opaque;
}

void history_add(struct history *history, const struct step *step,
		 const struct tree_report *reports, size_t count)
{
	history->finished =
		pool_grow(history->finished, history->count, sizeof(*history->finished));
	history->finished[history->count++] = (struct finished_step){ step, reports, count };
}

static const struct step *step_at(const struct history *history, size_t index)
{
	return history->finished ? history->finished[index].step : &history->planned[index];
}

/* NULL if the step does not work on that tree. */
static const struct tree_report *report_at(const struct history *history, size_t index,
					   const char *name)
{
	static const struct tree_report all_done;

	if (!history->finished)
		return works_on(&history->planned[index], name) ? &all_done : NULL;
	for (size_t i = 0; i < history->finished[index].report_count; i++)
		if (!strcmp(history->finished[index].reports[i].name, name))
			return &history->finished[index].reports[i];
	return NULL;
}

static enum tree_turn turn_of_job(const struct effects *effects)
{
	if (effects->fate == TREE_REMOVED)
		return REMOVES_TREE;
	if (effects->fate == TREE_WRITTEN || effects->source || effects->from)
		return REPLACES_TREE;
	return effects->needs_tree ? KEEPS_TREE : MAKES_TREE_IF_MISSING;
}

/* A job file of the user's own may have many jobs, and reports nothing. */
static enum tree_turn turn_of_job_file(const struct step *step, const char *name)
{
	enum tree_turn sum = KEEPS_TREE;

	for (size_t i = 0; i < step->phase->job.section_count; i++) {
		const struct config *config = &step->sections[i];
		struct effects effects;
		enum tree_turn turn;

		if (!config->workload || strcmp(config->tree.name, name) != 0)
			continue;
		effects = effects_of(config);
		turn = turn_of_job(&effects);
		if (turn == MAKES_TREE_IF_MISSING && sum >= REPLACES_TREE)
			turn = REPLACES_TREE;
		if (turn != KEEPS_TREE)
			sum = turn;
	}
	return sum;
}

static enum tree_turn turn_at(const struct history *history, size_t index, const char *name)
{
	const struct step *step = step_at(history, index);
	const struct tree_report *report = report_at(history, index, name);

	if (!step->config.workload)
		return turn_of_job_file(step, name);
	if (!report)
		return KEEPS_TREE;
	/* A delete that stops early leaves a tree, and nobody knows what that holds. */
	if (step->effects.fate == TREE_REMOVED && report->stopped_early)
		return REPLACES_TREE;
	return turn_of_job(&step->effects);
}

/* The index of the step that made the named tree; NOBODY if the tree is not there. */
static size_t writer_of(const struct history *history, const char *name)
{
	size_t writer = NOBODY;

	for (size_t i = 0; i < history->count; i++) {
		const enum tree_turn turn = turn_at(history, i, name);

		if (turn == REMOVES_TREE)
			writer = NOBODY;
		else if (turn == REPLACES_TREE ||
			 (turn == MAKES_TREE_IF_MISSING && writer == NOBODY))
			writer = i;
	}
	return writer;
}

static bool has_opaque_step(const struct history *history, size_t from)
{
	for (size_t i = from; i < history->count; i++)
		if (is_opaque(step_at(history, i)))
			return true;
	return false;
}

const char *step_input_name(const struct step *step, const char *name)
{
	const char *base = step->config.tree.name;

	if (!step->effects.from)
		return name;
	return pool_printf("%s%s", step->effects.from,
			   starts_with(name, base) ? name + strlen(base) : "");
}

static const char *copied_folder(const struct history *history, const struct step *step,
				 const char *name)
{
	const char *folder = step->effects.folder;

	if (step->effects.from)
		return path_from(history->folder, step_input_name(step, name));
	if (starts_with(folder, JOB_PLACE))
		return pool_printf("%s%s", history->folder, folder + strlen(JOB_PLACE));
	return folder;
}

struct tree_state history_written(const struct history *history, const struct step *step,
				  const struct tree_report *report)
{
	const struct effects *effects = &step->effects;

	return (struct tree_state){
		.expected = { .source = effects->source ? step->tree->spec : NULL,
			      .origin = effects->source
						? NULL
						: copied_folder(history, step, report->name),
			      .data = effects->data,
			      .ignore_modes = effects->loses_modes,
			      .not_kept = report->not_kept,
			      .limit = report->stopped_early ? report->entries : 0 },
		/* Jobs that share a tree do not write its first entries, but each some of its own.
		 */
		.is_known = !report->stopped_early ||
			    (report->entries && !config_shares_tree(&step->config)),
	};
}

/* A copy outlives its original, so it is described by what the original was made from. */
static struct tree_state state_of_copy(const struct history *before, const struct step *step,
				       const struct tree_report *report)
{
	struct tree_state state = history_tree(before, step_input_name(step, report->name));

	state.is_known &= !report->stopped_early && step->effects.data != DATA_SYNTHETIC;
	state.is_doubtful &= !step->rechecks_origin;
	state.expected.ignore_modes |= step->effects.loses_modes;
	state.expected.not_kept |= report->not_kept;
	if (step->effects.data == DATA_NONE)
		state.expected.data = DATA_NONE;
	return state;
}

/* The tree as the step that follows `before` made it. */
static struct tree_state state_at_birth(const struct history *before, const struct step *step,
					const struct tree_report *report)
{
	const struct effects *effects = &step->effects;
	struct tree_state state = { 0 };

	if (effects->from)
		return state_of_copy(before, step, report);
	if (effects->fate == TREE_WRITTEN) {
		state = history_written(before, step, report);
		/* Later steps may change a folder that lies on the target. */
		state.is_known &=
			effects->source || !starts_with(state.expected.origin, before->folder);
	} else if (effects->fate != TREE_REMOVED) {
		/* The step prepared the tree, or began with an empty one. */
		state.expected.source = step->prepares || effects->source ? step->tree->spec : NULL;
		state.expected.not_kept = report->not_kept;
		state.is_known = step->prepares || !effects->prepared;
		/* An opaque step may have made the tree first. */
		state.is_doubtful = has_opaque_step(before, 0);
	}
	return state;
}

struct tree_state history_tree(const struct history *history, const char *name)
{
	const size_t writer = writer_of(history, name);
	const struct tree_report *report =
		writer == NOBODY ? NULL : report_at(history, writer, name);
	struct history before = *history;
	struct tree_state state;

	if (!report)
		return (struct tree_state){ 0 };
	before.count = writer;
	state = state_at_birth(&before, step_at(history, writer), report);
	state.is_known &= !state.is_doubtful && !is_opaque(step_at(history, writer));
	state.is_doubtful = has_opaque_step(history, writer);
	for (size_t i = writer; i < history->count; i++) {
		const struct effects *effects = &step_at(history, i)->effects;

		report = report_at(history, i, name);
		if (!report || effects->fate != TREE_ALTERED)
			continue;
		state.expected.altered = true;
		state.expected.ignore_modes |= effects->loses_modes;
		if (effects->replaces_mix_files)
			state.expected.mix_files = report->marked;
	}
	return state;
}

void step_trace_tree(const struct step *first, struct step *step)
{
	const struct effects *effects = &step->effects;
	const struct history history = { .planned = first, .count = (size_t)(step - first) };
	const size_t own = writer_of(&history, step->config.tree.name);
	const bool reads = effects->from || effects->needs_tree;
	size_t origin = NOBODY;

	if (effects->from)
		origin = writer_of(&history, effects->from);
	else if (effects->needs_tree || effects->prepared)
		origin = own;
	step->origin = origin == NOBODY ? NULL : first + origin;
	step->prepares = effects->prepared && own == NOBODY;
	step->lacks_tree =
		reads && !step->origin && !step->prepares && !has_opaque_step(&history, 0);
	step->follows_opaque = step->origin && has_opaque_step(&history, origin + 1);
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

		if (works_on(later, name) && turn_of_job(&later->effects) >= REPLACES_TREE &&
		    !(uses_it && later == last))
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
