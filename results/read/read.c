#include "results/read/read.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "results/read/file.h"
#include "results/read/logs.h"
#include "results/read/sweep.h"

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

struct stored_sample *keep_sample(struct reader *reader, const char *path,
				  const struct job_record *record)
{
	struct arena *arena = &reader->data->arena;
	struct stored_sample *sample;

	if (!reader->keep_samples || !record->direction || record->is_sum)
		return NULL;
	sample = arena_alloc(arena, 1, sizeof(*sample));
	*sample = (struct stored_sample){ .record = *record, .file = kept(arena, path) };
	sample->repeat = sample->work_ns = sample->settle_ns = sample->device_writes = NAN;
	sample->point.at[AXIS_LABEL] = reader->label;
	sample->record.job = kept(arena, record->job);
	sample->record.host = kept(arena, record->host);
	sample->record.failure = kept(arena, record->failure);
	sample->record.options = sample->record.global_options = NULL;
	sample->record.latency = sample->record.sync = (struct latency){ 0 };
	ARENA_PUSH(arena, reader->samples, reader->sample_count, sample);
	return sample;
}

void note_date(struct reader *reader, double seconds)
{
	if (seconds > 0 && seconds < 1e11)
		reader->input->date = fmin(reader->input->date, floor(seconds));
}

void note_hidden_jobs(struct reader *reader, const struct fio_run *run)
{
	if (run->hidden_jobs && run->count)
		dataset_warn(
			reader->data,
			"%s: %zu job%s with stats=0 left out, since fio prints no figures there.",
			reader->input->label, run->hidden_jobs, plural(run->hidden_jobs));
}

void warn_of_unknown_span(struct dataset *data, const char *name)
{
	dataset_warn(data,
		     "%s has no total time or rate: its jobs started at different times, and fio "
		     "did not say when. Newer releases do (job_start), unless group_reporting "
		     "merges the jobs.",
		     name);
}

bool has_type(const char *path, mode_t type)
{
	struct stat status;

	return !stat(path, &status) && (status.st_mode & S_IFMT) == type;
}

/* Of ".json" or ".json.gz"; 0 if the name has neither. */
static size_t json_suffix_length(const char *name)
{
	static const char *const suffixes[] = { ".json", ".json.gz" };

	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (strlen(name) > strlen(suffixes[i]) &&
		    !strcasecmp(name + strlen(name) - strlen(suffixes[i]), suffixes[i]))
			return strlen(suffixes[i]);
	return 0;
}

bool is_json_name(const char *name)
{
	return json_suffix_length(name);
}

bool is_result_folder(struct arena *scratch, const char *path)
{
	struct stat status;

	return !lstat(arena_printf(scratch, "%s/manifest.json", path), &status);
}

static void read_input(struct reader *reader, struct input *input)
{
	struct arena scratch = { 0 };

	reader->input = input;
	if (has_type(input->path, S_IFREG) && is_fio_log(input->path)) {
		note_other_file(reader, input->path, true);
		input->label = clean_text(&reader->data->arena, input->label);
		input->path = clean_text(&reader->data->arena, input->path);
		return;
	}
	reader->label = dataset_value(reader->data, AXIS_LABEL, input->label);
	if (!strcmp(input->path, "-") || !has_type(input->path, S_IFDIR))
		read_fio_file(reader, input->path, NULL);
	else if (is_result_folder(&scratch, input->path))
		read_result_folder(reader, input->path);
	else
		read_plain_folder(reader, input->path);
	input->label_place = reader->label;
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
		input->label = input->given_label = arena_copy(arena, argument, equals - argument);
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

	return arena_copy(arena, name, strlen(name) - json_suffix_length(name));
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

/* A folder that holds result folders, and no results of its own, stands for its subfolders. */
static bool add_subfolders(struct dataset *data, const struct input *input)
{
	struct arena scratch = { 0 };
	struct sentences names = { 0 }, folders = { 0 }, others = { 0 };
	bool has_results, has_json = false;

	if (strcmp(input->path, "-") != 0)
		list_folder(&scratch, input->path, &names);
	for (size_t i = 0; i < names.count; i++) {
		const char *path = arena_printf(&scratch, "%s/%s", input->path, names.items[i]);

		has_json |= is_json_name(path);
		if (has_json)
			break;
		if (has_type(path, S_IFDIR) && is_result_folder(&scratch, path))
			say(&scratch, &folders, "%s", path);
		else
			say(&scratch, &others, "%s", path);
	}
	has_results = folders.count && !has_json;
	for (size_t i = 0; has_results && i < folders.count; i++) {
		struct input *inner = arena_alloc(&data->arena, 1, sizeof(*inner));

		*inner = *input;
		inner->path = arena_printf(&data->arena, "%s", folders.items[i]);
		ARENA_PUSH(&data->arena, data->inputs, data->input_count, inner);
	}
	if (has_results)
		warn_of_passed_over(data, &others);
	arena_free(&scratch);
	return has_results;
}

void name_inputs(struct dataset *data, char *const *arguments, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct input *input = split_argument(&data->arena, arguments[i]);

		if (!add_subfolders(data, input))
			ARENA_PUSH(&data->arena, data->inputs, data->input_count, input);
	}
	label_inputs(data);
}

bool read_inputs(struct reader *reader)
{
	struct dataset *data = reader->data;

	for (reader->run = 0; reader->run < data->input_count; reader->run++)
		read_input(reader, data->inputs[reader->run]);
	if (reader->errors.count)
		return false;
	read_other_files(reader);
	place_setups(reader);
	if (reader->idle_file && !data->has_folders && !data->has_tree_jobs &&
	    !data->has_other_jobs)
		say(&data->arena, &reader->errors, "%s", reader->idle_file);
	if (reader->errors.count)
		return false;
	order_phase_parts(reader);
	warn_of_differences(data);
	if (reader->copies)
		dataset_warn(data,
			     "Exact copies count as repeats, which overstates the certainty: %zu, "
			     "first %s.",
			     reader->copies, reader->first_copy);
	return true;
}
