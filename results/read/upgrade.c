/* Each release has a folder in tests/results/fixtures. A step looks for the key that it supplies.
 */
#include "results/read/folder.h"

#include <math.h>
#include <string.h>

#include "base/job_groups.h"
#include "base/secrets.h"
#include "results/read/file.h"

/* Of manifests and of side files. Adding a key makes no new format. */
#define NEWEST_FORMAT 1

/* Adds an empty object where the member is not one. */
static struct json_object *object_in(struct json_object *parent, const char *key)
{
	if (!json_object_is_type(member(parent, key), json_type_object))
		json_put(parent, key, json_new_object());
	return member(parent, key);
}

static struct json_object *load_versioned(struct reader *reader, struct arena *scratch,
					  const char *path, const char **problem)
{
	struct json_object *object = load_object(scratch, path, problem);
	double format = number_at(object, "format");

	if (!object || format == NEWEST_FORMAT)
		return object;
	json_object_put(object);
	*problem = "not fiotree's: it has no valid \"format\"";
	if (reader && format > NEWEST_FORMAT)
		read_error(reader, path,
			   "format %g is newer than format %d, the last that "
			   "fiotree " FIOTREE_VERSION " reads; use a later release",
			   format, NEWEST_FORMAT);
	return NULL;
}

/* The overrides that may change at --resume were stored only as their results. */
static void add_overrides(struct json_object *manifest)
{
	struct json_object *matrix = object_in(manifest, "matrix"), *all = json_new_array();
	struct json_object *fixed = member(matrix, "overrides");
	double asked = number_at(manifest, "repeats_asked"), until = number_at(manifest, "until");

	for (size_t i = 0; i < json_length(fixed); i++)
		json_append(all, json_object_get(item_at(fixed, i)));
	if (asked > 0)
		json_append(all, json_from_text(pool_printf("repeats=%g", asked)));
	if (until > 0)
		json_append(all, json_from_text(pool_printf("until=%g%%", 100 * until)));
	json_put(matrix, "set", all);
}

/* A command stood only among its job's options. */
static void add_commands(struct json_object *work)
{
	json_object_object_foreach(work, name, step) {
		struct json_object *options = member(step, "options");

		for (size_t i = 0; *name && i < json_length(options); i++) {
			const char *option = as_string(item_at(options, i));

			if (option && starts_with(option, "tree_command=") &&
			    !has_key(step, "command"))
				json_put_text(step, "command", strchr(option, '=') + 1);
		}
	}
}

struct json_object *load_manifest(struct reader *reader, struct arena *scratch, const char *path,
				  const char **problem)
{
	struct json_object *manifest = load_versioned(reader, scratch, path, problem);
	struct json_object *cells = member(manifest, "cells");

	if (!manifest)
		return NULL;
	/* The first release stored passwords. */
	secrets_hide_in_json(manifest);
	if (!member_at(manifest, "matrix.set"))
		add_overrides(manifest);
	for (size_t i = 0; i < json_length(cells); i++) {
		struct json_object *cell = item_at(cells, i);

		if (!json_object_is_type(cell, json_type_object))
			continue;
		if (text_is(cell, "target", "image") && member(cell, "mkfs") &&
		    !has_key(cell, "images"))
			json_put_text(cell, "images", "sparse");
		add_commands(object_in(cell, "work"));
	}
	return manifest;
}

struct json_object *load_side_file(struct reader *reader, struct arena *scratch, const char *path,
				   const char **problem)
{
	struct json_object *side = load_versioned(reader, scratch, path, problem);
	struct json_object *space = member(side, "space");

	if (!side)
		return NULL;
	if (!has_key(side, "fsync"))
		json_put(side, "fsync", json_object_get(member_at(side, "calls.fsync")));
	if (!has_key(side, "written_bytes") && !text_is(side, "engine", "read"))
		json_put(side, "written_bytes", json_object_get(member(side, "bytes")));
	/* A delete that freed space has only one reason to lack the time for it. */
	if (!has_key(space, "reclaim_reason") && member(space, "reclaim_note") &&
	    text_is(side, "engine", "delete") && number_at(space, "used_bytes") < 0)
		json_put_text(space, "reclaim_reason", "only_in_settle");
	return side;
}

/* The file has been run, so nothing is checked. */
static struct json_object *groups_of_job_file(const char *text)
{
	const struct words lines = words_split(text, "\r\n");
	struct words global = { 0 }, own = { 0 }, *section = &global;
	struct json_object *groups = json_new_array();

	for (size_t i = 0; i <= lines.count; i++) {
		const char *line = i < lines.count ? lines.item[i] : "[global]";
		struct words words =
			words_split(pool_printf("%.*s", (int)strcspn(line, ";#"), line), " \t");

		line = words_join(&words, "");
		if (*line != '[') {
			words_add(section, line);
			continue;
		}
		if (section == &own)
			job_groups_add(groups, &own);
		own = (struct words){ 0 };
		words_add_all(&own, &global);
		section = strcmp(line, "[global]") != 0 ? &own : &global;
	}
	return groups;
}

static void upgrade_phase(struct arena *scratch, struct json_object *phase, const char *folder,
			  struct json_object *step)
{
	const char *job_file = string_at(phase, "job_file");

	/* Their listing of the tree, off the clock, had filled the caches. */
	if ((text_is(step, "engine", "meta") || text_is(step, "engine", "mix")) &&
	    !has_key(step, "methods"))
		json_put_text(phase, "cache", "warm");
	if (!has_key(step, "groups") && job_file && !strchr(job_file, '/')) {
		const char *text = load_file(scratch, pool_printf("%s/%s", folder, job_file)).text;

		if (text)
			json_put(step, "groups", groups_of_job_file(text));
	}
}

static struct json_object *minor_warnings(struct json_object *warnings)
{
	struct json_object *minor = json_new_array();

	for (size_t i = 0; i < json_length(warnings); i++) {
		const char *text = as_string(item_at(warnings, i));

		if (text && (starts_with(text, "the machine was busy") ||
			     starts_with(text, "a power cut left damage")))
			json_append(minor, json_from_text(text));
	}
	return minor;
}

void upgrade_sample(struct arena *scratch, struct json_object *sample, const char *folder,
		    struct json_object *cell, size_t planned_phases)
{
	struct json_object *phases = member(sample, "phases");
	bool failed_later = json_length(phases) < planned_phases ||
			    number_at(sample, "crash.fsynced_lost") > 0 ||
			    number_at(sample, "crash.unmountable_cuts") > 0;
	void *mark = pool_mark();

	secrets_hide_in_json(sample);
	for (size_t i = 0; i < json_length(phases); i++) {
		struct json_object *phase = item_at(phases, i);

		failed_later |= text_is(phase, "status", "failed");
		if (string_at(phase, "name"))
			upgrade_phase(scratch, phase, folder,
				      object_in(member(cell, "work"), string_at(phase, "name")));
	}
	if (failed_later && !has_key(sample, "failed_phase"))
		json_put(sample, "failed_phase", NULL);
	if (!has_key(sample, "minor_warnings"))
		json_put(sample, "minor_warnings", minor_warnings(member(sample, "warnings")));
	pool_release(mark);
}
