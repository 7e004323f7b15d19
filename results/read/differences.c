/* Inputs are joined to compare one change. This names whatever else changed with it. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "results/model/identity.h"
#include "results/read/ini.h"
#include "results/read/read.h"

/* The memory that a kernel reports moves a little with its own size. */
#define SAME_MEMORY 0.05

struct pair {
	struct dataset *data; /* NULL if the differences are only counted */
	struct arena *scratch;
	const char *names;
	size_t of_setup; /* differences in what the user set up, unlike those of the machine */
};

/* Returns the difference in words, or NULL if it does not count. */
typedef const char *describer(struct arena *arena, struct json_object *one,
			      struct json_object *other);

struct compared_fact {
	const char *name, *path;
	describer *describe; /* NULL to quote both values */
	bool of_setup;
};

static void report(struct pair *pair, const char *name, const char *difference, bool of_setup)
{
	if (!difference)
		return;
	pair->of_setup += of_setup;
	if (pair->data)
		dataset_warn(pair->data, "%s differ in %s: %s.", pair->names, name, difference);
}

static const char *against(struct arena *arena, const char *one, const char *other)
{
	return arena_printf(arena, "%s against %s", one && *one ? one : "none",
			    other && *other ? other : "none");
}

static const char *describe_memory(struct arena *arena, struct json_object *one,
				   struct json_object *other)
{
	if (fabs(as_number(one) / as_number(other) - 1) < SAME_MEMORY)
		return NULL;
	return against(arena, format_value(as_number(one), UNIT_BYTES).text,
		       format_value(as_number(other), UNIT_BYTES).text);
}

static const char *describe_tree(struct arena *arena, struct json_object *one,
				 struct json_object *other)
{
	const char *source = text_at(arena, one, "source", ""),
		   *other_source = text_at(arena, other, "source", "");
	double entries[] = { number_at(one, "entries"), number_at(other, "entries") };
	const char *words = "the same number of entries, with other names or sizes";

	if (json_object_equal(member(one, "fingerprint"), member(other, "fingerprint")))
		return NULL;
	if (entries[0] != entries[1])
		words = arena_printf(arena, "%s against %s entries", format_count(entries[0]).text,
				     format_count(entries[1]).text);
	if (!strcmp(source, other_source))
		return words;
	return arena_printf(arena, "%s (%s against %s)", words, source, other_source);
}

static const char *describe_members(struct arena *arena, struct json_object *one,
				    struct json_object *other)
{
	const char *words = NULL;

	if (!json_object_is_type(one, json_type_object))
		return NULL;
	json_object_object_foreach(one, name, value)
		if (value && member(other, name) && !json_object_equal(value, member(other, name)))
			words = join(arena, words, ", ",
				     arena_printf(arena, "%s %s against %s", name,
						  json_object_get_string(value),
						  json_object_get_string(member(other, name))));
	return words;
}

/* The words of `text` that `other` lacks. */
static const char *own_words(struct arena *arena, const char *text, const char *other,
			     const char *separator)
{
	const char *padded = arena_printf(arena, "%s%s%s", separator, other, separator), *own = "";
	char *rest = arena_printf(arena, "%s", text), *word;

	while ((word = strsep(&rest, separator)))
		if (*word &&
		    !strstr(padded, arena_printf(arena, "%s%s%s", separator, word, separator)))
			own = join(arena, own, separator, word);
	return own;
}

static const char *list_difference(struct arena *arena, const char *one, const char *other,
				   const char *separator)
{
	const char *left = own_words(arena, one, other, separator),
		   *right = own_words(arena, other, one, separator);

	if (!*left && !*right)
		return NULL;
	return against(arena, *left ? left : "the default", *right ? right : "the default");
}

static const char *describe_mount(struct arena *arena, struct json_object *one,
				  struct json_object *other)
{
	return list_difference(arena, json_object_get_string(one), json_object_get_string(other),
			       ",");
}

