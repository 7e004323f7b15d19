/* Works out each phase's options in one cell, and which tree it will write. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/files.h"
#include "base/values.h"
#include "plugins/matrix/plan/plan.h"

#define DEFAULT_SPOOL_FILES "10000"

const char *step_option(const struct step *step, const char *name, const char *otherwise)
{
	return options_find(&step->options, name,
			    options_find(&step->phase->job.sections->options, name, otherwise));
}

bool step_engine_is(const struct step *step, const char *engines)
{
	return step->phase->job.engine && is_one_of(step->phase->job.engine, engines);
}

bool step_shares_tree(const struct step *step)
{
	return strcmp(step_option(step, "tree_shared", "0"), "0") != 0;
}

const char *step_tree_name(const struct step *step)
{
	return step_option(step, "tree_name", "fiotree");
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

static int read_count(const struct step *step, const char *name, const char *otherwise,
		      uint64_t *count, struct fault *fault)
{
	const char *text = step_option(step, name, otherwise);

	if (parse_size(text, count))
		return 0;
	return fault_set(fault, EINVAL, "phase %s: %s takes a number, not \"%s\"",
			 step->phase->name, name, text);
}

static int resolve_spool(struct plan *plan, struct step *step, struct fault *fault)
{
	static const char *const shape[][2] = { { "tree_file_size", "size" },
						{ "tree_files_per_folder", "per_folder" } };
	const char *source;
	uint64_t files, number;

	if (read_count(step, "tree_files", DEFAULT_SPOOL_FILES, &files, fault))
		return -1;
	files = plan_scaled(plan, files);
	source = pool_printf("gen:spool,entries=%" PRIu64,
			     files * (step_shares_tree(step) ? step->jobs : 1));
	for (size_t i = 0; i < COUNT_OF(shape); i++) {
		if (!step_option(step, shape[i][0], NULL))
			continue;
		if (read_count(step, shape[i][0], NULL, &number, fault))
			return -1;
		source = pool_printf("%s,%s=%" PRIu64, source, shape[i][1], number);
	}
	if (plan->scale != 1)
		words_add(&step->options, pool_printf("tree_files=%" PRIu64, files));
	step->tree = tree_read(plan, source, pool_printf("phase %s", step->phase->name), fault);
	return step->tree ? 0 : -1;
}

/* The most particular wins: a `fio` option, the phase's source, the cell's, the job file's. */
static struct setting choose_source(const struct plan *plan, const struct cell *cell,
				    const struct step *step)
{
	const struct setting *given = settings_find(&step->phase->settings, "source");

	if (!given)
		given = settings_find(&cell->settings, "source");
	if (given && !options_find(&step->options, "tree_source", NULL))
		return *given;
	return (struct setting){ .value = step_option(step, "tree_source", "gen:source"),
				 .where = pool_printf("phase %s", step->phase->name),
				 .folder = plan->matrix->folder };
}

static int resolve_source(struct plan *plan, const struct cell *cell, struct step *step,
			  struct fault *fault)
{
	const struct setting source = choose_source(plan, cell, step);
	const char *spec;

	step->takes_cell_source = !settings_find(&step->phase->settings, "source") &&
				  !options_find(&step->options, "tree_source", NULL);
	step->tree = tree_get(plan, source.value, source.folder, source.where, fault);
	if (!step->tree)
		return -1;
	spec = step->tree->spec;
	/* Decoding on the clock, and other hosts, need the archive itself. */
	if (cell->hosts.count || !strcmp(step_option(step, "tree_decode", ""), "inline"))
		spec = step->tree->alias;
	if (cell->hosts.count && strcmp(spec, step->tree->name) != 0)
		return fault_set(fault, EINVAL,
				 "%s: with hosts, the source's path may hold no blank or : ; # $",
				 source.where);
	words_add(&step->options, pool_printf("tree_source=%s", spec));
	return 0;
}

/* The last step before `reader` that wrote the named tree, or NULL. */
static const struct step *writer_of(const struct cell *cell, const struct step *reader,
				    const char *name)
{
	for (const struct step *step = reader; step-- > cell->steps;)
		if (!strcmp(step_tree_name(step), name) && step->phase->job.engine &&
		    !step_engine_is(step, "read"))
			return step->tree ? step : NULL;
	return NULL;
}

static void note_suspect(struct step *reader, const struct step *writer)
{
	if (!writer || !writer->verify || !step_engine_is(writer, "extract spool"))
		return;
	for (const struct step *step = writer + 1; step < reader; step++)
		if (!step_engine_is(step, "extract copy read delete spool"))
			reader->suspect = writer;
}

static int resolve_copy(const struct plan *plan, const struct cell *cell, struct step *step,
			struct fault *fault)
{
	const char *from = step_option(step, "tree_from", NULL);
	const char *folder = step_option(step, "tree_source", NULL);
	const struct step *writer = from ? writer_of(cell, step, from) : NULL;

