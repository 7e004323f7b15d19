#include "plugins/matrix/run/content.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "base/index.h"
#include "base/random.h"
#include "core/sources/source.h"

static uLong add_bytes(uLong crc, const void *bytes, size_t size)
{
	return size ? crc32_z(crc, bytes, size) : crc;
}

/* The entries' checksums are added up, so the order of a folder's listing does not matter. */
static const char *checksum(struct source *source)
{
	struct entry entry;
	struct chunk chunk;
	uint64_t sum = 0;
	int more = -1;

	while (source && (more = source_next(source, &entry)) > 0) {
		uint64_t crc = add_bytes(0, entry.path, entry.path_length);

		crc = add_bytes(crc, entry.xattrs, entry.xattrs_size);
		while (entry.type == ENTRY_FILE &&
		       (more = source_read(source, SIZE_MAX, &chunk)) > 0)
			crc = chunk.bytes ? add_bytes(crc, chunk.bytes, chunk.size)
					  : add_bytes(crc, &chunk.size, sizeof(chunk.size));
		if (more < 0)
			break;
		sum += random_next(&crc);
	}
	source_free(source);
	return more ? NULL : pool_printf("%016" PRIx64, sum);
}

static const char **known_checksum(struct checksums *known, const char *kind, const char *path)
{
	const char *key = pool_printf("%s %s", kind, path);
	size_t i = 0;

	while (i < known->paths.count && strcmp(known->paths.item[i], key) != 0)
		i++;
	if (i == known->paths.count) {
		words_add(&known->paths, key);
		words_add(&known->checksums, NULL);
	}
	return &known->checksums.item[i];
}

const char *content_of(struct checksums *known, const char *path, bool is_folder)
{
	const char **sum = known_checksum(known, "source", path);
	struct fault ignored = { 0 };

	if (!*sum)
		*sum = checksum(is_folder ? source_open_folder(path, DATA_REAL, &ignored)
					  : source_open(path, DATA_REAL, NULL, &ignored));
	return *sum;
}

static int add_file(uint64_t *crc, const char *path, struct fault *fault)
{
	static char bytes[1 << 16];
	const int file = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = -1;

	while (file >= 0 && (size = read(file, bytes, sizeof(bytes))) > 0)
		*crc = add_bytes(*crc, bytes, (size_t)size);
	if (size < 0)
		fault_errno(fault, "cannot read the input %s", path);
	if (file >= 0)
		close(file);
	return size < 0 ? -1 : 0;
}

/* An input such as "." may hold the results of this run and of others. */
static bool is_result_folder(const char *path)
{
	struct json_object *manifest =
		file_read_json(path_from(path, "manifest.json"), &(struct fault){ 0 });
	const bool is_ours = member(manifest, "fiotree") && member(manifest, "cells");

	json_object_put(manifest);
	return is_ours;
}

/* `name` is the path below the input; "" for the input itself, which may be a link. */
static int add_input(uint64_t *sum, const char *path, const char *name, bool by_dates,
		     struct fault *fault)
{
	uint64_t crc = add_bytes(0, name, strlen(name) + 1);
	struct words names = { 0 };
	struct stat status;

	if ((*name ? lstat : stat)(path, &status) ||
	    (S_ISDIR(status.st_mode) && access(path, R_OK)))
		return fault_errno(fault, "cannot read the input %s", path);
	if (by_dates)
		crc = add_bytes(crc, &status.st_ctim, sizeof(status.st_ctim));
	else if (S_ISREG(status.st_mode) && add_file(&crc, path, fault))
		return -1;
	if (S_ISLNK(status.st_mode)) {
		char *target = pool_alloc(PATH_MAX);

		if (readlink(path, target, PATH_MAX - 1) < 0)
			return fault_errno(fault, "cannot read the input %s", path);
		crc = add_bytes(crc, target, strlen(target));
	}
	crc |= (uint64_t)status.st_size << 32;
	if (!S_ISDIR(status.st_mode))
		*sum += random_next(&crc);
	else if (!*name || !is_result_folder(path))
		names = folder_list(path, "*");
	for (size_t i = 0; i < names.count && !fault->code; i++) {
		void *mark = pool_mark();

		add_input(sum, path_from(path, names.item[i]),
			  pool_printf("%s/%s", name, names.item[i]), by_dates, fault);
		pool_release(mark);
	}
	return fault->code ? -1 : 0;
}

const char *content_of_input(struct checksums *known, const char *path, struct fault *fault)
{
	const char **text = known_checksum(known, "input", path);
	uint64_t sum = 0;

	if (!*text && !add_input(&sum, path, "", false, fault))
		*text = pool_printf("%016" PRIx64, sum);
	return *text;
}

bool input_may_have_changed(const char *path)
{
	static struct arena arena;
	static struct index states;
	uint64_t state[] = { hash_bytes(path, strlen(path)), 0 };

	return add_input(&state[1], path, "", true, &(struct fault){ 0 }) ||
	       index_is_new(&arena, &states, state, sizeof(state));
}
