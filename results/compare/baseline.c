/* What each cell is compared with. */
#include <string.h>

#include "results/compare/steps.h"

/* Values may hold commas (sync,noatime), so the longest one that fits is meant. */
static uint32_t match_value(const struct axis *axis, const char **text)
{
	size_t longest = 0;
	uint32_t found = 0;

	for (uint32_t i = 1; i < axis->value_count; i++) {
		size_t length = strlen(axis->values[i]);

		if (length > longest && !strncmp(*text, axis->values[i], length) &&
		    strchr(", ", (*text)[length])) {
			longest = length;
			found = i;
		}
	}
	*text += longest;
	return found;
}

/* A label, or the path that it was made from. */
static uint32_t match_label(const struct dataset *data, const char **text)
{
	uint32_t found = match_value(&data->axes[AXIS_LABEL], text);

	for (size_t i = 0; !found && i < data->input_count; i++) {
		const char *path = data->inputs[i]->path, *label = data->inputs[i]->label;
		size_t length = strlen(path);

		if (!strncmp(*text, path, length) &&
		    !(*text)[length + strspn(*text + length, "/")]) {
			found = match_value(&data->axes[AXIS_LABEL], &label);
			*text += strlen(*text);
		}
	}
	return found;
}

static const char *list_values(const struct comparison *table, size_t axis)
{
	const struct axis *on = &table->data->axes[axis];
	const char *values = "";

	for (size_t i = 1; i < on->value_count && i <= 20; i++)
		values = join(table->arena, values, ", ", on->values[i]);
	return values;
}

static const char *parse_term(struct comparison *table, const char **text)
{
	size_t length = strcspn(*text, "=");
	const char *name = arena_copy(table->arena, *text, length), *term = *text;
	int axis = term[length] ? dataset_find_axis(table->data, name) : -1;
	uint32_t value = match_label(table->data, text);

	if (value) {
		axis = AXIS_LABEL;
	} else if (axis >= 0 && axis != AXIS_HOST) {
		*text += length + 1;
		value = match_value(&table->data->axes[axis], text);
	} else {
		return arena_printf(table->arena,
				    "the baseline '%s' is not a label (%s) nor "
				    "AXIS=VALUE (%s)",
				    term, list_values(table, AXIS_LABEL), list_axes(table));
	}
	if (!value)
		return arena_printf(table->arena, "no baseline '%s': the values of %s are %s", term,
				    name, list_values(table, axis));
	if (table->baseline_axes[axis])
		return arena_printf(table->arena, "the baseline names %s twice",
				    table->data->axes[axis].name);
	table->baseline_axes[axis] = true;
	table->baseline_point.at[axis] = value;
	return NULL;
}

const char *parse_baseline(struct comparison *table)
{
	const char *text = table->request.baseline, *error = NULL;

	if (text)
		text = clean_text(table->arena, text);
	while (text && *text && !error) {
		error = parse_term(table, &text);
		text += strspn(text, ", ");
	}
	return error;
}

/* A gate must not pass because its baseline failed and another took its place. */
static const struct series *first_usable(const struct comparison *table)
{
	const struct dataset *data = table->data;

	for (size_t i = 0; !table->request.gate && i < data->series_count; i++)
		if (data->series[i]->count)
			return data->series[i];
	return data->series[0];
}

static void choose_default(struct comparison *table)
{
	const struct dataset *data = table->data;

	if (is_sparse(table))
		return;
	if (shows_axis(table, AXIS_LABEL) && data->axes[AXIS_LABEL].value_count > 2) {
		table->baseline_axes[AXIS_LABEL] = true;
		table->baseline_point.at[AXIS_LABEL] = 1;
		return;
	}
	table->baseline_point =
		table->first->favourite ? *table->first->favourite : first_usable(table)->point;
	for (size_t axis = FIRST_USER_AXIS; axis < data->axis_count; axis++)
		table->baseline_axes[axis] = axis_varies(data, axis);
}

void settle_baseline(struct comparison *table)
{
	const struct dataset *data = table->data;
	size_t axes = 0;

	if (!table->request.baseline)
		choose_default(table);
	for (size_t axis = 0; axis < data->axis_count; axis++) {
		const char *term = point_value(data, &table->baseline_point, axis);

		if (!table->baseline_axes[axis])
			continue;
		if (axis != AXIS_LABEL)
			term = arena_printf(table->arena, "%s=%s", data->axes[axis].name, term);
		table->baseline = join(table->arena, table->baseline, " ", term);
		axes++;
	}
	table->across_columns = axes == 1 && table->baseline_axes[table->column_axis];
}

struct point baseline_of(const struct comparison *table, struct point point)
{
	for (size_t axis = 0; axis < table->data->axis_count; axis++)
		if (table->baseline_axes[axis])
			point.at[axis] = table->baseline_point.at[axis];
	return point;
}
