#include "plugins/matrix/sample/spec.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "core/sources/pack.h"

#define SPEC_FILE "spec.json"
/* In the file, this and a number stand for the source-NUMBER beside it. */
#define SOURCE_MARK "${FIOTREE_SPEC}/source-"

/* Reading and writing share one list of fields, in the transfer_ functions. */
struct transfer {
	struct json_object *object;
	bool is_reading;
	const char *folder;
	struct fault *fault;
	struct words sources; /* when reading: NUMBER=PATH */
};

static bool copy_whole(int from, int to, off_t size)
{
	off_t done = 0;

	while (done < size && sendfile(to, from, &done, (size_t)(size - done)) > 0)
		continue;
	return done == size;
}

static int copy_descriptor(int from, const char *path, off_t size, struct fault *fault)
{
	const int to = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	const bool is_copied = to >= 0 && copy_whole(from, to, size);

	if (to >= 0 && !close(to) && is_copied)
		return 0;
	fault_errno(fault, "cannot write %s", path);
	unlink(path);
	return -1;
}

/* A link to the file or folder behind a descriptor, or a copy if it has no name. */
static int export_descriptor(int fd, const char *folder, struct fault *fault)
{
	const char *path = pool_printf("%s/source-%d", folder, fd);
	char name[PATH_MAX];
	struct stat status;

	if (!lstat(path, &status))
		return 0;
	if (fstat(fd, &status))
		return fault_errno(fault, "cannot read a source");
	if (!status.st_nlink)
		return copy_descriptor(fd, path, status.st_size, fault);
	if (!realpath(path_of_descriptor(fd), name) || symlink(name, path))
		return fault_errno(fault, "cannot write %s", path);
	return 0;
}

/* Not json_from_text(), which would change a path that is not UTF-8. */
static struct json_object *export_text(const struct transfer *transfer, const char *text)
{
	const char *descriptors = pool_printf("%s/", path_folder(path_of_descriptor(0)));
	const char *found = text ? strstr(text, descriptors) : NULL;

	if (found) {
		const char *number = found + strlen(descriptors);

		export_descriptor((int)strtol(number, NULL, 10), transfer->folder, transfer->fault);
		text = pool_printf("%.*s%s%s", (int)(found - text), text, SOURCE_MARK, number);
	}
	return text ? must(json_object_new_string(text)) : NULL;
}

/* The engines take a decoded archive only from a file without a name. */
static const char *import_source(const char *path, struct fault *fault)
{
	struct stat status;
	int from, to;

	if (!lstat(path, &status) && S_ISLNK(status.st_mode))
		return job_path_alias(path, fault);
	from = open(path, O_RDONLY | O_CLOEXEC);
	to = from < 0 ? -1 : scratch_file(NULL, fault);
	if (to < 0 || fstat(from, &status) || !copy_whole(from, to, status.st_size) || fsync(to))
		fault_errno(fault, "cannot copy %s", path);
	if (from >= 0)
		close(from);
	return path_of_descriptor(to);
}

static struct words import_sources(const char *folder, struct fault *fault)
{
	const struct words names = folder_list(folder, "source-*");
	struct words sources = { 0 };

	for (size_t i = 0; i < names.count && !fault->code; i++)
		words_add(&sources,
			  pool_printf("%s=%s", strchr(names.item[i], '-') + 1,
				      import_source(path_from(folder, names.item[i]), fault)));
	return sources;
}

static const char *import_text(const struct transfer *transfer, struct json_object *value)
{
	const char *text = as_string(value), *found = text ? strstr(text, SOURCE_MARK) : NULL;
	const char *number;
	char *rest;

	if (!found)
		return text ? pool_printf("%s", text) : NULL;
	number = pool_printf("%ld", strtol(found + strlen(SOURCE_MARK), &rest, 10));
	return pool_printf("%.*s%s%s", (int)(found - text), text,
			   options_find(&transfer->sources, number, SOURCE_MARK), rest);
}

