#include "results/read/read.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "results/read/file.h"

void read_error(struct reader *reader, const char *path, const char *format, ...)
{
	struct arena *arena = &reader->data->arena;
	va_list arguments;

	va_start(arguments, format);
	say(arena, &reader->errors, "%s: %s",
	    strcmp(path, "-") != 0 ? clean_text(arena, path) : "standard input",
	    clean_text(arena, arena_vprintf(arena, format, arguments)));
	va_end(arguments);
}

bool first_visit(struct reader *reader, const char *path)
{
	struct stat status;

	if (!stat(path, &status)) {
		uint64_t key[] = { reader->label, status.st_dev, status.st_ino };

		if (!index_is_new(&reader->data->arena, &reader->seen, key, sizeof(key))) {
			dataset_warn(reader->data, "%s was given twice, and counts once.", path);
			return false;
		}
	}
	return true;
}

void note_if_copy(struct reader *reader, const char *path, uint64_t hash)
{
	struct arena *arena = &reader->data->arena;
	uint64_t key[] = { reader->label, hash };

	if (!index_is_new(arena, &reader->seen, key, sizeof(key)) && !reader->copies++)
		reader->first_copy = clean_text(arena, path);
}

static const char *kept(struct arena *arena, const char *text)
{
	return text ? clean_text(arena, text) : NULL;
}

struct sample *keep_sample(struct reader *reader, const char *path, const struct record *record)
{
	struct arena *arena = &reader->data->arena;
	struct sample *sample;

	if (!reader->keep_samples || !record->direction)
		return NULL;
	sample = arena_alloc(arena, 1, sizeof(*sample));
	*sample = (struct sample){ .record = *record, .file = kept(arena, path) };
	sample->repeat = sample->work_ns = sample->settle_ns = sample->device_writes = NAN;
	sample->point.at[AXIS_LABEL] = reader->label;
	sample->record.job = kept(arena, record->job);
	sample->record.host = kept(arena, record->host);
	sample->record.failure = kept(arena, record->failure);
	sample->record.options = sample->record.global_options = NULL;
	sample->record.percentiles = sample->record.bins = NULL;
	ARENA_PUSH(arena, reader->samples, reader->sample_count, sample);
	return sample;
}

static bool has_type(const char *path, mode_t type)
{
	struct stat status;

	return !stat(path, &status) && (status.st_mode & S_IFMT) == type;
}

static bool is_json_name(const char *name)
{
	const char *dot = strrchr(name, '.');

	return dot && !strcasecmp(dot, ".json");
}

/* Subfolders are not entered: they usually hold other configurations, which are no repeats. */
static void read_plain_folder(struct reader *reader, struct arena *scratch, const char *path)
{
	struct sentences names = { 0 };
	const char *error = list_folder(scratch, path, &names);
	size_t files = 0, folders = 0;

	for (size_t i = 0; i < names.count; i++) {
		const char *file = arena_printf(scratch, "%s/%s", path, names.items[i]);

		if (has_type(file, S_IFREG))
			files += read_fio_file(reader, file, !is_json_name(file));
		else if (has_type(file, S_IFDIR))
			folders++;
		else if (is_json_name(file))
			read_error(reader, file, "not a regular file");
	}
	if (error)
		read_error(reader, path, "%s", error);
	else if (!files && folders)
		read_error(reader, path,
			   "no manifest.json and no fio output here; "
			   "to compare the folders in it, name them: %s/*",
			   path);
	else if (!files)
		read_error(reader, path, "no manifest.json and no fio output here");
	else if (folders)
		dataset_warn(reader->data, "The folders inside %s were not read.", path);
}

static void read_input(struct reader *reader, struct input *input)
{
	struct arena scratch = { 0 };
	struct stat status;

	reader->input = input;
	reader->label = dataset_value(reader->data, AXIS_LABEL, input->label);
	if (!strcmp(input->path, "-") || !has_type(input->path, S_IFDIR))
		read_fio_file(reader, input->path, false);
	else if (!lstat(arena_printf(&scratch, "%s/manifest.json", input->path), &status))
		read_result_folder(reader, input->path);
	else
		read_plain_folder(reader, &scratch, input->path);
	input->label = reader->data->axes[AXIS_LABEL].values[reader->label];
	input->path = clean_text(&reader->data->arena, input->path);
	arena_free(&scratch);
}

/* Labels and paths may both hold =, so the longest path that exists is meant. */
static const char *end_of_label(const char *argument)
{
	const char *first = strchr(argument, '=');
	struct stat status;

	if (!stat(argument, &status))
		return NULL;
	for (const char *equals = first; equals; equals = strchr(equals + 1, '='))
		if (!strcmp(equals + 1, "-") || !stat(equals + 1, &status))
			return equals;
	return first;
}

static struct input *split_argument(struct arena *arena, const char *argument)
{
	struct input *input = arena_alloc(arena, 1, sizeof(*input));
	const char *equals = end_of_label(argument);
	size_t length;

	input->date = NAN;
	if (equals && equals > argument && equals[1]) {
		input->label = arena_copy(arena, argument, equals - argument);
		argument = equals + 1;
	}
	for (length = strlen(argument); length > 1 && argument[length - 1] == '/';)
		length--;
	input->path = arena_copy(arena, argument, length);
	return input;
}

static const char *short_name(struct arena *arena, const char *path)
{
	const char *slash = strrchr(path, '/'), *name = slash && slash[1] ? slash + 1 : path;
	size_t length = strlen(name);

	return arena_copy(arena, name, is_json_name(name) && length > 5 ? length - 5 : length);
}

/* Short names serve as labels unless two would be the same, which would make them repeats. */
static void label_inputs(struct dataset *data)
{
	struct arena scratch = { 0 };
	struct index labels = { 0 }, paths = { 0 };
	bool clash = false;

	for (size_t i = 0; i < data->input_count; i++)
		if (data->inputs[i]->label)
			index_add(&scratch, &labels, data->inputs[i]->label,
				  strlen(data->inputs[i]->label));
	for (size_t i = 0; i < data->input_count; i++) {
		const char *path = data->inputs[i]->path, *name = short_name(&scratch, path);

		if (!data->inputs[i]->label && index_is_new(&scratch, &paths, path, strlen(path)))
			clash |= !index_is_new(&scratch, &labels, name, strlen(name));
	}
	for (size_t i = 0; i < data->input_count; i++) {
		struct input *input = data->inputs[i];

		if (!input->label)
			input->label = clash ? input->path : short_name(&data->arena, input->path);
	}
	arena_free(&scratch);
}

void name_inputs(struct dataset *data, char *const *arguments, size_t count)
{
	for (size_t i = 0; i < count; i++)
		ARENA_PUSH(&data->arena, data->inputs, data->input_count,
			   split_argument(&data->arena, arguments[i]));
	label_inputs(data);
}

bool read_inputs(struct reader *reader)
{
	struct dataset *data = reader->data;

	for (reader->run = 0; reader->run < data->input_count; reader->run++)
		read_input(reader, data->inputs[reader->run]);
	if (reader->idle_file && !data->series_count)
		say(&data->arena, &reader->errors, "%s", reader->idle_file);
	if (reader->errors.count)
		return false;
	fail_idle_jobs(reader);
	warn_of_differences(data);
	if (reader->copies)
		dataset_warn(data,
			     "Exact copies count as repeats, which overstates the certainty: %zu, "
			     "first %s.",
			     reader->copies, reader->first_copy);
	return true;
}
