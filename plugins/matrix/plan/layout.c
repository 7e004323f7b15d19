/* The matrix's defaults for the report's table, checked before the run rather than after it. */
#include <errno.h>
#include <string.h>

#include "plugins/matrix/plan/plan.h"

static int unknown_axis(const struct setting *setting, const char *name, struct fault *fault)
{
	return fault_set(fault, EINVAL, "%s: unknown axis \"%s\"", setting->where, name);
}

static int place_axes(const struct matrix *matrix, const char *key, struct words *placed,
		      const char **text, struct fault *fault)
{
	const struct setting *setting = settings_find(&matrix->settings, key);
	struct words given, names = { 0 };

	if (!setting)
		return 0;
	given = words_split(setting->value, ", \t");
	if (given.count > 1 && !strcmp(key, "columns"))
		return fault_set(fault, EINVAL, "%s: columns takes one axis", setting->where);
	for (size_t i = 0; i < given.count; i++) {
		const struct matrix_axis *axis = matrix_axis(matrix, given.item[i]);
		const char *name = axis ? axis->name : lower_case(given.item[i]);

		if (!axis && !is_one_of(name, "phase direction host"))
			return unknown_axis(setting, given.item[i], fault);
		if (words_have(placed, name))
			return fault_set(fault, EINVAL, "%s: the table has the axis %s already",
					 setting->where, name);
		words_add(placed, name);
		words_add(&names, name);
	}
	*text = names.count ? words_join(&names, ",") : NULL;
	return 0;
}

static int choose_baseline(const struct matrix *matrix, const struct setting *setting,
			   const char **text, struct fault *fault)
{
	struct words given = setting_words(setting), axes = { 0 }, terms = { 0 };

	given = words_rejoin(&given, "=");
	for (size_t i = 0; i < given.count; i++) {
		char *name = pool_printf("%s", given.item[i]);
		const char *axis_name = strsep(&name, "=");
		const struct matrix_axis *axis = matrix_axis(matrix, axis_name);
		const struct section *value =
			axis && name ? sections_find(&axis->values, name) : NULL;

		if (!axis && name)
			return unknown_axis(setting, axis_name, fault);
		if (!value || words_have(&axes, axis->name))
			return fault_set(
				fault, EINVAL,
				"%s: baseline takes AXIS=VALUE, with one of the axis's values, not \"%s\"",
				setting->where, given.item[i]);
		words_add(&axes, axis->name);
		words_add(&terms, pool_printf("%s=%s", axis->name, value->name));
	}
	*text = terms.count ? words_join(&terms, ",") : NULL;
	return 0;
}

int layout_resolve(struct plan *plan, struct fault *fault)
{
	const struct matrix *matrix = plan->matrix;
	const struct setting *baseline = settings_find(&matrix->settings, "baseline");
	const struct words metrics =
		words_split(settings_text(&matrix->settings, "metric", ""), ", \t");
	struct words placed = { 0 };

	plan->layout.metric = metrics.count ? words_join(&metrics, ",") : NULL;
	if (place_axes(matrix, "rows", &placed, &plan->layout.rows, fault) ||
	    place_axes(matrix, "columns", &placed, &plan->layout.columns, fault))
		return -1;
	return baseline ? choose_baseline(matrix, baseline, &plan->layout.baseline, fault) : 0;
}

int layout_check_metric(const struct plan *plan, struct fault *fault)
{
	const struct words metrics =
		words_split(plan->layout.metric ? plan->layout.metric : "", ",");

	if (!words_have(&metrics, "drive-time"))
		return 0;
	for (size_t i = 0; i < plan->cell_count; i++)
		if (plan->cells[i].target.drive)
			return 0;
	return fault_set(
		fault, EINVAL,
		"%s: drive-time needs a modelled drive; add drive = ssd, or choose metric = total",
		settings_find(&plan->matrix->settings, "metric")->where);
}
