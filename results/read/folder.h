/* What the two halves of the result folder's reader share. */
#ifndef RESULTS_READ_FOLDER_H
#define RESULTS_READ_FOLDER_H

#include "results/read/read.h"

/* One phase of one sample. */
struct phase_source {
	struct reader *reader;
	struct arena *scratch;
	const char *folder;	   /* the sample's */
	struct json_object *phase; /* its entry in sample.json */
	struct series *series;
	double repeat;
	struct json_object *reference; /* the sample's */
	const char *failure; /* of the sample; its files are then read only for --samples */
};

/* Adds the phase to its series as a repeat, or as a failure. */
void read_phase(struct phase_source *source);

/* A file with a "format" that this release reads, or else NULL and an error in the reader. */
struct json_object *load_versioned(struct reader *reader, struct arena *scratch, const char *path);

#endif
