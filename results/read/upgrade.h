/*
 * Loads the files that fiotree writes, in today's form. What an earlier release left out, or
 * recorded wrongly, is mended here and nowhere else.
 */
#ifndef RESULTS_READ_UPGRADE_H
#define RESULTS_READ_UPGRADE_H

#include "results/read/read.h"

/*
 * The caller puts the object. These return NULL with *problem set. A format that is too new is also
 * an error in the reader, unless that is NULL.
 */
struct json_object *load_manifest(struct reader *reader, struct arena *scratch, const char *path,
				  const char **problem);
struct json_object *load_side_file(struct reader *reader, struct arena *scratch, const char *path,
				   const char **problem);
/* `cell` is the sample's entry in the manifest, and gains what only the sample's files held. */
void upgrade_sample(struct arena *scratch, struct json_object *sample, const char *folder,
		    struct json_object *cell, size_t planned_phases);

#endif
