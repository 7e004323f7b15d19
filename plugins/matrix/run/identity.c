#include "plugins/matrix/run/identity.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/job_groups.h"
#include "base/secrets.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/run/content.h"
#include "plugins/matrix/target/facts.h"
#include "plugins/matrix/target/mounts.h"

/* The keys that the manifest records in a form of its own, and those that change no sample. */
#define KEYS_NOT_COPIED                                                                           \
	"phases control seed scale only except timeout source verify env mount type hosts image " \
	"device devices export directory image_dir drive kernel modules cpus memory cmdline accel guest"

struct describer {
	struct run *run;
	struct checksums checksums;
	struct fault *fault;
};

static bool lists_off_the_clock(__attribute__((unused)) const struct planned_cell *cell,
				const struct step *step)
{
	return step && step->config.workload && is_one_of(step->config.workload->name, "meta mix");
}

static bool is_on_ssd(const struct planned_cell *cell, const struct step *step)
{
	return step && cell->target.drive && starts_with(cell->target.drive, "ssd");
}

static bool is_in_guest(const struct planned_cell *cell, const struct step *step)
{
	return step && cell->guest.kernel;
}

static bool is_on_hosts(const struct planned_cell *cell, const struct step *step)
{
	return step && cell->hosts.count > 1;
}

static bool is_paced(__attribute__((unused)) const struct planned_cell *cell,
		     const struct step *step)
{
	return step && step->config.workload &&
	       (step_option(step, "rate_iops", NULL) || step_option(step, "thinktime", NULL));
}

static bool is_aged(const struct planned_cell *cell, const struct step *step)
{
	return step && cell->age;
}

/* On a device, only a FUSE filesystem has a mount helper. */
static bool has_daemon_on_device(const struct planned_cell *cell, const struct step *step)
{
	return step && cell->target.kind->formats && !target_is_described(&cell->target) &&
	       program_find(pool_printf("mount.%s", cell->target.type));
}

static bool has_crash_check(const struct planned_cell *cell, const struct step *step)
{
	return !step && cell->crash_step;
}

/*
 * Each change that moves a figure gets a row, which stays for ever. A cell or a step records the
 * names that apply to it, and figures are repeats of each other only under the same names.
 */
static const struct {
	const char *name;
	bool (*applies)(const struct planned_cell *cell,
			const struct step *step); /* NULL: the cell */
	const char *change;
} methods[] = {
	{ "cold-after-listing", lists_off_the_clock,
	  "a cold phase no longer finds its inodes in the cache" },
	{ "ssd-write-limit", is_on_ssd, "the modelled ssd is slower at random writes" },
	{ "guest-sees-disks", is_in_guest,
	  "a guest sees the sector size and rotation of its disks" },
	{ "hosts-start-together", is_on_hosts, "hosts start together" },
	{ "settle-at-once", is_paced, "a paced job does not pause before its settle step" },
	{ "aged-once", is_aged, "all rounds share one aged filesystem" },
	{ "daemon-on-the-clock", has_daemon_on_device,
	  "settling FUSE waits for its daemon, and syncs no other filesystem" },
	{ "cuts-by-progress", has_crash_check,
	  "crashes fall at other moments, and tear writes at 4K" },
};

static struct json_object *describe_methods(const struct planned_cell *cell,
					    const struct step *step)
{
	struct words names = { 0 };

	for (size_t i = 0; i < COUNT_OF(methods); i++)
		if (methods[i].applies(cell, step))
			words_add(&names, methods[i].name);
	return json_from_words(&names);
}

const char *method_change(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(methods); i++)
		if (!strcmp(name, methods[i].name))
			return methods[i].change;
	return NULL;
}

static struct json_object *json_from_flag(bool flag)
{
	return must(json_object_new_boolean(flag));
}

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

/* Omits the options that hold paths. `tree`, `command` and `env` say what those stand for. */
static struct json_object *describe_options(const struct step *step)
{
	const struct job_file *job = &step->phase->job;
	struct words all, kept = { 0 };

	if (job->section_count > 1)
		return NULL;
	all = job_effective_options(job->sections, &step->options);
	for (size_t i = 0; i < all.count; i++) {
		const char *name = pool_printf("%.*s", (int)strcspn(all.item[i], "="), all.item[i]);

		if (!job->workload ||
		    !is_one_of(name, "directory tree_source tree_prepare tree_script tree_env"))
			words_add(&kept, all.item[i]);
	}
	return json_from_words(&kept);
}

static struct json_object *describe_groups(const struct step *step)
{
	const struct job_file *job = &step->phase->job;
	struct json_object *groups = json_new_array();

	for (size_t i = 0; i < job->section_count; i++) {
		const struct words options =
			job_effective_options(&job->sections[i], &step->options);

		job_groups_add(groups, &options);
	}
	return groups;
}

