#include "plugins/matrix/run/identity.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/secrets.h"
#include "plugins/matrix/run/content.h"
#include "plugins/matrix/target/facts.h"
#include "plugins/matrix/target/mounts.h"

/* Real devices only: a loop device is another one in each sample. */
static struct json_object *describe_devices(struct run *run, const struct planned_cell *cell)
{
	struct json_object *list = json_new_array();
	struct device_list *devices = pool_alloc(sizeof(*devices));
	struct fault ignored = { 0 };

	if (!*cell->skipped && !guard_admit_target(&run->guard, &cell->target, devices, &ignored))
		for (size_t i = 0; i < devices->count; i++)
			volume_add_device(list, devices->item[i].path);
	return list;
}

/* What a directory lies on, unless its setup decides that anew for each sample. */
static const char *filesystem_of(const struct planned_cell *cell)
{
	struct fault ignored = { 0 };
	struct mount_facts facts;

	if (cell->target.kind->mounts || cell->target.setup.command ||
	    mount_describe(cell->target.place, &facts, &ignored))
		return NULL;
	return pool_printf("%s on %s", facts.type, facts.source);
}

static struct json_object *describe_tree(struct checksums *contents, const struct tree *tree)
{
	struct json_object *object;

	if (!tree)
		return NULL;
	object = json_new_object();
	json_put_text(object, "source", tree->name);
	json_put_text(object, "fingerprint", tree->summary.fingerprint);
	json_put_text(object, "content",
		      *tree->name == '/' ? content_of(contents, tree->spec, false) : NULL);
	json_put_number(object, "entries", tree->summary.entries);
	json_put_number(object, "bytes", tree->summary.bytes);
	return object;
}

/* A folder off the target, which the step copies. */
static struct json_object *describe_folder(struct checksums *contents, const char *folder)
{
	struct json_object *object;
	char path[PATH_MAX];

	if (!folder || starts_with(folder, JOB_PLACE) || !realpath(folder, path))
		return NULL;
	object = json_new_object();
	json_put_text(object, "source", path);
	json_put_text(object, "content", content_of(contents, pool_printf("%s", path), true));
	return object;
}

/* Without those that name a place: `tree` says what the sources were. */
static struct json_object *describe_options(const struct step *step)
{
	const struct job_file *job = &step->phase->job;
	struct words all, kept = { 0 };

	if (job->section_count > 1)
		return NULL;
	all = job_effective_options(job->sections, &step->options);
	for (size_t i = 0; i < all.count; i++) {
		const char *name = pool_printf("%.*s", (int)strcspn(all.item[i], "="), all.item[i]);

		if (!job->workload || !is_one_of(name, "directory tree_source tree_prepare"))
			words_add(&kept, all.item[i]);
	}
	return json_from_words(&kept);
}

static struct json_object *describe_step(struct checksums *contents, const struct step *step)
{
	const struct workload *workload = step->config.workload;
	const struct tree *tree = step->tree ? step->tree : step_input_tree(step);
	struct json_object *object = json_new_object();

	json_put(object, "timed", must(json_object_new_boolean(step->phase->timed)));
	json_put_text(object, "engine", workload ? workload->name : NULL);
	json_put(object, "options", describe_options(step));
	json_put(object, "tree",
		 tree ? describe_tree(contents, tree)
		      : describe_folder(contents, step->effects.folder));
	return object;
}

static bool shares_its_name(const struct plan *plan, const struct phase *phase)
{
	for (const struct phase *other = plan->phases; other < plan->phases + plan->phase_count;
	     other++)
		if (other != phase && !strcmp(other->name, phase->name))
			return true;
	return false;
}

static void put_work(struct json_object *entry, struct checksums *contents, const struct plan *plan,
		     const struct planned_cell *cell)
{
	struct json_object *work = json_new_object(), *fingerprints = json_new_object();
	const struct tree *first = NULL;

	for (const struct step *step = cell->steps; step < cell->steps + plan->phase_count;
	     step++) {
		const char *name = step->phase->name;

		if (step->tree)
			json_put_text(fingerprints, name, step->tree->summary.fingerprint);
		first = first ? first : step->tree;
		/* Only untimed phases can have the name of another. */
		if (!step->phase->timed && shares_its_name(plan, step->phase))
			name = pool_printf("%td-%s", step - cell->steps + 1, name);
		json_put(work, name, describe_step(contents, step));
	}
	json_put(entry, "tree", describe_tree(contents, first));
	json_put(entry, "fingerprints", fingerprints);
	json_put(entry, "work", work);
}

