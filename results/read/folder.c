/* A result folder's plan: its axes, cells and phases, and the label that it goes under. */
#include "results/read/folder.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define MAX_PLANNED 100000

const char *cell_words(struct arena *arena, const struct dataset *data, const struct point *cell)
{
	const char *name = "";

	for (size_t axis = FIRST_USER_AXIS; axis < data->axis_count; axis++)
		name = join(arena, name, " ", point_word(arena, data, cell, axis));
	return name;
}

struct series *series_of(struct folder *folder, struct point cell, size_t phase)
{
	struct dataset *data = folder->reader->data;

	cell.at[AXIS_LABEL] = folder->reader->label;
	cell.at[AXIS_PHASE] =
		dataset_value(data, AXIS_PHASE, as_string(item_at(folder->phases, phase)));
	return dataset_series(data, &cell);
}

/* These return NULL, or what is wrong with the manifest. */

static const char *add_axes(struct dataset *data, struct json_object *axes)
{
	for (size_t i = 0; i < json_length(axes); i++) {
		struct json_object *values = member(item_at(axes, i), "values");
		const char *name = string_at(item_at(axes, i), "name");
		int axis = name ? dataset_add_axis(data, name) : -1;

		if (axis < 0)
			return name ? "more than the limit of 20 axes" : "an axis has no name";
		for (size_t j = 0; j < json_length(values); j++)
			if (as_string(item_at(values, j)))
				dataset_value(data, axis, as_string(item_at(values, j)));
	}
	return NULL;
}

static const char *place_cell(struct dataset *data, struct json_object *axes, struct point *point)
{
	if (!json_object_is_type(axes, json_type_object))
		return "a cell has no \"axes\"";
	json_object_object_foreach(axes, name, value) {
		int axis = dataset_add_axis(data, name);

		if (axis < 0 || !as_string(value))
			return "a cell has too many axes, or a value that is not text";
		point->at[axis] = dataset_value(data, axis, as_string(value));
	}
	return NULL;
}

static const char *add_cell(struct folder *folder, struct json_object *cell, struct index *points)
{
	struct dataset *data = folder->reader->data;
	struct input *input = folder->reader->input;
	struct configuration own = { 0 };
	const char *id = string_at(cell, "id"),
		   *problem = place_cell(data, member(cell, "axes"), &own.point);

	if (problem)
		return problem;
	if (!id || !index_is_new(&folder->arena, &folder->cell_ids, id, strlen(id)) ||
	    !index_is_new(&folder->arena, points, &own.point, sizeof(own.point)))
		return "a cell has no id, or the id or axes of another";
	own.name = cell_words(&data->arena, data, &own.point);
	add_cell_facts(&data->arena, &own.facts, cell);
	ARENA_PUSH(&data->arena, input->configurations, input->configuration_count, own);
	return NULL;
}

static const char *read_plan(struct folder *folder)
{
	struct json_object *manifest = folder->manifest, *cells = member(manifest, "cells");
	double repeats = number_at(manifest, "repeats");
	const char *problem = add_axes(folder->reader->data, member(manifest, "axes"));
	struct index points = { 0 }, names = { 0 };

	folder->phases = member(manifest, "phases");
	if (!json_length(cells) || !json_length(folder->phases))
		return "it lists no cells or no phases";
	if (json_length(cells) * json_length(folder->phases) > MAX_PLANNED)
		return "cells times phases is more than the limit of 100,000";
	if (!(repeats >= 1 && repeats < 1e9))
		return "\"repeats\" is not a count";
	for (size_t i = 0; i < json_length(folder->phases); i++) {
		const char *name = as_string(item_at(folder->phases, i));

		if (!name || !index_is_new(&folder->arena, &names, name, strlen(name)))
			return "a phase has no name, or that of another";
	}
	for (size_t i = 0; !problem && i < json_length(cells); i++)
		problem = add_cell(folder, item_at(cells, i), &points);
	return problem;
}

uint32_t place_in(struct json_object *list, struct json_object *item)
{
	for (uint32_t i = 0; i < json_length(list); i++)
		if (json_object_equal(item_at(list, i), item))
			return i + 1;
	return 0;
}

