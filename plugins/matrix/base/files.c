#include "plugins/matrix/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <iconv.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static char *read_stream(FILE *file, const char *path, size_t limit, struct fault *fault)
{
	struct words pieces = { 0 };
	size_t total = 0, size;
	char piece[16384];

	while ((size = fread(piece, 1, sizeof(piece), file))) {
		total += size;
		if (memchr(piece, '\0', size)) {
			fault_set(fault, EINVAL,
				  "%s is not plain text; if it is UTF-16, save it as UTF-8", path);
			return NULL;
		}
		if (total > limit) {
			fault_set(fault, EFBIG, "%s is larger than the limit of %zu bytes", path,
				  limit);
			return NULL;
		}
		words_add(&pieces, pool_printf("%.*s", (int)size, piece));
	}
	if (ferror(file)) {
		fault_errno(fault, "cannot read %s", path);
		return NULL;
	}
	return words_join(&pieces, "");
}

char *file_read(const char *path, size_t limit, struct fault *fault)
{
	FILE *file = fopen(path, "re");
	char *text;

	if (!file) {
		fault_errno(fault, "cannot read %s", path);
		return NULL;
	}
	text = read_stream(file, path, limit, fault);
	fclose(file);
	return text;
}

char *file_peek(const char *path)
{
	struct fault ignored = { 0 };
	char *text = file_read(path, 1 << 20, &ignored);

	return text ? trim(text) : pool_alloc(1);
}

int file_write(const char *path, const char *text, struct fault *fault)
{
	FILE *file = fopen(path, "we");

	if (file && fputs(text, file) < 0) {
		fault_errno(fault, "cannot write %s", path);
		fclose(file);
		return -1;
	}
	return file && !fclose(file) ? 0 : fault_errno(fault, "cannot write %s", path);
}

int file_write_json(const char *path, struct json_object *root, struct fault *fault)
{
	const int style =
		JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;

	return file_write(path, pool_printf("%s\n", json_object_to_json_string_ext(root, style)),
			  fault);
}

struct json_object *file_read_json(const char *path, struct fault *fault)
{
	const char *text = file_read(path, 1 << 28, fault);
	struct json_object *root = text ? json_tokener_parse(text) : NULL;

	if (!root)
		fault_set(fault, EINVAL, "%s is not whole JSON", path);
	return root;
}

int file_sync(const char *path, struct fault *fault)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), status = 0;

	if (fd < 0 || (fsync(fd) && errno != EINVAL))
		status = fault_errno(fault, "cannot sync %s", path);
	if (fd >= 0)
		close(fd);
	return status;
}

struct words folder_list(const char *folder, const char *pattern)
{
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, NULL, versionsort);
	struct words names = { 0 };

	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (!is_one_of(name, ". ..") && !fnmatch(pattern, name, 0))
			words_add(&names, pool_printf("%s", name));
		free(entries[i]);
	}
	free(entries);
	return names;
}

uint64_t free_bytes(const char *path)
{
	struct statvfs space;

	if (statvfs(path, &space) || !space.f_blocks)
		return UINT64_MAX;
	return (uint64_t)space.f_bavail * space.f_frsize;
}

const char *path_from(const char *folder, const char *path)
{
	return *path == '/' ? path : pool_printf("%s/%s", folder, path);
}

char *path_folder(const char *path)
{
	return dirname(pool_printf("%s", path));
}

char *path_stem(const char *path)
{
	const char *slash = strrchr(path, '/');
	char *stem = pool_printf("%s", slash ? slash + 1 : path), *dot = strrchr(stem, '.');

	if (dot && dot != stem)
		*dot = '\0';
	return stem;
}

char *path_of_descriptor(int fd)
{
	char self[32];
	/* Not getpid(): /proc may belong to an outer PID namespace. */
	ssize_t length = readlink("/proc/self", self, sizeof(self));

	return pool_printf("/proc/%.*s/fd/%d", length < 0 ? 0 : (int)length, self, fd);
}

void json_put(struct json_object *object, const char *key, struct json_object *value)
{
	if (json_object_object_add(or_die(object), key, value))
		or_die(NULL);
}

/* JSON must be UTF-8, which file names and old matrix files need not be. */
struct json_object *json_from_text(const char *text)
{
	char *clean = pool_printf("%s", text), *in = clean;
	size_t left = strlen(text), room = left;
	iconv_t converter = iconv_open("UTF-8", "UTF-8");
	char *out = pool_alloc(room);

	if ((intptr_t)converter == -1)
		or_die(NULL);
	while (iconv(converter, &in, &left, &out, &room) == (size_t)-1)
		*in = '?';
	iconv_close(converter);
	return or_die(json_object_new_string(clean));
}

void json_put_text(struct json_object *object, const char *key, const char *text)
{
	json_put(object, key, text ? json_from_text(text) : NULL);
}

void json_put_number(struct json_object *object, const char *key, uint64_t number)
{
	json_put(object, key, or_die(json_object_new_int64((int64_t)number)));
}

void json_append(struct json_object *array, struct json_object *value)
{
	if (json_object_array_add(or_die(array), or_die(value)))
		or_die(NULL);
}

struct json_object *json_from_words(const struct words *words)
{
	struct json_object *array = or_die(json_object_new_array());

	for (size_t i = 0; i < words->count; i++)
		json_append(array, json_from_text(words->item[i]));
	return array;
}

struct json_object *json_find(struct json_object *root, const char *pointer)
{
	struct json_object *value = NULL;

	return json_pointer_get(root, pointer, &value) ? NULL : value;
}

const char *json_text(struct json_object *root, const char *pointer)
{
	const char *text = json_object_get_string(json_find(root, pointer));

	return pool_printf("%s", text ? text : "");
}

int64_t json_number(struct json_object *root, const char *pointer)
{
	return json_object_get_int64(json_find(root, pointer));
}

size_t json_length(struct json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}
