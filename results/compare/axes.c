/* Which axes go down the side, and which one across. */
#include <string.h>

#include "results/compare/steps.h"

enum {
	FEW_LABELS = 6
};

struct axis_choice {
	bool shown[MAX_AXES];
	bool placed[MAX_AXES];
};

bool axis_varies(const struct dataset *data, size_t axis)
{
	for (size_t i = 1; i < data->series_count; i++)
		if (data->series[i]->point.at[axis] != data->series[0]->point.at[axis])
			return true;
	return false;
}

const char *list_axes(const struct comparison *table)
{
	const char *names = "";

	for (size_t axis = 0; axis < table->data->axis_count; axis++)
		if (table->data->axes[axis].value_count > 1)
			names = join(table->arena, names, ", ", table->data->axes[axis].name);
	return names;
}

static const char *place_named(struct comparison *table, struct axis_choice *choice,
			       const char *name, size_t *place)
{
	int axis = dataset_find_axis(table->data, name);

	if (axis < 0)
		return arena_printf(table->arena, "unknown axis '%s'; these results have: %s", name,
				    list_axes(table));
	if (choice->placed[axis])
		return arena_printf(table->arena, "the axis '%s' is named twice", name);
	choice->shown[axis] = choice->placed[axis] = true;
	*place = axis;
	return NULL;
}

static const char *place_request(struct comparison *table, struct axis_choice *choice)
{
	const struct request *request = &table->request;
	char *rest = arena_printf(table->arena, "%s", request->rows ? request->rows : ""), *name;
	const char *error = NULL;

	if (request->columns && strchr(request->columns, ','))
		return "--columns takes one axis";
	if (request->columns)
		error = place_named(table, choice, request->columns, &table->column_axis);
	while (!error && (name = strsep(&rest, ", ")))
		if (*name)
			error = place_named(table, choice, name,
					    &table->row_axes[table->row_axis_count++]);
	return error;
}

static bool tells_all_apart(const struct dataset *data, const bool *shown)
{
	struct arena scratch = { 0 };
	struct index seen = { 0 };
	bool apart = true;

	for (size_t i = 0; apart && i < data->series_count; i++) {
		struct point point = data->series[i]->point;

		for (size_t axis = 0; axis < data->axis_count; axis++)
			point.at[axis] *= shown[axis];
		apart = index_is_new(&scratch, &seen, &point,
				     data->axis_count * sizeof(point.at[0]));
	}
	arena_free(&scratch);
	return apart;
}

static void hide_if_needless(const struct comparison *table, struct axis_choice *choice,
			     size_t axis)
{
	if (!choice->shown[axis] || choice->placed[axis] || table->baseline_axes[axis])
		return;
	choice->shown[axis] = false;
	choice->shown[axis] = !tells_all_apart(table->data, choice->shown);
}

static bool has_declared_axis(const struct dataset *data)
{
	for (size_t axis = FIRST_USER_AXIS; axis < data->axis_count; axis++)
		if (!data->axes[axis].found)
			return true;
	return false;
}

static void choose_shown(const struct comparison *table, struct axis_choice *choice)
{
	const struct dataset *data = table->data;

	for (size_t axis = 0; axis < data->axis_count; axis++)
		choice->shown[axis] |= axis_varies(data, axis) || axis == AXIS_PHASE ||
				       table->baseline_axes[axis] ||
				       (axis >= FIRST_USER_AXIS && !table->request.rows);
	hide_if_needless(table, choice, AXIS_DIRECTION);
	/* Where fio's options are the axes, file and job names often only repeat them. */
	for (size_t axis = AXIS_LABEL; !data->has_folders && axis <= AXIS_PHASE; axis++)
		if (data->axes[axis].redundant || has_declared_axis(data))
			hide_if_needless(table, choice, axis);
}

bool is_sparse(const struct comparison *table)
{
	const struct dataset *data = table->data;
	size_t labels = data->axes[AXIS_LABEL].value_count - 1;

	return !data->has_folders && !table->request.gate && !table->request.rows &&
	       data->axis_count == FIRST_USER_AXIS && !axis_varies(data, AXIS_HOST) &&
	       2 * data->series_count < labels * (data->axes[AXIS_PHASE].value_count - 1);
}

static size_t default_column(struct comparison *table, const struct axis_choice *choice)
{
	const struct dataset *data = table->data;
	size_t labels = data->axes[AXIS_LABEL].value_count - 1;
	bool phases_across = data->has_folders || !data->has_other_jobs ||
			     (labels > FEW_LABELS && labels >= data->axes[AXIS_PHASE].value_count);

	if (is_sparse(table))
		return AXIS_HOST;
	if (!phases_across && !choice->placed[AXIS_LABEL] &&
	    (choice->shown[AXIS_LABEL] || labels == 1))
		return AXIS_LABEL;
	if (choice->shown[AXIS_PHASE] && !choice->placed[AXIS_PHASE])
		return AXIS_PHASE;
	for (size_t axis = data->axis_count; axis-- > 0;)
		if (choice->shown[axis] && !choice->placed[axis])
			return axis;
	for (size_t axis = 0; axis < data->axis_count; axis++)
		if (!choice->placed[axis] && !axis_varies(data, axis))
			return axis;
	return table->row_axes[--table->row_axis_count];
}

static void add_row_axis(struct comparison *table, const struct axis_choice *choice, size_t axis)
{
	if (choice->shown[axis] && !choice->placed[axis] && axis != table->column_axis)
		table->row_axes[table->row_axis_count++] = axis;
}

const char *choose_axes(struct comparison *table)
{
	static const size_t last[] = { AXIS_PHASE, AXIS_DIRECTION, AXIS_LABEL, AXIS_HOST };
	struct axis_choice choice = { 0 };
	const char *error = place_request(table, &choice);

	if (error)
		return error;
	choose_shown(table, &choice);
	if (!table->request.columns)
		table->column_axis = default_column(table, &choice);
	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++)
		add_row_axis(table, &choice, axis);
	for (size_t i = 0; i < COUNT_OF(last); i++)
		add_row_axis(table, &choice, last[i]);
	if (!table->row_axis_count)
		table->row_axes[table->row_axis_count++] =
			table->column_axis == AXIS_LABEL || axis_varies(table->data, AXIS_LABEL)
				? AXIS_HOST
				: AXIS_LABEL;
	return NULL;
}
