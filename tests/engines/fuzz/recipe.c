/* A gen: recipe is refused with a message, or makes entries that stay inside their tree. */
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "core/sources/source.h"

#define MOST_ENTRIES 300

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *recipe = must(strndup((const char *)data, size));
	struct fault fault = { 0 };
	struct source *source = NULL;
	struct entry entry;

	/* Any other text would be the path of an archive. */
	if (!strncmp(recipe, "gen:", 4)) {
		source = source_open(recipe, DATA_NONE, NULL, &fault);
		if (!source && !*fault.text)
			abort();
	}
	for (int i = 0; source && i < MOST_ENTRIES && source_next(source, &entry) > 0; i++) {
		if (!*entry.path || *entry.path == '/' || strstr(entry.path, "../"))
			abort();
	}
	if (source && fault.code)
		abort();
	source_free(source);
	free(recipe);
	return 0;
}
