/* A result folder: the manifest says what was planned, and the samples what came of it. */
#include "results/read/folder.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "results/read/crash.h"
#include "results/read/file.h"
#include "results/read/upgrade.h"

enum {
	MAX_PLANNED = 100000,
	CELLS_IN_A_WARNING = 4
};

/* One of the runner's, said once however many samples have it. */
struct warning {
	const char *text, *names;
	struct index cells;
	size_t samples;
	bool is_minor;
};

struct folder {
	struct reader *reader;
	struct arena arena;
	struct json_object *manifest, *phases;
	struct index cell_ids, samples_seen, warning_texts;
	struct sentences damaged; /* for each such sample, what is wrong with it */
	struct warning *warnings;
	size_t warning_count;
};

static struct series *series_of(struct folder *folder, struct point cell, size_t phase)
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

/* From 1; 0 if it is not in the list. */
static uint32_t place_in(struct json_object *list, struct json_object *item)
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
		series->control = flag_at(cell, "control");
		series->skipped = text_at(arena, cell, "skipped", series->skipped);
		series->dropped = text_at(arena, cell, "dropped.reason", NULL);
		series->dropped_round = (uint32_t)integer_at(cell, "dropped.round");
	}
}

static struct json_object *phase_named(struct json_object *phases, struct json_object *name)
{
	for (size_t i = 0; i < json_length(phases); i++)
		if (json_object_equal(member(item_at(phases, i), "name"), name))
			return item_at(phases, i);
	return NULL;
}

/* NULL if the sample or phase is "ok". */
static const char *reason_of(struct arena *arena, struct json_object *record)
{
	return text_is(record, "status", "ok")
		       ? NULL
		       : text_at(arena, record, "reason", "no reason given");
}

const char *cell_words(struct arena *arena, const struct dataset *data, const struct point *cell)
{
	const char *name = "";

	for (size_t axis = FIRST_USER_AXIS; axis < data->axis_count; axis++)
		name = join(arena, name, " ", point_word(arena, data, cell, axis));
	return name;
}

static struct warning *collect_warning(struct folder *folder, const struct point *cell,
				       const char *text)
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
	if (index_is_new(arena, &warning->cells, cell, sizeof(*cell)) &&
	    warning->cells.count <= CELLS_IN_A_WARNING)
		warning->names = join(arena, warning->names, "; ", cell_words(arena, data, cell));
	return warning;
}

static void pass_on_warnings(struct folder *folder)
{
	struct dataset *data = folder->reader->data;

	for (size_t i = 0; i < folder->warning_count; i++) {
		const struct warning *warning = &folder->warnings[i];
		const char *where = warning->names, *said;

		if (warning->cells.count > CELLS_IN_A_WARNING)
			where = arena_printf(&folder->arena, "%zu cells", warning->cells.count);
		if (data->input_count > 1)
			where = join(&folder->arena, where, " in ", folder->reader->input->label);
		said = dataset_warn(data, "%zu sample%s%s%s: %s", warning->samples,
				    plural(warning->samples), *where ? " of " : "", where,
				    warning->text);
		if (said && warning->is_minor)
			ARENA_PUSH(&data->arena, data->minor_warnings.items,
				   data->minor_warnings.count, said);
	}
}

static bool is_skipped(const struct stored_phase *phase)
{
	return text_is(phase->record, "status", "skipped");
}

/* A sample that says where it failed keeps the phases before that. Returns NULL, or the damage. */
static const char *load_phases(struct folder *folder, struct stored_phase *phases)
{
	const struct stored_phase common = phases[0];
	const char *failure = reason_of(common.scratch, common.sample), *damage = NULL;
	bool is_located = has_key(common.sample, "failed_phase");

	for (size_t i = 0; !damage && i < json_length(folder->phases); i++) {
		struct stored_phase *phase = &phases[i];

		*phase = common;
		phase->name = as_string(item_at(folder->phases, i));
		phase->record =
			phase_named(member(common.sample, "phases"), item_at(folder->phases, i));
		if (is_skipped(phase) || (!phase->record && !failure))
			continue;
		phase->failure = reason_of(common.scratch, phase->record);
		if (failure && (phase->failure || !is_located))
			phase->failure = failure;
		damage = phase_load(phase);
	}
	return damage;
}