static void transfer_text(const struct transfer *transfer, const char *key, const char **text)
{
	if (transfer->is_reading)
		*text = import_text(transfer, member(transfer->object, key));
	else
		json_put(transfer->object, key, export_text(transfer, *text));
}

static void transfer_words(const struct transfer *transfer, const char *key, struct words *words)
{
	struct json_object *list = member(transfer->object, key);

	if (transfer->is_reading) {
		for (size_t i = 0; as_string(item_at(list, i)); i++)
			words_add(words, import_text(transfer, item_at(list, i)));
		return;
	}
	list = json_new_array();
	for (size_t i = 0; i < words->count; i++)
		json_append(list, export_text(transfer, words->item[i]));
	json_put(transfer->object, key, list);
}

/* The numbers of a sample are all below 2^53, so a double holds them. */
static double transfer_number(const struct transfer *transfer, const char *key, double number)
{
	if (transfer->is_reading)
		return json_object_get_double(member(transfer->object, key));
	json_put(transfer->object, key, json_from_number(number));
	return number;
}

#define TEXT(owner, field) transfer_text(transfer, #field, &(owner)->field)
#define WORDS(owner, field) transfer_words(transfer, #field, &(owner)->field)
#define NUMBER(owner, field)                                                            \
	((owner)->field = (__typeof__((owner)->field))transfer_number(transfer, #field, \
								      (double)(owner)->field))

/* The same transfer, for the object under a key. */
static struct transfer below(const struct transfer *outer, const char *key)
{
	struct transfer inner = *outer;

	if (!outer->is_reading)
		json_put(outer->object, key, json_new_object());
	inner.object = member(outer->object, key);
	return inner;
}

static void transfer_hook(const struct transfer *transfer, const char *key, struct hook *hook)
{
	const struct transfer part = below(transfer, key);

	transfer_text(&part, "command", &hook->command);
	transfer_text(&part, "folder", &hook->folder);
}

static void transfer_target(const struct transfer *transfer, struct target *target)
{
	const char *kind = target->kind ? target->kind->name : NULL;

	transfer_text(transfer, "kind", &kind);
	target->kind = kind ? target_kind_find(kind) : NULL;
	TEXT(target, label);
	TEXT(target, place);
	TEXT(target, place_alias);
	TEXT(target, own_name);
	NUMBER(target, is_open_to_hosts);
	NUMBER(target, image_bytes);
	NUMBER(target, image_count);
	NUMBER(target, has_sparse_images);
	WORDS(target, devices);
	TEXT(target, type);
	WORDS(target, mkfs);
	NUMBER(target, discard);
	TEXT(target, drive);
	TEXT(target, mount_options);
	transfer_hook(transfer, "setup", &target->setup);
	transfer_hook(transfer, "teardown", &target->teardown);
	transfer_hook(transfer, "commands.mkfs", &target->commands.mkfs);
	transfer_hook(transfer, "commands.mount", &target->commands.mount);
	transfer_hook(transfer, "commands.unmount", &target->commands.unmount);
	transfer_hook(transfer, "commands.settle", &target->commands.settle);
	transfer_hook(transfer, "commands.fsck", &target->commands.fsck);
	transfer_hook(transfer, "commands.version", &target->commands.version);
	TEXT(target, over);
	WORDS(target, user_environment);
	WORDS(target, environment);
	NUMBER(target, timeout);
}

/* A pointer to one of the steps is stored as its position from 1, or 0. */
static void transfer_step_pointer(const struct transfer *transfer, const char *key,
				  const struct sample_spec *spec, const struct step **step)
{
	const size_t position = (size_t)transfer_number(
		transfer, key, *step ? (double)(*step - spec->steps + 1) : 0);

	*step = position && position <= spec->step_count ? &spec->steps[position - 1] : NULL;
}

static struct step transfer_step(const struct transfer *transfer, struct step step)
{
	struct phase *phase = pool_alloc(sizeof(*phase));
	struct tree *tree = pool_alloc(sizeof(*tree));

