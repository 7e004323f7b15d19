/* What came of a result folder's plan: its samples, with their failures and warnings. */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "results/read/crash.h"
#include "results/read/file.h"
#include "results/read/folder.h"

#define CELLS_IN_A_WARNING 4

/* One of the runner's, said once however many samples have it. */
struct warning {
	const char *text, *names;
	struct index cells;
	size_t samples;
	bool is_minor;
};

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

void read_samples(struct folder *folder, const char *path)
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
