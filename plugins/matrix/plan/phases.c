/* Finds the job file behind each name in `phases`. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/plan/plan.h"

#define DEFAULT_PHASES "extract copy read delete"

static const char *shipped_jobs(const struct plan *plan)
{
	struct words files = folder_list(plan->places->jobs, "*.fio"), names = { 0 };

	for (size_t i = 0; i < files.count; i++)
		words_add(&names, path_stem(files.item[i]));
	return words_join(&names, " ");
}

static int load_job(const struct plan *plan, const char *name, const struct setting *setting,
		    struct job_file *job, struct fault *fault)
{
	const char *shipped = pool_printf("%s/%s%s", plan->places->jobs, lower_case(name),
					  strchr(name, '.') ? "" : ".fio");
	const char *own = path_from(setting->folder, name);
	const bool is_shipped = !strchr(name, '/') && !access(shipped, F_OK);

	job->path = is_shipped && (!strchr(name, '.') || access(own, F_OK)) ? shipped : own;
	if (access(job->path, F_OK))
		return fault_set(
			fault, ENOENT,
			"%s: unknown phase \"%s\": there is no file %s, and the shipped ones are: %s",
			setting->where, name, own, shipped_jobs(plan));
	job->text = file_read(job->path, JOB_MAX_BYTES, fault);
	return job->text ? job_parse(job, fault) : -1;
}

static int resolve_phase(const struct plan *plan, const char *name, const struct setting *list,
			 struct phase *phase, struct fault *fault)
{
	const struct section *section = sections_find(&plan->matrix->phases, name);
	const struct setting *job;

	phase->name = section ? section->name : path_stem(name);
	if (section)
		phase->settings = section->settings;
	phase->timed = settings_switch(&phase->settings, "timed", true);
	phase->remount = settings_switch(&phase->settings, "remount", true);
	phase->rotate = settings_switch(&phase->settings, "rotate", false);
	job = settings_find(&phase->settings, "job");
	if (load_job(plan, job ? job->value : name, job ? job : list, &phase->job, fault))
		return -1;
	for (const struct phase *earlier = plan->phases; earlier < phase; earlier++)
		if (phase->timed && earlier->timed && !strcmp(earlier->name, phase->name))
			return fault_set(
				fault, EINVAL,
				"%s: two timed phases are called %s; name one with [phase NAME] and job = %s",
				list->where, phase->name, name);
	return 0;
}

int phases_resolve(struct plan *plan, struct fault *fault)
{
	const struct matrix *matrix = plan->matrix;
	const struct setting defaults = { .value = DEFAULT_PHASES,
					  .where = matrix->path,
					  .folder = matrix->folder };
	const struct setting *given = settings_find(&matrix->settings, "phases");
	const struct setting *list = given ? given : &defaults;
	struct words names = setting_words(list);

	names = words_split(words_join(&names, ","), ",");
	if (names.count > PLAN_MAX_PHASES)
		return fault_set(fault, E2BIG, "%s: more than the limit of %d phases", list->where,
				 PLAN_MAX_PHASES);
	plan->phases = pool_alloc(names.count * sizeof(*plan->phases));
	for (; plan->phase_count < names.count; plan->phase_count++)
		if (resolve_phase(plan, names.item[plan->phase_count], list,
				  &plan->phases[plan->phase_count], fault))
			return -1;
	if (!plan_timed_phases(plan))
		return fault_set(fault, EINVAL, "%s: no phase is timed", list->where);
	return 0;
}
