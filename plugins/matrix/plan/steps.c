/* Works out each phase's options in one cell, and which tree it will write. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/files.h"
#include "base/values.h"
#include "plugins/matrix/plan/room.h"

const char *step_option(const struct step *step, const char *name, const char *otherwise)
{
	return options_find(&step->options, name,
			    options_find(&step->phase->job.sections->options, name, otherwise));
}

static int add_options(struct step *step, const struct settings *settings, struct fault *fault)
{
	for (size_t i = 0; i < settings->count; i++) {
		const struct setting *setting = &settings->item[i];
		struct words options = setting_words(setting);

		if (setting->key != key_find("fio"))
			continue;
		options = words_rejoin(&options, "=");
		for (size_t o = 0; o < options.count; o++) {
			const char *option = options.item[o] + strspn(options.item[o], "-");

			if (job_check_added(option, setting->where, fault))
				return -1;
			words_add(&step->options, option);
		}
	}
	return 0;
}

int step_configure(const struct step *first, struct step *step, struct fault *fault)
{
	const struct job_file *job = &step->phase->job;

	step->sections = pool_alloc(job->section_count * sizeof(*step->sections));
	for (size_t i = 0; i < job->section_count; i++) {
		const struct job_section *section = &job->sections[i];
		const struct words options = job_effective_options(section, &step->options);
		struct fault cause = { 0 };

		if (section->workload &&
		    config_parse(&step->sections[i], section->workload, &options, &cause))
			return fault_set(fault, EINVAL, "phase %s: %s", step->phase->name,
					 cause.text);
	}
	if (job->workload) {
		step->config = *step->sections;
		step->effects = effects_of(&step->config);
		step_trace_tree(first, step);
	}
	return 0;
}

static const char *line_that_sets(const struct settings *settings, const struct words *names)
{
	for (size_t i = settings->count; i--;) {
		const struct words options = setting_words(&settings->item[i]);

		if (settings->item[i].key != key_find("fio"))
			continue;
		for (size_t o = 0; o < options.count; o++) {
			const char *name = options.item[o] + strspn(options.item[o], "-");

			if (words_have(names, pool_printf("%.*s", (int)strcspn(name, "="), name)))
				return settings->item[i].where;
		}
	}
	return NULL;
}

int step_blame(const struct planned_cell *cell, const struct step *step, const char *complaint,
	       struct fault *fault)
{
	const struct words names = words_split(complaint, " <>=:;,'\"\n");
	const char *where = line_that_sets(&step->phase->settings, &names);

	where = where ? where : line_that_sets(&cell->settings, &names);
	return fault_set(fault, EINVAL, "%s: %s", where ? where : step->phase->job.path, complaint);
}

static int configure(const struct planned_cell *cell, struct step *step, struct fault *fault)
{
	struct fault cause = { 0 };

	return step_configure(cell->steps, step, &cause) ? step_blame(cell, step, cause.text, fault)
							 : 0;
}

static const char *name_in_messages(const struct step *step)
{
	return pool_printf("phase %s", step->phase->name);
}

static struct setting source_of_job(const struct plan *plan, const struct step *step,
				    const char *name)
{
	return (struct setting){ .value = name,
				 .where = name_in_messages(step),
				 .folder = plan->matrix->folder };
}

/*
 * The source for an option, tree_source or tree_prepare. The most particular wins: the option in a
 * `fio` key, the phase's source, the cell's, and then `own`, which is the job file's.
 */
static struct setting choose_source(const struct plan *plan, const struct planned_cell *cell,
				    struct step *step, const char *option, const char *own)
{
	const struct setting *of_phase = settings_find(&step->phase->settings, "source");
	const struct setting *given =
		of_phase ? of_phase : settings_find(&cell->settings, "source");

	step->takes_source = true;
	if (!given || options_find(&step->options, option, NULL))
		return source_of_job(plan, step, own);
	step->takes_cell_source = !of_phase;
	return *given;
}

static int resolve_source(struct plan *plan, const struct planned_cell *cell, struct step *step,
			  struct fault *fault)
{
	const struct setting source =
		choose_source(plan, cell, step, "tree_source", step->effects.source);
	const char *spec;

	step->tree = tree_get(plan, source.value, source.folder, source.where, fault);
	if (!step->tree)
		return -1;
	spec = step->tree->spec;
	/* Decoding on the clock, and other hosts, need the archive itself. */
	if (cell->hosts.count || step->config.tree.decode_inline)
		spec = step->tree->alias;
	if (cell->hosts.count && strcmp(spec, step->tree->name) != 0)
		return fault_set(fault, EINVAL,
				 "%s: with hosts, the source's path may hold no space or : ; # $",
				 source.where);
	words_add(&step->options, pool_printf("tree_source=%s", spec));
	return 0;
}

/* A relative path counts from the matrix file. */
static int resolve_folder(const struct plan *plan, struct step *step, struct fault *fault)
{
	const char *folder = step->effects.folder;

	if (*folder == '/' || starts_with(folder, JOB_PLACE))
		return 0;
	folder = job_path_alias(path_from(plan->matrix->folder, folder), fault);
	if (!folder)
		return -1;
	words_add(&step->options, pool_printf("tree_source=%s/.", folder));
	return 0;
}

/* The tree that a job extracts off the clock, unless an earlier phase has left one. */
static int resolve_prepared(struct plan *plan, const struct planned_cell *cell, struct step *step,
			    struct fault *fault)
{
	const char *own = step->effects.prepared;
	/* A command needs the tree that its job file names, as a build needs its sources. */
	const struct setting source = step->prepares && !step->config.workload->opaque
					      ? choose_source(plan, cell, step, "tree_prepare", own)
					      : source_of_job(plan, step, own);
	const struct tree *tree = tree_get(plan, source.value, source.folder, source.where, fault);

