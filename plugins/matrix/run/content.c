#include "plugins/matrix/run/content.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#include "base/random.h"
#include "base/words.h"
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

const char *content_of(struct checksums *known, const char *path, bool is_folder)
{
	struct fault ignored = { 0 };

	for (size_t i = 0; i < known->paths.count; i++)
		if (!strcmp(known->paths.item[i], path))
			return known->checksums.item[i];
	words_add(&known->paths, path);
	words_add(&known->checksums,
		  checksum(is_folder ? source_open_folder(path, DATA_REAL, &ignored)
				     : source_open(path, DATA_REAL, NULL, &ignored)));
	return known->checksums.item[known->paths.count - 1];
}
