#include "results/read/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/index.h"
#include "base/text.h"
#include "results/read/finder.h"

#define TOO_LARGE "larger than the limit of 256 MiB"

/* Reads in pieces, so that a data file beside the results is put down after the first. */
static void read_stream(struct file_contents *file, gzFile stream, FILE *copy)
{
	char piece[65536];
	int got, error;

	for (size_t size = 0; (got = gzread(stream, piece, sizeof(piece))) > 0;) {
		size += got;
		if (memchr(piece, '\0', got))
			file->error = "not text in UTF-8: it may be UTF-16, damaged, or "
				      "compressed with other than gzip";
		else if (size > MAX_FILE_BYTES)
			file->error = TOO_LARGE;
		if (file->error) {
			file->foreign = size == (size_t)got && !memmem(piece, got, "j\0o\0b", 5) &&
					!memmem(piece, got, "fio version", 11);
			return;
		}
		if (fwrite(piece, got, 1, copy) != 1)
			must(NULL);
	}
	gzerror(stream, &error);
	if (error)
		file->error =
			error == Z_ERRNO ? strerror(errno) : "its gzip data is cut off or damaged";
}

struct file_contents load_file(struct arena *arena, const char *path)
{
	int fd = strcmp(path, "-") != 0 ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	struct file_contents file = { .text = "" };
	struct stat status;

	if (fd < 0 || fstat(fd, &status)) {
		file.error = strerror(errno);
	} else if (status.st_size > MAX_FILE_BYTES) {
		file.error = TOO_LARGE;
		file.foreign = true;
	} else {
		char *text;
		FILE *copy = must(open_memstream(&text, &file.size));
		gzFile stream = must(gzdopen(fd, "rb"));

		read_stream(&file, stream, copy);
		gzclose(stream);
		fd = -1;
		if (fclose(copy))
			must(NULL);
		if (!file.error)
			file.text = arena_copy(arena, text, file.size);
		free(text);
	}
	if (fd >= 0)
		close(fd);
	return file;
}

static void mark_interrupted(struct fio_run *run)
{
	for (size_t i = 0; i < run->count; i++)
		run->records[i].failure = "fio was stopped by a signal";
}

static void explain_no_runs(struct file_contents *file, size_t other_documents)
{
	file->foreign = true;
	file->other_json = other_documents;
	if (other_documents)
		file->error = "this JSON is not fio's: it has no list of jobs";
	else if (!file->text[strspn(file->text, " \t\r\n")])
		file->error = "the file is empty";
	else
		file->error = "no JSON from fio here; run fio with --output-format=json";
}

/* Holds each run back until the next shows whether it was only an interim report. */
struct splitter {
	struct arena *arena;
	struct file_contents *file;
	void (*each)(void *context, const struct fio_run *run);
	void *context;
	struct fio_run pending;
	size_t documents;
	bool signalled;
};

static void take_run(struct splitter *splitter, struct json_object *document, const char *path,
		     uint64_t hash)
{
	struct fio_run next = { json_object_get(document), path, .hash = hash };
	struct fio_run *pending = &splitter->pending;

	splitter->file->error = run_normalize(splitter->arena, &next);
	if (!splitter->file->error && pending->document && !run_continues(pending, &next))
		splitter->each(splitter->context, pending);
	json_object_put(pending->document);
	*pending = next;
	if (splitter->signalled)
		mark_interrupted(pending);
	splitter->signalled = false;
}

static void split_text(struct splitter *splitter, const char *text, size_t size, const char *path);

/* Other tools keep fio's document as a value of their own, or its whole output as a string. */
static void unwrap(struct splitter *splitter, struct json_object *value, const char *path)
{
	const char *text = as_string(value);

	if (splitter->file->error)
		return;
	if (is_fio_document(value)) {
		text = json_object_get_string(value);
		take_run(splitter, value, path, hash_bytes(text, strlen(text)));
	} else if (text && strstr(text, "\"jobname\"") && strchr(text, '{')) {
		split_text(splitter, text, strlen(text), path);
	} else if (json_object_is_type(value, json_type_object)) {
		json_object_object_foreach(value, key, inner)
			unwrap(splitter, inner,
			       join(splitter->arena, path, "/", clean_text(splitter->arena, key)));
	} else {
		for (size_t i = 0; i < json_length(value); i++)
			unwrap(splitter, item_at(value, i), path);
	}
}

static void split_text(struct splitter *splitter, const char *text, size_t size, const char *path)
{
	struct finder finder = finder_start(splitter->arena, text, size);
	struct json_object *document;

	while (!splitter->file->error && (document = finder_next(&finder))) {
		splitter->signalled |= finder.signalled;
		splitter->documents++;
		if (is_fio_document(document))
			take_run(splitter, document, path, finder.hash);
		else
			unwrap(splitter, document, path);
		json_object_put(document);
	}
	if (finder.signalled)
		mark_interrupted(&splitter->pending);
	if (finder.error)
		splitter->file->error = finder.error;
}

void for_each_run(struct arena *arena, struct file_contents *file,
		  void (*each)(void *context, const struct fio_run *run), void *context)
{
	struct splitter splitter = { arena, file, each, .context = context };

	split_text(&splitter, file->text, file->size, "");
	if (!file->error && splitter.pending.document)
		each(context, &splitter.pending);
	else if (!file->error)
		explain_no_runs(file, splitter.documents);
	json_object_put(splitter.pending.document);
}

struct json_object *load_object(struct arena *arena, const char *path, const char **error)
{
	struct file_contents file = load_file(arena, path);
	struct json_object *object;
	struct finder finder;

	*error = file.error;
	if (file.error)
		return NULL;
	finder = finder_start(arena, file.text, file.size);
	finder.text += strspn(finder.text, " \t\r\n");
	finder.at = finder.text;
	object = *finder.at == '{' ? finder_next(&finder) : NULL;
	if (!object)
		*error = finder.error ? finder.error : "not a JSON object";
	return object;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

const char *list_folder(struct arena *arena, const char *path, struct sentences *names)
{
	struct dirent **entries;
	int count = scandir(path, &entries, is_visible, alphasort);

	if (count < 0)
		return strerror(errno);
	for (int i = 0; i < count; i++) {
		say(arena, names, "%s", entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return NULL;
}
