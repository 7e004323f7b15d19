/* From a file to fio's runs, or to one JSON object. Errors do not name the file. */
#ifndef RESULTS_READ_FILE_H
#define RESULTS_READ_FILE_H

#include "results/normalize/run.h"

struct file_contents {
	const char *text; /* a NUL follows it */
	size_t size;
	const char *error;
	bool foreign;	 /* the error is only that this is some other kind of file */
	bool other_json; /* and that it is whole JSON */
};

/* "-" is standard input. It may be compressed with gzip. */
struct file_contents load_file(struct arena *arena, const char *path);

/* Calls `each` for every finished run, in order. Sets file->error if it cannot go on. */
void for_each_run(struct arena *arena, struct file_contents *file,
		  void (*each)(void *context, const struct fio_run *run), void *context);

/* The caller puts the object. Returns NULL with *error set. */
struct json_object *load_object(struct arena *arena, const char *path, const char **error);

/* The names in a folder that do not start with a dot, sorted. Returns NULL, or the error. */
const char *list_folder(struct arena *arena, const char *path, struct sentences *names);

#endif
