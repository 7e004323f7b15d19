/* Turns each name in `phases` into a job file or a command, with its preparation. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/plan/plan.h"

#define DEFAULT_PHASES "extract copy read delete"
#define COMMAND_JOB "command"

static int load_job(const struct plan *plan, const char *name, const struct setting *setting,
		    struct job_file *job, struct fault *fault)
{
	const char *shipped = pool_printf("%s/%s%s", plan->places->jobs, lower_case(name),
					  strchr(name, '.') ? "" : ".fio");
	const char *own = path_from(setting->folder, name);
	const struct words names = shipped_names(plan->places, ".", "*.fio");
	const bool is_shipped = !strchr(name, '/') && !access(shipped, F_OK);

	job->path = is_shipped && (!strchr(name, '.') || access(own, F_OK)) ? shipped : own;
	if (access(job->path, F_OK))
		return fault_set(
			fault, ENOENT,
			"%s: unknown phase \"%s\": there is no file %s, and the shipped ones are: %s",
			setting->where, name, own, words_join(&names, " "));
	job->text = file_read(job->path, JOB_MAX_BYTES, fault);
	return job->text ? job_parse(job, fault) : -1;
}

/* A phase as `phases` names it, with its keys. */
static struct phase phase_named(const struct matrix *matrix, const char *name)
{
	const struct section *section = sections_find(&matrix->phases, name);
	struct phase phase = { .name = section ? section->name : path_stem(name) };

	for (size_t i = 0; section && i < section->settings.count; i++)
		settings_add(&phase.settings, &section->settings.item[i]);
	phase.timed = settings_switch(&phase.settings, "timed", true);
	phase.remount = settings_switch(&phase.settings, "remount", true);
	phase.rotate = settings_switch(&phase.settings, "rotate", false);
	return phase;
}

static bool has_command(const struct phase *phase)
{
	return settings_find(&phase->settings, "command") ||
	       !strcasecmp(settings_text(&phase->settings, "job", phase->name), COMMAND_JOB);
}

static struct words phase_names(const struct matrix *matrix, const struct setting *list)
{
	const struct words words = setting_words(list);
	struct words names = words_split(words_join(&words, ","), ","), sections = { 0 };
	const bool is_given = list->key;
	bool has_program = false;

	for (size_t i = 0; i < matrix->phases.count; i++) {
		words_add(&sections, matrix->phases.item[i].name);
		has_program |= !!settings_find(&matrix->phases.item[i].settings, "command");
	}
	if (!is_given && has_program)
		names = sections;
	if (!settings_find(&matrix->program, "command"))
		return names;
	for (size_t i = 0; i < names.count; i++) {
		const struct phase phase = phase_named(matrix, names.item[i]);

		if (phase.timed && has_command(&phase))
			return names;
	}
	if (!is_given && !has_program)
		names = (struct words){ 0 };
	words_add(&names, COMMAND_JOB);
	return names;
}

/* --command and its kin go to the one timed phase with a command, or else to the first timed one.
 */
static int apply_flags(const struct settings *flags, struct phase *phases, size_t count,
		       struct fault *fault)
{
	struct phase *first = NULL, *chosen = NULL;

	for (struct phase *phase = phases; flags->count && phase < phases + count; phase++) {
		if (!phase->timed)
			continue;
		if (chosen && has_command(phase))
			return fault_set(
				fault, EINVAL,
				"--%s could mean phase %s or phase %s; put it in the matrix file",
				flags->item->key->name, chosen->name, phase->name);
		first = first ? first : phase;
		chosen = has_command(phase) ? phase : chosen;
	}
	chosen = chosen ? chosen : first;
	for (size_t i = 0; chosen && i < flags->count; i++)
		settings_add(&chosen->settings, &flags->item[i]);
	return 0;
}

static int add_phase(struct plan *plan, struct phase phase, const char *job,
		     const struct setting *named_by, struct fault *fault)
{
	if (load_job(plan, job, named_by, &phase.job, fault))
		return -1;
	if (phase.command && !(phase.job.workload && phase.job.workload->opaque))
		return fault_set(fault, EINVAL,
				 "%s: phase %s has a command, which the job %s cannot run",
				 named_by->where, phase.name, job);
	for (size_t i = 0; i < plan->phase_count; i++)
		if (phase.timed && plan->phases[i].timed &&
		    !strcmp(plan->phases[i].name, phase.name))
			return fault_set(
				fault, EINVAL,
				"%s: two timed phases are called %s; name one with [phase NAME] and job = %s",
				named_by->where, phase.name, job);
	plan->phases[plan->phase_count++] = phase;
	return 0;
}

/* `prepare` becomes a phase of its own, so that what it made is settled and cold afterwards. */
static int resolve_phase(struct plan *plan, struct phase phase, const char *name,
			 const struct setting *list, struct fault *fault)
{
	const struct setting *prepare = settings_find(&phase.settings, "prepare");
	const struct setting *job = settings_find(&phase.settings, "job");
	struct phase preparation = phase;

	if (prepare) {
		preparation.name = pool_printf("%s (prepare)", phase.name);
		preparation.command = prepare->value;
		preparation.is_preparation = true;
		preparation.timed = false;
		if (add_phase(plan, preparation, COMMAND_JOB, prepare, fault))
			return -1;
	}
	phase.command = settings_text(&phase.settings, "command", NULL);
	phase.check = settings_text(&phase.settings, "check", NULL);
	if (inputs_resolve(plan, &phase, fault))
		return -1;
	if (job)
		return add_phase(plan, phase, job->value, job, fault);
	return add_phase(plan, phase, phase.command ? COMMAND_JOB : name, list, fault);
}

int phases_resolve(struct plan *plan, struct fault *fault)
{
	const struct matrix *matrix = plan->matrix;
	const struct setting defaults = { .value = DEFAULT_PHASES,
					  .where = matrix->path,
					  .folder = matrix->folder };
	const struct setting *given = settings_find(&matrix->settings, "phases");
	const struct setting *list = given ? given : &defaults;
	const struct words names = phase_names(matrix, list);
	struct phase *named;

	if (names.count > PLAN_MAX_PHASES)
		return fault_set(fault, E2BIG, "%s: more than the limit of %d phases", list->where,
				 PLAN_MAX_PHASES);
	named = pool_alloc(names.count * sizeof(*named));
	for (size_t i = 0; i < names.count; i++)
		named[i] = phase_named(matrix, names.item[i]);
	if (apply_flags(&matrix->program, named, names.count, fault))
		return -1;
	plan->phases = pool_alloc(2 * names.count * sizeof(*plan->phases));
	for (size_t i = 0; i < names.count; i++)
		if (resolve_phase(plan, named[i], names.item[i], list, fault))
			return -1;
	if (!plan_timed_phases(plan))
		return fault_set(fault, EINVAL, "%s: no phase is timed", list->where);
	return 0;
}
