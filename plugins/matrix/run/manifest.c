#include "plugins/matrix/run/manifest.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>

#include "base/secrets.h"
#include "plugins/matrix/run/content.h"
#include "plugins/matrix/run/identity.h"
#include "plugins/matrix/run/machine.h"
#include "plugins/matrix/run/order.h"

static struct json_object *entry_of(const struct run *run, const struct planned_cell *cell)
{
	return item_at(member(run->manifest, "cells"), (size_t)(cell - run->plan.cells));
}

static struct json_object *describe_axes(const struct matrix *matrix)
{
	struct json_object *axes = json_new_array();

	for (size_t a = 0; a < matrix->axis_count; a++) {
		struct json_object *axis = json_new_object();
		struct words values = { 0 };

		for (size_t v = 0; v < matrix->axes[a].values.count; v++)
			words_add(&values, matrix->axes[a].values.item[v].name);
		json_put_text(axis, "name", matrix->axes[a].name);
		json_put(axis, "values", json_from_words(&values));
		json_append(axes, axis);
	}
	return axes;
}

static struct json_object *describe_matrix(const struct plan *plan)
{
	struct json_object *matrix = json_new_object(), *jobs = json_new_array();
	struct words overrides = { 0 };

	/* --resume compares `overrides`, so they omit the keys that may change. */
	for (size_t i = 0; i < plan->matrix->overrides.count; i++)
		if (*matrix_fixed_lines(plan->matrix->overrides.item[i]))
			words_add(&overrides, plan->matrix->overrides.item[i]);
	for (size_t i = 0; i < plan->phase_count; i++)
		json_append(jobs, json_from_text(plan->phases[i].job.text));
	json_put_text(matrix, "name", plan->matrix->name);
	json_put_text(matrix, "text", plan->matrix->text);
	json_put(matrix, "overrides", json_from_words(&overrides));
	json_put(matrix, "set", json_from_words(&plan->matrix->overrides));
	json_put(matrix, "jobs", jobs);
	return matrix;
}

static struct json_object *describe_layout(const struct table_defaults *layout)
{
	struct json_object *object = json_new_object();

	json_put_text(object, "metric", layout->metric);
	json_put_text(object, "rows", layout->rows);
	json_put_text(object, "columns", layout->columns);
	json_put_text(object, "baseline", layout->baseline);
	return object;
}

void manifest_set_rounds(struct run *run, unsigned int rounds)
{
	run->rounds = rounds;
	json_put_number(run->manifest, "repeats", rounds);
	order_update(run);
}

int manifest_start(struct run *run, struct fault *fault)
{
	const struct plan *plan = &run->plan;
	struct json_object *root = json_new_object();
	const time_t now = time(NULL);
	struct words timed = { 0 };
	uint32_t seed;
	char started[32];
	struct tm parts;

	run->manifest = root;
	json_put_number(root, "format", MANIFEST_FORMAT);
	json_put_text(root, "fiotree", FIOTREE_VERSION);
	json_put_text(root, "fio", run->fio_version);
	strftime(started, sizeof(started), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
	json_put_text(root, "started", started);
	json_put(root, "matrix", describe_matrix(plan));
	json_put(root, "machine", machine_describe());
	json_put(root, "axes", describe_axes(plan->matrix));
	for (size_t i = 0; i < plan->phase_count; i++)
		if (plan->phases[i].timed)
			words_add(&timed, plan->phases[i].name);
	json_put(root, "phases", json_from_words(&timed));
	json_put(root, "cells", cells_describe(run, fault));
	json_put(root, "report", describe_layout(&plan->layout));
	secrets_hide_in_json(root);
	if (getrandom(&seed, sizeof(seed), 0) != sizeof(seed))
		return fault_errno(fault, "cannot draw a seed");
	run->seed = settings_whole(&plan->matrix->settings, "seed", seed);
	json_put_number(root, "repeats_asked", plan->repeats);
	json_put(root, "until", plan->until > 0 ? json_from_number(plan->until) : NULL);
	json_put(root, "best", plan->best > 0 ? json_from_number(plan->best) : NULL);
	json_put_number(root, "seed", run->seed);
	manifest_set_rounds(run, plan->repeats);
	return fault->code ? -1 : 0;
}

bool manifest_note_volume(struct run *run, const struct planned_cell *cell,
			  struct json_object *volume)
{
	struct json_object *entry = entry_of(run, cell), *devices = member(entry, "devices");

	if (!volume || member(entry, "mount_effective"))
		return false;
	json_object_object_foreach(volume, key, value) {
		if (strcmp(key, "devices") != 0)
			json_put(entry, key, json_object_get(value));
	}
	/* Real devices are listed already, unless setup makes them. */
	if (cell->target.image_count || !json_length(devices)) {
		for (size_t i = 0; i < json_length(member(volume, "devices")); i++)
			json_append(devices,
				    json_object_get(item_at(member(volume, "devices"), i)));
	}
	return true;
}

/* A folder may hold a log or an index that changes harmlessly, so it gets only a warning. */
static void check_input(const char *path, struct json_object *stored, struct json_object *record,
			struct fault *fault)
{
	const char *name = string_at(stored, "name"), *content;
	struct stat status;

	if (!name || !input_may_have_changed(path))
		return;
	content = content_of_input(&(struct checksums){ 0 }, path, &(struct fault){ 0 });
	if (content && text_is(stored, "content", content))
		return;
	if (!stat(path, &status) && S_ISDIR(status.st_mode))
		json_append(
			member(record, "warnings"),
			json_from_text(pool_printf("the input %s changed during the run", name)));
	else
		fault_set(fault, ESTALE,
			  "the input %s changed during the run, and must be put back", name);
}

int manifest_check_sample(const struct run *run, const struct planned_cell *cell,
			  struct json_object *record, struct fault *fault)
{
	struct json_object *entry = entry_of(run, cell);
	const char *then = string_at(entry, "version"), *now = string_at(record, "volume.version");

	if (then && now && strcmp(then, now) != 0)
		return fault_set(
			fault, ESTALE,
			"the filesystem of %s changed from \"%s\" to \"%s\", and must be put back",
			cell->label, then, now);
	for (const struct phase *phase = run->plan.phases;
	     phase < run->plan.phases + run->plan.phase_count; phase++) {
		struct json_object *inputs =
			member(member(member(entry, "work"), phase->name), "input");

		for (size_t i = 0; i < phase->inputs.count; i++)
			check_input(phase->inputs.item[i], item_at(inputs, i), record, fault);
	}
	return fault->code ? -1 : 0;
}

void manifest_note_skipped(struct run *run, const struct planned_cell *cell)
{
	json_put_text(entry_of(run, cell), "skipped", secrets_hidden(cell->skipped));
	order_update(run);
}

void manifest_note_dropped(struct run *run, const struct planned_cell *cell, unsigned int round,
			   const char *reason)
{
	struct json_object *note = reason ? json_new_object() : NULL;

	json_put(entry_of(run, cell), "dropped", note);
	if (!note)
		return;
	json_put_number(note, "round", round);
	json_put_text(note, "reason", reason);
}