static struct json_object *describe_inputs(struct describer *describer, const struct phase *phase)
{
	const char *home = pool_printf("%s/", describer->run->plan.matrix->folder);
	struct json_object *inputs = json_new_array();

	for (size_t i = 0; i < phase->inputs.count; i++) {
		const char *path = phase->inputs.item[i];
		struct json_object *input = json_new_object();

		json_put_text(input, "name", path + (starts_with(path, home) ? strlen(home) : 0));
		json_put_text(input, "content",
			      content_of_input(&describer->checksums, path, describer->fault));
		json_append(inputs, input);
	}
	return inputs;
}

static struct json_object *describe_step(struct describer *describer,
					 const struct planned_cell *cell, const struct step *step)
{
	const struct phase *phase = step->phase;
	const struct workload *workload = step->config.workload;
	const struct tree *tree = step->tree ? step->tree : step_input_tree(step);
	const struct words environment = options_last_of_each(&step->environment);
	struct json_object *object = json_new_object();

	json_put(object, "timed", json_from_flag(phase->timed));
	json_put(object, "remount", json_from_flag(phase->remount));
	json_put(object, "rotate", json_from_flag(phase->rotate));
	json_put(object, "verify", json_from_flag(step->verify));
	json_put_text(object, "engine", workload ? workload->name : NULL);
	json_put(object, "options", describe_options(step));
	json_put(object, "groups", describe_groups(step));
	json_put(object, "tree",
		 tree ? describe_tree(&describer->checksums, tree)
		      : describe_folder(&describer->checksums, step->effects.folder));
	json_put_text(object, "command",
		      phase->command ? phase->command : step->config.tree.command);
	json_put_text(object, "check", phase->check);
	json_put(object, "env", member(object, "command") ? json_from_words(&environment) : NULL);
	json_put(object, "input", describe_inputs(describer, phase));
	json_put(object, "methods", describe_methods(cell, step));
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

static void put_work(struct json_object *entry, struct describer *describer,
		     const struct planned_cell *cell)
{
	const struct plan *plan = &describer->run->plan;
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
		json_put(work, name, describe_step(describer, cell, step));
	}
	json_put(entry, "tree", describe_tree(&describer->checksums, first));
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
	json_put(object, "age",
		 cell->age_command ? json_from_text(cell->age_command)
				   : json_from_number(cell->age));
	json_put(object, "discard", target->kind->formats ? json_from_flag(target->discard) : NULL);
	json_put_number(object, "precondition",
			target->devices.count ? plan->precondition_passes : 0);
	json_put_measured(object, "image_bytes", target->image_bytes, target->image_count);
	json_put_measured(object, "images", target->image_count, target->image_count);
	json_put_text(object, "trace", lower_case(settings_text(&cell->settings, "trace", "none")));
	json_put_text(object, "crash", cell->crash_step ? cell->crash_step->phase->name : NULL);
	json_put_measured(object, "cuts", cell->cuts, cell->cuts);
	if (cell->cuts == CUTS_ALL)
		json_put_text(object, "cuts", "all");
	json_put_text(object, "setup", target->setup.command);
	json_put_text(object, "teardown", target->teardown.command);
	for (size_t i = 0; i < cell->settings.count; i++) {
		const struct key *key = cell->settings.item[i].key;
		const struct words words = settings_words(&cell->settings, key->name);

		if (key->flags & MAY_CHANGE || has_key(object, key->name) ||
		    is_one_of(key->name, KEYS_NOT_COPIED))
			continue;
		json_put(object, key->name,
			 key->flags & ADDS_UP
				 ? json_from_words(&words)
				 : json_from_text(settings_text(&cell->settings, key->name, NULL)));
	}
	return object;
}

static struct json_object *describe_cell(struct describer *describer,
					 const struct planned_cell *cell)
{
	struct run *run = describer->run;
	const struct matrix *matrix = run->plan.matrix;
	const struct target *target = &cell->target;
	struct json_object *entry = json_new_object(), *axes = json_new_object();

	for (size_t a = 0; a < matrix->axis_count; a++)
		json_put_text(axes, matrix->axes[a].name, cell->values[a]->name);
	json_put_text(entry, "id", cell->id);
	json_put(entry, "axes", axes);
	json_put_nonempty(entry, "skipped", cell->skipped);
	json_put(entry, "control", json_from_flag(cell->is_control));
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
	json_put(entry, "methods", describe_methods(cell, NULL));
	put_work(entry, describer, cell);
	return entry;
}

struct json_object *cells_describe(struct run *run, struct fault *fault)
{
	struct json_object *cells = json_new_array();
	struct describer describer = { run, .fault = fault };

	for (size_t i = 0; i < run->plan.cell_count; i++)
		json_append(cells, describe_cell(&describer, &run->plan.cells[i]));
	return cells;
}
