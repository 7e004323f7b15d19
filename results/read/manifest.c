/* Puts a manifest into words: the facts of the run, of each cell, and of each phase's work. */
#include <math.h>
#include <string.h>

#include "results/read/folder.h"

#define SETUP (FACT_NAMED | FACT_OF_SETUP)
#define SETTING (SETUP | FACT_OPTIONAL)
/* The keys of a matrix that change no sample. */
#define KEYS_OF_NO_SAMPLE "repeats seed until budget best metric rows columns baseline timeout"

struct fact_source {
	const char *path;
	struct run_fact fact;
};

static const struct fact_source run_sources[] = {
	{ "machine.hostname", { "Machine", "machine", .flags = FACT_NAMED } },
	{ "machine.cpu", { "Machine", "CPU", .flags = FACT_NAMED } },
	{ "machine.cpus", { "Machine", "number of CPUs", .flags = FACT_NAMED } },
	{ "machine.memory_bytes",
	  { "Machine", "memory", .flags = FACT_NAMED | FACT_BYTES | FACT_ROUGH } },
	{ "machine.os", { "System", "operating system", .flags = FACT_NAMED } },
	{ "machine.kernel", { "System", "kernel", .flags = FACT_NAMED } },
	{ "fio", { "Software", .name = "fio" } },
	{ "fiotree", { "Software", "fiotree", .flags = FACT_NAMED } },
	{ "resumed_with", { "Software", .name = "resumed with fiotree" } },
	{ "matrix.name", { "Run", .name = "matrix" } },
	{ "started", { "Run", .name = "started" } },
	{ "repeats", { "Run", .name = "repeats" } },
	{ "seed", { "Run", .name = "seed" } },
	{ 0 },
};

/* Of `fio` and `mount`, a warning names what took effect instead of what was asked for. */
static const struct fact_source cell_sources[] = {
	{ "target", { "Setup", "kind of target", .flags = SETUP } },
	{ "type", { "Setup", "filesystem", .flags = SETUP } },
	{ "version", { "Setup", "filesystem version", .flags = FACT_NAMED } },
	{ "filesystem", { "Setup", "the filesystem under the directory", .flags = FACT_NAMED } },
	{ "mkfs", { "Setup", .name = "mkfs" } },
	{ "geometry", { "Setup", "geometry", FACT_NAMED, .separator = " " } },
	{ "mount_requested",
	  { "Setup", "mount options asked for", FACT_OF_SETUP, .separator = "," } },
	{ "mount_effective", { "Setup", "mount options", FACT_NAMED, .separator = "," } },
	{ "drive", { "Setup", "drive", .flags = SETTING } },
	{ "hosts", { "Setup", "hosts", .flags = SETTING } },
	{ "mkfs_version", { "Software", "mkfs version", .flags = FACT_NAMED } },
	{ "images", { NULL, "their images", .flags = FACT_NAMED } },
	{ "methods",
	  { NULL, "the method of the power cuts", .flags = FACT_NAMED | FACT_OPTIONAL } },
	{ "tree.content", { NULL, "the tree's checksum", .flags = SETUP } },
	{ "guest.kernel", { "Guest", "guest kernel", .flags = SETTING } },
	{ "guest.kernel_build", { "Guest", "guest kernel build", .flags = FACT_NAMED } },
	{ "guest.emulated", { NULL, "guest emulation", .flags = SETUP } },
	{ "guest.cpus", { "Guest", "guest CPUs", .flags = SETUP } },
	{ "guest.memory_bytes",
	  { "Guest", "guest memory", .flags = SETUP | FACT_BYTES | FACT_ROUGH } },
	{ "guest.cmdline", { "Guest", "guest command line", SETTING, .separator = " " } },
	{ 0 },
};

/* Any other setting goes by its key, as a SETTING. */
static const struct fact_source setting_sources[] = {
	{ "mkfs", { NULL, "mkfs options", .flags = SETTING } },
	{ "fio", { NULL, "fio", FACT_OF_SETUP | FACT_OPTIONAL, .separator = " " } },
	{ "sysctl", { NULL, "sysctl", SETTING, .separator = " " } },
	{ "sysfs", { NULL, "sysfs", SETTING, .separator = " " } },
	{ "image_bytes", { NULL, "image", .flags = SETTING | FACT_BYTES } },
	{ "images", { NULL, "devices", .flags = SETTING } },
	{ "crash", { NULL, "crash", .flags = FACT_NAMED | FACT_OPTIONAL } },
	{ "cuts", { NULL, "cuts", .flags = FACT_NAMED | FACT_OPTIONAL } },
	{ 0 },
};

