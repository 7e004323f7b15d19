/* Inputs are joined to compare one change. This names whatever else changed with it. */
#include <string.h>

#include "results/read/read.h"

struct fact {
	const char *name, *path;
};

static const struct fact run_facts[] = {
	{ "fiotree", "fiotree" },
	{ "machine", "machine.hostname" },
	{ "kernel", "machine.kernel" },
	{ "operating system", "machine.os" },
	{ "CPU", "machine.cpu" },
	{ "number of CPUs", "machine.cpus" },
	{ "memory", "machine.memory_bytes" },
};

static const struct fact cell_facts[] = {
	{ "tree", "tree.fingerprint" }, { "tree source", "tree.source" },
	{ "kind of target", "target" }, { "filesystem", "type" },
	{ "geometry", "geometry" },	{ "mount options", "mount_effective" },
};

static const struct fact device_facts[] = {
	{ "device model", "model" },  { "device serial", "serial" },	{ "firmware", "firmware" },
	{ "scheduler", "scheduler" }, { "write cache", "write_cache" },
};

struct pair {
	struct dataset *data;
	struct arena *scratch;
	const char *names;
	struct index said; /* each fact once, however many cells have it */
};

static void compare_facts(struct pair *pair, struct json_object *a, struct json_object *b,
			  const struct fact *facts, size_t count)
{
	for (const struct fact *fact = facts; fact < facts + count; fact++) {
		struct json_object *one = member_at(a, fact->path),
				   *other = member_at(b, fact->path);

		if (one && other && !json_object_equal(one, other) &&
		    index_is_new(pair->scratch, &pair->said, fact->name, strlen(fact->name)))
			dataset_warn(pair->data, "%s differ in %s: %s against %s.", pair->names,
				     fact->name, json_object_get_string(one),
				     json_object_get_string(other));
	}
}

static void compare_cells(struct pair *pair, struct json_object *cells, struct json_object *others)
{
	for (size_t i = 0; i < json_length(cells); i++) {
		struct json_object *a = item_at(cells, i), *b = NULL;

		/* Starts at the same place, where it is unless the matrix changed. */
		for (size_t j = 0; !b && j < json_length(others); j++) {
			b = item_at(others, (i + j) % json_length(others));
			if (!json_object_equal(member(a, "axes"), member(b, "axes")))
				b = NULL;
		}
		compare_facts(pair, a, b, cell_facts, COUNT_OF(cell_facts));
		for (size_t j = 0; j < json_length(member(a, "devices")); j++)
			compare_facts(pair, item_at(member(a, "devices"), j),
				      item_at(member(b, "devices"), j), device_facts,
				      COUNT_OF(device_facts));
	}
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

void warn_of_differences(struct dataset *data)
{
	const struct input *first_folder = NULL, *first_fio = NULL;
	struct arena scratch = { 0 };
	struct index versions = { 0 };

	for (size_t i = 0; i < data->input_count; i++) {
		const struct input *input = data->inputs[i];
		const char *fio = input->fio_version;

		if (fio && !strncmp(fio, "fio-", 4))
			fio += 4;
		if (fio && index_is_new(&scratch, &versions, fio, strlen(fio))) {
			if (first_fio)
				dataset_warn(data, "%s differ in fio: %s against %s.",
					     pair_of(data, &scratch, first_fio, input).names,
					     first_fio->fio_version, input->fio_version);
			else
				first_fio = input;
		}
		if (input->manifest && first_folder) {
			struct pair pair = pair_of(data, &scratch, first_folder, input);

			compare_facts(&pair, first_folder->manifest, input->manifest, run_facts,
				      COUNT_OF(run_facts));
			compare_cells(&pair, member(first_folder->manifest, "cells"),
				      member(input->manifest, "cells"));
		} else if (input->manifest) {
			first_folder = input;
		}
	}
	arena_free(&scratch);
}