static void add_sample(struct folder *folder, struct stored_phase *phases, const struct point *cell)
{
	struct dataset *data = folder->reader->data;
	struct json_object *sample = phases->sample, *warnings = member(sample, "warnings");
	const char *failure = reason_of(phases->scratch, sample), *of_phase = NULL;

	for (size_t i = 0; i < json_length(warnings); i++)
		if (as_string(item_at(warnings, i)))
			collect_warning(folder, cell, as_string(item_at(warnings, i)))->is_minor =
				place_in(member(sample, "minor_warnings"), item_at(warnings, i));
	for (size_t i = 0; i < json_length(folder->phases); i++) {
		struct stored_phase *phase = &phases[i];
		struct series *series = phase->series = series_of(folder, *cell, i);

		read_crashes(&data->arena, &series->crash, sample, phase->folder);
		if (is_skipped(phase) && !series->skipped)
			series->skipped = reason_of(&data->arena, phase->record);
		if (!is_skipped(phase) && (phase->record || phase->failure))
			phase_add(phase);
		if (failure && !phase->failure && !series->late_failure)
			series->late_failure = clean_text(&data->arena, failure);
		of_phase = of_phase ? of_phase : phase->failure;
	}
	if (failure && !of_phase)
		collect_warning(
			folder, cell,
			join(phases->scratch, "failed after the timed phases", ": ", failure))
			->is_minor = overall_safety(&phases->series->crash) == SAFETY_UNSAFE;
	if (failure || of_phase)
		say(&data->arena, &folder->reader->failures, "%s: %s",
		    clean_text(phases->scratch, phases->folder), failure ? failure : of_phase);
}

/* Adds all of the sample or nothing. Returns NULL, or "FILE: what is wrong with it". */
static const char *take_sample(struct folder *folder, struct arena *scratch, const char *path,
			       struct json_object *sample)
{
	const char *id = string_at(sample, "cell"), *damage;
	size_t count = json_length(folder->phases);
	size_t place = id ? index_find(&folder->cell_ids, id, strlen(id)) : INDEX_NONE;
	double key[] = { (double)place, number_at(sample, "repeat") };
	struct stored_phase *phases = arena_alloc(scratch, count, sizeof(*phases));

	if (place == INDEX_NONE || isnan(key[1]))
		return "sample.json: it has no repeat, or a cell that is not in the manifest";
	if (index_find(&folder->samples_seen, key, sizeof(key)) != INDEX_NONE) {
		dataset_warn(folder->reader->data,
			     "%s is a second copy of a sample, and is left out.", path);
		return NULL;
	}
	*phases = (struct stored_phase){ folder->reader, scratch, path,
					 item_at(member(folder->manifest, "cells"), place),
					 .sample = sample };
	phases->place = place_in(item_at(member(folder->manifest, "order"),
					 (size_t)integer_at(sample, "repeat") - 1),
				 member(sample, "cell"));
	upgrade_sample(scratch, sample, path, phases->cell, count);
	damage = load_phases(folder, phases);
	if (!damage) {
		index_add(&folder->arena, &folder->samples_seen, key, sizeof(key));
		add_sample(folder, phases, &folder->reader->input->configurations[place].point);
	}
	for (size_t i = 0; i < count; i++)
		phase_free(&phases[i]);
	return damage;
}

static void read_sample(struct folder *folder, const char *path)
{
	struct arena scratch = { 0 };
	const char *damage;
	struct json_object *sample =
		load_object(&scratch, arena_printf(&scratch, "%s/sample.json", path), &damage);

	damage = sample ? take_sample(folder, &scratch, path, sample)
			: join(&scratch, "sample.json", ": ", damage);
	if (damage)
		say(&folder->arena, &folder->damaged, "%s",
		    clean_text(&scratch, join(&scratch, path, "/", damage)));
	json_object_put(sample);
	arena_free(&scratch);
}

/* Damage is an error only where it leaves nothing to show. */
static void name_damaged_samples(const struct folder *folder)
{
	struct reader *reader = folder->reader;
	struct arena *arena = &reader->data->arena;

	for (size_t i = 0; i < folder->damaged.count; i++) {
		const char *damage = folder->damaged.items[i];

		say(arena, folder->samples_seen.count ? &reader->failures : &reader->errors, "%s",
		    damage);
		if (!reader->keep_samples)
			dataset_warn(reader->data, "A damaged sample is left out: %s.", damage);
	}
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
	name_damaged_samples(folder);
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