static const struct compared_fact run_facts[] = {
	{ "fiotree", .path = "fiotree" },
	{ "machine", .path = "machine.hostname" },
	{ "kernel", .path = "machine.kernel" },
	{ "operating system", .path = "machine.os" },
	{ "CPU", .path = "machine.cpu" },
	{ "number of CPUs", .path = "machine.cpus" },
	{ "memory", "machine.memory_bytes", .describe = describe_memory },
	{ 0 },
};

static const struct compared_fact cell_facts[] = {
	{ "tree", "tree", describe_tree, true },
	{ "kind of target", "target", NULL, true },
	{ "filesystem", "type", NULL, true },
	{ "the filesystem under the directory", .path = "filesystem" },
	{ "mkfs version", .path = "mkfs_version" },
	{ "geometry", "geometry", .describe = describe_members },
	{ "mount options", "mount_effective", .describe = describe_mount },
	{ "guest kernel", "guest.kernel", NULL, true },
	{ "guest kernel build", .path = "guest.kernel_build" },
	{ "guest emulation", "guest.emulated", NULL, true },
	{ "guest CPUs", .path = "guest.cpus" },
	{ "guest memory", "guest.memory_bytes", .describe = describe_memory },
	{ 0 },
};

static const struct compared_fact device_facts[] = {
	{ "device model", .path = "model" },	  { "device serial", .path = "serial" },
	{ "firmware", .path = "firmware" },	  { "scheduler", .path = "scheduler" },
	{ "write cache", .path = "write_cache" }, { 0 },
};

static void compare_facts(struct pair *pair, struct json_object *a, struct json_object *b,
			  const struct compared_fact *facts)
{
	for (const struct compared_fact *fact = facts; fact->name; fact++) {
		struct json_object *one = member_at(a, fact->path),
				   *other = member_at(b, fact->path);

		if (one && other && !json_object_equal(one, other))
			report(pair, fact->name,
			       fact->describe ? fact->describe(pair->scratch, one, other)
					      : against(pair->scratch, json_object_get_string(one),
							json_object_get_string(other)),
			       fact->of_setup);
	}
}

/* Keys of the matrix that do not change a sample, or whose effect cell_facts shows better. */
#define SILENT_KEYS                                                                            \
	"repeats seed until budget control timeout only except report source scale directory " \
	"type"
/* Their lines add up; a later line of any other key replaces an earlier one. */
#define JOINED_KEYS "mkfs mount fio sysctl sysfs wrap"

static void set_key(struct arena *arena, struct identity *keys, const struct ini_line *line,
		    bool adds)
{
	const struct work_option *known = identity_find(keys, line->key);
	struct work_option setting = { line->key, .value = line->value };

	if (adds && known && is_one_of(line->key, JOINED_KEYS))
		setting.value = join(arena, known->value, " ", line->value);
	setting.key = setting.value;
	identity_set(arena, keys, &setting);
}

static bool applies_to(struct arena *arena, const char *section, struct json_object *cell)
{
	const char *space = strchrnul(section, ' ');
	const char *value = as_string(
		member(member(cell, "axes"), arena_copy(arena, section, space - section)));

	return *space && value && !strcmp(value, space + 1);
}

/* The matrix file, with the command line's overrides as one more section. */
struct matrix_text {
	struct ini file, overrides;
};

static struct matrix_text matrix_of(struct arena *arena, struct json_object *manifest)
{
	struct json_object *overrides = member_at(manifest, "matrix.overrides");
	const char *lines = "";

	for (size_t i = 0; i < json_length(overrides); i++)
		lines = join(arena, lines, "\n", as_string(item_at(overrides, i)));
	return (struct matrix_text){ ini_parse(arena, string_at(manifest, "matrix.text")),
				     ini_parse(arena, lines) };
}