	if (step.phase)
		*phase = *step.phase;
	if (step.tree)
		*tree = *step.tree;
	TEXT(phase, name);
	TEXT(phase, job.path);
	TEXT(phase, job.text);
	TEXT(phase, command);
	TEXT(phase, check);
	NUMBER(phase, is_preparation);
	NUMBER(phase, timed);
	NUMBER(phase, remount);
	NUMBER(phase, rotate);
	TEXT(tree, spec);
	NUMBER(tree, summary.entries);
	WORDS(&step, options);
	WORDS(&step, environment);
	NUMBER(&step, is_cut);
	NUMBER(&step, memory_bytes);
	NUMBER(&step, timeout);
	NUMBER(&step, verify);
	step.phase = phase;
	step.tree = tree->spec ? tree : NULL;
	if (transfer->is_reading && phase->job.text)
		job_parse(&phase->job, transfer->fault);
	return step;
}

static void transfer_spec(const struct transfer *transfer, struct sample_spec *spec)
{
	struct transfer part = below(transfer, "target");
	struct step *steps;

	transfer_target(&part, &spec->target);
	TEXT(spec, cell);
	NUMBER(spec, round);
	NUMBER(spec, seed);
	TEXT(spec, fio);
	TEXT(spec, engines);
	WORDS(spec, wrap);
	WORDS(spec, hosts);
	WORDS(spec, tunables);
	NUMBER(spec, age);
	TEXT(spec, age_command);
	NUMBER(spec, cuts);
	NUMBER(spec, compares_drive_time);
	NUMBER(spec, trace);
	NUMBER(spec, need.bytes);
	NUMBER(spec, need.bytes_in_4k_blocks);
	NUMBER(spec, need.inodes);
	NUMBER(spec, step_count);
	steps = pool_alloc(spec->step_count * sizeof(*steps));
	if (transfer->is_reading)
		spec->steps = steps;
	transfer_step_pointer(transfer, "crash_step", spec, &spec->crash_step);
	for (size_t i = 0; i < spec->step_count; i++) {
		part = below(transfer, pool_printf("step %zu", i + 1));
		steps[i] = transfer_step(&part, spec->steps[i]);
		if (transfer->is_reading && !transfer->fault->code)
			step_configure(steps, &steps[i], transfer->fault);
	}
}

struct sample_spec spec_of_cell(const struct plan *plan, const struct planned_cell *cell)
{
	return (struct sample_spec){
		.cell = cell->id,
		.engines = plan->places->engines,
		.target = cell->target,
		.wrap = cell->wrap,
		.hosts = cell->hosts,
		.tunables = cell->tunables,
		.age = cell->age,
		.age_command = cell->age_command,
		.cuts = cell->cuts,
		.compares_drive_time =
			is_one_of("drive-time", plan->layout.metric ? plan->layout.metric : ""),
		.trace = cell->trace,
		.need = cell_need(plan, cell),
		.steps = cell->steps,
		.step_count = plan->phase_count,
		.crash_step = cell->crash_step,
	};
}

int spec_write(const struct sample_spec *spec, const char *folder, struct fault *fault)
{
	const struct transfer transfer = { json_new_object(), false, folder, fault, { 0 } };
	struct sample_spec copy = *spec;

	json_put_text(transfer.object, "fiotree", FIOTREE_VERSION);
	transfer_spec(&transfer, &copy);
	if (!fault->code)
		file_write_json(path_from(folder, SPEC_FILE), transfer.object, fault);
	json_object_put(transfer.object);
	return fault->code ? -1 : 0;
}

int spec_read(const char *folder, struct sample_spec *spec, struct fault *fault)
{
	const char *path = path_from(folder, SPEC_FILE);
	const struct transfer transfer = { file_read_json(path, fault), true, folder, fault,
					   import_sources(folder, fault) };

	*spec = (struct sample_spec){ 0 };
	if (!fault->code && !strcmp(string_copy_at(transfer.object, "fiotree"), FIOTREE_VERSION))
		transfer_spec(&transfer, spec);
	json_object_put(transfer.object);
	if (!spec->target.kind)
		fault_set(fault, EINVAL, "%s is not a sample of fiotree %s", path, FIOTREE_VERSION);
	return fault->code ? -1 : 0;
}
