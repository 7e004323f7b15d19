/* A folder of plain fio output, and the files in it that are something else. */
#include <string.h>
#include <sys/stat.h>

#include "results/read/file.h"
#include "results/read/logs.h"

enum {
	MAX_DEPTH = 8,
	NAMES_IN_A_WARNING = 8
};

struct other_file {
	struct lone_log place;
	bool logs_stand_alone;
};

void note_other_file(struct reader *reader, const char *path, bool logs_stand_alone)
{
	struct arena *arena = &reader->data->arena;
	const char *input = reader->input->path, *end = strrchr(path, '/');
	/* A log that is named by itself has all its folders, so that two of one name stay apart. */
	const char *start = starts_with(path, input) && path[strlen(input)] == '/'
				    ? path + strlen(input) + 1
				    : path;
	struct other_file file = {
		{ arena_printf(arena, "%s", path),
		  end && end > start ? arena_copy(arena, start, end - start) : "", reader->run },
		logs_stand_alone
	};

	ARENA_PUSH(arena, reader->other_files, reader->other_file_count, file);
}

/* Returns how many files of fio's it has, in its subfolders too. */
static size_t read_files(struct reader *reader, const char *path, const char *subfolder,
			 size_t depth)
{
	struct arena scratch = { 0 };
	struct sentences names = { 0 }, folders = { 0 }, others = { 0 };
	const char *error = list_folder(&scratch, path, &names);
	size_t documents = 0, logs = 0, below = 0;

	if (error)
		read_error(reader, path, "%s", error);
	for (size_t i = 0; i < names.count; i++) {
		const char *file = arena_printf(&scratch, "%s/%s", path, names.items[i]);
		bool regular = has_type(file, S_IFREG);

		if (regular && !is_fio_log(file) && read_fio_file(reader, file, subfolder))
			documents++;
		else if (!regular && has_type(file, S_IFDIR))
			say(&scratch, &folders, "%s", names.items[i]);
		else if (!regular && is_json_name(file))
			read_error(reader, file, "not a regular file");
		else
			say(&scratch, &others, "%s", file);
		logs += regular && is_fio_log(file);
	}
	/* Beside results, a subfolder usually holds another configuration, or older runs. */
	for (size_t i = 0; i < folders.count; i++) {
		const char *inner = arena_printf(&scratch, "%s/%s", path, folders.items[i]);

		if (documents || depth == MAX_DEPTH || is_result_folder(&scratch, inner))
			say(&scratch, &others, "%s/", inner);
		else if (first_visit(reader, inner))
			below += read_files(reader, inner,
					    join(&scratch, subfolder, "/", folders.items[i]),
					    depth + 1);
	}
	for (size_t i = 0; i < others.count; i++)
		note_other_file(reader, others.items[i], !documents && !below);
	arena_free(&scratch);
	return documents + logs + below;
}

void read_plain_folder(struct reader *reader, const char *path)
{
	size_t errors = reader->errors.count;

	if (!read_files(reader, path, "", 0) && reader->errors.count == errors)
		read_error(reader, path, "no manifest.json and no fio output here");
}

void warn_of_passed_over(struct dataset *data, const struct sentences *paths)
{
	struct arena scratch = { 0 };
	const char *names = "";

	for (size_t i = 0; i < paths->count && i < NAMES_IN_A_WARNING; i++)
		names = join(&scratch, names, ", ", paths->items[i]);
	if (paths->count > NAMES_IN_A_WARNING)
		names = arena_printf(&scratch, "%s and %zu more", names,
				     paths->count - NAMES_IN_A_WARNING);
	if (paths->count)
		dataset_warn(data, "Passed over, and in no figure: %s.", names);
	arena_free(&scratch);
}

void read_other_files(struct reader *reader)
{
	struct arena scratch = { 0 };
	struct lone_log *logs = arena_alloc(&scratch, reader->other_file_count, sizeof(*logs));
	struct sentences left = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < reader->other_file_count; i++) {
		const struct other_file *file = &reader->other_files[i];

		if (is_claimed(reader, file->place.path))
			continue;
		if (file->logs_stand_alone && is_fio_log(file->place.path))
			logs[count++] = file->place;
		else
			say(&scratch, &left, "%s", file->place.path);
	}
	warn_of_unused_logs(reader);
	read_lone_logs(reader, logs, count);
	warn_of_passed_over(reader->data, &left);
	arena_free(&scratch);
}
