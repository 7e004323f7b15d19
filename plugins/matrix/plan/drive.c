/* Joins a cell's `drive` lines: one names the model, and others may add parameters to it. */
#include <errno.h>
#include <string.h>

#include "plugins/matrix/plan/plan.h"

static bool is_parameters(const struct setting *setting)
{
	return setting->value[strcspn(setting->value, "=,")] == '=';
}

/* Leaves `*model` alone if these settings name none. The command line may repeat itself. */
static int find_model(const struct settings *settings, const struct setting **model,
		      struct fault *fault)
{
	for (size_t i = 0; i < settings->count; i++) {
		const struct setting *setting = &settings->item[i];

		if (setting->key != key_find("drive") || is_parameters(setting))
			continue;
		if (*model && setting->line)
			return fault_set(fault, EINVAL, "%s: drive conflicts with drive at %s",
					 setting->where, (*model)->where);
		*model = setting;
	}
	return 0;
}

static int add_to_drive(struct planned_cell *cell, const struct setting *setting,
			struct fault *fault)
{
	const char *before = cell->target.drive;
	struct fault cause = { 0 };

	cell->target.drive = before ? pool_printf("%s,%s", before, setting->value) : setting->value;
	if (drive_parse(cell->target.drive, &cell->drive, &cause))
		return fault_set(fault, EINVAL, "%s: %s", setting->where, cause.text);
	return 0;
}

int drive_resolve(const struct plan *plan, struct planned_cell *cell, struct fault *fault)
{
	const struct setting *any = settings_find(&cell->settings, "drive");
	const struct setting for_checks = { .key = key_find("drive"),
					    .value = "ssd",
					    .where = plan->matrix->path };
	const struct setting *shared = NULL, *model = NULL;

	for (size_t a = 0; a < plan->matrix->axis_count; a++)
		if (find_model(&cell->values[a]->settings, &model, fault))
			return -1;
	if (find_model(&plan->matrix->settings, &shared, fault))
		return -1;
	model = model ? model : shared;
	if (!model && cell->target.image_count && cell_runs_checks(plan, cell))
		model = &for_checks;
	if (!model && !any)
		return 0;
	if (!model)
		return fault_set(
			fault, EINVAL,
			"%s: drive gives parameters, but no line names a model, such as drive = hdd",
			any->where);
	if (setting_is_off(model))
		return 0;
	if (!cell->target.image_count)
		return fault_set(fault, EINVAL, "%s: drive is for images, and %s has the target %s",
				 model->where, cell->label, cell->target.kind->name);
	cell->target.kind = &target_modelled;
	if (add_to_drive(cell, model, fault))
		return -1;
	for (size_t i = 0; i < cell->settings.count; i++) {
		const struct setting *setting = &cell->settings.item[i];

		if (setting->key == model->key && is_parameters(setting) &&
		    add_to_drive(cell, setting, fault))
			return -1;
	}
	return 0;
}
