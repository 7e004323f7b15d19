#include "plugins/matrix/run/manifest.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

#include "plugins/matrix/run/machine.h"
#include "plugins/matrix/run/results.h"
#include "plugins/matrix/target/facts.h"
#include "plugins/matrix/target/mounts.h"

static struct json_object *entry_of(const struct run *run, const struct cell *cell)
{
	return json_find(run->manifest, pool_printf("/cells/%td", cell - run->plan.cells));
}

/* Real devices only: a loop device is another one in each sample. */
static struct json_object *describe_devices(struct run *run, const struct cell *cell)
{
	struct json_object *list = must(json_object_new_array());
	struct device_list *devices = pool_alloc(sizeof(*devices));
	struct fault ignored = { 0 };

	if (!*cell->skipped && !guard_admit_target(&run->guard, &cell->target, devices, &ignored))
		for (size_t i = 0; i < devices->count; i++)
			volume_add_device(list, devices->item[i].path);
	return list;
}

static struct json_object *describe_tree(const struct tree *tree)
{
	struct json_object *object = json_object_new_object();

	json_put_text(object, "source", tree->name);
	json_put_text(object, "fingerprint", tree->summary.fingerprint);
	json_put_number(object, "entries", tree->summary.entries);
	json_put_number(object, "bytes", tree->summary.bytes);
	return object;
}

static void add_trees(struct json_object *entry, const struct plan *plan, const struct cell *cell)
{
	struct json_object *all = json_object_new_object();
	const struct tree *first = NULL;

	for (size_t i = 0; i < plan->phase_count; i++) {
		const struct tree *tree = cell->steps[i].tree;

		if (tree)
			json_put_text(all, plan->phases[i].name, tree->summary.fingerprint);
		first = first ? first : tree;
	}
	json_put(entry, "tree", first ? describe_tree(first) : NULL);
	json_put(entry, "fingerprints", all);
}

/* What a directory lies on, unless its setup decides that anew for each sample. */
static const char *filesystem_of(const struct cell *cell)
{
	struct fault ignored = { 0 };
	struct mount_facts facts;

	if (cell->target.kind->mounts || cell->target.setup.command ||
	    mount_describe(cell->target.place, &facts, &ignored))
		return NULL;
	return pool_printf("%s on %s", facts.type, facts.source);
}

static struct json_object *describe_cell(struct run *run, const struct cell *cell)
{
	const struct matrix *matrix = run->plan.matrix;
	struct json_object *entry = json_object_new_object(), *axes = json_object_new_object();

	for (size_t a = 0; a < matrix->axis_count; a++)
		json_put_text(axes, matrix->axes[a].name, cell->values[a]->name);
	json_put_text(entry, "id", cell->id);
	json_put(entry, "axes", must(axes));
	json_put_text(entry, "skipped", *cell->skipped ? cell->skipped : NULL);
	json_put_text(entry, "target", cell->target.kind->name);
	json_put_text(entry, "place", cell->target.place);
	json_put_text(entry, "filesystem", filesystem_of(cell));
	json_put_text(entry, "type", cell->target.type);
	json_put(entry, "mkfs", NULL);
	json_put(entry, "geometry", NULL);
	json_put_text(entry, "mount_requested",
		      !cell->target.kind->mounts ? NULL : cell->target.mount_options);
	json_put(entry, "mount_effective", NULL);
	add_trees(entry, &run->plan, cell);
	json_put(entry, "devices", describe_devices(run, cell));
	json_put(entry, "hosts", json_from_words(&cell->hosts));
	return entry;
}

static struct json_object *describe_axes(const struct matrix *matrix)
{
	struct json_object *axes = must(json_object_new_array());

