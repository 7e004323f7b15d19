/* A result folder: the manifest says what was planned, and the samples what came of it. */
#include "results/read/folder.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/secrets.h"
#include "results/read/crash.h"
#include "results/read/file.h"
#include "results/read/formats.h"

enum {
	MAX_PLANNED = 100000,
	CELLS_IN_A_WARNING = 4
};

/* One of the runner's, said once however many samples have it. */
struct warning {
	const char *text, *names;
	struct index cells;
	size_t samples;
};

struct folder {
	struct reader *reader;
	struct arena arena;
	const char *manifest_path;
	struct json_object *phases;
	struct index cell_ids, samples_seen, warning_texts;
	struct point *cells;
	struct warning *warnings;
	size_t warning_count;
};

/* Early releases stored them. */
static void hide_secrets(struct json_object *object)
{
	void *mark = pool_mark();

	secrets_hide_in_json(object);
	pool_release(mark);
}

static struct series *series_of(struct folder *folder, struct point cell, size_t phase)
{
	struct dataset *data = folder->reader->data;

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

static void note_guest(struct arena *arena, struct series *series, struct json_object *guest)
{
	if (!series->guest_kernel)
		series->guest_kernel = text_at(arena, guest, "kernel", NULL);
	series->emulated |= json_object_get_boolean(member(guest, "emulated"));
}

static const char *add_cell(struct folder *folder, struct json_object *cell, size_t repeats,
			    struct index *points)
{
	struct dataset *data = folder->reader->data;
	struct point point = { .at[AXIS_LABEL] = folder->reader->label };
	const char *id = string_at(cell, "id"),
		   *problem = place_cell(data, member(cell, "axes"), &point);

	if (problem)
		return problem;
	if (!id || !index_is_new(&folder->arena, &folder->cell_ids, id, strlen(id)) ||
	    !index_is_new(&folder->arena, points, &point, sizeof(point)))
		return "a cell has no id, or the id or axes of another";
	folder->cells[folder->cell_ids.count - 1] = point;
	for (size_t i = 0; i < json_length(folder->phases); i++) {
		struct series *series = series_of(folder, point, i);

		series->planned += repeats;
		series->control = json_object_get_boolean(member(cell, "control"));
		series->drive = text_at(&data->arena, cell, "drive.name",
					text_at(&data->arena, cell, "drive", NULL));
		note_guest(&data->arena, series, member(cell, "guest"));
		series->skipped = text_at(&data->arena, cell, "skipped", series->skipped);
	}
	return NULL;
}

static const char *read_plan(struct folder *folder, struct json_object *manifest)
{
	struct json_object *cells = member(manifest, "cells");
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
	folder->cells = arena_alloc(&folder->arena, json_length(cells), sizeof(*folder->cells));
	for (size_t i = 0; !problem && i < json_length(cells); i++)
		problem = add_cell(folder, item_at(cells, i), (size_t)repeats, &points);
	return problem;
}

static struct json_object *phase_named(struct json_object *phases, struct json_object *name)
{
	for (size_t i = 0; i < json_length(phases); i++)
		if (json_object_equal(member(item_at(phases, i), "name"), name))
			return item_at(phases, i);
	return NULL;
}

static const char *failure_of(struct arena *arena, struct json_object *entry)
{
	const char *status = string_at(entry, "status");

	return status && !strcmp(status, "ok") ? NULL
					       : text_at(arena, entry, "reason", "no reason given");
}

const char *cell_words(struct arena *arena, const struct dataset *data, const struct point *cell)
{
	const char *name = "";

	for (size_t axis = FIRST_USER_AXIS; axis < data->axis_count; axis++)
		name = join(arena, name, " ", point_word(arena, data, cell, axis));
	return name;
}

static void collect_warning(struct folder *folder, const struct point *cell, const char *text)
{
	const struct dataset *data = folder->reader->data;
	struct arena *arena = &folder->arena;
	size_t place = index_add(arena, &folder->warning_texts, text, strlen(text));
	struct warning *warning;

	if (place == folder->warning_count)
		ARENA_PUSH(arena, folder->warnings, folder->warning_count,
			   ((struct warning){ .text = clean_text(arena, text), .names = "" }));
	warning = &folder->warnings[place];
	warning->samples++;
	if (!index_is_new(arena, &warning->cells, cell, sizeof(*cell)))
		return;
	if (warning->cells.count <= CELLS_IN_A_WARNING)
		warning->names = join(arena, warning->names, "; ", cell_words(arena, data, cell));
}

static void pass_on_warnings(struct folder *folder)
{
	struct dataset *data = folder->reader->data;

	for (size_t i = 0; i < folder->warning_count; i++) {
		const struct warning *warning = &folder->warnings[i];
		const char *where = warning->names;

		if (warning->cells.count > CELLS_IN_A_WARNING)
			where = arena_printf(&folder->arena, "%zu cells", warning->cells.count);
		if (data->input_count > 1)
			where = join(&folder->arena, where, " in ", folder->reader->input->label);
		dataset_warn(data, "%zu sample%s%s%s: %s", warning->samples,
			     plural(warning->samples), *where ? " of " : "", where, warning->text);
	}
}

static void add_sample(struct folder *folder, struct phase_source *source,
		       struct json_object *sample, const struct point *cell)
{
	struct dataset *data = folder->reader->data;
	struct json_object *phases = member(sample, "phases"),
			   *warnings = member(sample, "warnings");
	const char *failure = failure_of(source->scratch, sample);

