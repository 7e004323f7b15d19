/* The files that fiotree writes. Each kind has its own formats, and every released one is read. */
#ifndef RESULTS_READ_FORMATS_H
#define RESULTS_READ_FORMATS_H

#include "results/read/read.h"

/* A new format needs a folder tests/results/fixtures/format-N. */
enum {
	NEWEST_MANIFEST_FORMAT = 1, /* also that of the samples' sample.json */
	NEWEST_SIDE_FORMAT = 1
};

bool reads_format(struct json_object *object, int newest);
/* The caller puts the object. NULL, and an error in the reader, unless its format is read. */
struct json_object *load_versioned(struct reader *reader, struct arena *scratch, const char *path,
				   int newest);

#endif