	if (writer && !step_option(writer, "number_ios", NULL) &&
	    strcmp(step_option(writer, "tree_data", ""), "none") != 0)
		step->tree = writer->tree;
	note_suspect(step, writer);
	if (from || !folder || *folder == '/' || *folder == '$')
		return 0;
	folder = job_path_alias(path_from(plan->matrix->folder, folder), fault);
	if (!folder)
		return -1;
	words_add(&step->options, pool_printf("tree_source=%s/.", folder));
	return 0;
}

/* The tree that a command is given off the clock. */
static int resolve_prepared(struct plan *plan, const struct cell *cell, struct step *step,
			    struct fault *fault)
{
	step->tree = tree_get(plan, step_option(step, "tree_prepare", ""), plan->matrix->folder,
			      pool_printf("phase %s", step->phase->name), fault);
	if (!step->tree)
		return -1;
	words_add(&step->options,
		  pool_printf("tree_prepare=%s",
			      cell->hosts.count ? step->tree->name : step->tree->spec));
	return 0;
}

/* Taking another tree than the matrix names would give figures under a false label. */
static int refuse_unreachable_source(const struct cell *cell, const struct job *job,
				     struct fault *fault)
{
	const struct setting *source = settings_find(&cell->settings, "source");

	for (size_t i = 0; source && i < job->section_count; i++)
		if (job->sections[i].engine && !strcmp(job->sections[i].engine, "extract"))
			return fault_set(
				fault, EINVAL,
				"%s: source cannot reach the extract job in %s; give each job a file and a phase of its own",
				source->where, job->path);
	return 0;
}

static int resolve_tree(struct plan *plan, const struct cell *cell, struct step *step,
			struct fault *fault)
{
	const struct setting *own = settings_find(&step->phase->settings, "source");

	if (step_engine_is(step, "command") && step_option(step, "tree_prepare", NULL) &&
	    resolve_prepared(plan, cell, step, fault))
		return -1;
	if (step_engine_is(step, "extract") ||
	    (step_engine_is(step, "command") &&
	     strstr(step_option(step, "tree_command", ""), "FIOTREE_TAR")))
		return resolve_source(plan, cell, step, fault);
	if (own)
		return fault_set(fault, EINVAL, "%s: the job of phase %s takes no source",
				 own->where, step->phase->name);
	if (step_engine_is(step, "spool"))
		return resolve_spool(plan, step, fault);
	if (step_engine_is(step, "copy"))
		return resolve_copy(plan, cell, step, fault);
	if (step_engine_is(step, "read"))
		note_suspect(step, writer_of(cell, step, step_tree_name(step)));
	return refuse_unreachable_source(cell, &step->phase->job, fault);
}

static int resolve_step(struct plan *plan, const struct cell *cell, struct step *step,
			struct fault *fault)
{
	const struct settings *own = &step->phase->settings;

	if (add_options(step, &cell->settings, fault) || add_options(step, own, fault) ||
	    (step->phase->job.engine && read_count(step, "numjobs", "1", &step->jobs, fault)))
		return -1;
	if (!parse_seconds(settings_text(own, "timeout", ""), &step->timeout))
		step->timeout = cell->target.timeout;
	step->verify =
		settings_switch(own, "verify", settings_switch(&cell->settings, "verify", true));
	if (cell->hosts.count && !step->phase->job.engine)
		return fault_set(fault, EINVAL,
				 "%s: hosts takes one job of a fiotree engine a phase",
				 step->phase->job.path);
	return resolve_tree(plan, cell, step, fault);
}

static int resolve_crash(const struct plan *plan, struct cell *cell, struct fault *fault)
{
	const struct setting *setting = settings_find(&cell->settings, "crash");
	bool on = true, any_phase;

	if (!setting)
		return 0;
	any_phase = parse_switch(setting->value, &on);
	if (any_phase && !on)
		return 0;
	for (size_t i = 0; i < plan->phase_count; i++) {
		const struct step *step = &cell->steps[i];

		if ((any_phase ? step->phase->timed
			       : !strcasecmp(step->phase->name, setting->value)) &&
		    step_engine_is(step, "extract spool copy") && step->tree && step->jobs == 1) {
			cell->crash_step = step;
			return 0;
		}
	}
	return fault_set(
		fault, EINVAL,
		"%s: crash = %s finds no phase that extracts, spools or copies with one job",
		setting->where, setting->value);
}

int steps_resolve(struct plan *plan, struct cell *cell, struct fault *fault)
{
	cell->steps = pool_alloc(plan->phase_count * sizeof(*cell->steps));
	for (size_t i = 0; i < plan->phase_count; i++) {
		cell->steps[i].phase = &plan->phases[i];
		if (resolve_step(plan, cell, &cell->steps[i], fault))
			return -1;
	}
	return resolve_crash(plan, cell, fault);
}