/* A race leaves a cell out of some rounds, and may take it up again. */
static size_t rounds_due(const struct folder *folder, struct json_object *cell)
{
	struct json_object *order = member(folder->manifest, "order");
	size_t rounds = 0;

	if (!member(folder->manifest, "best") || member(cell, "skipped"))
		return (size_t)number_at(folder->manifest, "repeats");
	for (size_t i = 0; i < json_length(order); i++)
		rounds += place_in(item_at(order, i), member(cell, "id")) > 0;
	return rounds;
}

static void plan_series(struct folder *folder, const struct point *point, struct json_object *cell)
{
	struct arena *arena = &folder->reader->data->arena;
	const size_t rounds = rounds_due(folder, cell);

	for (size_t i = 0; i < json_length(folder->phases); i++) {
		struct series *series = series_of(folder, *point, i);

		series->cell_id = text_at(arena, cell, "id", NULL);
		series->planned += rounds;
		series->is_to_be_cut = member_at(cell, "settings.crash");
		series->has_check =
			member(member(member(cell, "work"), as_string(item_at(folder->phases, i))),
			       "check");
		series->control = flag_at(cell, "control");
		series->skipped = text_at(arena, cell, "skipped", series->skipped);
		series->dropped = text_at(arena, cell, "dropped.reason", NULL);
		series->dropped_round = (uint32_t)integer_at(cell, "dropped.round");
	}
}

/* Under one label, folders are repeats. One that measured something else gets its own label. */
static void choose_label(struct reader *reader, const char *path)
{
	struct dataset *data = reader->data;
	struct input *input = reader->input;
	const struct input *unlike = NULL;

	for (size_t i = 0; input->given_label && i < reader->run; i++) {
		const struct input *earlier = data->inputs[i];

		if (!earlier->is_folder || !earlier->given_label ||
		    strcmp(earlier->given_label, input->given_label) != 0)
			continue;
		if (folders_agree(earlier, input)) {
			if (unlike)
				reader->label = dataset_value(data, AXIS_LABEL, earlier->label);
			return;
		}
		unlike = unlike ? unlike : earlier;
	}
	if (!unlike)
		return;
	input->label = arena_printf(&data->arena, "%s (%s)", input->given_label, path);
	reader->label = dataset_value(data, AXIS_LABEL, input->label);
	dataset_warn(data, "%s did not measure the same as %s, so it has a label of its own.", path,
		     unlike->path);
}

static double seconds_of(const char *date)
{
	struct tm parts = { 0 };

	return date && strptime(date, "%Y-%m-%dT%H:%M:%SZ", &parts) ? (double)timegm(&parts) : NAN;
}

static void read_manifest(struct folder *folder, const char *path, const char *manifest_path)
{
	struct reader *reader = folder->reader;
	struct dataset *data = reader->data;
	struct input *input = reader->input;
	void *mark = pool_mark();
	const char *problem = read_plan(folder);

	add_run_facts(&data->arena, input, folder->manifest);
	pool_release(mark);
	if (problem) {
		read_error(reader, manifest_path, "%s", problem);
		return;
	}
	input->is_folder = data->has_folders = true;
	input->fio_version = fact_text(&input->facts, "fio");
	data->axes[AXIS_PHASE].name = "phase";
	note_date(reader, seconds_of(fact_text(&input->facts, "started")));
	choose_label(reader, path);
	for (size_t i = 0; i < input->configuration_count; i++)
		plan_series(folder, &input->configurations[i].point,
			    item_at(member(folder->manifest, "cells"), i));
	read_samples(folder, arena_printf(&folder->arena, "%s/samples", path));
}

void read_result_folder(struct reader *reader, const char *path)
{
	struct folder folder = { .reader = reader };
	const char *manifest_path, *problem;
	const size_t errors = reader->errors.count;

	if (!first_visit(reader, path))
		return;
	manifest_path = arena_printf(&folder.arena, "%s/manifest.json", path);
	folder.manifest = load_manifest(reader, &folder.arena, manifest_path, &problem);
	if (folder.manifest)
		read_manifest(&folder, path, manifest_path);
	else if (reader->errors.count == errors)
		read_error(reader, manifest_path, "%s", problem);
	json_object_put(folder.manifest);
	arena_free(&folder.arena);
}
