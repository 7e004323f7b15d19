/* Finds JSON documents among whatever else fio printed. */
#ifndef RESULTS_READ_FINDER_H
#define RESULTS_READ_FINDER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/json.h"

enum {
	MAX_FILE_BYTES = 256 << 20,
	MAX_NESTING = 32,
	/* Of objects, arrays and their members: json-c needs up to 800 bytes for one. */
	MAX_DOCUMENT_VALUES = 2000000,
};

struct finder {
	struct arena *arena;
	const char *text, *at, *end;
	char *compact;
	/* About the last call of finder_next(): */
	bool signalled; /* the text that it passed over tells of a signal */
	uint64_t hash;	/* of the document */
	const char *error;
};

/* A NUL follows the text. */
struct finder finder_start(struct arena *arena, const char *text, size_t size);
/* The caller puts the object. NULL at the end, or with finder->error set. */
struct json_object *finder_next(struct finder *finder);

#endif