	if (!tree)
		return -1;
	step->tree = step->prepares ? tree : NULL;
	words_add(&step->options,
		  pool_printf("tree_prepare=%s", cell->hosts.count ? tree->name : tree->spec));
	return 0;
}

static int resolve_tree(struct plan *plan, const struct planned_cell *cell, struct step *step,
			struct fault *fault)
{
	const struct effects *effects = &step->effects;

	if (effects->prepared && resolve_prepared(plan, cell, step, fault))
		return -1;
	if (effects->takes_source)
		return resolve_source(plan, cell, step, fault);
	if (effects->source) {
		step->tree = tree_read(plan, effects->source, name_in_messages(step), fault);
		return step->tree ? 0 : -1;
	}
	if (!step->tree &&
	    (effects->replaces_files || (effects->fate == TREE_WRITTEN && effects->from)))
		step->tree = step_input_tree(step);
	return effects->folder ? resolve_folder(plan, step, fault) : 0;
}

/* The options that the plan adds change the config, so it is parsed again after each stage. */
static int resolve_workload(struct plan *plan, const struct planned_cell *cell, struct step *step,
			    struct fault *fault)
{
	const struct effects *effects = &step->effects;

	if (effects->count_option && plan->scale != 1) {
		words_add(&step->options, pool_printf("%s=%" PRIu64, effects->count_option,
						      plan_scaled(plan, effects->count)));
		if (configure(cell, step, fault))
			return -1;
	}
	return resolve_tree(plan, cell, step, fault) ? -1 : configure(cell, step, fault);
}

/* A job file with several jobs, or another engine, runs as it is written. */
static int check_own_job(const struct planned_cell *cell, const struct step *step,
			 struct fault *fault)
{
	const struct setting *source = settings_find(&cell->settings, "source");
	const struct job_file *job = &step->phase->job;

	if (cell->hosts.count)
		return fault_set(fault, EINVAL,
				 "%s: hosts takes one job of a fiotree engine a phase", job->path);
	for (size_t i = 0; i < job->section_count; i++) {
		const struct config *config = &step->sections[i];

		/* Taking another tree than the matrix names would give figures under a false label.
		 */
		if (source && config->workload && effects_of(config).takes_source)
			return fault_set(
				fault, EINVAL,
				"%s: source cannot reach the %s job in %s; give each job a file and a phase of its own",
				source->where, config->workload->name, job->path);
	}
	return 0;
}

/* A preparation takes only those options of its phase that say which trees there are. */
static int add_options_of_preparation(const struct planned_cell *cell, struct step *step,
				      struct fault *fault)
{
	struct step main = { .phase = step->phase + 1 };
	const struct workload *workload = main.phase->job.workload;
	struct words names = words_split("tree_name", "");
	bool is_shared;

	if (add_options(&main, &cell->settings, fault) ||
	    add_options(&main, &main.phase->settings, fault))
		return -1;
	if (!workload)
		return 0;
	if (!parse_switch(step_option(&main, "tree_shared", "0"), &is_shared) || !is_shared)
		words_add(&names, "numjobs");
	if (workload->opaque)
		words_add(&names, "tree_prepare");
	for (size_t i = 0; i < names.count; i++)
		if (step_option(&main, names.item[i], NULL))
			words_add(&step->options,
				  pool_printf("%s=%s", names.item[i],
					      step_option(&main, names.item[i], NULL)));
	return 0;
}

static int add_all_options(const struct plan *plan, const struct planned_cell *cell,
			   struct step *step, struct fault *fault)
{
	if (step->phase->is_preparation ? add_options_of_preparation(cell, step, fault)
					: add_options(step, &cell->settings, fault) ||
						  add_options(step, &step->phase->settings, fault))
		return -1;
	return program_add_options(plan, cell, step, fault);
}

/* A phase and its preparation share their keys, so either may take the source. */
static bool leaves_source_unused(const struct planned_cell *cell, const struct step *step)
{
	return !step->takes_source && !step->phase->is_preparation &&
	       !(step > cell->steps && step[-1].phase->is_preparation && step[-1].takes_source);
}

static int resolve_step(struct plan *plan, const struct planned_cell *cell, struct step *step,
			struct fault *fault)
{
	const struct settings *own = &step->phase->settings;
	const struct setting *source = settings_find(own, "source");

	if (!parse_seconds(settings_text(own, "timeout", ""), &step->timeout))
		step->timeout = cell->target.timeout;
	step->verify =
		settings_switch(own, "verify", settings_switch(&cell->settings, "verify", true));
	if (add_all_options(plan, cell, step, fault) || configure(cell, step, fault) ||
	    (step->phase->job.workload ? resolve_workload(plan, cell, step, fault)
				       : check_own_job(cell, step, fault)))
		return -1;
	if (source && leaves_source_unused(cell, step))
		return fault_set(fault, EINVAL, "%s: the job of phase %s takes no source%s",
				 source->where, step->phase->name,
				 step->origin ? pool_printf(": it works on the tree of phase %s",
							    step->origin->phase->name)
					      : "");
	return 0;
}

int steps_resolve(struct plan *plan, struct planned_cell *cell, struct fault *fault)
{
	struct need need;

	cell->steps = pool_alloc(plan->phase_count * sizeof(*cell->steps));
	for (size_t i = 0; i < plan->phase_count; i++) {
		cell->steps[i].phase = &plan->phases[i];
		if (resolve_step(plan, cell, &cell->steps[i], fault))
			return -1;
	}
	need = cell_need(plan, cell);
	for (size_t i = 0; i < plan->phase_count; i++)
		cell->steps[i].memory_bytes = room_in_memory(&cell->steps[i], need);
	return crash_resolve(plan, cell, fault);
}