/* From the text, since only that holds them in the folders of every release. */
static struct identity keys_of_cell(struct arena *arena, const struct matrix_text *matrix,
				    struct json_object *cell)
{
	const struct ini_line *lines = matrix->file.lines, *end = lines + matrix->file.count;
	struct identity keys = { 0 };

	for (const struct ini_line *line = lines; line < end; line++)
		if (line->key && !strcasecmp(line->section, "matrix"))
			set_key(arena, &keys, line, true);
	for (size_t i = 0; i < matrix->overrides.count; i++)
		if (matrix->overrides.lines[i].key)
			set_key(arena, &keys, &matrix->overrides.lines[i], false);
	for (const struct ini_line *line = lines; line < end; line++) {
		struct ini_line own = *line;

		if (line->key && starts_with(line->section, "phase "))
			own.key = arena_printf(arena, "%s of %s", line->key, line->section);
		if (line->key && (own.key != line->key || applies_to(arena, line->section, cell)))
			set_key(arena, &keys, &own, true);
	}
	return keys;
}

static void compare_keys(struct pair *pair, const struct identity *one,
			 const struct identity *other)
{
	struct arena *arena = pair->scratch;
	struct sentences names = { 0 };

	list_differences(arena, &names, one, other, NULL);
	for (size_t i = 0; i < names.count; i++) {
		const char *key = names.items[i], *difference;
		const struct work_option *a = identity_find(one, key),
					 *b = identity_find(other, key);
		const char *left = a ? a->value : "", *right = b ? b->value : "";

		if (is_one_of(key, SILENT_KEYS))
			continue;
		difference = is_one_of(key, "fio sysctl sysfs mount")
				     ? list_difference(arena, left, right, " ")
				     : against(arena, a ? left : "the default",
					       b ? right : "the default");
		/* What took effect of these two is named from the samples. */
		if (is_one_of(key, "fio mount"))
			pair->of_setup += difference != NULL;
		else
			report(pair, strcmp(key, "mkfs") != 0 ? key : "mkfs options", difference,
			       !is_one_of(key, "phases verify crash cuts"));
	}
}

/* Early releases made only sparse images, and do not say so. */
static void compare_images(struct pair *pair, struct json_object *a, struct json_object *b)
{
	const char *one = text_at(pair->scratch, a, "images", "sparse"),
		   *other = text_at(pair->scratch, b, "images", "sparse");

	if (member(a, "mkfs") && member(b, "mkfs") && strcmp(one, other) != 0 &&
	    json_object_equal(member(a, "target"), member(b, "target")))
		report(pair, "their images", against(pair->scratch, one, other), false);
}

static void compare_cells(struct pair *pair, struct json_object *one, struct json_object *other)
{
	struct json_object *cells = member(one, "cells"), *others = member(other, "cells");
	struct matrix_text matrices[] = { matrix_of(pair->scratch, one),
					  matrix_of(pair->scratch, other) };

	for (size_t i = 0; i < json_length(cells); i++) {
		struct json_object *a = item_at(cells, i), *b = NULL;
		struct identity keys[2];

		/* Starts at the same place, where it is unless the matrix changed. */
		for (size_t j = 0; !b && j < json_length(others); j++) {
			b = item_at(others, (i + j) % json_length(others));
			if (!json_object_equal(member(a, "axes"), member(b, "axes")))
				b = NULL;
		}
		if (!b)
			continue;
		compare_facts(pair, a, b, cell_facts);
		compare_images(pair, a, b);
		keys[0] = keys_of_cell(pair->scratch, &matrices[0], a);
		keys[1] = keys_of_cell(pair->scratch, &matrices[1], b);
		compare_keys(pair, &keys[0], &keys[1]);
		for (size_t j = 0; j < json_length(member(a, "devices")); j++)
			compare_facts(pair, item_at(member(a, "devices"), j),
				      item_at(member(b, "devices"), j), device_facts);
	}
}