	for (size_t a = 0; a < matrix->axis_count; a++) {
		struct json_object *axis = json_object_new_object();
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
	struct json_object *matrix = json_object_new_object(), *jobs = json_object_new_array();
	struct words overrides = { 0 };

	/* The repeats stand in the manifest by themselves. */
	for (size_t i = 0; i < plan->matrix->overrides.count; i++)
		if (!starts_with(plan->matrix->overrides.item[i], "repeats="))
			words_add(&overrides, plan->matrix->overrides.item[i]);
	for (size_t i = 0; i < plan->phase_count; i++)
		json_append(jobs, json_from_text(plan->phases[i].job.text));
	json_put_text(matrix, "name", plan->matrix->name);
	json_put_text(matrix, "text", plan->matrix->text);
	json_put(matrix, "overrides", json_from_words(&overrides));
	json_put(matrix, "jobs", jobs);
	return matrix;
}

static void put_order(const struct run *run)
{
	const struct plan *plan = &run->plan;
	size_t *order = pool_alloc(plan->cell_count * sizeof(*order));
	struct json_object *rounds = json_object_new_array();

	for (unsigned int repeat = 1; repeat <= plan->repeats; repeat++) {
		struct json_object *round = json_object_new_array();

		plan_order(plan, run->seed, repeat, order);
		for (size_t i = 0; i < plan->cell_count; i++)
			if (!*plan->cells[order[i]].skipped)
				json_append(round,
					    json_object_new_string(plan->cells[order[i]].id));
		json_append(rounds, round);
	}
	json_put(run->manifest, "order", rounds);
}

int manifest_start(struct run *run, struct fault *fault)
{
	const struct plan *plan = &run->plan;
	struct json_object *root = json_object_new_object(), *cells = json_object_new_array();
	const time_t now = time(NULL);
	struct words timed = { 0 };
	uint64_t random[2];
	char started[32];
	struct tm parts;

	run->manifest = root;
	json_put_number(root, "format", 1);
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
	for (size_t i = 0; i < plan->cell_count; i++)
		json_append(cells, describe_cell(run, &plan->cells[i]));
	json_put(root, "cells", cells);
	if (getrandom(random, sizeof(random), 0) != sizeof(random))
		return fault_errno(fault, "cannot draw a seed");
	/* Small enough for readers that keep numbers as doubles. */
	run->seed = settings_whole(&plan->matrix->settings, "seed", random[0] >> 32);
	run->id = random[1] >> 16;
	json_put_number(root, "repeats", plan->repeats);
	json_put_number(root, "seed", run->seed);
	json_put_number(root, "run_id", run->id);
	put_order(run);
	return 0;
}

static int compare(const struct run *run, struct json_object *stored, const char *pointer,
		   const char *what, struct fault *fault)
{
	const char *then = json_text(stored, pointer), *now = json_text(run->manifest, pointer);

	if (json_object_equal(json_find(stored, pointer), json_find(run->manifest, pointer)))
		return 0;
	if (strlen(then) > 200 || strlen(now) > 200 || strchr(then, '\n'))
		return fault_set(fault, EINVAL, "cannot resume %s: %s changed", run->results, what);
	return fault_set(fault, EINVAL, "cannot resume %s: %s changed from \"%s\" to \"%s\"",
			 run->results, what, then, now);
}

static int compare_cell(const struct run *run, struct json_object *stored, size_t index,
			struct fault *fault)
{
	static const char *const of_disk[] = { "model",	      "serial",	   "firmware",
					       "size_bytes",  "scheduler", "write_cache",
					       "backing_file" };
	const struct cell *cell = &run->plan.cells[index];
	const char *at = pool_printf("/cells/%zu", index);
	const size_t disks = json_length(json_find(run->manifest, pool_printf("%s/devices", at)));

	if (!json_find(stored, at))
		return fault_set(fault, EINVAL, "cannot resume %s: it lacks a cell", run->results);
	if (json_find(stored, pool_printf("%s/skipped", at)))
		return 0;
	if (*cell->skipped)
		return fault_set(fault, EINVAL, "cannot resume %s: %s: %s", run->results,
				 cell->label, cell->skipped);
	compare(run, stored, pool_printf("%s/fingerprints", at), "the source tree", fault);
	compare(run, stored, pool_printf("%s/place", at), "the target", fault);
	compare(run, stored, pool_printf("%s/filesystem", at), "the directory's disk", fault);
	for (size_t d = 0; d < disks; d++) {
		const char *disk = pool_printf("%s/devices/%zu", at, d);

		for (size_t k = 0; k < COUNT_OF(of_disk); k++)
			compare(run, stored, pool_printf("%s/%s", disk, of_disk[k]),
				pool_printf("the disk's %s", of_disk[k]), fault);
		/* Names can change at a reboot, and count only where nothing else tells disks
		 * apart. */
		if (!*json_text(stored, pool_printf("%s/serial", disk)))
			compare(run, stored, pool_printf("%s/name", disk), "the disk", fault);
	}
	return fault->code ? -1 : 0;
}

int manifest_resume(struct run *run, struct fault *fault)
{
	static const char *const fixed[][2] = {
		{ "/format", "the format" },
		{ "/matrix/text", "the matrix" },
		{ "/matrix/overrides", "the matrix keys on the command line" },
		{ "/matrix/jobs", "a job file of the matrix" },
		{ "/repeats", "the number of repeats" },
		{ "/machine/kernel", "the kernel" },
		{ "/machine/kernel_build", "the kernel's build" },
		{ "/machine/hostname", "the machine" },
		{ "/fio", "fio" },
		{ "/fiotree", "fiotree" },
	};
	struct json_object *stored = file_read_json(results_manifest_path(run), fault);

	if (stored && !manifest_start(run, fault))
		for (size_t i = 0; i < COUNT_OF(fixed); i++)
			compare(run, stored, fixed[i][0], fixed[i][1], fault);
	for (size_t i = 0; i < run->plan.cell_count && !fault->code; i++) {
		struct cell *cell = &run->plan.cells[i];

		compare_cell(run, stored, i, fault);
		snprintf(cell->skipped, sizeof(cell->skipped), "%s",
			 json_text(stored, pool_printf("/cells/%zu/skipped", i)));
	}
	json_object_put(run->manifest);
	run->manifest = stored;
	run->seed = (uint64_t)json_number(stored, "/seed");
	run->id = (uint64_t)json_number(stored, "/run_id");
	return fault->code ? -1 : 0;
}

bool manifest_note_volume(struct run *run, const struct cell *cell, struct json_object *volume)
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

void manifest_note_skipped(struct run *run, const struct cell *cell)
{
	json_put_text(entry_of(run, cell), "skipped", cell->skipped);
	put_order(run);
}
