#include "results/read/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "results/read/finder.h"

#define TOO_LARGE "larger than the limit of 256 MiB"

/* Reads in pieces, so that a data file beside the results is put down after the first. */
static void read_stream(struct contents *file, int fd, FILE *copy)
{
	char piece[65536];
	ssize_t got;

	for (size_t size = 0; (got = read(fd, piece, sizeof(piece))) > 0;) {
		size += got;
		if (memchr(piece, '\0', got))
			file->error = "not text in UTF-8: it may be UTF-16, compressed or damaged";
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
	if (got < 0)
		file->error = strerror(errno);
}

struct contents load_file(struct arena *arena, const char *path)
{
	int fd = strcmp(path, "-") != 0 ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	struct contents file = { .text = "" };
	struct stat status;

	if (fd < 0 || fstat(fd, &status)) {
		file.error = strerror(errno);
	} else if (status.st_size > MAX_FILE_BYTES) {
		file.error = TOO_LARGE;
		file.foreign = true;
	} else {
		char *text;
		FILE *copy = must(open_memstream(&text, &file.size));

		read_stream(&file, fd, copy);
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

static void mark_interrupted(struct run *run)
{
	for (size_t i = 0; i < run->count; i++)
		run->records[i].failure = "fio was stopped by a signal";
}

static void explain_no_runs(struct contents *file, size_t other_documents)
{
	file->foreign = true;
	if (other_documents)
		file->error = "this JSON is not fio's: it has no list of jobs";
	else if (!file->text[strspn(file->text, " \t\r\n")])
		file->error = "the file is empty";
	else
		file->error = "no JSON from fio here; run fio with --output-format=json";
}

void for_each_run(struct arena *arena, struct contents *file,
		  void (*each)(void *context, const struct run *run), void *context)
{
	struct finder finder = finder_start(arena, file->text, file->size);
	struct run pending = { 0 }, next;
	size_t other_documents = 0;
	bool signalled = false;

	while (!file->error && (next = (struct run){ .document = finder_next(&finder) }).document) {
		signalled |= finder.signalled;
		if (!is_fio_document(next.document)) {
			other_documents++;
			json_object_put(next.document);
			continue;
		}
		next.hash = finder.hash;
		file->error = run_normalize(arena, &next);
		if (!file->error && pending.document && !run_continues(&pending, &next))
			each(context, &pending);
		json_object_put(pending.document);
		pending = next;
		if (signalled)
			mark_interrupted(&pending);
		signalled = false;
	}
	if (finder.signalled)
		mark_interrupted(&pending);
	if (finder.error)
		file->error = finder.error;
	else if (!pending.document)
		explain_no_runs(file, other_documents);
	else if (!file->error)
		each(context, &pending);
	json_object_put(pending.document);
}

struct json_object *load_object(struct arena *arena, const char *path, const char **error)
{
	struct contents file = load_file(arena, path);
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