static const struct fact_source device_sources[] = {
	{ "name", { "Device", .name = "device" } },
	{ "model", { "Device", "device model", .flags = FACT_NAMED } },
	{ "size_bytes", { "Device", "device size", .flags = FACT_BYTES } },
	{ "serial", { "Device", "device serial", .flags = FACT_NAMED } },
	{ "firmware", { "Device", "firmware", .flags = FACT_NAMED } },
	{ "scheduler", { "Device", "scheduler", .flags = FACT_NAMED } },
	{ "write_cache", { "Device", "write cache", .flags = FACT_NAMED } },
	{ 0 },
};

/* These decide what a phase does, and so what every later phase finds. */
static const struct fact_source work_sources[] = {
	{ "command", { "Work", "the command", .flags = SETTING } },
	{ "env", { "Work", "the environment", SETTING, .separator = " " } },
	{ 0 },
};

static const struct fact_source step_sources[] = {
	{ "check", { "Work", "the check", .flags = FACT_NAMED | FACT_OPTIONAL } },
	{ "verify", { NULL, "verify", .flags = FACT_NAMED } },
	{ "remount", { NULL, "remount", .flags = SETUP } },
	{ "rotate", { NULL, "rotate", .flags = SETUP } },
	{ 0 },
};

struct fact_writer {
	struct arena *arena;
	struct fact_list *list;
	const char *owner; /* "of phase read", which follows each name; or NULL */
};

/* The key may be NULL. A fact without a text is left out. */
static void add_fact(const struct fact_writer *to, struct run_fact fact, const char *text,
		     const char *key)
{
	if (!text || !*text)
		return;
	fact.name = join(to->arena, fact.name, " ", to->owner);
	fact.text = clean_text(to->arena, text);
	fact.key = key ? key : fact.text;
	ARENA_PUSH(to->arena, to->list->items, to->list->count, fact);
}

/* An array as words, and an object as KEY=VALUE words. */
static const char *words_of(struct json_object *value)
{
	struct words words = { 0 };

	if (json_object_is_type(value, json_type_object)) {
		json_object_object_foreach(value, key, item)
			if (item)
				words_add(&words, pool_printf("%s=%s", key, words_of(item)));
	} else if (!json_object_is_type(value, json_type_array)) {
		return value ? json_object_get_string(value) : "";
	}
	for (size_t i = 0; i < json_length(value); i++)
		words_add(&words, words_of(item_at(value, i)));
	return words_join(&words, " ");
}

static void add_value(const struct fact_writer *to, struct run_fact fact, struct json_object *value)
{
	fact.number = as_number(value);
	if (fact.flags & FACT_BYTES && !isnan(fact.number))
		add_fact(to, fact, format_value(fact.number, UNIT_BYTES).text,
			 arena_printf(to->arena, "%.0f", fact.number));
	else if (fact.number != 0 || !(fact.flags & FACT_OPTIONAL))
		add_fact(to, fact, words_of(value), NULL);
}

static void add_values(const struct fact_writer *to, struct json_object *object,
		       const struct fact_source *sources)
{
	for (; sources->path; sources++)
		add_value(to, sources->fact, member_at(object, sources->path));
}

static void add_settings(const struct fact_writer *to, struct json_object *settings)
{
	if (!json_object_is_type(settings, json_type_object))
		return;
	json_object_object_foreach(settings, key, value) {
		const struct fact_source *source = setting_sources;
		struct run_fact fact = { NULL, clean_text(to->arena, key), .flags = SETTING };

		while (source->path && strcmp(source->path, key) != 0)
			source++;
		add_value(to, source->path ? source->fact : fact, value);
	}
}

static void add_tree(const struct fact_writer *to, struct json_object *tree)
{
	const char *fingerprint = text_at(to->arena, tree, "fingerprint", NULL);

	if (fingerprint)
		add_fact(to, (struct run_fact){ "Tree", "tree", SETUP, ", ", .number = NAN },
			 pool_printf("%s, %s entries, %s, fingerprint %s",
				     string_copy_at(tree, "source"),
				     format_count(number_at(tree, "entries")).text,
				     format_value(number_at(tree, "bytes"), UNIT_BYTES).text,
				     fingerprint),
			 fingerprint);
}