	for (size_t i = 0; !failure && i < json_length(phases); i++)
		failure = failure_of(source->scratch, item_at(phases, i));
	if (failure)
		say(&data->arena, &folder->reader->failures, "%s: %s",
		    clean_text(source->scratch, source->folder), failure);
	for (size_t i = 0; i < json_length(warnings); i++)
		if (as_string(item_at(warnings, i)))
			collect_warning(folder, cell, as_string(item_at(warnings, i)));
	for (size_t i = 0; i < json_length(folder->phases); i++) {
		source->phase = phase_named(phases, item_at(folder->phases, i));
		source->series = series_of(folder, *cell, i);
		source->failure = failure;
		read_crashes(&data->arena, &source->series->crash, sample, source->folder);
		note_guest(&data->arena, source->series, member(sample, "guest"));
		if (source->phase || failure)
			read_phase(source);
	}
}

static void read_sample(struct folder *folder, const char *path)
{
	struct arena scratch = { 0 };
	const char *file = arena_printf(&scratch, "%s/sample.json", path), *error;
	struct json_object *sample = load_object(&scratch, file, &error);
	const char *id = string_at(sample, "cell");
	size_t cell = id ? index_find(&folder->cell_ids, id, strlen(id)) : INDEX_NONE;
	struct phase_source source = {
		folder->reader,
		&scratch,
		path,
		.cell = item_at(member(folder->reader->input->manifest, "cells"), cell),
		.repeat = number_at(sample, "repeat"),
		.reference = member(sample, "reference")
	};
	double key[] = { (double)cell, source.repeat };

	hide_secrets(sample);
	if (!sample)
		read_error(folder->reader, file, "%s", error);
	else if (cell == INDEX_NONE || isnan(source.repeat))
		read_error(folder->reader, file, "it has no repeat, or a cell that is not in %s",
			   folder->manifest_path);
	else if (!index_is_new(&folder->arena, &folder->samples_seen, key, sizeof(key)))
		dataset_warn(folder->reader->data,
			     "%s is a second copy of a sample, and is left out.", path);
	else
		add_sample(folder, &source, sample, &folder->cells[cell]);
	json_object_put(sample);
	arena_free(&scratch);
}

static void read_samples(struct folder *folder, const char *path)
{
	struct sentences names = { 0 };
	struct stat status;
	const char *error;

	/* A run that was stopped at once has planned cells and nothing else. */
	if (stat(path, &status) && errno == ENOENT)
		return;
	error = list_folder(&folder->arena, path, &names);
	if (error)
		read_error(folder->reader, path, "%s", error);
	for (size_t i = 0; i < names.count; i++) {
		const char *sample = arena_printf(&folder->arena, "%s/%s", path, names.items[i]);

		if (stat(sample, &status) || S_ISDIR(status.st_mode))
			read_sample(folder, sample);
	}
	pass_on_warnings(folder);
}

/* Under one label, folders are repeats. One that measured something else gets its own label. */
static void choose_label(struct reader *reader, const char *path)
{
	struct dataset *data = reader->data;
	struct input *input = reader->input;
	const struct input *unlike = NULL;

	for (size_t i = 0; input->given_label && i < reader->run; i++) {
		const struct input *earlier = data->inputs[i];

		if (!earlier->manifest || !earlier->given_label ||
		    strcmp(earlier->given_label, input->given_label) != 0)
			continue;
		if (manifests_agree(earlier->manifest, input->manifest)) {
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

void read_result_folder(struct reader *reader, const char *path)
{
	struct folder folder = { .reader = reader };
	struct dataset *data = reader->data;
	struct input *input = reader->input;

	folder.manifest_path = arena_printf(&folder.arena, "%s/manifest.json", path);
	if (first_visit(reader, path))
		input->manifest = load_versioned(reader, &folder.arena, folder.manifest_path,
						 NEWEST_MANIFEST_FORMAT);
	if (input->manifest) {
		const char *problem;

		hide_secrets(input->manifest);
		choose_label(reader, path);
		problem = read_plan(&folder, input->manifest);
		note_date(reader, seconds_of(string_at(input->manifest, "started")));
		data->has_folders = true;
		data->axes[AXIS_PHASE].name = "phase";
		input->fio_version = text_at(&data->arena, input->manifest, "fio", NULL);
		if (problem)
			read_error(reader, folder.manifest_path, "%s", problem);
		else
			read_samples(&folder, arena_printf(&folder.arena, "%s/samples", path));
	}
	arena_free(&folder.arena);
}