static struct json_object *describe_assignments(const struct planned_cell *cell, const char *key)
{
	struct words words = settings_words(&cell->settings, key);

	words = words_rejoin(&words, "=");
	for (size_t i = 0; i < words.count; i++)
		words.item[i] += strspn(words.item[i], "-");
	words = options_last_of_each(&words);
	return json_from_words(&words);
}

static struct json_object *describe_settings(const struct plan *plan,
					     const struct planned_cell *cell)
{
	const struct target *target = &cell->target;
	struct json_object *object = json_new_object();

	json_put(object, "fio", describe_assignments(cell, "fio"));
	json_put(object, "sysctl", describe_assignments(cell, "sysctl"));
	json_put(object, "sysfs", describe_assignments(cell, "sysfs"));
	json_put(object, "wrap", json_from_words(&cell->wrap));
	json_put(object, "mkfs", json_from_words(&target->mkfs));
	json_put_number(object, "age", cell->age);
	json_put(object, "discard",
		 target->kind->formats ? must(json_object_new_boolean(target->discard)) : NULL);
	json_put_number(object, "precondition",
			target->devices.count ? plan->precondition_passes : 0);
	json_put_measured(object, "image_bytes", target->image_bytes, target->image_count);
	json_put_measured(object, "images", target->image_count, target->image_count);
	json_put_text(object, "trace", lower_case(settings_text(&cell->settings, "trace", "none")));
	json_put_text(object, "crash", cell->crash_step ? cell->crash_step->phase->name : NULL);
	json_put_measured(object, "cuts", cell->cuts, cell->cuts);
	json_put_text(object, "setup", target->setup.command);
	json_put_text(object, "teardown", target->teardown.command);
	return object;
}

static struct json_object *describe_cell(struct run *run, struct checksums *contents,
					 const struct planned_cell *cell)
{
	const struct matrix *matrix = run->plan.matrix;
	const struct target *target = &cell->target;
	struct json_object *entry = json_new_object(), *axes = json_new_object();

	for (size_t a = 0; a < matrix->axis_count; a++)
		json_put_text(axes, matrix->axes[a].name, cell->values[a]->name);
	json_put_text(entry, "id", cell->id);
	json_put(entry, "axes", axes);
	json_put_nonempty(entry, "skipped", cell->skipped);
	json_put(entry, "control", must(json_object_new_boolean(cell->is_control)));
	json_put_text(entry, "target", target->kind->name);
	json_put_text(entry, "place", target->place);
	json_put_text(entry, "filesystem", filesystem_of(cell));
	json_put_text(entry, "type", target->type);
	json_put(entry, "mkfs", NULL);
	json_put(entry, "mkfs_version", NULL);
	json_put(entry, "geometry", NULL);
	json_put_text(entry, "mount_requested",
		      target->kind->mounts ? secrets_hidden_in_options(target->mount_options)
					   : NULL);
	json_put(entry, "mount_effective", NULL);
	json_put(entry, "devices", describe_devices(run, cell));
	json_put_text(entry, "drive", target->drive);
	json_put(entry, "drive_parameters", target->drive ? drive_to_json(&cell->drive) : NULL);
	json_put(entry, "guest", guest_to_json(&cell->guest));
	json_put(entry, "hosts", json_from_words(&cell->hosts));
	json_put(entry, "settings", describe_settings(&run->plan, cell));
	put_work(entry, contents, &run->plan, cell);
	return entry;
}

struct json_object *cells_describe(struct run *run)
{
	struct json_object *cells = json_new_array();
	struct checksums contents = { 0 };

	for (size_t i = 0; i < run->plan.cell_count; i++)
		json_append(cells, describe_cell(run, &contents, &run->plan.cells[i]));
	return cells;
}