/* Only the content counts, so the same input may lie elsewhere in another run. */
static void add_inputs(const struct fact_writer *to, struct json_object *inputs)
{
	struct words items = { 0 };
	const char *key = "";

	for (size_t i = 0; i < json_length(inputs); i++) {
		struct json_object *input = item_at(inputs, i);
		const char *content = text_at(to->arena, input, "content", "unknown");

		words_add(&items, pool_printf("%s" WITH_CHECKSUM "%s",
					      string_copy_at(input, "name"), content));
		key = join(to->arena, key, " ", content);
	}
	add_fact(to, (struct run_fact){ "Work", "the input", SETTING, ", ", .number = NAN },
		 words_join(&items, ", "), key);
}

void add_work_facts(struct arena *arena, struct fact_list *list, struct json_object *cell,
		    const char *last_phase)
{
	static const struct run_fact method = { NULL, "the way of measuring", SETTING,
						.separator = " " };

	list->is_incomplete = !member(cell, "settings");
	json_object_object_foreach(member(cell, "work"), phase, step) {
		struct fact_writer to = { arena, list,
					  pool_printf("of phase %s", clean_text(arena, phase)) };
		bool is_last = last_phase && !strcmp(phase, last_phase);

		add_values(&to, step, work_sources);
		add_inputs(&to, member(step, "input"));
		if (is_last || !last_phase)
			add_value(&to, method, member(step, "methods"));
		if (is_last)
			return;
		if (!last_phase)
			add_values(&to, step, step_sources);
	}
}

void add_cell_facts(struct arena *arena, struct fact_list *list, struct json_object *cell)
{
	struct json_object *devices = member(cell, "devices");
	struct fact_writer to = { arena, .list = list };

	add_values(&to, cell, cell_sources);
	add_settings(&to, member(cell, "settings"));
	add_tree(&to, member(cell, "tree"));
	add_work_facts(arena, list, cell, NULL);
	for (size_t i = 0; i < json_length(devices); i++) {
		to.owner = i ? pool_printf("(%zu)", i + 1) : NULL;
		add_values(&to, item_at(devices, i), device_sources);
	}
}

/* Leaves out comment lines, and the lines that set one of the keys. */
static const char *lines_without(const char *text, const char *keys)
{
	struct words lines = words_split(text, "\r\n"), kept = { 0 };

	for (size_t i = 0; i < lines.count; i++) {
		const char *line = trim(pool_printf("%s", lines.item[i]));
		const char *key = pool_printf("%.*s", (int)strcspn(line, " \t=:"), line);

		if (!strchr(";#", *line) && !is_one_of(lower_case(key), keys))
			words_add(&kept, line);
	}
	return words_join(&kept, " | ");
}

static void add_overrides(struct arena *arena, struct input *input, struct json_object *overrides)
{
	const char *name = fact_text(&input->facts, "matrix");

	input->command = arena_printf(arena, "fiotree-run %s",
				      shell_word(pool_printf("./%s.ini", name ? name : "matrix")));
	for (size_t i = 0; i < json_length(overrides); i++) {
		const char *override = words_of(item_at(overrides, i));

		say(arena, &input->overrides, "%s", clean_text(arena, override));
		input->command = join(arena, input->command, " --set ", shell_word(override));
	}
}

void add_run_facts(struct arena *arena, struct input *input, struct json_object *manifest)
{
	struct json_object *jobs = member_at(manifest, "matrix.jobs");
	struct fact_writer to = { arena, .list = &input->facts };
	const char *text = string_at(manifest, "matrix.text"), *lines = text;

	add_values(&to, manifest, run_sources);
	input->matrix_text = text ? arena_printf(arena, "%s", text) : NULL;
	add_overrides(arena, input, member_at(manifest, "matrix.set"));
	/* Where a cell's settings were not recorded, any line of the matrix may be one of them. */
	input->facts.is_incomplete = !member(item_at(member(manifest, "cells"), 0), "settings");
	for (size_t i = 0; i < input->overrides.count; i++)
		lines = pool_printf("%s\n%s", lines ? lines : "", input->overrides.items[i]);
	add_fact(&to,
		 (struct run_fact){ NULL, "the matrix", SETUP | FACT_FALLBACK, " | ",
				    .number = NAN },
		 lines_without(lines ? lines : "", KEYS_OF_NO_SAMPLE), NULL);
	for (size_t i = 0; i < json_length(jobs); i++) {
		to.owner = pool_printf("%zu", i + 1);
		add_fact(&to, (struct run_fact){ NULL, "job file", FACT_OF_SETUP, .number = NAN },
			 lines_without(words_of(item_at(jobs, i)), ""), NULL);
	}
}