static bool job_files_agree(struct arena *arena, const char *one, const char *other)
{
	struct ini a = ini_parse(arena, one), b = ini_parse(arena, other);

	for (size_t i = 0; a.count == b.count && i < a.count; i++)
		if (!a.lines[i].key != !b.lines[i].key ||
		    (a.lines[i].key && (strcmp(a.lines[i].key, b.lines[i].key) != 0 ||
					strcmp(a.lines[i].value, b.lines[i].value) != 0)))
			return false;
	return a.count == b.count;
}

bool manifests_agree(struct json_object *one, struct json_object *other)
{
	struct json_object *jobs = member_at(one, "matrix.jobs"),
			   *other_jobs = member_at(other, "matrix.jobs");
	struct arena scratch = { 0 };
	struct pair pair = { .scratch = &scratch };

	compare_cells(&pair, one, other);
	for (size_t i = 0; i < json_length(jobs) && i < json_length(other_jobs); i++)
		pair.of_setup += !job_files_agree(&scratch, as_string(item_at(jobs, i)),
						  as_string(item_at(other_jobs, i)));
	arena_free(&scratch);
	return !pair.of_setup;
}

static struct pair pair_of(struct dataset *data, struct arena *scratch, const struct input *a,
			   const struct input *b)
{
	bool by_label = strcmp(a->label, b->label) != 0;

	return (struct pair){ data, scratch,
			      .names = arena_printf(scratch, "%s and %s",
						    by_label ? a->label : a->path,
						    by_label ? b->label : b->path) };
}

static void compare_inputs(struct dataset *data, struct arena *scratch)
{
	const struct input *first_folder = NULL, *first_fio = NULL;
	struct index versions = { 0 };

	for (size_t i = 0; i < data->input_count; i++) {
		const struct input *input = data->inputs[i];
		const char *fio = input->fio_version;

		if (fio && !strncmp(fio, "fio-", 4))
			fio += 4;
		if (fio && index_is_new(scratch, &versions, fio, strlen(fio))) {
			if (first_fio)
				dataset_warn(data, "%s differ in fio: %s against %s.",
					     pair_of(data, scratch, first_fio, input).names,
					     first_fio->fio_version, input->fio_version);
			else
				first_fio = input;
		}
		if (input->manifest && first_folder) {
			struct pair pair = pair_of(data, scratch, first_folder, input);

			compare_facts(&pair, first_folder->manifest, input->manifest, run_facts);
			compare_cells(&pair, first_folder->manifest, input->manifest);
		} else if (input->manifest) {
			first_folder = input;
		}
	}
}

/* Each series against the one at its place in the first label that has it. */
static void compare_options(struct dataset *data, struct arena *scratch)
{
	const struct series **firsts = arena_alloc(scratch, data->series_count, sizeof(void *));
	struct index places = { 0 };

	for (size_t i = 0; i < data->series_count; i++) {
		const struct series *series = data->series[i], **first;
		const struct identity *a, *b = series->identity;
		struct point place = series->point;
		struct pair pair = { data, .scratch = scratch };

		if (!b || series->job_in_phase)
			continue;
		place.at[AXIS_LABEL] = 0;
		first = &firsts[index_add(scratch, &places, &place, sizeof(place))];
		*first = *first ? *first : series;
		a = (*first)->identity;
		pair.names = arena_printf(scratch, "%s and %s",
					  point_value(data, &(*first)->point, AXIS_LABEL),
					  point_value(data, &series->point, AXIS_LABEL));
		report(&pair, "fio options", settings_difference(scratch, a, b, NULL), true);
		if (a->device && b->device && strcmp(a->device, b->device) != 0)
			report(&pair, "device", against(scratch, a->device, b->device), true);
	}
}

void warn_of_differences(struct dataset *data)
{
	struct arena scratch = { 0 };

	compare_inputs(data, &scratch);
	compare_options(data, &scratch);
	arena_free(&scratch);
}
